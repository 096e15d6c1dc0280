plan = declare_dependency(dependencies: kernels,
  link_with: static_library('plan', 'halo_split.cpp', 'partition.cpp', dependencies: kernels))
