// What the builder of panels writes and the kernel reads.
#pragma once

#include <cstdint>

#include "kernels/core/fetching.hpp"
#include "kernels/core/isa.hpp"
#include "kernels/core/product.hpp"

namespace spmvlab::panels {

constexpr int kMostGroupRows = 4;
constexpr int kWindowRows = 1024;  ///< at most
/// How many entries ahead rows of X are prefetched, at most. Columns are padded by as many.
constexpr int kAhead = 192;

/// How many groups ahead rows of Y are prefetched. The list of first rows is padded by as many.
constexpr int kRowsAhead = 16;

/// In a run, single rows are stored in batches of this many, entry by entry; those left over come one after another.
constexpr int kBatchRows = 4;

/// Narrow rows of X can be announced in aligned bundles of this many.
constexpr int kBundleRows = 4;

/// A column that is near its row is stored as a 16-bit offset from this many before it.
constexpr int kOffsetBias = 1 << 15;

/// One, in fixed point.
constexpr int64_t kWhole = 1 << 16;

/// Groups of one length. Shifted ones also have the same offsets and codes, which are stored once.
struct Run {
  int32_t groups;
  int32_t length;
};

/// The groups of one size in a window.
struct Section {
  int group_rows = 1;
  int span = 1;          ///< of the consecutive columns for which an index stands: 1 or `group_rows`
  bool shifted = false;  ///< each row of a group has the columns of the one before, plus 1; else the same
  bool in_order = true;  ///< the rows ascend, mostly one by one
  int32_t groups = 0;
  int32_t runs = 0;
  int64_t wanted_step = 0;          ///< how many of `wanted` fall to each group, times kWhole
  const int32_t* wanted = nullptr;  ///< rows of X that the next window is the first in a while to use
  const Run* run = nullptr;
  const int32_t* row = nullptr;      ///< each group's first
  const uint16_t* offset = nullptr;  ///< null if `col` is used
  const int32_t* col = nullptr;      ///< of shifted groups, from their first row
  const uint8_t* code = nullptr;  ///< null if `val` holds the values, column by column; else it holds their table, and
                                  ///< the rows of a group share a code
  const double* val = nullptr;
};

struct Options {
  bool from_memory;
  bool bundles;
  bool prefetch_all;       ///< the row of X for every entry, where groups are single rows
  Fetching fetching = {};  ///< of A and X
};

template <Isa>
void multiply_sections(const Section* sections, int64_t count, const Options& options, Product p, Panel panel);

}  // namespace spmvlab::panels
