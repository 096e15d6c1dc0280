team_reporter = executable('team-reporter', 'team_reporter.cpp', dependencies: machine, kwargs: test_program)

test('machine',
  executable('test-machine', 'binding_test.cpp', 'placement_test.cpp', 'public_machines_test.cpp', 'topology_test.cpp',
    cpp_args: '-DTEAM_REPORTER="@0@"'.format(team_reporter.full_path()),
    dependencies: [test_support, machine], kwargs: test_program),
  depends: team_reporter, kwargs: test_run)
