test('simulation',
  executable('test-simulation', 'replay_test.cpp', dependencies: [test_support, simulation, sources], kwargs: test_program),
  kwargs: test_run)
test('valgrind', find_program('valgrind_test.sh'), args: cache_check, timeout: 600)
