machine = declare_dependency(dependencies: kernels)
