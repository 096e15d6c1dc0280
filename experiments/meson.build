dl = cxx.find_library('dl')
peers_dir = get_option('libdir') / 'spmvlab'
subdir('peers')

flags = ['-O' + get_option('optimization')] + get_option('cpp_args') + as_written
foreach isa : instruction_sets
  flags += isa[1].length() > 0 ? '[@0@: @1@]'.format(isa[0], ' '.join(isa[1])) : []
endforeach
build_info = vcs_tag(output: 'build_info.cpp', fallback: 'no commit',
  command: ['git', 'describe', '--always', '--dirty'],
  input: configure_file(input: 'build_info.cpp.in', output: 'build_info.in', configuration: {
    'VERSION': meson.project_version(), 'VCS_TAG': '@VCS_TAG@', 'PEERS': '..' / peers_dir,
    'COMPILER': cxx.get_id() + ' ' + cxx.version(), 'FLAGS': ' '.join(flags)}))

experiments_needs = [analysis, dl, fmt, json, machine, models, plan, process, simulation, sources]
experiments_needs += prediction
experiments_library = static_library('experiments',
  'protocol.cpp', 'config/config.cpp', 'config/document.cpp', 'config/values.cpp', 'config/workloads.cpp',
  'plugins/kernel_set.cpp', 'plugins/plugin.cpp',
  'sweep/cluster.cpp', 'sweep/launch_command.cpp', 'sweep/launcher.cpp', 'sweep/plan.cpp', 'sweep/progress.cpp',
  'sweep/fingerprint.cpp', 'sweep/journal.cpp', 'sweep/results_folder.cpp', 'sweep/runner.cpp', build_info,
  dependencies: experiments_needs, override_options: cold_code)
experiments = declare_dependency(link_with: experiments_library, dependencies: experiments_needs)

worker = executable('spmvlab-worker',
  'worker/arrangement.cpp', 'worker/ceilings.cpp', 'worker/commands.cpp', 'worker/crew.cpp', 'worker/crew_counters.cpp',
  'worker/distributed_matrix.cpp', 'worker/eigenpair.cpp', 'worker/main.cpp', 'worker/measure.cpp',
  'worker/dense_products.cpp', 'worker/gemm_workload.cpp', 'worker/permutations.cpp', 'worker/rank_figures.cpp',
  'worker/shuffle_workload.cpp', 'worker/sparse_workload.cpp', 'worker/traffic_notes.cpp',
  dependencies: [algorithms, counters, experiments], override_options: cold_code, install: true)

spmvlab = executable('spmvlab',
  'cli/arguments.cpp', 'cli/bench.cpp', 'cli/experiment.cpp', 'cli/info.cpp', 'cli/job.cpp', 'cli/kernels.cpp',
  'cli/machine.cpp', 'cli/main.cpp', 'cli/multiply.cpp', 'cli/one_product.cpp', 'cli/place.cpp', 'cli/power.cpp',
  'cli/convert.cpp', 'cli/predict.cpp',
  'cli/compare.cpp', 'cli/output_relay.cpp', 'cli/report.cpp', 'cli/run.cpp', 'cli/shuffle.cpp',
  dependencies: [dependency('CLI11', include_type: 'system'), experiments], override_options: cold_code, install: true)

executable('library-costs', 'benchmarks/library_costs.cpp',
  dependencies: [experiments, spmvlab_dep], override_options: cold_code)

cache_check = executable('cache-check', 'benchmarks/cache_check.cpp', dependencies: experiments, override_options: cold_code)
