hwloc = dependency('hwloc', version: '>= 2.5', include_type: 'system')

machine_library = static_library('machine',
  'binding.cpp', 'cpu_times.cpp', 'hwloc_reader.cpp', 'openmp_environment.cpp', 'pinning.cpp', 'placement.cpp', 'topology.cpp',
  dependencies: [kernels, hwloc, fmt], override_options: cold_code)
machine = declare_dependency(link_with: machine_library, dependencies: kernels)
