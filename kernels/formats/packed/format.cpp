#include "kernels/core/chunks.hpp"
#include "kernels/core/error.hpp"
#include "kernels/formats/packed/entries.hpp"
#include "kernels/formats/packed/packed.hpp"
#include "kernels/formats/packed/renumbering.hpp"
#include "kernels/formats/packed/slices.hpp"
#include "kernels/formats/packed/strips.hpp"

namespace spmvlab::packed {
namespace {

struct Options {
  explicit Options(const Spec& spec)
      : window_rows(round_up(spec.integer("sigma"), kLanes)),
        least_fill(spec.has("fill") ? static_cast<int>(spec.integer("fill")) : 0),
        bands(spec.has("bands") ? static_cast<int>(spec.integer("bands")) : 1),
        symmetric(spec.text("triangles") == "one"),
        use_gather(spec.text("load") == "gather"),
        slices{static_cast<int>(spec.integer("group")), spec.text("values") == "short", spec.text("from") == "memory",
               spec.text("streams") == "rows"} {}

  bool mirrors_slices() const { return symmetric && least_fill == 0; }
  /// With mirrored slices, strips take the main diagonal, which is not mirrored.
  StripOptions strips() const {
    return {least_fill > 0 ? least_fill : kLanes - 1, symmetric && least_fill > 0, slices.from_memory, window_rows};
  }

  int64_t window_rows;
  int least_fill;  ///< 0 for no strips
  int bands;
  bool symmetric;
  bool use_gather;
  SliceOptions slices;
};

/// Moves the entries below the diagonal to `lower` and drops those above it, as far as both lie inside the part.
void fold_triangles(std::span<Row> rows, int64_t first_row, Range part, std::vector<Row>& lower, Leftovers& leftovers) {
  leftovers.reset(rows);
  lower.clear();
  for (int64_t i = first_row; Row& row : rows) {
    const int64_t begin = std::ranges::count_if(row.columns(), [&](int32_t column) { return column < part.begin; });
    const int64_t end = std::ranges::count_if(row.columns(), [&](int32_t column) { return column < i; });
    lower.push_back({row.col + begin, row.val + begin, end - begin});
    row = leftovers.sift(row, [&](int32_t column, double) { return column != i && part.contains(column); });
    ++i;
  }
}

/// Moves the first of `bands` equal ranges of the rows' columns to `band`.
void take_band(std::span<Row> rows, int bands, std::vector<Row>& band) {
  int64_t least = kMaxDimension;
  int64_t greatest = 0;
  for (const Row& row : rows) {
    if (row.length == 0) continue;
    least = std::min<int64_t>(least, row.col[0]);
    greatest = std::max<int64_t>(greatest, row.col[row.length - 1]);
  }
  const int64_t edge = least + (greatest - least) / bands;
  band.clear();
  for (Row& row : rows) {
    const int64_t taken = std::ranges::count_if(row.columns(), [&](int32_t column) { return column < edge; });
    band.push_back({row.col, row.val, taken});
    row = {row.col + taken, row.val + taken, row.length - taken};
  }
}

/// In a banded matrix, each window reads as many new entries of x as it has rows, just past its last columns.
int32_t leading_edge(std::span<const Row> rows, int64_t first_row) {
  int64_t reach = 0;
  for (int64_t i = first_row; const Row& row : rows) {
    if (row.length > 0) reach = std::max(reach, row.col[row.length - 1] - i);
    ++i;
  }
  return static_cast<int32_t>(std::min(reach + std::ssize(rows), kMaxDimension));
}

/// Each of `early` goes after the window that starts `lead` rows before it.
std::vector<Window> with_early(const std::vector<Window>& windows, const std::vector<Window>& early, int64_t lead) {
  std::vector<Window> all;
  for (auto next = early.begin(); const Window& window : windows) {
    while (next != early.end() && next->first_row - lead < window.first_row) all.push_back(*next++);
    all.push_back(window);
  }
  return all;
}

class PackedPart final : public Part {
 public:
  /// With a renumbering, `a` is its outline.
  PackedPart(const CsrView& a, const Renumbering* renumbering, Range part, const Options& options, Isa isa)
      : kernel_(SPMVLAB_KERNEL_FOR(isa, multiply_windows)),
        rows_(part.size()),
        entries_(a.start[part.end] - a.start[part.begin]),
        control_(5 * entries_ + 4 * rows_),
        values_(10 * entries_),
        strips_(rows_) {
    if (options.mirrors_slices() && renumbering == nullptr && !symmetric_within(a, part))
      throw Unsuitable("the matrix is not symmetric");
    SliceWriter slices(options.slices, a.cols, part, control_, values_);
    std::optional<StripWriter> strips;
    if (options.least_fill > 0 || options.symmetric) strips.emplace(a, part, options.strips(), strips_, control_);

    std::vector<Row> rows;
    std::vector<Row> band;
    std::vector<Row> lower;
    std::vector<Window> early;
    Leftovers renumbered;
    Leftovers unfolded;
    for (int64_t first = part.begin; first < part.end; first += options.window_rows) {
      const int64_t end = std::min(first + options.window_rows, part.end);
      rows.resize(end - first);
      if (renumbering != nullptr) {
        renumbering->fetch(first, rows, renumbered);
      } else {
        for (int64_t i = first; i < end; ++i) rows[i - first] = {a.col + a.start[i], a.val + a.start[i], a.length(i)};
      }
      const Window blank{first, static_cast<int32_t>(end - first), options.slices.from_memory, true};
      Window& window = windows_.emplace_back(blank);
      window.adds = false;
      if (options.slices.from_memory) window.x_ahead = leading_edge(rows, first);
      if (options.mirrors_slices()) fold_triangles(rows, first, part, lower, unfolded);
      if (const auto ahead = strips ? strips->write(rows, window) : std::nullopt) early.push_back(*ahead);
      for (int left = options.bands; left > 1; --left) {
        take_band(rows, left, band);
        slices.write(band, windows_.back());
        windows_.push_back(blank);
      }
      slices.write(rows, windows_.back());
      if (options.mirrors_slices()) {
        windows_.emplace_back(blank).mirrored = true;
        slices.write(lower, windows_.back());
      }
    }
    if (strips) strips->finish();
    if (!early.empty()) windows_ = with_early(windows_, early, strips->lead());
    value_arrays_ = std::move(slices.value_arrays);
    if (value_arrays_) value_arrays_->emplace_back(strips_.values);
    common_ = {
        .patterns = strips_.patterns.data(),
        .strip_values = strips_.values.data(),
        .use_gather = options.use_gather,
        .stream_y = options.slices.from_memory && !options.mirrors_slices() && options.bands == 1 && early.empty()};
    const auto lists =
        static_cast<int64_t>(windows_.size() * sizeof(Window) + strips_.patterns.size() * sizeof(Diagonal));
    traffic_ = Traffic::indices(lists + control_.bytes() + strips_.early.bytes()) +
               Traffic::values(values_.bytes(), slices.padding_bytes) + padded_values(strips_.values) +
               (common_.stream_y ? Traffic::streaming(8 * rows_) : Traffic::storing(8 * rows_));
  }

  void run(const Call& call) const override {
    run_in_chunks(call, {0, std::ssize(windows_)}, 1, entries_, [&](Range chunk) {
      kernel_(&windows_[chunk.begin], chunk.size(), common_, call.fetching, call.product);
    });
  }

  Traffic traffic() const override { return traffic_; }

  void trace(Trace& trace) const override {
    const bool scatters = std::ranges::any_of(windows_, &Window::mirrored) || strips_.early.bytes() > 0;
    if (scatters) trace.lists_stores();
    for (const Window& window : windows_) {
      trace_window(window, common_, trace);
      if (scatters) trace.update(Trace::Array::y, window.first_row, window.rows);
    }
  }

  ValueArrays value_arrays() override { return value_arrays_; }

  bool list_entries(const EntryVisitor& visit) const override {
    for (const Window& window : windows_) list_window(window, common_, visit);
    return true;
  }

 private:
  void (*kernel_)(const Window*, int64_t, const Common&, Fetching, Product);
  int64_t rows_;
  int64_t entries_;
  Arena control_;
  Arena values_;
  StripStore strips_;
  std::vector<Window> windows_;
  Common common_;
  Traffic traffic_;
  ValueArrays value_arrays_;
};

Prepared build(const CsrView& a, const Spec& spec, Target target) {
  const Options options(spec);
  if (spec.text("threads") == "one") target = {.parts = 1, .isa = target.isa};
  const bool renumbered = spec.has("order") && spec.text("order") == "bfs";
  if ((options.symmetric || renumbered) && a.rows != a.cols) throw Unsuitable("the matrix is not square");
  if (options.symmetric && options.bands > 1) throw Unsuitable("bands need both triangles");
  if (!renumbered)
    return {operator_by_rows(
        a, target, [&](Range rows) { return std::make_unique<PackedPart>(a, nullptr, rows, options, target.isa); })};

  if (options.symmetric && !symmetric_within(a, {0, a.rows})) throw Unsuitable("the matrix is not symmetric");
  Renumbering renumbering(a);
  const CsrView outline = renumbering.outline();
  return {renumbering.surround(build_stage(split_for(outline, target),
                                           [&](Range rows) {
                                             return std::make_unique<PackedPart>(outline, &renumbering, rows, options,
                                                                                 target.isa);
                                           }),
                               target.isa)};
}

std::vector<Parameter> parameters(std::vector<Parameter> own) {
  own.insert(own.end(),
             {{"triangles", "one: a symmetric matrix stores each pair once", "both", {"both", "one"}},
              {"from", "memory: save bytes rather than instructions, and stream y", "cache", {"cache", "memory"}},
              {"sigma", "rows that are sorted together", "1024", {}, kLanes, kMostWindowRows},
              {"group", "the most rows that share their columns", "6", {}, 1, kMostGroupRows},
              {"streams", "of a group's values: one for each of its rows, or one", "rows", {"rows", "one"}},
              {"values", "short: as floats, table codes or flags, where that is exact", "short", {"short", "double"}},
              {"load", "how single rows fetch x", "scalar", {"scalar", "gather"}},
              {"threads", "one: for a matrix too small to repay starting a team", "all", {"all", "one"}}});
  return with_fetching(own);
}

}  // namespace
}  // namespace spmvlab::packed

namespace spmvlab {

Variant packed_variant() {
  return {
      "packed", "slices of row groups, with short indices and values",
      packed::parameters({{"order", "bfs: renumber a square matrix inside the operator", "natural", {"natural", "bfs"}},
                          {"bands", "passes over each window, each on its own range of x", "1", {}, 1, 16}}),
      packed::build, "packed"};
}

Variant diagonals_variant() {
  return {"diagonals", "strips of diagonals, with shared patterns and values, and packed slices for the rest",
          packed::parameters({{"fill", "entries, of 8, that make a diagonal worth storing", "4", {}, 1, kLanes}}),
          packed::build, "diagonals"};
}

}  // namespace spmvlab
