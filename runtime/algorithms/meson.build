sums_kernels = []
foreach isa : isa_arguments
  sums_kernels += static_library('sums-' + isa[0], 'sums_kernel.cpp', cpp_args: isa[1], dependencies: kernels)
endforeach
algorithms = declare_dependency(dependencies: mappings,
  link_with: static_library('algorithms', 'power.cpp', link_whole: sums_kernels, dependencies: mappings))
