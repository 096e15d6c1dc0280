// What the builder of packed windows writes and the kernel reads.
#pragma once

#include "kernels/core/fetching.hpp"
#include "kernels/core/isa.hpp"
#include "kernels/core/product.hpp"
#include "kernels/core/value_coding.hpp"

namespace spmvlab::packed {

constexpr int kMostWindowRows = 4096;
constexpr int kMostGroupRows = 6;
/// Slices leave their sums in slots on the stack. Slot 0 stays zero, and each kind of slice may end in unused ones.
constexpr int kMostSlots = kMostWindowRows + kLanes * (1 + kMostGroupRows * (kMostGroupRows + 1));

enum class Indexing : uint8_t {
  near,    ///< a 16-bit offset for each lane
  far,     ///< a 32-bit one
  pairs,   ///< one for each 2 lanes, which read consecutive columns for one group
  fours,   ///< for each 4
  eights,  ///< for all 8
  threes   ///< a 32-bit one for each lane, which reads three consecutive columns in three steps
};

/// How many lanes share an index, and so a group.
constexpr int run_of(Indexing indexing) {
  return indexing == Indexing::near || indexing == Indexing::threes ? 1 : 1 << (static_cast<int>(indexing) - 1);
}
/// How many steps share it.
constexpr int depth_of(Indexing indexing) { return indexing == Indexing::threes ? 3 : 1; }
/// Threes are for the 3 x 3 blocks of solid mechanics, which no run of lanes fits.
constexpr bool has_threes(Coding coding, int rows) { return coding == Coding::full && rows == 3; }

constexpr int index_bytes(Indexing indexing) {
  return indexing == Indexing::near ? 2 * kLanes : 4 * kLanes / run_of(indexing);
}

/// In a window's control stream, a Batch is followed by its slices. In the value stream it has a vector for each step
/// and each row of its groups: a plane for each row, which some CPUs fetch faster, or else step by step.
struct Batch {
  uint8_t rows;  ///< of each group
  Indexing indexing;
  bool wide;  ///< all lanes belong to one group
  bool planes = true;
  int32_t slices = 0;
  uint32_t steps = 0;  ///< of all its slices

  /// In vectors: from one row to the next, from one step to the next, and from past the last step to the batch's end.
  [[gnu::always_inline]] int64_t row_stride() const { return planes ? steps : 1; }
  [[gnu::always_inline]] int64_t step_stride() const { return planes ? 1 : rows; }
  [[gnu::always_inline]] int64_t rest() const { return (rows - step_stride()) * steps; }
};

/// Followed by each lane's first row (16 bits, in a mirrored window only), and then by the indices of its steps.
struct Slice {
  int32_t first_column;
  uint16_t steps;
  uint16_t slot;
};

/// One diagonal of a strip: where x is from the strip's first row, and the values from the strip's own.
/// A pattern is a list of these, after one whose `column` says how many follow, and whose `values` is 1 if the strip
/// also has entries in slices.
struct Diagonal {
  int32_t column;
  int32_t values;

  bool operator==(const Diagonal&) const = default;
};

struct Strip {
  uint32_t pattern;
  uint32_t values;  ///< in vectors
};

/// This many neighbouring strips are multiplied together where they have one pattern.
constexpr int kStripsTogether = 4;

/// The values that a window's strips prefetch, evenly and in the order of memory.
struct StripLookahead {
  const std::byte* from = nullptr;  ///< null for no prefetching
  int32_t step = 0;                 ///< bytes, for each diagonal of kStripsTogether strips
};

struct Window {
  int64_t first_row = 0;
  int32_t rows = 0;
  bool from_memory = false;  ///< whether to prefetch, which in cache only takes loads away from x
  bool adds = false;         ///< to y, which earlier windows have set up to this one's last row
  bool mirrored = false;     ///< each entry (i, j) also stands for (j, i)
  Coding coding = Coding::full;
  int32_t batches = 0;
  int32_t wide_slots = 0;  ///< these come first, and are added to
  int32_t x_ahead = 0;     ///< if not 0, how far ahead of each row to prefetch x, for the windows that follow
  const std::byte* control = nullptr;
  const std::byte* values = nullptr;
  const double* table = nullptr;
  const uint16_t* slot =
      nullptr;  ///< for each row, but those of strips with no entry in slices; null if there are no slices
  const Strip* strips = nullptr;  ///< for each 8 rows; null if there are no diagonals
  StripLookahead lookahead = {};
};

/// A place in the two streams of a window.
struct Cursor {
  const std::byte* control;
  const std::byte* values;

  template <class T>
  const T* take(int64_t bytes = sizeof(T)) {
    control += bytes;
    return reinterpret_cast<const T*>(control - bytes);
  }
};

/// What the windows of a part share.
struct Common {
  const Diagonal* patterns = nullptr;
  const double* strip_values = nullptr;
  bool use_gather = false;
  bool stream_y = false;
};

template <Isa>
void multiply_windows(const Window* windows, int64_t count, const Common& common, Fetching fetching, Product p);

/// y[i] = alpha x[index[i]] + beta y[i], for a share of the indices. y streams where it can.
template <Isa>
void permute_vector(const int32_t* index, Range share, Product p);

}  // namespace spmvlab::packed
