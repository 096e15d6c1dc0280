test_kernels = executable('test-kernels', 'block_test.cpp', 'conformance_test.cpp', 'core_test.cpp', 'encodings_test.cpp',
  'formats_test.cpp', 'mirrors_test.cpp',
  cpp_args: '-Wno-deprecated-declarations',  # RapidCheck uses std::aligned_storage
  dependencies: [test_support, sources], kwargs: test_program)
test('kernels', test_kernels, kwargs: test_run)

test('library',
  executable('test-library', 'library_test.cpp', dependencies: [test_support, sources, spmvlab_dep], kwargs: test_program),
  kwargs: test_run)
