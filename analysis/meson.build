analysis = declare_dependency(dependencies: kernels)
