# likwid has no pkg-config file. It is GPL-3, so `counters` must stay out of libspmvlab.
likwid = cxx.find_library('likwid', has_headers: ['likwid.h'], required: get_option('likwid'))

counters_library = static_library('counters', 'metrics.cpp', 'trust.cpp', 'wrapper.cpp',
  likwid.found() ? ['counters.cpp', 'groups.cpp', 'markers.cpp', 'probe.cpp', 'session.cpp', 'shield.cpp']
                 : ['without_likwid.cpp'],
  dependencies: [kernels, likwid, fmt], override_options: cold_code)
counters = declare_dependency(link_with: counters_library, dependencies: kernels)
