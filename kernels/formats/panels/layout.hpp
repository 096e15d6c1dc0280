// What the builder of panels writes and the kernel reads.
#pragma once

#include <cstdint>

#include "kernels/core/fetching.hpp"
#include "kernels/core/isa.hpp"
#include "kernels/core/product.hpp"

namespace spmvlab::panels {

constexpr int kMostGroupRows = 4;
constexpr int kWindowRows = 256;  ///< at most
/// How many entries ahead rows of X are prefetched, at most. Columns are padded by as many.
constexpr int kAhead = 192;

/// Narrow rows of X can be announced in aligned bundles of this many.
constexpr int kBundleRows = 4;

/// A section prefetches for this many groups at a time.
constexpr int kTurnGroups = 4;

/// Memory that a section prefetches evenly, `step` bytes at each turn.
struct Lookahead {
  const void* from = nullptr;
  int64_t step = 0;
};

/// Groups of one length. Shifted ones also have the same offsets and codes, which are stored once.
struct Run {
  int32_t groups;
  int32_t length;
};

/// The groups of one size in a window.
struct Section {
  int group_rows = 1;
  bool shifted = false;  ///< each row of a group has the columns of the one before, plus 1; else the same
  bool in_order = true;  ///< the rows ascend, mostly one by one
  int32_t groups = 0;
  int32_t runs = 0;
  int32_t wanted_count = 0;
  const int32_t* wanted = nullptr;  ///< rows of X that the next window is the first in a while to use
  Lookahead indices = {};
  Lookahead values = {};
  const Run* run = nullptr;
  const int32_t* row = nullptr;     ///< each group's first
  const int16_t* offset = nullptr;  ///< from that; null if `col` is used
  const int32_t* col = nullptr;     ///< of shifted groups, from their first row
  const uint8_t* code = nullptr;  ///< null if `val` holds the values, column by column; else it holds their table, and
                                  ///< the rows of a group share a code
  const double* val = nullptr;
};

struct Options {
  bool from_memory;
  bool bundles;
  bool prefetch_all;  ///< the row of X for every entry, where groups are single rows
  int32_t window_rows;
  Fetching fetching = {};  ///< of A and X
};

template <Isa>
void multiply_sections(const Section* sections, int64_t count, const Options& options, Product p, Panel panel);

}  // namespace spmvlab::panels
