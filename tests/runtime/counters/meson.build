if not likwid.found()
  test('counters',
    executable('test-counters', 'without_likwid_test.cpp', dependencies: [test_support, counters], kwargs: test_program),
    kwargs: test_run)
  subdir_done()
endif

# Not linked to likwid: it is preloaded into launchers too, and looks up likwid's symbols only once likwid calls it.
fake_registers = shared_module('fake-registers', 'fake_registers.cpp', 'touched_memory.cpp',
  include_directories: root_include,
  dependencies: cxx.find_library('dl'), override_options: ['optimization=0', 'b_sanitize=none'], build_by_default: false)
counter_reporter = executable('counter-reporter', 'counter_reporter.cpp',
  dependencies: [counters, machine], kwargs: test_program)

test('counters',
  executable('test-counters', 'counters_test.cpp', 'groups_test.cpp', 'metrics_test.cpp', 'trust_test.cpp',
    cpp_args: ['-DCOUNTER_REPORTER="@0@"'.format(counter_reporter.full_path()),
               '-DFAKE_REGISTERS="@0@"'.format(fake_registers.full_path())],
    dependencies: [test_support, counters, machine, likwid], kwargs: test_program),
  depends: [counter_reporter, fake_registers], kwargs: test_run)
