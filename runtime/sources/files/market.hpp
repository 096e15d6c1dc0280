// Matrix Market files: a banner, comments, a line of sizes, and then one entry a line.
#pragma once

#include <cstdint>

#include "runtime/sources/files/assemble.hpp"
#include "runtime/sources/files/text_file.hpp"
#include "runtime/sources/source.hpp"

namespace spmvlab {

struct MarketHeader {
  bool vector = false;   ///< one column, whose index is left out
  bool array = false;    ///< values only, column by column
  bool pattern = false;  ///< positions only
  Symmetry symmetry = Symmetry::kGeneral;
  int64_t rows = 0;
  int64_t cols = 0;
  int64_t entries = 0;  ///< the lines of data that should follow
  int64_t banner_line = 0;
  int64_t size_line = 0;

  Shape shape() const;
};

/// Leaves `file` just after the line of sizes.
MarketHeader read_market_header(TextFile& file);

/// Checks all the rest of `file`, and keeps `rows`.
Csr read_market_entries(TextFile& file, const MarketHeader& header, Range rows);

/// This reader's even share of the rows of a plain coordinate file, each reader parsing its own share of the bytes.
/// Empty, for all, if the file is at fault: only a reader of all lines can say which line that is.
std::optional<Csr> read_market_together(TextFile& file, const MarketHeader& header, const Readers& readers);

}  // namespace spmvlab
