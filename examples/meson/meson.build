# Takes an installed spmvlab, or else builds the library alone from a copy in subprojects/spmvlab.
project('solver', 'c')

executable('solver', '../conjugate_gradient.c', c_args: '-std=c23',
  dependencies: [dependency('spmvlab', allow_fallback: true), meson.get_compiler('c').find_library('m')])
