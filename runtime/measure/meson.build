probe_kernels = []
foreach isa : isa_arguments
  probe_kernels += static_library('probes-' + isa[0], 'probe_kernels.cpp', cpp_args: isa[1], dependencies: kernels)
endforeach
measure_library = static_library('measure', 'probes.cpp', 'rounds.cpp', 'statistics.cpp',
  link_whole: probe_kernels, dependencies: [machine, sources], override_options: cold_code)
measure = declare_dependency(link_with: measure_library, dependencies: [kernels, machine])
