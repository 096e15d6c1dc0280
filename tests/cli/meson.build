cli_arguments = ['-DSPMVLAB_PROGRAM="@0@"'.format(spmvlab.full_path())]
cli_needs = [spmvlab, worker]

example_plugin = shared_module('my-csr', meson.project_source_root() / 'examples/plugin.c',
  include_directories: root_include, dependencies: openmp, build_by_default: false)
faulty_plugin = shared_module('faulty', 'faulty_plugin.cpp', include_directories: root_include, build_by_default: false)
cli_arguments += ['-DEXAMPLE_PLUGIN="@0@"'.format(example_plugin.full_path()),
                  '-DFAULTY_PLUGIN="@0@"'.format(faulty_plugin.full_path())]
cli_needs += [example_plugin, faulty_plugin] + peers

if likwid.found()
  cli_arguments += '-DFAKE_REGISTERS="@0@"'.format(fake_registers.full_path())
  cli_needs += fake_registers
endif

test('cli',
  executable('test-cli', 'commands_test.cpp', 'compare_test.cpp',
    'distributed_test.cpp', 'plugins_test.cpp', 'program.cpp', 'run_test.cpp',
    'files_test.cpp',
    'gemm_test.cpp', 'shuffle_test.cpp',
    'predict_test.cpp',
    'limits_test.cpp', 'pitfalls_test.cpp', 'resume_test.cpp',
    cpp_args: cli_arguments, dependencies: [test_support, experiments], kwargs: test_program),
  depends: cli_needs, is_parallel: false, kwargs: test_run)
