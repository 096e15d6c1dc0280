analysis_library = static_library('analysis',
  'results/record_json.cpp', 'results/store.cpp',
  dependencies: [fmt, json, kernels, process], override_options: cold_code)
analysis = declare_dependency(link_with: analysis_library, dependencies: [json, kernels, process])
