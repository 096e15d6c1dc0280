# scripts/fuzz.sh links and runs this; here it is only kept compiling.
fuzz_entry = static_library('fuzz-entry', 'fuzz.cpp', cpp_args: '-DFUZZED_READER=open_market', dependencies: sources,
  kwargs: test_program)
