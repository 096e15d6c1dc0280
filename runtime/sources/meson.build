sources = declare_dependency(dependencies: kernels)
