#include <algorithm>
#include <numeric>

#include "kernels/core/parts.hpp"
#include "kernels/formats/sell/sell.hpp"
#include "kernels/simd/lanes.hpp"

namespace spmvlab {
namespace {

class SellPart final : public Part {
 public:
  SellPart(const CsrView& a, Range rows, const Spec& spec, Isa isa)
      : kernel_(SPMVLAB_KERNEL_FOR(isa, sell_multiply)),
        use_gather_(spec.text("load") == "gather"),
        rows_(rows.size()),
        c_(spec.integer("c")),
        slice_(ceil_div(rows_, c_)),
        row_(slice_.size() * c_, -1) {
    std::iota(row_.begin(), row_.begin() + rows_, rows.begin);
    const int64_t sigma = spec.integer("sigma");
    for (int64_t at = 0; sigma > 1 && at < rows_; at += sigma)
      std::ranges::sort(&row_[at], &row_[std::min(at + sigma, rows_)], {},
                        [&](int32_t i) { return std::pair(-a.length(i), i); });
    measure_slices(a);
    fill(a);
  }

  void run(const Call& call) const override {
    for (const SellChunk& chunk : chunks_) {
      kernel_(chunk, use_gather_, call.product);
      call.poll();
    }
  }

  Traffic traffic() const override {
    return Traffic::reading(slice_.bytes() + row_.bytes() + offset_.bytes() + col_.bytes() + val_.bytes()) +
           Traffic::storing(8 * rows_);
  }

  ValueArrays value_arrays() override { return std::vector{std::span<double>(val_)}; }

 private:
  void measure_slices(const CsrView& a) {
    int64_t narrow = 0;
    int64_t wide = 0;
    for (int64_t s = 0; s < slice_.size(); ++s) {
      int64_t steps = 0;
      int32_t least = INT32_MAX;
      int32_t greatest = 0;
      for (int64_t lane = s * c_; lane < std::min((s + 1) * c_, rows_); ++lane) {
        if (a.length(row_[lane]) == 0) continue;
        steps = std::max(steps, a.length(row_[lane]));
        least = std::min(least, a.col[a.start[row_[lane]]]);
        greatest = std::max(greatest, a.col[a.start[row_[lane] + 1] - 1]);
      }
      const bool fits = steps > 0 && greatest - least <= UINT16_MAX;
      slice_[s] = {static_cast<int32_t>(steps), fits ? least : -1};
      (fits ? narrow : wide) += steps * c_;
    }
    offset_ = Buffer<uint16_t>(narrow, 0);
    col_ = Buffer<int32_t>(wide, 0);
    val_ = Buffer<double>(narrow + wide, kPadding);
  }

  void fill(const CsrView& a) {
    uint16_t* offset = offset_.data();
    int32_t* col = col_.data();
    double* val = val_.data();
    for (int64_t s = 0; s < slice_.size(); ++s) {
      if (chunks_.empty() || val - chunks_.back().val > kChunkEntries)
        chunks_.push_back({0, c_, &slice_[s], &row_[s * c_], offset, col, val});
      ++chunks_.back().slices;
      const auto [steps, first_column] = slice_[s];
      for (int64_t lane = 0; lane < std::min(c_, rows_ - s * c_); ++lane) {
        const int32_t row = row_[s * c_ + lane];
        for (int64_t k = a.start[row], to = lane; k < a.start[row + 1]; ++k, to += c_) {
          val[to] = stored_value(a.val[k]);
          if (first_column >= 0) offset[to] = static_cast<uint16_t>(a.col[k] - first_column);
          if (first_column < 0) col[to] = a.col[k];
        }
      }
      val += steps * c_;
      if (first_column >= 0) offset += steps * c_;
      if (first_column < 0) col += steps * c_;
    }
  }

  void (*kernel_)(const SellChunk&, bool, Product);
  bool use_gather_;
  int64_t rows_;
  int64_t c_;
  Buffer<SellSlice> slice_;
  Buffer<int32_t> row_;
  Buffer<uint16_t> offset_;
  Buffer<int32_t> col_;
  Buffer<double> val_;
  std::vector<SellChunk> chunks_;
};

}  // namespace

Variant sell_variant() {
  const auto build = [](const CsrView& a, const Spec& spec, const Target& target) -> Prepared {
    return {
        operator_by_rows(a, target, [&](Range rows) { return std::make_unique<SellPart>(a, rows, spec, target.isa); })};
  };
  return {"sell",
          "SELL-C-sigma: slices of rows of like length, one row a lane",
          {{"c", "rows in a slice", "8", {"8", "16", "32", "64"}},
           {"sigma", "rows that are sorted together", "256", {}, 1, kMaxDimension},
           {"load", "how x is fetched", "scalar", {"scalar", "gather"}}},
          build,
          "sell"};
}

}  // namespace spmvlab
