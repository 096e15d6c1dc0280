process_library = static_library('process', 'files.cpp', 'free_memory.cpp', 'interruption.cpp', 'lifeline.cpp',
  'output_file.cpp', 'process.cpp',
  dependencies: kernels, override_options: cold_code)
process = declare_dependency(link_with: process_library, dependencies: kernels)
