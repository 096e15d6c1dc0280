// A libFuzzer entry for the parser that FUZZED_READER opens. It must give valid rows or an InputError.
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

#include "kernels/core/error.hpp"
#include "runtime/sources/files/formats.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace spmvlab;
  constexpr int64_t kMostRows = 1 << 16;  // a tiny file may rightly declare gigabytes of empty rows
  static const int file = memfd_create("matrix", 0);
  if (ftruncate(file, 0) != 0 || pwrite(file, data, size, 0) != static_cast<ssize_t>(size)) std::abort();
  Csr a;
  try {
    const auto reader = FUZZED_READER({"/proc/self/fd/" + std::to_string(file)});
    const int64_t rows = reader->declared().shape().rows;
    if (rows > kMostRows) return 0;
    a = reader->read({size % 2 == 0 ? 0 : rows / 3, rows});
  } catch (const InputError&) {
    return 0;
  }
  if (!validate(a.view())) std::abort();
  return 0;
}
