test('install', find_program('install_test.sh'), args: [meson.project_source_root(), meson.project_build_root()],
  depends: [library, spmvlab, worker] + peers, is_parallel: false, timeout: 120)
test('old-cpu', find_program('old_cpu_test.sh'), args: [spmvlab, test_kernels], timeout: 300)
