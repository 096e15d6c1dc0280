#pragma once

#include <vector>

#include "kernels/core/variant.hpp"
#include "kernels/formats/bins/layout.hpp"

namespace spmvlab::bins {

/// Offsets have 16 bits, and bins need one more for padding.
constexpr int kLargestShift = 15;

/// A matrix in tiles of 2^shift rows and columns.
class Tiles {
 public:
  /// For some `rows` of `a`. A `shift` of 0 fits the tiles to them. Throws Unsuitable if they would mostly be empty.
  Tiles(const CsrView& a, Range rows, int shift, bool use_hot_band, const Target& target);

  /// Empty for padding.
  std::optional<double> value(const Entries& entries, int64_t vector, int lane) const {
    return decode_value(coder.coding(), entries.values + vector * vector_bytes(coder.coding()), lane,
                        coder.table().data());
  }

  int shift;
  ValueCoder coder{true, true};
  std::vector<int32_t> hot_columns;  ///< the most used first
  std::vector<Entries> bands;        ///< the last is the hot one
  std::vector<Bin> bins;
  std::vector<Range> bands_of_part;
  std::vector<Range> bins_of_part;
  Buffer<uint16_t> column;
  Buffer<std::byte> values;
  Buffer<uint32_t> destination;
  Buffer<uint16_t> row;

 private:
  double find_hot_columns(const CsrView& a, Range entries);
  void count(const CsrView& a);
  void lay_out(const std::vector<double>& weights);
  void touch_bands(int part);
  void fill(const CsrView& a, Range own_bins);

  int64_t hot_band() const { return std::ssize(bands) - 1; }
  /// The column's place among the hot ones, from 1; 0 if it is not one.
  uint16_t heat(int32_t col) const { return heat_.size() > 0 ? heat_[col] : 0; }
  uint32_t* tiles_of(int64_t bin) { return &tiles_[bin * std::ssize(bands)]; }
  Entries entries_at(int64_t first, int64_t vectors) const;

  Buffer<uint16_t> heat_;
  /// For each bin and one more: first each tile's vectors, and then where they start among all.
  Buffer<uint32_t> tiles_;
};

}  // namespace spmvlab::bins
