#include <algorithm>
#include <cstring>

#include "kernels/core/parts.hpp"
#include "kernels/core/pencils.hpp"
#include "kernels/formats/stencils/stencils.hpp"

namespace spmvlab {
namespace {

/// Hands out each row once, in the longest runs that it finds.
class RunFinder {
 public:
  /// A run is woven with those that lie `partners` rows further on, where they are like it.
  RunFinder(const CsrView& a, Range rows, std::vector<int64_t> partners)
      : a_(a), rows_(rows), partners_(std::move(partners)), state_(rows.size(), State::begins) {
    for (int64_t row = rows.begin + 1; row < rows.end; ++row)
      if (same_offsets(row - 1, row)) state_[row - rows.begin] = State::continues;
  }

  /// Those that start in `stretch`.
  void take(Range stretch, std::vector<StencilRun>& runs) {
    for (int64_t row = stretch.begin; row < stretch.end; ++row) {
      if (state_[row - rows_.begin] == State::taken) continue;
      const int64_t most = std::min(stretch.end - row, ceil_div(kChunkEntries, a_.length(row) + 1));
      StencilRun run{static_cast<int32_t>(like_rows(row, most)), static_cast<int32_t>(a_.length(row)), 0};
      add_strand(run, row);
      for (const int64_t step : partners_)
        if (matches(run, row + step)) add_strand(run, row + step);
      runs.push_back(run);
    }
  }

 private:
  enum class State : uint8_t { begins, continues, taken };

  bool same_offsets(int64_t i, int64_t j) const {
    return std::equal(a_.col + a_.start[i], a_.col + a_.start[i + 1], a_.col + a_.start[j], a_.col + a_.start[j + 1],
                      [&](int64_t left, int64_t right) { return left - i == right - j; });
  }

  int64_t like_rows(int64_t row, int64_t most) const {
    int64_t count = 1;
    while (count < most && state_[row + count - rows_.begin] == State::continues) ++count;
    return count;
  }

  bool matches(const StencilRun& run, int64_t row) const {
    return row + run.rows <= rows_.end && state_[row - rows_.begin] != State::taken &&
           same_offsets(run.first[0], row) && like_rows(row, run.rows) == run.rows;
  }

  void add_strand(StencilRun& run, int64_t row) {
    run.first[run.strands++] = static_cast<int32_t>(row);
    std::fill_n(state_.begin() + (row - rows_.begin), run.rows, State::taken);
  }

  CsrView a_;
  Range rows_;
  std::vector<int64_t> partners_;
  std::vector<State> state_;
};

/// Calls `use(row)` in the order of the run's values.
template <class Use>
void for_each_row(const StencilRun& run, const Use& use) {
  for (int64_t r = 0; r < run.rows; ++r)
    for (const int32_t first : std::span(run.first, run.strands)) use(first + r);
}

bool is_constant(const CsrView& a, const StencilRun& run) {
  bool constant = run.length > 0 && run.rows * run.strands > 1;
  for_each_row(run, [&](int64_t row) {
    constant = constant && std::memcmp(a.val + a.start[row], a.val + a.start[run.first[0]], 8L * run.length) == 0;
  });
  return constant;
}

bool comes_in_threes(std::span<const int32_t> columns) {
  bool threes = columns.size() % 3 == 0;
  for (size_t k = 0; threes && k < columns.size(); k += 3) threes = columns[k + 2] == columns[k] + 2;
  return threes;
}

class StencilsPart final : public Part {
 public:
  StencilsPart(const CsrView& a, Range rows, GridSteps steps, const Spec& spec, Isa isa)
      : kernel_(SPMVLAB_KERNEL_FOR(isa, multiply_stencils)),
        rows_(rows.size()),
        from_memory_(spec.text("from") == "memory") {
    std::vector<int64_t> partners;
    if (spec.text("weave") == "planes") partners = {steps.plane};
    if (spec.text("weave") == "both") partners = {steps.line, steps.plane, steps.plane + steps.line};
    RunFinder finder(a, rows, std::move(partners));
    for_each_stretch(steps, rows, spec.integer("pencil"), 0, [&](Range stretch) { finder.take(stretch, runs_); });
    runs_.shrink_to_fit();

    int64_t offsets = 0;
    int64_t values = 0;
    for (const bool shares = spec.text("values") == "short"; StencilRun& run : runs_) {
      run.constant = shares && is_constant(a, run);
      run.in_threes = comes_in_threes({a.col + a.start[run.first[0]], a.col + a.start[run.first[0] + 1]});
      offsets += run.length;
      values += run.values();
    }
    offset_ = Buffer<int32_t>(offsets);
    val_ = Buffer<double>(values);
    write_runs(a);
  }

  void run(const Call& call) const override {
    for (const StencilChunk& chunk : chunks_) {
      kernel_(chunk, from_memory_, call.product, call.panel);
      call.poll();
    }
  }

  Traffic traffic() const override {
    return Traffic::indices(offset_.bytes() + std::ssize(runs_) * int64_t{sizeof(StencilRun)}) +
           Traffic::values(val_.bytes()) + (from_memory_ ? Traffic::streaming : Traffic::storing)(8 * rows_);
  }

  void trace(Trace& trace) const override {
    for_each_entry([&](int64_t, int64_t col, double) { trace.read_x(col); });
  }

  ValueArrays value_arrays() override {
    if (std::ranges::any_of(runs_, &StencilRun::constant)) return std::nullopt;
    return std::vector{std::span<double>(val_)};
  }

  int64_t most_vectors() const override { return kAnyVectors; }

  bool list_entries(const EntryVisitor& visit) const override {
    for_each_entry(visit);
    return true;
  }

 private:
  void write_runs(const CsrView& a) {
    int32_t* offset = offset_.data();
    double* val = val_.data();
    for (int64_t entries = kChunkEntries; const StencilRun& run : runs_) {
      if (entries >= kChunkEntries) {
        chunks_.push_back({&run, 0, offset, val});
        entries = 0;
      }
      ++chunks_.back().runs;
      entries += int64_t{run.rows} * run.strands * (run.length + 1);
      const int32_t* col = a.col + a.start[run.first[0]];
      offset = std::transform(col, col + run.length, offset, [&](int32_t j) { return j - run.first[0]; });
      const auto copy_row = [&](int64_t row) { val = std::copy_n(a.val + a.start[row], run.length, val); };
      run.constant ? copy_row(run.first[0]) : for_each_row(run, copy_row);
    }
  }

  template <class Use>
  void for_each_entry(const Use& use) const {
    const int32_t* offset = offset_.data();
    for (const double* first_value = val_.data(); const StencilRun& run : runs_) {
      const double* val = first_value;
      for_each_row(run, [&](int64_t row) {
        for (int64_t k = 0; k < run.length; ++k) use(row, row + offset[k], val[k]);
        val += run.constant ? 0 : run.length;
      });
      offset += run.length;
      first_value += run.values();
    }
  }

  void (*kernel_)(const StencilChunk&, bool, Product, Panel);
  int64_t rows_;
  bool from_memory_;
  std::vector<StencilRun> runs_;
  Buffer<int32_t> offset_;
  Buffer<double> val_;
  std::vector<StencilChunk> chunks_;
};

}  // namespace

Variant stencils_variant() {
  const auto build = [](const CsrView& a, const Spec& spec, const Target& target) -> Prepared {
    const GridSteps steps(a);
    return {operator_by_rows(
        a, target, [&](Range rows) { return std::make_unique<StencilsPart>(a, rows, steps, spec, target.isa); })};
  };
  return {
      "stencils",
      "runs of rows on the same diagonals, for several vectors and regular grids",
      {{"pencil", "the rows of each plane to take before the next plane's; 0 for all", "0", {}, 0, kMaxDimension},
       {"weave", "take rows by turns from two planes, or from two lines of both", "none", {"none", "planes", "both"}},
       {"from", "memory: stream y", "cache", {"cache", "memory"}},
       {"values", "short: once for a run whose rows all have the same", "short", {"short", "double"}}},
      build};
}

}  // namespace spmvlab
