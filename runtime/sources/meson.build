# zlib is what libarchive itself inflates with; files/byte_stream.cpp says why it is also called directly.
decompressors = [dependency('libarchive', include_type: 'system'), dependency('zlib', include_type: 'system')]

sources_library = static_library('sources',
  'cuthill_mckee.cpp', 'dense.cpp', 'memory.cpp', 'ordering.cpp', 'rows.cpp', 'source.cpp',
  'undirected_graph.cpp', 'writing.cpp',
  'files/archive_stream.cpp', 'files/boeing.cpp', 'files/collector.cpp', 'files/fortran_fields.cpp', 'files/npy.cpp',
  'files/float_pairs.cpp', 'files/npz.cpp', 'files/petsc.cpp', 'files/recognize.cpp',
  'files/assemble.cpp', 'files/byte_stream.cpp', 'files/file_source.cpp', 'files/market_entries.cpp',
  'files/market_header.cpp', 'files/scanner.cpp', 'files/text_file.cpp',
  'generators/catalog.cpp', 'generators/generated_source.cpp', 'generators/mesh.cpp', 'generators/regular.cpp',
  'generators/scattered.cpp',
  dependencies: [kernels, decompressors, process])
sources = declare_dependency(link_with: sources_library, dependencies: kernels)
