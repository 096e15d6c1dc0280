test('analysis', executable('test-analysis', 'html_test.cpp', 'store_test.cpp', 'summary_test.cpp',
  'cluster_test.cpp', 'workloads_test.cpp',
  'diagnosis_test.cpp',
  'ladder_test.cpp',
  'paper_test.cpp', 'browser.cpp', 'browser_test.cpp',
  dependencies: [test_support, analysis], kwargs: test_program), kwargs: test_run)

test('prediction',
  executable('test-prediction', 'prediction/prediction_test.cpp', '../runtime/plan/census_test.cpp',
    dependencies: [test_support, prediction], kwargs: test_program),
  kwargs: test_run)
