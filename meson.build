project('spmvlab', 'c', 'cpp',
  version: '0.1.0',
  meson_version: '>= 0.61',
  default_options: ['buildtype=release', 'warning_level=2'])

cxx = meson.get_compiler('cpp')
least_version = {'gcc': '16', 'clang': '22'}.get(cxx.get_id(), '0')
standard_library = cxx.get_define('_GLIBCXX_RELEASE', prefix: '#include <version>')
if cxx.version().version_compare('< ' + least_version) or (standard_library != '' and standard_library.to_int() < 16)
  error('spmvlab needs GCC 16, or clang 22 with its libstdc++, but found', cxx.get_id(), cxx.version(),
        'with libstdc++', standard_library + '. Set CC and CXX, or see docs/development.md.')
endif
# Debian 12's meson has no name for these standards. Given this way, they also hold whatever a parent project chooses.
add_project_arguments('-std=c++23', language: 'cpp')
add_project_arguments('-std=c23', language: 'c')
root_include = include_directories('.', 'kernels/include')
openmp = dependency('openmp', language: 'cpp', required: false)
if not openmp.found()  # meson rejects a version of OpenMP that is newer than itself
  cxx.has_header('omp.h', args: '-fopenmp', required: true)
  openmp = declare_dependency(compile_args: '-fopenmp', link_args: '-fopenmp')
endif

# Code outside the timed loops builds twice as fast at a lower level, and runs no slower to speak of.
cold_code = {'1': ['optimization=0'], '2': ['optimization=1'], '3': ['optimization=1']}.get(get_option('optimization'), [])

subdir('kernels')
if meson.is_subproject()
  subdir_done()  # the library alone, which needs nothing but OpenMP
elif get_option('kernels_only')
  subdir('runtime/process')
  subdir('runtime/sources')  # the tests' matrices
  subdir('tests')
  subdir_done()
endif

fmt = dependency('fmt', include_type: 'system')
if fmt.version().version_compare('>= 12')  # where fmt/core.h has fmt::format only on request
  fmt = declare_dependency(dependencies: fmt, compile_args: '-DFMT_DEPRECATED_HEAVY_CORE')
endif
json = dependency('nlohmann_json', include_type: 'system')

subdir('runtime')
subdir('analysis')
subdir('analysis/models')
subdir('analysis/prediction')
subdir('experiments')
subdir('tests')

install_subdir('configs', install_dir: get_option('datadir') / 'spmvlab')
