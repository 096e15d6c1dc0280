prediction = declare_dependency(dependencies: [analysis, machine, plan],
  link_with: static_library('prediction',
    'compute.cpp', 'exchange.cpp', 'machine_file.cpp', 'output.cpp', 'prediction.cpp', 'prediction_page.cpp',
    dependencies: [analysis, fmt, json, machine, plan], override_options: cold_code))
