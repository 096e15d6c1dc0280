metis = cxx.find_library('metis', has_headers: 'metis.h')
plan_library = static_library('plan', 'graph_partition.cpp', 'halo_split.cpp', 'partition.cpp', 'portrait.cpp',
  'census.cpp', 'cutter.cpp', 'ownership.cpp', 'scheme.cpp',
  dependencies: [metis, sources])
plan = declare_dependency(link_with: plan_library, dependencies: sources)
