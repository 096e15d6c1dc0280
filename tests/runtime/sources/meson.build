test('sources',
  executable('test-sources', 'dense_test.cpp', 'generators_test.cpp', 'market_test.cpp', 'ordering_test.cpp',
    'formats_test.cpp', 'public_data_test.cpp',
    dependencies: [test_support, sources, decompressors], kwargs: test_program),
  depends: fuzz_entry, kwargs: test_run)
