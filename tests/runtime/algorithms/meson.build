test('algorithms',
  executable('test-algorithms', 'algorithms_test.cpp', dependencies: [test_support, algorithms], kwargs: test_program),
  kwargs: test_run)
