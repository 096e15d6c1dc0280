// What every kernel of panels does around its sums. For files that are compiled once for each instruction set.
#pragma once

#include <span>

#include "kernels/formats/panels/layout.hpp"
#include "kernels/simd/panel.hpp"

namespace spmvlab::SPMVLAB_ISA {

using panels::Options;
using panels::Run;
using panels::Section;

/// How far ahead lists of indices are prefetched, which go by more slowly than values.
constexpr int kListLeadBytes = 1024;

/// Asks for what a section and the next window will read. It goes evenly, since a burst of prefetches holds up the
/// core, and asks for as many rows each time, since a mispredicted branch costs more than asking twice.
class Prefetcher {
 public:
  Prefetcher(const Section& a, const Options& options)
      : wanted_(a.wanted), step_(a.wanted_step), bundles_(options.bundles), fetching_(options.fetching) {}

  template <int kGroups, class Shape>
  void before_groups(Shape shape, const int32_t* row, const double* x, int64_t ldx) {
    prefetch<1>(row, kListLeadBytes);
    if (step_ == 0) return;
    const int32_t* wanted = wanted_ + done_ / panels::kWhole;
    const int32_t* const end = wanted + (kGroups * step_ + panels::kWhole - 1) / panels::kWhole;
    done_ += kGroups * step_;
    prefetch<1>(wanted, kListLeadBytes);
    with_level(fetching_.into_l1, [&]<int kLevel>() {
      if (bundles_) {
        for (; wanted < end; ++wanted) prefetch_bundle<kLevel>(shape, x + *wanted * ldx, ldx);
      } else {
        for (; wanted < end; ++wanted) shape.template prefetch<kLevel>(x + *wanted * ldx);
      }
    });
  }

  /// For kLines of the values that a group is multiplying, if it makes one pass over them.
  template <int kLines, class Shape>
  void during_pass(Shape, const double* val) const {
    if constexpr (!Shape::kRepeats) prefetch_stream<kLines>(fetching_, val);
  }

  /// If it makes several, each asks for its share of the `count` values beforehand.
  template <class Shape>
  void before_pass(Shape shape, int64_t first_vector, const double* val, int64_t count) const {
    for (int64_t k = first_vector / Shape::kWords * kLanes; Shape::kRepeats && k < count; k += shape.passes * kLanes)
      prefetch_stream(fetching_, val + k);
  }

 private:
  template <int kLevel, class Shape>
  static void prefetch_bundle(Shape shape, const double* x, int64_t ldx) {
    if (Shape::kWords > 4 || ldx > 4)
      return unrolled<panels::kBundleRows>([&](int r) { shape.template prefetch<kLevel>(x + r * ldx); });
    // Rows share their lines.
    prefetch<kLevel>(x, 0);
    prefetch<kLevel>(x + 2 * ldx, 0);
    if (reinterpret_cast<uintptr_t>(x) % 64 != 0) prefetch<kLevel>(x + panels::kBundleRows * ldx - 1, 0);
  }

  const int32_t* wanted_;
  uint64_t step_;
  uint64_t done_ = 0;
  bool bundles_;
  Fetching fetching_;
};

/// Puts the sums of a section's groups into Y.
template <int kRows, class Shape>
class Writer {
 public:
  Writer(Shape shape, const Section& a, const Options& options, const Product& p, int64_t ldy)
      : shape_(shape),
        finish_(p, options.from_memory && shape.vectors == Shape::kWords &&
                       streams_whole_lines(p, shape.all_vectors(), ldy, a.in_order)),
        y_(p.y),
        ldy_(ldy),
        fetching_(options.from_memory && !finish_.streams()) {}

  /// Stores that go out of order would each wait for their line.
  template <int kGroups>
  void before_groups(const int32_t* row) const {
    if (!fetching_) return;
    unrolled<kGroups * kRows>(
        [&](int r) { shape_.prefetch(y_ + (int64_t{row[panels::kRowsAhead + r / kRows]} + r % kRows) * ldy_); });
  }

  /// Each of `sums` is a piece of a row, of one group or of several; or else it is several whole rows.
  template <class Piece, int kSums>
  void write(const int32_t* row, int64_t first_vector, Piece (&sums)[kSums]) const {
    constexpr int kOfGroup = std::min(kSums, kRows * Shape::kPieces);
    double* first[kSums / kOfGroup];
    unrolled<kSums / kOfGroup>([&](int g) { first[g] = y_ + row[g] * ldy_ + first_vector; });
    const auto target = [&](int s) {
      if constexpr (kSums < kRows) return *first + s * kLanesOf<Piece>;
      return first[s / kOfGroup] + s % kOfGroup / Shape::kPieces * ldy_ + shape_.place(s % Shape::kPieces);
    };
    finish_(sums, target);
  }

 private:
  Shape shape_;
  Finisher finish_;
  double* y_;
  int64_t ldy_;
  bool fetching_;
};

// The kernels take their arguments by reference. A struct passed by value is copied in wide pieces just after it was
// written in narrow ones, and that waits for every earlier store to reach the cache.

/// Calls `add_up(prefetcher, first vector, row, length, sums)` for each pass over each group, and puts its sums into Y.
/// It calls `end_group(length)` and `end_run(length)` after those.
template <int kRows, class Sums, class Shape, class AddUp, class EndGroup, class EndRun>
void for_each_group(Shape shape, const Section& a, const Options& options, const Product& p, const Panel& panel,
                    const AddUp& add_up, const EndGroup& end_group, const EndRun& end_run) {
  const Writer<kRows, Shape> writer(shape, a, options, p, panel.ldy);
  Prefetcher prefetcher(a, options);
  const double* const all_x = p.x;
  const int64_t ldx = panel.ldx;
  const int32_t* row = a.row;
  for (const Run run : std::span(a.run, a.runs)) {
    for (const int32_t* const end = row + run.groups; row < end; ++row) {
      prefetcher.before_groups<1>(shape, row, all_x, ldx);
      writer.template before_groups<1>(row);
      shape.repeat([&](int64_t first) {
        Sums sums = {};
        add_up(prefetcher, first, *row, run.length, sums);
        writer.write(row, first, sums);
      });
      end_group(run.length);
    }
    end_run(run.length);
  }
}

}  // namespace spmvlab::SPMVLAB_ISA
