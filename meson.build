project('spmvlab', 'c', 'cpp',
  version: '0.1.0',
  meson_version: '>= 0.61',
  default_options: ['cpp_std=c++20', 'c_std=c11', 'buildtype=release', 'warning_level=2'])

cxx = meson.get_compiler('cpp')
if cxx.get_id() == 'gcc' and cxx.version().version_compare('< 13')
  add_project_arguments('-Wno-restrict', language: 'cpp')  # g++ 12 sees overlaps in "text" + std::string
endif
root_include = include_directories('.', 'kernels/include')
openmp = dependency('openmp', language: 'cpp')

# Code outside the timed loops builds twice as fast at this level, and runs no slower to speak of.
cold_code = get_option('optimization') in ['2', '3'] ? ['optimization=1'] : []

subdir('kernels')
if meson.is_subproject()
  subdir_done()  # the library alone, which needs nothing but OpenMP
endif

fmt = dependency('fmt', include_type: 'system')
json = dependency('nlohmann_json', include_type: 'system')

subdir('runtime')
subdir('analysis')
subdir('analysis/models')
subdir('analysis/prediction')
subdir('experiments')
subdir('tests')

install_subdir('configs', install_dir: get_option('datadir') / 'spmvlab')
