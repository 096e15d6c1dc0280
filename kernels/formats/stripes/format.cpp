#include <algorithm>
#include <bit>
#include <numeric>

#include "kernels/core/parts.hpp"
#include "kernels/formats/stripes/stripes.hpp"

namespace spmvlab {
namespace {

class StripesPart final : public Part {
 public:
  StripesPart(const CsrView& a, Range rows, int64_t stripe_rows, Isa isa)
      : kernel_(SPMVLAB_KERNEL_FOR(isa, multiply_stripe)),
        rows_(rows.size()),
        val_(a.start[rows.end] - a.start[rows.begin]),
        col_(val_.size() + kStripeAhead),
        row_(val_.size()) {
    std::fill(col_.begin() + val_.size(), col_.end(), 0);
    for (int64_t first = rows.begin; first < rows.end; first += stripe_rows)
      write_stripe(a, {first, std::min(first + stripe_rows, rows.end)}, a.start[first] - a.start[rows.begin]);
  }

  void run(const Call& call) const override {
    for (const Stripe& stripe : stripes_) {
      kernel_(stripe, call.product, call.panel);
      call.poll();
    }
  }

  Traffic traffic() const override {
    return Traffic::indices(6 * val_.size()) + Traffic::values(val_.bytes()) + Traffic::storing(8 * rows_);
  }

  void trace(Trace& trace) const override {
    trace.lists_stores();
    for (const Stripe& stripe : stripes_) {
      trace.update(Trace::Array::y, stripe.rows.begin, stripe.rows.size());
      for (int64_t k = 0; k < stripe.entries; ++k) {
        trace.read_x(stripe.col[k]);
        trace.update(Trace::Array::y, stripe.rows.begin + stripe.row[k]);
      }
    }
  }

  ValueArrays value_arrays() override { return std::vector{std::span<double>(val_)}; }
  int64_t most_vectors() const override { return kAnyVectors; }

  bool list_entries(const EntryVisitor& visit) const override {
    for (const Stripe& stripe : stripes_)
      for (int64_t k = 0; k < stripe.entries; ++k)
        visit(stripe.rows.begin + stripe.row[k], stripe.col[k], stripe.val[k]);
    return true;
  }

 private:
  /// Counts the entries into runs of columns, of which there are fewer than entries. That is order enough for caches.
  void write_stripe(const CsrView& a, Range rows, int64_t at) {
    const int64_t entries = a.start[rows.end] - a.start[rows.begin];
    stripes_.push_back({rows, entries, col_.data() + at, row_.data() + at, val_.data() + at});
    const int shift = std::bit_width(static_cast<uint64_t>(a.cols / (entries / 2 + 1)));
    std::vector<int64_t> next((a.cols >> shift) + 1);
    for (int64_t k = a.start[rows.begin]; k < a.start[rows.end]; ++k) ++next[a.col[k] >> shift];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), at);
    for (int64_t row = rows.begin; row < rows.end; ++row) {
      for (int64_t k = a.start[row]; k < a.start[row + 1]; ++k) {
        const int64_t to = next[a.col[k] >> shift]++;
        val_[to] = a.val[k];
        col_[to] = a.col[k];
        row_[to] = static_cast<uint16_t>(row - rows.begin);
      }
    }
  }

  void (*kernel_)(const Stripe&, Product, Panel);
  int64_t rows_;
  Buffer<double> val_;
  Buffer<int32_t> col_;
  Buffer<uint16_t> row_;
  std::vector<Stripe> stripes_;
};

}  // namespace

Variant stripes_variant() {
  const auto build = [](const CsrView& a, const Spec& spec, const Target& target) -> Prepared {
    return {operator_by_rows(a, target, [&](Range rows) {
      return std::make_unique<StripesPart>(a, rows, spec.integer("rows"), target.isa);
    })};
  };
  return {"stripes",
          "stripes of rows with their entries by column, for several vectors and large scattered matrices",
          {{"rows", "of a stripe, whose part of Y should stay in cache", "8192", {}, 1, 1 << 16}},
          build};
}

}  // namespace spmvlab
