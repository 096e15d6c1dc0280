project('spmvlab', 'c', 'cpp',
  version: '0.1.0',
  meson_version: '>= 0.61',
  default_options: ['cpp_std=c++20', 'c_std=c11', 'buildtype=release', 'warning_level=2'])

cxx = meson.get_compiler('cpp')
if cxx.get_id() == 'gcc' and cxx.version().version_compare('< 13')
  add_project_arguments('-Wno-restrict', language: 'cpp')  # g++ 12 sees overlaps in "text" + std::string
elif cxx.get_id() == 'clang' and cxx.get_define('_GLIBCXX_RELEASE', prefix: '#include <version>') == '12'
  add_project_arguments('-Wno-deprecated-declarations', language: 'cpp')  # that library's own stable_sort trips it
endif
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
