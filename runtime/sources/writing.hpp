// Matrices written to files. Values read back exactly, and after a failure an earlier file is intact.
#pragma once

#include <functional>
#include <string>

#include "kernels/core/csr.hpp"
#include "runtime/process/output_file.hpp"

namespace spmvlab {

/// The longest value in the fewest digits that read back exactly, and a character after it.
constexpr int64_t kLongestValue = sizeof "-1.2345678901234567e-308";

/// Writes `count` items in order. Threads call `format(items, bytes)` at once, to replace `bytes` by those of a run.
void write_items(OutputFile& file, int64_t count, const std::function<void(Range, std::string&)>& format);

/// A file of the format that its ending names. Both steps throw InputError.
class MatrixWriter {
 public:
  /// Finds an unknown ending, or a folder that cannot be written, before any matrix is read.
  explicit MatrixWriter(const std::string& path);
  /// `comment` is one line or none, and is kept if the format has comments.
  void write(const CsrView& a, const std::string& comment);

 private:
  enum class Format { kMarket, kMarketGzip, kPetsc };
  static Format format_of(const std::string& path);

  Format format_;
  OutputFile file_;
};

}  // namespace spmvlab
