counters = declare_dependency(dependencies: kernels)
