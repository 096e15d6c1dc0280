test('analysis', executable('analysis-test', 'process_test.cpp', 'store_test.cpp',
  dependencies: [test_support, analysis], kwargs: test_program), kwargs: test_run)
