analysis_library = static_library('analysis',
  'results/record_json.cpp', 'results/store.cpp',
  'report/text.cpp', 'report/groups.cpp', 'report/summary.cpp', 'report/peers.cpp', 'report/tables.cpp',
  'report/terminal.cpp', 'report/gnuplot.cpp', 'report/plot.cpp', 'report/figure_comparison.cpp',
  'report/figure_profile.cpp', 'report/figure_roofline.cpp', 'report/figure_scaling.cpp',
  'report/figure_portrait.cpp', 'report/figure_sizes.cpp',
  'report/figure_ranks.cpp', 'report/figure_placement.cpp', 'report/balance.cpp', 'report/ranks.cpp',
  'report/loading.cpp', 'report/power.cpp', 'report/machines.cpp',
  'report/explanation.cpp',
  'report/page.cpp', 'report/provenance.cpp', 'report/html.cpp',
  dependencies: [fmt, json, kernels, process], override_options: cold_code)
analysis = declare_dependency(link_with: analysis_library, dependencies: [json, kernels, process])
