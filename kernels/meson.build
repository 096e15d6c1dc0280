kernels_library = static_library('kernels',
  'core/buffer.cpp', 'core/csr.cpp', 'core/error.cpp', 'core/spec.cpp',
  include_directories: root_include, dependencies: openmp)
kernels = declare_dependency(link_with: kernels_library, include_directories: root_include, dependencies: openmp)
