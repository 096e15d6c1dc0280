# scripts/fuzz.sh links and runs this; here it is only kept compiling.
fuzz_entry = static_library('fuzz-entry', 'fuzz.cpp', dependencies: experiments, kwargs: test_program)
