sums_kernels = []
foreach isa : isa_arguments
  sums_kernels += static_library('sums-' + isa[0], 'sums_kernel.cpp', cpp_args: isa[1], dependencies: kernels)
endforeach

# Debian keeps each build of OpenBLAS in a folder of its own, and pkg-config names the one that the system prefers.
openblas_dir = ''
openblas = dependency('openblas', method: 'pkg-config', required: false)
if openblas.found()
  fs = import('fs')
  openblas_dir = openblas.get_variable('libdir')
  if fs.is_dir(fs.parent(openblas_dir) / 'openblas-openmp')
    openblas_dir = fs.parent(openblas_dir) / 'openblas-openmp'
  endif
endif
openblas_file = openblas.found() ? openblas_dir / 'libopenblas.so.0' : ''

algorithms = declare_dependency(dependencies: mappings,
  link_with: static_library('algorithms', 'blas.cpp', 'gemm.cpp', 'gemm_check.cpp', 'local_shuffle.cpp', 'power.cpp',
    'shuffle.cpp', 'tile.cpp', cpp_args: '-DSPMVLAB_OPENBLAS="@0@"'.format(openblas_file), link_whole: sums_kernels,
    dependencies: [mappings, cxx.find_library('dl')]))
