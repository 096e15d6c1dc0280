#include "kernels/core/parts.hpp"

#include <omp.h>

#include <algorithm>

#include "kernels/core/parallel.hpp"

namespace spmvlab {
namespace {

class StagedOperator final : public Operator {
 public:
  StagedOperator(std::vector<Stage> stages, int64_t scratch_words)
      : stages_(std::move(stages)), scratch_words_(scratch_words) {
    threaded_ = std::ranges::any_of(stages_, [](const Stage& stage) { return stage.size() > 1; });
    for (const Stage& stage : stages_) {
      for (const auto& part : stage) {
        traffic_ += part->traffic();
        most_vectors_ = std::min(most_vectors_, part->most_vectors());
      }
    }
  }

  void multiply(const Product& product, Workspace& workspace, const Poll& poll) const override {
    multiply_panel(product, {}, workspace, poll);
  }

  int64_t most_vectors() const override { return most_vectors_; }

  void multiply_panel(const Product& product, const Panel& panel, Workspace& workspace,
                      const Poll& poll) const override {
    const Call call{product, workspace.reserve(scratch_words_), poll ? &poll : nullptr, panel, fetching_};
    if (!threaded_) {
      run_share(call, 0, 1);
      return;
    }
#pragma omp parallel firstprivate(call)
    run_share(call, omp_get_thread_num(), omp_get_num_threads());
  }

  Traffic traffic() const override { return traffic_; }

  StageTraces trace(const Trace& blank) const override {
    StageTraces all;
    for (const Stage& stage : stages_) {
      std::vector<Trace>& traces = all.emplace_back(stage.size(), blank);
      for_each_part(static_cast<int>(stage.size()), [&](int part) {
        Trace own = blank;  // neighbours in a list would share cache lines
        own.streamed = stage[part]->traffic();
        stage[part]->trace(own);
        traces[part] = std::move(own);
      });
    }
    return all;
  }

  ValueArrays value_arrays() override {
    std::vector<std::span<double>> all;
    for (const Stage& stage : stages_) {
      for (const auto& part : stage) {
        const ValueArrays arrays = part->value_arrays();
        if (!arrays) return std::nullopt;
        all.append_range(*arrays);
      }
    }
    return all;
  }

  void set_fetching(const Fetching& fetching) override { fetching_ = fetching; }

  bool list_entries(const EntryVisitor& visit) const override {
    for (const Stage& stage : stages_)
      for (const auto& part : stage)
        if (!part->list_entries(visit)) return false;
    return true;
  }

 private:
  void run_share(Call call, size_t thread, size_t team) const {
    if (thread != 0) call.polling = nullptr;
    for (const Stage& stage : stages_) {
      if (team > 1 && &stage != stages_.data()) {
#pragma omp barrier
      }
      for (size_t part = thread; part < stage.size(); part += team) stage[part]->run(call);
    }
  }

  std::vector<Stage> stages_;
  int64_t scratch_words_;
  bool threaded_;
  int64_t most_vectors_ = kAnyVectors;
  Traffic traffic_;
  Fetching fetching_;
};

class FunctionPart final : public Part {
 public:
  explicit FunctionPart(PartFunctions functions) : own_(std::move(functions)) {}

  void run(const Call& call) const override { own_.run(call); }
  Traffic traffic() const override { return own_.traffic; }
  void trace(Trace& trace) const override { own_.trace(trace); }
  ValueArrays value_arrays() override { return own_.values; }
  int64_t most_vectors() const override { return own_.most_vectors; }
  bool list_entries(const EntryVisitor& visit) const override {
    if (own_.list_entries) own_.list_entries(visit);
    return true;
  }

 private:
  PartFunctions own_;
};

// A row costs about as much as two entries: its loop must start, and its result be stored.
int64_t work_before(const CsrView& a, int64_t row) { return a.start[row] + 2 * row; }

}  // namespace

std::unique_ptr<Part> part_of(PartFunctions functions) { return std::make_unique<FunctionPart>(std::move(functions)); }

std::unique_ptr<Operator> staged_operator(std::vector<Stage> stages, int64_t scratch_words) {
  return std::make_unique<StagedOperator>(std::move(stages), scratch_words);
}

std::vector<Range> split_by_entries(const CsrView& a, Range rows, int64_t pieces, const std::vector<double>& weights) {
  const int64_t before = work_before(a, rows.begin);
  const int64_t total = work_before(a, rows.end) - before;
  const std::vector<int64_t> edges = weighted_edges(total, weights.empty() ? std::vector<double>(pieces, 1) : weights);
  std::vector<Range> ranges;
  int64_t begin = rows.begin;
  for (int64_t piece = 0; piece < pieces; ++piece) {
    const int64_t goal = before + edges[piece + 1];
    int64_t end = std::partition_point(a.start + begin, a.start + rows.end,
                                       [&](const int64_t& start) { return work_before(a, &start - a.start) < goal; }) -
                  a.start;
    if (end > begin && goal - work_before(a, end - 1) < work_before(a, end) - goal) --end;
    // An edge on a cache line of y spares two threads from sharing that line, if it costs little balance.
    const int64_t aligned = end / 8 * 8;
    if (end < rows.end && aligned >= begin && work_before(a, end) - work_before(a, aligned) <= total / pieces / 64)
      end = aligned;
    ranges.push_back({begin, end});
    begin = end;
  }
  return ranges;
}

std::vector<Range> split_for(const CsrView& a, const Target& target) {
  return split_by_entries(a, {0, a.rows}, target.parts, target.weights);
}

std::vector<Range> split_into_chunks(const CsrView& a, Range rows) {
  auto chunks =
      split_by_entries(a, rows, ceil_div(work_before(a, rows.end) - work_before(a, rows.begin), kChunkEntries));
  std::erase_if(chunks, [](Range chunk) { return chunk.size() == 0; });
  return chunks;
}

Stage build_stage(const std::vector<Range>& ranges, const PartBuilder& build) {
  Stage stage(ranges.size());
  for_each_part(static_cast<int>(ranges.size()), [&](int part) { stage[part] = build(ranges[part]); });
  return stage;
}

std::unique_ptr<Operator> operator_by_rows(const CsrView& a, const Target& target, const PartBuilder& build) {
  std::vector<Stage> stages;
  stages.push_back(build_stage(split_for(a, target), build));
  return staged_operator(std::move(stages));
}

}  // namespace spmvlab
