process_library = static_library('process', 'files.cpp', 'interruption.cpp', 'output_file.cpp', 'process.cpp',
  '../machine/free_memory.cpp',  # for the sources, which do without hwloc
  dependencies: kernels, override_options: cold_code)
process = declare_dependency(link_with: process_library, dependencies: kernels)
