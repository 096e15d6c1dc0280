#include <algorithm>
#include <numeric>

#include "kernels/core/parts.hpp"
#include "kernels/core/survey.hpp"
#include "kernels/formats/sell/sell.hpp"
#include "kernels/simd/lanes.hpp"

namespace spmvlab {
namespace {

constexpr int64_t kUsualC = 8;
constexpr int64_t kUsualSigma = 256;
constexpr int64_t kAllRows = 0;  ///< as a value of c

/// Some rows sorted and cut into slices, without their entries.
struct Slicing {
  int64_t c;
  Buffer<SellSlice> slice;
  Buffer<int32_t> row;
  int64_t narrow = 0;  ///< positions with 16-bit offsets
  int64_t wide = 0;

  Slicing(const CsrView& a, Range rows, int64_t height, int64_t sigma)
      : c(height != kAllRows ? height : round_up(std::max<int64_t>(rows.size(), 1), kLanes)),
        slice(ceil_div(rows.size(), c)),
        row(slice.size() * c, -1) {
    std::iota(row.begin(), row.begin() + rows.size(), rows.begin);
    for (int64_t at = 0; sigma > 1 && at < rows.size(); at += sigma)
      std::ranges::sort(&row[at], &row[std::min(at + sigma, rows.size())], {},
                        [&](int32_t i) { return std::pair(-a.length(i), i); });
    for (int64_t s = 0; s < slice.size(); ++s) {
      int64_t steps = 0;
      int32_t least = INT32_MAX;
      int32_t greatest = 0;
      for (int64_t lane = s * c; lane < std::min((s + 1) * c, rows.size()); ++lane) {
        if (a.length(row[lane]) == 0) continue;
        steps = std::max(steps, a.length(row[lane]));
        least = std::min(least, a.col[a.start[row[lane]]]);
        greatest = std::max(greatest, a.col[a.start[row[lane] + 1] - 1]);
      }
      const bool fits = steps > 0 && greatest - least <= UINT16_MAX;
      slice[s] = {static_cast<int32_t>(steps), fits ? least : -1};
      (fits ? narrow : wide) += steps * c;
    }
  }

  double bytes() const { return 10.0 * narrow + 12.0 * wide + slice.bytes() + row.bytes(); }
};

class SellPart final : public Part {
 public:
  SellPart(const CsrView& a, Slicing slicing, int64_t rows, bool use_gather, Isa isa)
      : kernel_(SPMVLAB_KERNEL_FOR(isa, sell_multiply)),
        use_gather_(use_gather),
        rows_(rows),
        c_(slicing.c),
        slice_(std::move(slicing.slice)),
        row_(std::move(slicing.row)),
        offset_(slicing.narrow, 0),
        col_(slicing.wide, 0),
        val_(slicing.narrow + slicing.wide, kPadding) {
    fill(a);
  }

  void run(const Call& call) const override {
    for (const SellChunk& chunk : chunks_) {
      kernel_(chunk, use_gather_, call.product);
      call.poll();
    }
  }

  Traffic traffic() const override {
    return Traffic::indices(slice_.bytes() + row_.bytes() + offset_.bytes() + col_.bytes()) +
           Traffic::values(val_.bytes(), val_.bytes() - 8 * entries_) + Traffic::storing(8 * rows_);
  }

  void trace(Trace& trace) const override {
    int64_t narrow = 0;
    int64_t wide = 0;
    for (const auto [steps, first_column] : slice_) {
      int64_t& first = first_column >= 0 ? narrow : wide;
      for (int64_t lanes = first; lanes < first + c_; lanes += kLanes)
        for (int64_t step = 0; step < steps; ++step)
          for (int64_t k = lanes + step * c_; k < lanes + step * c_ + kLanes; ++k)
            trace.read_x(first_column >= 0 ? first_column + offset_[k] : col_[k]);
      first += steps * c_;
    }
  }

  ValueArrays value_arrays() override { return std::vector{std::span<double>(val_)}; }

 private:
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
        entries_ += a.length(row);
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
  int64_t entries_ = 0;
  int64_t c_;
  Buffer<SellSlice> slice_;
  Buffer<int32_t> row_;
  Buffer<uint16_t> offset_;
  Buffer<int32_t> col_;
  Buffer<double> val_;
  std::vector<SellChunk> chunks_;
};

/// Appends the entries of `rows` step by step. Padding has the column -1, and a row of -1 has only padding.
void append_steps(const CsrView& a, std::span<const int32_t> rows, int64_t steps, TextbookArray::Indices& col,
                  TextbookArray::Values& val) {
  for (int64_t step = 0; step < steps; ++step) {
    for (const int32_t row : rows) {
      const bool stored = row >= 0 && step < a.length(row);
      col.push_back(stored ? a.col[a.start[row] + step] : -1);
      val.push_back(stored ? a.val[a.start[row] + step] : 0);
    }
  }
}

Storage sell_storage(const CsrView& a) {
  const auto arrays = [a]() -> TextbookArrays {
    const Slicing slicing(a, {0, a.rows}, kUsualC, kUsualSigma);
    TextbookArray::Indices start{0};
    TextbookArray::Indices col;
    TextbookArray::Values val;
    for (int64_t s = 0; s < slicing.slice.size(); ++s) {
      append_steps(a, {&slicing.row[s * kUsualC], kUsualC}, slicing.slice[s].steps, col, val);
      start.push_back(std::ssize(col));
    }
    return {{"order", TextbookArray::Indices(slicing.row.begin(), slicing.row.begin() + a.rows)},
            {"start", start},
            {"col", col},
            {"val", val}};
  };
  const Slicing slicing(a, {0, a.rows}, kUsualC, kUsualSigma);
  return {"sell",          "sell", 2.0 * (slicing.narrow + slicing.wide) + a.rows + slicing.slice.size() + 1,
          slicing.bytes(), "",     arrays};
}

Storage ell_storage(const CsrView& a) {
  const int64_t longest = longest_row(a, {0, a.rows});
  const auto arrays = [a, longest]() -> TextbookArrays {
    std::vector<int32_t> rows(a.rows);
    std::ranges::iota(rows, 0);
    TextbookArray::Indices col;
    TextbookArray::Values val;
    append_steps(a, rows, longest, col, val);
    return {{"col", col}, {"val", val}};
  };
  return {"ell",
          "sell:c=all,sigma=1",
          2.0 * a.rows * longest,
          Slicing(a, {0, a.rows}, kAllRows, 1).bytes(),
          std::to_string(a.rows) + " rows padded to " + std::to_string(longest) + " entries",
          arrays};
}

Prepared build(const CsrView& a, const Spec& spec, const Target& target) {
  const int64_t c = spec.text("c") == "all" ? kAllRows : spec.integer("c");
  if (c == kAllRows) require_modest_fill(a, ell_storage(a));
  return {operator_by_rows(a, target, [&](Range rows) {
    return std::make_unique<SellPart>(a, Slicing(a, rows, c, spec.integer("sigma")), rows.size(),
                                      spec.text("load") == "gather", target.isa);
  })};
}

}  // namespace

Variant sell_variant() {
  return {.name = "sell",
          .summary = "SELL-C-sigma: slices of rows of like length, one row a lane",
          .parameters = {{"c",
                          "rows in a slice; all of a thread's, with sigma=1, is ELL",
                          std::to_string(kUsualC),
                          {"8", "16", "32", "64", "all"}},
                         {"sigma", "rows that are sorted together", std::to_string(kUsualSigma), {}, 1, kMaxDimension},
                         {"load", "how x is fetched", "scalar", {"scalar", "gather"}}},
          .build = build,
          .storage = [](const CsrView& a) { return std::vector{sell_storage(a), ell_storage(a)}; }};
}

}  // namespace spmvlab
