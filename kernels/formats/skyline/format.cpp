#include "kernels/core/chunks.hpp"
#include "kernels/core/survey.hpp"
#include "kernels/formats/skyline/skyline.hpp"
#include "kernels/simd/lanes.hpp"

namespace spmvlab {
namespace {

/// The outline of some rows, without their values.
struct Profile {
  SkylineEdge edge;
  Buffer<uint32_t> length;
  std::vector<SkylineColumn> columns;
  int64_t lower_values = 0;
  int64_t upper_values = 0;

  Profile(const CsrView& a, Range rows, int64_t offset) : edge{offset, a.cols, rows.end}, length(rows.size()) {
    KeySet seen({0, a.cols}, a.start[rows.end] - a.start[rows.begin]);
    for (int64_t row = rows.begin; row < rows.end; ++row) {
      const int64_t end = edge.end_of_row(row);
      int64_t first = Range{0, a.cols}.contains(row + offset) ? row + offset : end;
      if (a.length(row) > 0) first = std::min<int64_t>(first, a.col[a.start[row]]);
      length[row - rows.begin] = static_cast<uint32_t>(end - first);
      lower_values += end - first;
      for (int64_t k = a.start[row + 1] - 1; k >= a.start[row] && a.col[k] >= end; --k)
        if (seen.insert(a.col[k])) columns.push_back({a.col[k], static_cast<int32_t>(row)});
    }
    std::ranges::sort(columns, {}, &SkylineColumn::col);
    for (const SkylineColumn column : columns) upper_values += height(column);
  }

  int64_t height(SkylineColumn column) const { return edge.end_of_column(column.col) - column.first_row; }
  int64_t values() const { return lower_values + upper_values; }
  int64_t index_bytes() const { return length.bytes() + 8 * std::ssize(columns); }
};

class SkylinePart final : public Part {
 public:
  SkylinePart(const CsrView& a, Range rows, int64_t offset, Isa isa)
      : kernel_(SPMVLAB_KERNEL_FOR(isa, skyline_multiply)),
        rows_(rows),
        entries_(a.start[rows.end] - a.start[rows.begin]),
        profile_(a, rows, offset),
        lower_(profile_.lower_values, kPadding),
        upper_(profile_.upper_values, kPadding) {
    const auto& columns = profile_.columns;
    std::vector<int64_t> start{0};
    for (const SkylineColumn column : columns) start.push_back(start.back() + profile_.height(column));
    for (int64_t row = rows.begin, lower_end = 0; row < rows.end; ++row) {
      const int64_t end = profile_.edge.end_of_row(row);
      lower_end += profile_.length[row - rows.begin];
      int64_t k = a.start[row];
      for (; k < a.start[row + 1] && a.col[k] < end; ++k) lower_[lower_end - (end - a.col[k])] = stored_value(a.val[k]);
      for (auto column = columns.begin(); k < a.start[row + 1]; ++k, ++column) {
        if (column->col != a.col[k])
          column = std::ranges::lower_bound(column, columns.end(), a.col[k], {}, &SkylineColumn::col);
        upper_[start[column - columns.begin()] + row - column->first_row] = stored_value(a.val[k]);
      }
    }
  }

  void run(const Call& call) const override {
    const SkylineColumn* columns = profile_.columns.data();
    SkylineCursor at{profile_.edge, profile_.length.data(), lower_.data(), columns, columns + profile_.columns.size(),
                     upper_.data()};
    run_in_chunks(call, rows_, 1, profile_.values(), [&](Range chunk) { at = kernel_(at, chunk, call.product); });
  }

  Traffic traffic() const override {
    return Traffic::indices(profile_.index_bytes()) +
           Traffic::values(8 * profile_.values(), 8 * (profile_.values() - entries_)) +
           Traffic::storing(8 * rows_.size());
  }

  void trace(Trace& trace) const override {
    trace.lists_stores();
    auto column = profile_.columns.begin();
    for (int64_t row = rows_.begin; row < rows_.end; ++row) {
      const int64_t length = profile_.length[row - rows_.begin];
      trace.read_x(profile_.edge.end_of_row(row) - length, length);
      trace.update(Trace::Array::y, row);
      for (; column != profile_.columns.end() && profile_.edge.end_of_column(column->col) <= row + 1; ++column) {
        trace.read_x(column->col);
        trace.update(Trace::Array::y, column->first_row, profile_.height(*column));
      }
    }
  }

  ValueArrays value_arrays() override { return std::vector{std::span<double>(lower_), std::span<double>(upper_)}; }

 private:
  SkylineCursor (*kernel_)(SkylineCursor, Range, Product);
  Range rows_;
  int64_t entries_;
  Profile profile_;
  Buffer<double> lower_;
  Buffer<double> upper_;
};

TextbookArrays arrays(const CsrView& a) {
  const Profile profile(a, {0, a.rows}, 0);
  TextbookArray::Indices row_start{0};
  TextbookArray::Values lower;
  for (int64_t row = 0; row < a.rows; ++row) {
    const int64_t end = profile.edge.end_of_row(row);
    for (int64_t col = end - profile.length[row]; col < end; ++col) lower.push_back(value_at(a, row, col));
    row_start.push_back(std::ssize(lower));
  }
  TextbookArray::Indices col_start(a.cols + 1);
  TextbookArray::Values upper;
  for (const auto [col, first_row] : profile.columns) {
    for (int64_t row = first_row; row < profile.edge.end_of_column(col); ++row) upper.push_back(value_at(a, row, col));
    std::fill(col_start.begin() + col + 1, col_start.end(), std::ssize(upper));
  }
  return {{"row_start", row_start}, {"lower", lower}, {"col_start", col_start}, {"upper", upper}};
}

Storage storage(const CsrView& a, int64_t offset) {
  const Profile profile(a, {0, a.rows}, offset);
  const int64_t textbook_values = offset == 0 ? profile.values() : Profile(a, {0, a.rows}, 0).values();
  return {"skyline",
          "skyline",
          textbook_values + (a.rows + 1.0) + (a.cols + 1.0),
          8.0 * profile.values() + profile.index_bytes(),
          "a profile of " + std::to_string(profile.values()) + " values",
          [a] { return arrays(a); }};
}

}  // namespace

Variant skyline_variant() {
  const auto build = [](const CsrView& a, const Spec&, const Target& target) -> Prepared {
    const int64_t offset = diagonal_offset(a);
    require_modest_fill(a, storage(a, offset));
    return {operator_by_rows(a, target,
                             [&](Range rows) { return std::make_unique<SkylinePart>(a, rows, offset, target.isa); })};
  };
  return {.name = "skyline",
          .summary = "each row and each column from its first entry to the diagonal",
          .parameters = {},
          .build = build,
          .storage = [](const CsrView& a) { return std::vector{storage(a, diagonal_offset(a))}; }};
}

}  // namespace spmvlab
