models = declare_dependency(dependencies: measure,
  link_with: static_library('models', 'comparison.cpp', 'conclusion.cpp', 'roofline.cpp', dependencies: measure, override_options: cold_code))
