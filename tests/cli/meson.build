cli_arguments = ['-DSPMVLAB_PROGRAM="@0@"'.format(spmvlab.full_path())]
cli_needs = [spmvlab, worker]
if likwid.found()
  cli_arguments += '-DFAKE_REGISTERS="@0@"'.format(fake_registers.full_path())
  cli_needs += fake_registers
endif

test('cli',
  executable('test-cli', 'commands_test.cpp', 'program.cpp', 'run_test.cpp',
    cpp_args: cli_arguments, dependencies: [test_support, experiments], kwargs: test_program),
  depends: cli_needs, is_parallel: false, kwargs: test_run)
