// Matrix Market files: a banner, comments, a line of sizes, and then one entry a line.
#pragma once

#include <cstdint>

#include "runtime/sources/files/collector.hpp"
#include "runtime/sources/files/text_file.hpp"

namespace spmvlab {

struct MarketHeader : Declaration {
  bool vector = false;   ///< one column, whose index is left out
  bool array = false;    ///< values only, column by column
  bool pattern = false;  ///< positions only
  int64_t banner_line = 0;
  int64_t size_line = 0;
};

/// Leaves `file` just after the line of sizes.
MarketHeader read_market_header(TextFile& file);

/// Checks all the rest of `file`, and keeps `rows`.
Csr read_market_entries(TextFile& file, const MarketHeader& header, Range rows);

}  // namespace spmvlab
