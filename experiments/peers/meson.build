# Each peer is a plug-in, built if its library is found.
optional = {'required': false, 'include_type': 'system'}
peer_needs = {
  'openmp': [],
  'eigen': [dependency('eigen3', kwargs: optional)],
  'librsb': [dependency('librsb', kwargs: optional)],
  'graphblas': [cxx.find_library('graphblas', has_headers: 'GraphBLAS.h', required: false)],
  'petsc': [dependency('PETSc', kwargs: optional), mpi],
}

mkl_root = get_option('mkl_root')
if mkl_root != ''
  mkl = [declare_dependency(compile_args: '-isystem' + mkl_root / 'include', link_args: '-Wl,-rpath,' + mkl_root / 'lib')]
  foreach part : ['mkl_intel_lp64', 'mkl_gnu_thread', 'mkl_core']
    mkl += cxx.find_library(part, dirs: mkl_root / 'lib')
  endforeach
  peer_needs += {'mkl': mkl}
endif

# OpenBLAS comes first, so that ScaLAPACK calls it whichever BLAS the system prefers.
if openblas.found()
  scalapack = cxx.find_library('scalapack-openmpi', required: false)
  peer_needs += {'scalapack': [cxx.find_library('openblas', dirs: openblas_dir), mpi,
                               scalapack.found() ? scalapack : cxx.find_library('scalapack', required: false)]}
endif

peers = []
foreach name, needs : peer_needs
  found = true
  foreach need : needs
    found = found and need.found()
  endforeach
  if found
    peers += shared_module(name, name + '.cpp', name_prefix: '', cpp_args: '-DNDEBUG',
      dependencies: [kernels, dl] + needs, gnu_symbol_visibility: 'hidden', override_options: 'b_asneeded=false',
      install: true, install_dir: peers_dir)
  endif
endforeach
