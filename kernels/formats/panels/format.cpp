#include <algorithm>

#include "kernels/core/arena.hpp"
#include "kernels/core/breadth_first.hpp"
#include "kernels/core/error.hpp"
#include "kernels/core/hash.hpp"
#include "kernels/core/parts.hpp"
#include "kernels/core/structure.hpp"
#include "kernels/formats/panels/layout.hpp"
#include "kernels/formats/panels/panels.hpp"

namespace spmvlab::panels {
namespace {

constexpr int64_t kWindowRows = 256;
constexpr int64_t kWindowEntries = 1 << 14;
/// A row of X is taken to stay in cache for this many windows.
constexpr int32_t kRecentWindows = 10;
constexpr uint32_t kRememberedColumns = 1 << 16;

struct Use {
  int32_t column = -1;
  int32_t window = 0;
};

struct Group {
  int32_t row;
  int32_t rows;
  int32_t length;
};

class PanelPart final : public Part {
 public:
  PanelPart(const CsrView& a, std::span<const int32_t> rows, int64_t entries, const Spec& spec, Isa isa)
      : kernel_(SPMVLAB_KERNEL_FOR(isa, multiply_sections)),
        rows_(std::ssize(rows)),
        options_{spec.text("from") == "memory", spec.text("prefetch") == "all"},
        short_values_(spec.text("values") == "short"),
        recent_(spec.text("prefetch") == "new" ? kRememberedColumns : 0),
        indices_(5 * entries + 16 * rows_ + 4096),
        values_(8 * entries + 4096) {
    for (size_t next = 0; next < rows.size(); ++windows_) write_window(a, take_window(a, rows, next));
    recent_ = std::vector<Use>();
  }

  void run(const Call& call) const override {
    constexpr int64_t kSectionsBetweenPolls = 32;
    for (int64_t first = 0; first < std::ssize(sections_); first += kSectionsBetweenPolls) {
      kernel_(&sections_[first], std::min(kSectionsBetweenPolls, std::ssize(sections_) - first), options_, call.product,
              call.panel);
      call.poll();
    }
  }

  Traffic traffic() const override {
    return Traffic::reading(indices_.bytes() + values_.bytes() + std::ssize(sections_) * int64_t{sizeof(Section)}) +
           (options_.from_memory ? Traffic::streaming : Traffic::storing)(8 * rows_);
  }

  ValueArrays value_arrays() override { return value_arrays_; }
  bool takes_panels() const override { return true; }

  bool list_entries(const EntryVisitor& visit) const override {
    for (const Section& a : sections_) {
      const int32_t* row = a.row;
      for (int64_t k = 0; const Run run : std::span(a.run, a.runs))
        for (const int32_t* end = row + run.groups; row < end; ++row)
          for (const int64_t last = k + run.length; k < last; ++k)
            for (int r = 0; r < a.group_rows; ++r)
              visit(*row + r, a.offset != nullptr ? *row + a.offset[k] : a.col[k],
                    a.val[a.code != nullptr ? a.code[k] : k * a.group_rows + r]);
    }
    return true;
  }

 private:
  static std::vector<Group> take_window(const CsrView& a, std::span<const int32_t> rows, size_t& next) {
    std::vector<Group> groups;
    const size_t end = std::min(next + kWindowRows, rows.size());
    for (int64_t entries = 0; next < end && entries < kWindowEntries; entries += a.length(rows[next++])) {
      prefetch_rows(a, &rows[next], std::ssize(rows) - static_cast<int64_t>(next), true);
      const int32_t row = rows[next];
      const int32_t* col = a.col + a.start[row];
      if (!groups.empty() && groups.back().rows < kMostGroupRows && groups.back().row + groups.back().rows == row &&
          a.length(row) > 0 && std::equal(a.col + a.start[row - 1], col, col, col + a.length(row))) {
        ++groups.back().rows;
      } else {
        groups.push_back({row, 1, static_cast<int32_t>(a.length(row))});
      }
    }
    return groups;
  }

  void write_window(const CsrView& a, std::vector<Group> groups) {
    // Sorting spares mispredicted loops, and costs the order in which Y is written.
    size_t changes = 0;
    size_t jumps = 0;
    for (size_t g = 1; g < groups.size(); ++g) {
      changes += groups[g].length != groups[g - 1].length;
      jumps += groups[g].row != groups[g - 1].row + groups[g - 1].rows || groups[g].rows != groups[g - 1].rows;
    }
    const bool by_length = 6 * changes > groups.size();
    std::ranges::stable_sort(groups, {}, [&](const Group& g) { return std::pair(g.rows, by_length ? g.length : 0); });
    for (auto first = groups.begin(); first != groups.end();) {
      const auto end = std::find_if(first, groups.end(), [&](const Group& g) { return g.rows != first->rows; });
      Section section{first->rows, !by_length && 12 * jumps < groups.size()};
      write_section(a, {first, end}, section);
      sections_.push_back(section);
      first = end;
    }
  }

  void write_section(const CsrView& a, std::span<const Group> groups, Section& section) {
    std::vector<Run> runs;
    std::vector<int32_t> rows;
    int64_t count = 0;
    bool near = section.group_rows == 1 && !options_.prefetch_all;
    for (const auto [row, size, length] : groups) {
      if (runs.empty() || runs.back().length != length) runs.push_back({0, length});
      ++runs.back().groups;
      rows.push_back(row);
      count += length;
      if (length > 0) near &= a.col[a.start[row]] - row >= INT16_MIN && a.col[a.start[row + 1] - 1] - row <= INT16_MAX;
    }
    section.runs = static_cast<int32_t>(runs.size());
    section.run = indices_.copy(runs);
    section.row = indices_.copy(rows);

    std::vector<int32_t> columns(count + (options_.prefetch_all ? kAhead : 0));
    std::vector<double> values(count * section.group_rows);
    auto* offsets = near ? indices_.take<int16_t>(count) : nullptr;
    for (int64_t at = 0; const auto [row, size, length] : groups) {
      std::copy_n(a.col + a.start[row], length, columns.begin() + at);
      for (int64_t k = at; near && k < at + length; ++k) offsets[k] = static_cast<int16_t>(columns[k] - row);
      for (int64_t r = 0; r < size; ++r)
        for (int64_t k = 0; k < length; ++k) values[(at + k) * size + r] = a.val[a.start[row + r] + k];
      at += length;
    }
    section.offset = offsets;
    if (!near) section.col = indices_.copy(columns);
    if (options_.prefetch_all && last_padding_ != nullptr) std::copy_n(columns.begin(), kAhead, last_padding_);
    if (options_.prefetch_all) last_padding_ = const_cast<int32_t*>(section.col) + count;
    if (!recent_.empty()) announce(columns);
    write_values(values, section);
  }

  /// Has the section before prefetch those of `columns` that have not been used lately.
  void announce(std::vector<int32_t> columns) {
    std::erase_if(columns, [&](int32_t column) {
      const Use last = std::exchange(recent_[column % kRememberedColumns], {column, windows_});
      return last.column == column && windows_ - last.window <= kRecentWindows;
    });
    if (sections_.empty()) return;
    Section& before = sections_.back();
    int64_t groups = 0;
    for (const Run run : std::span(before.run, before.runs)) groups += run.groups;
    before.wanted = indices_.copy(columns);
    before.wanted_count = static_cast<int32_t>(columns.size());
    before.wanted_each = static_cast<int32_t>(ceil_div(before.wanted_count, groups));
  }

  void write_values(const std::vector<double>& values, Section& section) {
    Dictionary table(static_cast<int>(std::min<size_t>(256, values.size() / 8 + 1)));
    if (short_values_ && section.group_rows == 1 && values.size() > 8 && table.add(values.data(), std::ssize(values))) {
      auto* codes = values_.take<uint8_t>(std::ssize(values));
      std::ranges::transform(values, codes, [&](double value) { return table.code(value); });
      section.code = codes;
      section.val = values_.copy(table.values());
      value_arrays_.reset();
      return;
    }
    section.val = values_.copy(values);
    if (value_arrays_) value_arrays_->emplace_back(const_cast<double*>(section.val), values.size());
  }

  void (*kernel_)(const Section*, int64_t, Options, Product, Panel);
  int64_t rows_;
  Options options_;
  bool short_values_;
  std::vector<Use> recent_;
  int32_t windows_ = 0;
  int32_t* last_padding_ = nullptr;
  Arena indices_;
  Arena values_;
  std::vector<Section> sections_;
  ValueArrays value_arrays_{std::in_place};
};

/// In a grid that is numbered plane by plane, the farthest entries lie about one plane from the diagonal.
int64_t plane_rows(const CsrView& a) {
  constexpr int64_t kSamples = 256;
  std::vector<int64_t> distances{0};
  for (int64_t s = 0; s < kSamples && a.rows > 0; ++s) {
    const auto row = static_cast<int64_t>(random_word(0, s) % a.rows);
    for (int64_t k = a.start[row]; k < std::min(a.start[row + 1], a.start[row] + kSamples); ++k)
      distances.push_back(std::abs(a.col[k] - row));
  }
  std::ranges::sort(distances);
  const auto far = std::ranges::lower_bound(distances, distances[distances.size() * 19 / 20] / 2);
  return far[(distances.end() - far) / 2];
}

/// About `width` rows of every plane, and then the next of every plane; or the natural order, for a width of 0.
Buffer<int32_t> pencil_order(const CsrView& a, int64_t width) {
  const int64_t plane = width > 0 ? std::max(plane_rows(a), width) : a.rows;
  const int64_t pencils = width > 0 ? ceil_div(plane, width) : 1;
  Buffer<int32_t> order(a.rows);
  int32_t* next = order.data();
  for (int64_t pencil = 0; pencil < pencils; ++pencil) {
    const Range share = even_share(plane, pencil, pencils);
    for (int64_t first = 0; first < a.rows; first += plane)
      for (int64_t row = first + share.begin; row < std::min(first + share.end, a.rows); ++row)
        *next++ = static_cast<int32_t>(row);
  }
  return order;
}

Prepared build(const CsrView& a, const Spec& spec, const Target& target) {
  const bool bfs = spec.text("order") == "bfs";
  if (bfs && a.rows != a.cols) throw Unsuitable("the matrix is not square");
  const Buffer<int32_t> order = bfs ? breadth_first_order(a) : pencil_order(a, spec.integer("pencil"));
  const Buffer<int64_t> start = starts_in_order(a, order);
  return {operator_by_rows({a.rows, a.cols, start.data()}, target, [&](Range rows) {
    return std::make_unique<PanelPart>(a, std::span(order.data() + rows.begin, rows.size()),
                                       start[rows.end] - start[rows.begin], spec, target.isa);
  })};
}

}  // namespace
}  // namespace spmvlab::panels

namespace spmvlab {

Variant panels_variant() {
  return {"panels",
          "groups of rows whose sums stay in registers, for several vectors at once",
          {{"order", "bfs: take a square matrix's rows in breadth-first order", "natural", {"natural", "bfs"}},
           {"pencil",
            "else the rows of each plane of a grid to take before the next plane's; 0 for all",
            "0",
            {},
            0,
            kMaxDimension},
           {"from", "memory: prefetch the matrix, and stream y", "cache", {"cache", "memory"}},
           {"prefetch", "rows of x: those not used lately, or those of all entries", "none", {"none", "new", "all"}},
           {"values", "short: as table codes, where they are few", "short", {"short", "double"}}},
          panels::build};
}

}  // namespace spmvlab
