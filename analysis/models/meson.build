models = declare_dependency(dependencies: measure,
  link_with: static_library('models', 'conclusion.cpp', dependencies: measure, override_options: cold_code))
