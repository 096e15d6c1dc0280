mpi = declare_dependency(compile_args: '-DOMPI_SKIP_MPICXX',
  dependencies: dependency('mpi', language: 'cpp', include_type: 'system'))
mappings_library = static_library('mappings',
  'arbitrary.cpp', 'checkerboard.cpp', 'column.cpp', 'communicator.cpp', 'halo.cpp', 'mapping.cpp', 'row.cpp',
  'row_block.cpp', 'vector_file.cpp',
  dependencies: [mpi, plan, sources])
mappings = declare_dependency(link_with: mappings_library, dependencies: [mpi, plan, sources])
