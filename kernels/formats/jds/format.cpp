#include <numeric>

#include "kernels/core/chunks.hpp"
#include "kernels/core/survey.hpp"
#include "kernels/formats/jds/jds.hpp"

namespace spmvlab {
namespace {

Range window_at(int64_t row, Range rows) { return {row, std::min(row + kJdsWindowRows, rows.end)}; }

/// One for each jagged diagonal, and one to end each window.
int64_t count_lengths(const CsrView& a, Range rows) {
  int64_t count = 0;
  for (int64_t row = rows.begin; row < rows.end; row += kJdsWindowRows)
    count += longest_row(a, window_at(row, rows)) + 1;
  return count;
}

/// Calls `entry(k)` for the entries of each jagged diagonal, and then `ended(length)`. Returns the order of the rows.
template <class Entry, class Ended>
std::vector<int64_t> walk_diagonals(const CsrView& a, Range window, const Entry& entry, const Ended& ended) {
  std::vector<int64_t> order(window.size());
  std::ranges::iota(order, window.begin);
  std::ranges::sort(order, {}, [&](int64_t row) { return std::pair(-a.length(row), row); });
  for (int64_t step = 0; !order.empty() && step < a.length(order[0]); ++step) {
    int64_t length = 0;
    for (; length < window.size() && step < a.length(order[length]); ++length) entry(a.start[order[length]] + step);
    ended(length);
  }
  return order;
}

class JdsPart final : public Part {
 public:
  JdsPart(const CsrView& a, Range rows, Isa isa)
      : kernel_(SPMVLAB_KERNEL_FOR(isa, jds_multiply)),
        rows_(rows),
        order_(rows.size()),
        length_(count_lengths(a, rows)),
        col_(a.start[rows.end] - a.start[rows.begin]),
        val_(col_.size()) {
    uint16_t* order = order_.data();
    uint16_t* length = length_.data();
    int64_t to = 0;
    const auto entry = [&](int64_t k) {
      col_[to] = a.col[k];
      val_[to++] = a.val[k];
    };
    const auto ended = [&](int64_t entries) { *length++ = static_cast<uint16_t>(entries); };
    for (int64_t first = rows.begin; first < rows.end; first += kJdsWindowRows) {
      for (const int64_t row : walk_diagonals(a, window_at(first, rows), entry, ended))
        *order++ = static_cast<uint16_t>(row - first);
      ended(0);
    }
  }

  void run(const Call& call) const override {
    JdsCursor at{order_.data(), length_.data(), col_.data(), val_.data()};
    run_in_chunks(call, rows_, kJdsWindowRows, val_.size(),
                  [&](Range chunk) { at = kernel_(at, chunk, call.product); });
  }

  Traffic traffic() const override {
    return Traffic::indices(order_.bytes() + length_.bytes() + col_.bytes()) + Traffic::values(val_.bytes()) +
           Traffic::storing(8 * rows_.size());
  }

  void trace(Trace& trace) const override {
    for (const int32_t col : col_) trace.read_x(col);
  }

  ValueArrays value_arrays() override { return std::vector{std::span<double>(val_)}; }

 private:
  JdsCursor (*kernel_)(JdsCursor, Range, Product);
  Range rows_;
  Buffer<uint16_t> order_;
  Buffer<uint16_t> length_;
  Buffer<int32_t> col_;
  Buffer<double> val_;
};

TextbookArrays arrays(const CsrView& a) {
  TextbookArray::Indices start{0};
  TextbookArray::Indices col;
  TextbookArray::Values val;
  const auto entry = [&](int64_t k) {
    col.push_back(a.col[k]);
    val.push_back(a.val[k]);
  };
  const auto order = walk_diagonals(a, {0, a.rows}, entry, [&](int64_t) { start.push_back(std::ssize(col)); });
  return {{"order", order}, {"start", start}, {"col", col}, {"val", val}};
}

std::vector<Storage> storage(const CsrView& a) {
  const Range all{0, a.rows};
  return {{"jds", "jds", 2.0 * a.nnz() + a.rows + longest_row(a, all) + 1,
           12.0 * a.nnz() + 2.0 * (a.rows + count_lengths(a, all)), "", [a] { return arrays(a); }}};
}

}  // namespace

Variant jds_variant() {
  const auto build = [](const CsrView& a, const Spec&, const Target& target) -> Prepared {
    return {operator_by_rows(a, target, [&](Range rows) { return std::make_unique<JdsPart>(a, rows, target.isa); })};
  };
  return {.name = "jds",
          .summary = "jagged diagonals of rows sorted by length",
          .parameters = {},
          .build = build,
          .storage = storage};
}

}  // namespace spmvlab
