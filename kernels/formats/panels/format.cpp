#include <algorithm>

#include "kernels/core/arena.hpp"
#include "kernels/core/breadth_first.hpp"
#include "kernels/core/error.hpp"
#include "kernels/core/parts.hpp"
#include "kernels/core/pencils.hpp"
#include "kernels/core/structure.hpp"
#include "kernels/formats/panels/announcer.hpp"
#include "kernels/formats/panels/groups.hpp"
#include "kernels/formats/panels/panels.hpp"
#include "kernels/simd/lanes.hpp"

namespace spmvlab::panels {
namespace {

/// A cluster and its neighbours should stay in cache, as the rows of X for some windows do.
constexpr int64_t kWindowsInCluster = 4;

Sorting sorting_of(const std::string& choice) {
  if (choice == "yes") return Sorting::window;
  return choice == "near" ? Sorting::near : Sorting::none;
}

class PanelPart final : public Part {
 public:
  PanelPart(const CsrView& a, std::span<const int32_t> rows, int64_t entries, const Spec& spec, Isa isa)
      : kernel_(SPMVLAB_KERNEL_FOR(isa, multiply_sections)),
        rows_(std::ssize(rows)),
        options_{spec.text("from") == "memory", spec.text("bundles") == "yes", spec.text("prefetch") == "all"},
        short_values_(spec.text("values") == "short"),
        sorting_(sorting_of(spec.text("sort"))),
        runs_(8 * rows_ + 4096),
        first_rows_(4 * rows_ + 4096),
        columns_(4 * entries + 4096),
        wanted_(4 * rows_ + 4096),
        values_(8 * entries + 4096) {
    const bool shifts = spec.text("shifts") == "yes";
    if (spec.text("prefetch") == "new") announcer_.emplace(options_.bundles);
    for (size_t next = 0; next < rows.size();)
      write_window(a, take_window(a, rows, next, spec.integer("window"), shifts));
    first_rows_.copy(std::vector<int32_t>(kRowsAhead));
    announcer_.reset();
  }

  void run(const Call& call) const override {
    constexpr int64_t kSectionsBetweenPolls = 32;
    Options options = options_;
    options.fetching = call.fetching;
    for (int64_t first = 0; first < std::ssize(sections_); first += kSectionsBetweenPolls) {
      kernel_(&sections_[first], std::min(kSectionsBetweenPolls, std::ssize(sections_) - first), options, call.product,
              call.panel);
      call.poll();
    }
  }

  Traffic traffic() const override {
    return Traffic::indices(runs_.bytes() + first_rows_.bytes() + columns_.bytes() + wanted_.bytes() +
                            std::ssize(sections_) * int64_t{sizeof(Section)}) +
           Traffic::values(values_.bytes()) + (options_.from_memory ? Traffic::streaming : Traffic::storing)(8 * rows_);
  }

  void trace(Trace& trace) const override {
    for_each_column([&](const Section& a, int64_t, int64_t col, const double*) {
      trace.read_x(col, a.shifted ? a.group_rows : 1);
    });
  }

  ValueArrays value_arrays() override { return value_arrays_; }
  int64_t most_vectors() const override { return kAnyVectors; }

  bool list_entries(const EntryVisitor& visit) const override {
    for_each_column([&](const Section& a, int64_t row, int64_t col, const double* values) {
      for (int r = 0; r < a.group_rows; ++r)
        visit(row + r, a.shifted ? col + r : col, values[a.code != nullptr ? 0 : r]);
    });
    return true;
  }

 private:
  /// Calls `use(section, first row, column, values)` for each column of each group.
  template <class Use>
  void for_each_column(const Use& use) const {
    for (const Section& a : sections_) {
      const int32_t* row = a.row;
      for (int64_t first = 0, met = 0; const Run run : std::span(a.run, a.runs)) {
        for (int64_t g = 0; g < run.groups; ++g, ++row) {
          for (int64_t k = 0; k < run.length; ++k) {
            const int64_t place = met + place_in_run(run, a.group_rows, g, k);
            const int64_t at = a.shifted ? first + k : place;
            const int64_t index = a.offset != nullptr ? a.offset[at] - kOffsetBias : a.col[at / a.span] + at % a.span;
            const int64_t col = index + (a.offset != nullptr || a.shifted ? *row : 0);
            use(a, *row, col, a.val + (a.code != nullptr ? a.code[at] : place * a.group_rows));
          }
        }
        first += run.length;
        met += int64_t{run.groups} * run.length;
      }
    }
  }

  void write_window(const CsrView& a, std::vector<Group> groups) {
    const size_t first_new = sections_.size();
    const std::vector<std::span<const Group>> sections = sort_into_sections(groups, sorting_);
    const bool in_order = mostly_consecutive(sections);
    for (const std::span<const Group> alike : sections) {
      Section section{.group_rows = alike[0].rows,
                      .shifted = alike[0].shifted,
                      .in_order = in_order,
                      .groups = static_cast<int32_t>(alike.size())};
      write_section(a, alike, section);
      sections_.push_back(section);
    }
    if (announcer_) announcer_->announce(std::span(sections_).subspan(last_window_, first_new - last_window_), wanted_);
    last_window_ = first_new;
  }

  void write_section(const CsrView& a, std::span<const Group> groups, Section& section) {
    int64_t count = 0;
    for (const Group& group : groups) count += group.length;
    std::vector<int32_t> rows;
    std::vector<int32_t> columns(count);
    std::vector<double> values(count * section.group_rows);
    bool near = section.group_rows == 1 && !options_.prefetch_all;
    for (int64_t at = 0; const auto [row, size, length, shifted] : groups) {
      rows.push_back(row);
      std::copy_n(a.col + a.start[row], length, columns.begin() + at);
      if (length > 0) near &= columns[at] - row >= INT16_MIN && columns[at + length - 1] - row <= INT16_MAX;
      for (int64_t r = 0; r < size; ++r)
        for (int64_t k = 0; k < length; ++k) values[(at + k) * size + r] = a.val[a.start[row + r] + k];
      at += length;
    }
    for (int64_t k = 0; announcer_ && k < count; ++k)
      for (int32_t r = 0; r < (section.shifted ? section.group_rows : 1); ++r) announcer_->note_use(columns[k] + r);
    for (int64_t at = 0; const Group& group : groups)
      for (const int64_t end = at + group.length; at < end && (near || section.shifted); ++at)
        columns[at] += (near ? kOffsetBias : 0) - group.row;

    if (section.group_rows == 1) interleave(groups, columns, values);
    std::vector<uint8_t> codes = write_values(values, section);
    const std::vector<Run> runs = fold_into_runs(groups, columns, codes);
    if (!section.shifted && fold_into_blocks(groups, columns)) section.span = section.group_rows;
    if (!codes.empty()) section.code = values_.copy(codes);
    section.runs = static_cast<int32_t>(runs.size());
    section.run = runs_.copy(runs);
    section.row = first_rows_.copy(rows);
    if (near) {
      section.offset = columns_.copy(std::vector<uint16_t>(std::from_range, columns));
      return;
    }
    const bool padded = options_.prefetch_all && section.group_rows == 1;
    if (padded) columns.resize(count + kAhead);
    section.col = columns_.copy(columns);
    if (padded && last_padding_ != nullptr) std::copy_n(columns.begin(), kAhead, last_padding_);
    if (padded) last_padding_ = const_cast<int32_t*>(section.col) + count;
  }

  /// Stores them, or else their table; then it returns a code for each column of each group.
  std::vector<uint8_t> write_values(const std::vector<double>& values, Section& section) {
    const int64_t rows = section.group_rows;
    const int64_t count = std::ssize(values) / rows;
    bool coded = short_values_ && count > 8 && (rows == 1 || section.shifted);
    for (int64_t k = 0; coded && rows > 1 && k < count * rows; ++k)
      coded = bits_of(values[k]) == bits_of(values[k / rows * rows]);
    Dictionary table(static_cast<int>(std::min<int64_t>(256, count / 8 + 1)));
    if (coded && table.add(values.data(), std::ssize(values))) {
      std::vector<uint8_t> codes(count);
      for (int64_t k = 0; k < count; ++k) codes[k] = static_cast<uint8_t>(table.code(values[k * rows]));
      section.val = values_.copy(table.values());
      value_arrays_.reset();
      return codes;
    }
    section.val = values_.copy(values);
    if (value_arrays_) value_arrays_->emplace_back(const_cast<double*>(section.val), values.size());
    return {};
  }

  void (*kernel_)(const Section*, int64_t, const Options&, Product, Panel);
  int64_t rows_;
  Options options_;
  bool short_values_;
  Sorting sorting_;
  std::optional<Announcer> announcer_;  ///< while it is built
  size_t last_window_ = 0;              ///< its first section
  int32_t* last_padding_ = nullptr;
  // Each is one stream, which a kernel prefetches a little ahead of where it reads.
  Arena runs_;
  Arena first_rows_;
  Arena columns_;
  Arena wanted_;
  Arena values_;
  std::vector<Section> sections_;
  ValueArrays value_arrays_{std::in_place};
};

Prepared build(const CsrView& a, const Spec& spec, const Target& target) {
  const bool bfs = spec.text("order") == "bfs";
  if (bfs && a.rows != a.cols) throw Unsuitable("the matrix is not square");
  const Buffer<int32_t> order = bfs ? clustered_order(a, kWindowsInCluster * spec.integer("window"))
                                    : pencil_order(a, spec.integer("pencil"), spec.integer("width"));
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
  return {
      "panels", "groups of rows whose sums stay in registers, for several vectors at once",
      with_fetching(
          {{"order", "bfs: take a square matrix's rows in clusters of neighbours", "natural", {"natural", "bfs"}},
           {"pencil",
            "else the rows of each plane of a grid to take before the next plane's; 0 for all",
            "0",
            {},
            0,
            kMaxDimension},
           {"width", "the rows of each line of the grid that a pencil takes; 0 for all", "0", {}, 0, kMaxDimension},
           {"from", "memory: prefetch the matrix, and stream y", "cache", {"cache", "memory"}},
           {"prefetch", "rows of x: those not used lately, or those of all entries", "none", {"none", "new", "all"}},
           {"bundles", "yes: new rows of x come four at a time, which suits narrow ones", "no", {"yes", "no"}},
           {"window",
            "rows that are sorted together, and for which x is prefetched",
            "256",
            {},
            1,
            panels::kWindowRows},
           {"sort",
            "rows of a window by length; near or no: neighbours stay together, and share x",
            "yes",
            {"yes", "near", "no"}},
           {"shifts", "rows on the same diagonals go together; no: they read x in order", "yes", {"yes", "no"}},
           {"values", "short: as table codes, where they are few", "short", {"short", "double"}}}),
      panels::build};
}

}  // namespace spmvlab
