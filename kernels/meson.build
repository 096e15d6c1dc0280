# A format is a folder, listed here with the files that build it. Its kernel.cpp, if it has one, is compiled once for
# each instruction set.
formats = {
  'bcsr': ['format', 'grid', 'mirrored'],
  'bins': ['format', 'tiles'],
  'coo': ['format'],
  'csc': ['format'],
  'csr': ['format'],
  'dense': ['format'],
  'dia': ['format'],
  'jds': ['format'],
  'msr': ['format'],
  'packed': ['entries', 'format', 'groups', 'mirror', 'renumbering', 'slice_plan', 'slices', 'strips'],
  'panels': ['announcer', 'format', 'groups'],
  'sell': ['format'],
  'skyline': ['format'],
  'stencils': ['format'],
  'stripes': ['format'],
}

# Portable comes first: where files for several sets hold the same inline function, the linker keeps the first copy.
instruction_sets = [['portable', []]]
if host_machine.cpu_family() == 'x86_64'
  avx2 = ['-mavx2', '-mfma', '-mbmi', '-mbmi2']
  instruction_sets += [['avx2', avx2], ['avx512', avx2 + ['-mavx512f', '-mavx512vl', '-mavx512dq', '-mavx512bw']]]
endif

# A testbed has to run the instructions that it names, so the compiler may not vectorise kernels on its own.
as_written = ['-fno-tree-vectorize', '-fno-tree-slp-vectorize', '-falign-loops=32']
# g++ leaves some lambdas of a flattened kernel to its budget for the whole file. One that stays a call keeps the sums in
# memory, at a quarter of the speed.
if cxx.get_id() == 'gcc'
  as_written += '--param=inline-unit-growth=1000'
endif
isa_arguments = []
foreach isa : instruction_sets
  isa_arguments += [[isa[0], isa[1] + as_written + ['-DSPMVLAB_ISA=' + isa[0], '-DSPMVLAB_ISA_' + isa[0]]]]
endforeach

format_sources = []
kernel_sources = []
foreach format, names : formats
  foreach name : names
    format_sources += 'formats' / format / name + '.cpp'
  endforeach
  if import('fs').exists('formats' / format / 'kernel.cpp')
    kernel_sources += 'formats' / format / 'kernel.cpp'
  endif
endforeach

# A parent project's options would otherwise leave the kernels unoptimised.
own_options = meson.is_subproject() ? ['optimization=3'] : []
kernel_build = {'include_directories': root_include, 'dependencies': openmp, 'gnu_symbol_visibility': 'inlineshidden',
  'override_options': own_options}
compiled_formats = []
foreach isa : isa_arguments
  compiled_formats += static_library('kernels-' + isa[0], kernel_sources, cpp_args: isa[1], kwargs: kernel_build)
endforeach

kernels_library = static_library('kernels',
  format_sources, 'catalog.cpp', 'tuner/block_candidates.cpp', 'tuner/candidates.cpp',
  'tuner/features.cpp', 'tuner/tuner.cpp',
  'core/block.cpp', 'core/breadth_first.cpp',
  'core/buffer.cpp', 'core/csr.cpp', 'core/error.cpp', 'core/fetching.cpp', 'core/isa.cpp', 'core/parts.cpp',
  'core/pencils.cpp', 'core/reference.cpp', 'core/spec.cpp', 'core/storage.cpp', 'core/structure.cpp', 'core/survey.cpp',
  'core/value_coding.cpp', 'core/variant.cpp',
  link_whole: compiled_formats, kwargs: kernel_build)
kernels = declare_dependency(link_with: kernels_library, include_directories: root_include, dependencies: openmp)

library = shared_library('spmvlab', 'library/block_path.cpp', 'library/c_api.cpp', 'library/updatable.cpp',
  dependencies: kernels, version: meson.project_version(), install: true, override_options: own_options,
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'library/exports.map',
  link_depends: 'library/exports.map')
spmvlab_dep = declare_dependency(link_with: library, include_directories: 'include')
meson.override_dependency('spmvlab', spmvlab_dep)
install_headers('include/spmvlab/plugin.h', 'include/spmvlab/spmvlab.h', 'include/spmvlab/spmvlab.hpp', subdir: 'spmvlab')
# The run path spares users of a private prefix from setting LD_LIBRARY_PATH.
import('pkgconfig').generate(name: 'spmvlab', description: 'Sparse matrix-vector products',
  libraries: ['-L${libdir}', '-Wl,-rpath,${libdir}', '-lspmvlab'])
cmake_dir = get_option('libdir') / 'cmake/spmvlab'
to_prefix = '.'
foreach _ : cmake_dir.split('/')
  to_prefix = to_prefix / '..'
endforeach
configure_file(input: 'library/spmvlabConfig.cmake.in', output: '@BASENAME@', install_dir: cmake_dir,
  configuration: {'TO_PREFIX': cmake_dir.startswith('/') ? '.' : to_prefix,
                  'INCLUDEDIR': cmake_dir.startswith('/') ? get_option('prefix') / get_option('includedir') : get_option('includedir')})
