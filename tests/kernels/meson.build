test('kernels',
  executable('test-kernels', 'conformance_test.cpp', 'core_test.cpp', dependencies: test_support, kwargs: test_program),
  kwargs: test_run)
