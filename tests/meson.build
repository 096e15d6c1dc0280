gtest = dependency('gtest_main', include_type: 'system', required: get_option('tests'))
gmock = dependency('gmock', include_type: 'system', required: get_option('tests'))
rapidcheck = cxx.find_library('rapidcheck', has_headers: ['rapidcheck.h'], required: get_option('tests'))
if not (gtest.found() and gmock.found() and rapidcheck.found())
  subdir_done()
endif

support_library = static_library('test-support', 'support/files.cpp', 'support/matrices.cpp',
  cpp_args: '-DSPMVLAB_SOURCE_DIR="@0@"'.format(meson.project_source_root()),
  dependencies: [gtest, kernels], override_options: cold_code, build_by_default: false)
test_support = declare_dependency(link_with: support_library, dependencies: [gtest, gmock, rapidcheck, kernels])

# Every test program takes these: executable(..., kwargs: test_program) and test(..., kwargs: test_run).
test_program = {'override_options': ['optimization=0'], 'build_by_default': false}
test_run = {'protocol': 'gtest', 'timeout': 600, 'env': {'RC_PARAMS': 'seed=1', 'OMP_WAIT_POLICY': 'passive'}}

subdir('kernels')
if get_option('kernels_only')
  subdir_done()
endif
subdir('fuzz')
subdir('runtime/sources')
subdir('runtime/machine')
subdir('runtime/counters')
subdir('runtime/simulation')
subdir('runtime/algorithms')
subdir('analysis')
subdir('cli')
subdir('cluster')
subdir('install')

foreach name, source : {
  'layers': 'layers_test.cpp',
  'process': 'runtime/process/process_test.cpp',
  'plan': 'runtime/plan/plan_test.cpp',
  'measure': 'runtime/measure/measure_test.cpp',
  'models': 'analysis/models/conclusion_test.cpp',
  'experiments': ['experiments/cluster_test.cpp', 'experiments/config_test.cpp'],
}
  test(name, executable('test-' + name, source, dependencies: [test_support, experiments], kwargs: test_program),
    kwargs: test_run)
endforeach
