simulation = declare_dependency(dependencies: [kernels, machine],
  link_with: static_library('simulation', 'replay.cpp', dependencies: [kernels, machine]))
