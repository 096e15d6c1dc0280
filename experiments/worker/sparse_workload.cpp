#include "experiments/worker/sparse_workload.hpp"

#include <array>
#include <cmath>
#include <numeric>
#include <ranges>
#include <set>

#include "experiments/worker/eigenpair.hpp"
#include "experiments/worker/rank_figures.hpp"
#include "kernels/core/csr.hpp"
#include "kernels/core/reference.hpp"
#include "kernels/core/structure.hpp"
#include "kernels/simd/lanes.hpp"
#include "runtime/mpi/vector_file.hpp"
#include "runtime/plan/portrait.hpp"
#include "runtime/plan/scheme.hpp"
#include "runtime/process/free_memory.hpp"
#include "runtime/sources/ordering.hpp"

namespace spmvlab {
namespace {

Record::Portrait portrait_of(const Communicator& world, const RowBlock& block) {
  Portrait all = portray(block.own, block.rows.of(world.rank()).begin, {block.rows.total(), block.cols.total()});
  all.cells = world.sum(all.cells);
  all.rows_of_length = world.sum(all.rows_of_length);
  all.trim();
  return {all.grid_rows, all.grid_cols, all.cells, all.lengths, all.rows_of_length};
}

/// The matrix as some cases load it, with the right answer.
struct Problem {
  Problem(const Crew& crew, const Source& source, const Record& record)
      : matrix(crew, source, record.loading, record.partition) {
    const Rows& own = matrix.block().own;
    crew.world.agree([&] {
      reference.emplace(own.csr.view(), 1, [&](int64_t j) { return test_value(own.column(j)); }, 0, nullptr);
    });
  }

  DistributedMatrix matrix;
  std::optional<Reference> reference;
};

struct Setting {
  const Crew& crew;
  const Job& job;
  std::string scratch_file;
};

class SpmvTrial : public Trial {
 public:
  SpmvTrial(const Setting& setting, const Problem& problem, Multiplier multiplier)
      : setting_(setting),
        world_(setting.crew.world),
        problem_(problem),
        multiplier_(std::move(multiplier)),
        arrangement_(*multiplier_.arrangement) {}

  std::optional<std::string> verify() override {
    arrangement_.reset_vectors();
    // The second product finds kernels that are right only while their own scratch memory is fresh.
    for (int product = 0; product < 2; ++product) {
      SpmvTrial::step();
      for (int64_t v = 0; v < arrangement_.vectors; ++v) {
        const auto mine = problem_.reference->first_mismatch(arrangement_.unscaled_y(v).values.data(),
                                                             rows().of(world_.rank()).begin);
        for (const std::string& mismatch : world_.gather_all(mine.value_or("")))
          if (!mismatch.empty()) return (v > 0 ? "vector " + std::to_string(v) + ", " : "") + mismatch;
      }
    }
    return std::nullopt;
  }

  void step() override { multiplier_.multiply(1, arrangement_.x.data(), arrangement_.y.data()); }

  Traffic traffic() const override {
    Traffic mine = arrangement_.traffic + beyond_the_product();
    for (const auto& [part, prepared] : std::views::zip(arrangement_.mapping->parts(), multiplier_.operators)) {
      const Operator& op = *prepared.op;
      mine += block_traffic(op.traffic(), op.most_vectors(), {part.rows, part.cols, arrangement_.vectors});
    }
    return sum_over_ranks(world_, mine);
  }

  Tracing trace(const CacheSimulation& caches) const override {
    // A kernel that takes the vectors in several passes is traced for one.
    const int64_t k = arrangement_.vectors;
    const int64_t together = std::min(k, multiplier_.operators[0].op->most_vectors());
    Tracing all{{}, ceil_div(k, together)};
    Trace blank = caches.blank_trace(together);
    Traffic copies = arrangement_.mapping->traffic + beyond_the_product();
    for (const auto& [part, prepared] : std::views::zip(arrangement_.mapping->parts(), multiplier_.operators)) {
      const Operator& op = *prepared.op;
      StageTraces stages = op.trace(blank);
      if (stages.empty()) return {};
      for (std::vector<Trace>& stage : stages)
        for (Trace& trace : stage) trace.streamed = widened(trace.streamed, together, 1);
      std::ranges::move(stages, std::back_inserter(all.stages));
      copies += copy_traffic(op.most_vectors(), {part.rows, part.cols, k});
      blank.first_index += round_up(2 * (part.rows + part.cols), kLanes) + 2 * kLanes;
    }
    for (const auto count : Traffic::kCounts) blank.streamed.*count = copies.*count / all.repeats;
    all.stages.push_back({blank});
    return all;
  }

  void examine(Record& record, bool first_pass) override {
    const Mapping& mapping = *arrangement_.mapping;
    Record::Rank mine;
    mine.nnz = arrangement_.nnz();
    mine.seconds = multiplier_.time_phases(setting_.crew, record.seconds.samples.back());
    mine.seconds.load = problem_.matrix.load_seconds;
    mine.seconds.distribute = problem_.matrix.distribute_seconds + arrangement_.distribute_seconds;
    mine.seconds.setup = multiplier_.setup_seconds;
    if (first_pass && arrangement_.vectors == 1 && !arrangement_.collect_seconds)
      arrangement_.collect_seconds = time_collecting(record.loading);
    mine.seconds.collect = arrangement_.collect_seconds;
    mine.peak_memory_bytes = process_bytes("VmHWM:");
    if (record.mapping == kOwnMapping) {
      mine.seconds.exchange = mine.seconds.compute = mine.seconds.wait = std::nullopt;
    } else {
      note_messages({mapping.bytes_to, world_.size() - std::ranges::count(mapping.bytes_to, 0)}, mine);
      mine.vector_words = arrangement_.x.size() + arrangement_.y.size() + mapping.buffer_words;
      mine.theory_vector_words = mapping.theory_words;
    }
    record.per_rank = setting_.crew.gather(mine);
  }

  std::vector<double> work_of_threads() const override {
    std::vector<double> work = multiplier_.thread_weights;
    work.resize(omp_get_max_threads(), 1);
    const double scale = static_cast<double>(arrangement_.nnz()) / std::accumulate(work.begin(), work.end(), 0.0);
    for (double& share : work) share *= scale;
    return work;
  }

 protected:
  virtual Traffic beyond_the_product() const { return {}; }

  /// A full scratch folder costs this one figure, and not the case.
  Measured time_collecting(const std::string& loading) const {
    try {
      return time_here(
          [&] {
            write_vectors(world_, setting_.scratch_file, arrangement_.in_order(arrangement_.y.data()), rows(), loading);
          },
          1);
    } catch (const AgreedFailure&) {
      return std::nullopt;
    }
  }

  const Partition& rows() const { return problem_.matrix.block().rows; }

  const Setting& setting_;
  const Communicator& world_;
  const Problem& problem_;
  Multiplier multiplier_;
  Arrangement& arrangement_;
};

class PowerTrial final : public SpmvTrial {
 public:
  using SpmvTrial::SpmvTrial;

  void step() override {
    // Left to run on, the entries of many an eigenvector fade into subnormal numbers, which some CPUs are slow on.
    constexpr int64_t kLongestRun = 256;
    if (method_.iterations() >= kLongestRun || method_.ended()) method_.restart();
    method_.iterate();
  }

  void examine(Record& record, bool first_pass) override {
    SpmvTrial::examine(record, first_pass);
    if (first_pass)
      record.power = converge(world_, method_, setting_.job.power, std::max(setting_.job.stop.max_seconds, 1.0));
  }

 private:
  Traffic beyond_the_product() const override { return {2 * 8 * rows().of(world_.rank()).size()}; }

  PowerMethod method_ = make_power_method(multiplier_);
};

bool has_few_values(const Communicator& world, const Csr& rows) {
  Dictionary mine(2);
  bool few = !world.any(!mine.add(rows.val.data(), rows.nnz()));
  Dictionary all(2);
  for (const auto& values : world.gather_all(mine.values())) few = few && all.add(values.data(), std::ssize(values));
  return few;
}

class SparseWorkload final : public Workload {
 public:
  explicit SparseWorkload(Setting setting) : setting_(std::move(setting)) {
    setting_.crew.world.agree([&] {
      shape_ = open_source(setting_.job.matrix)->shape();
      kernels_ = KernelSet(setting_.job.plugins);
    });
  }

  std::unique_ptr<Trial> prepare(Record& record) override {
    const Communicator& world = setting_.crew.world;
    Problem& problem = problem_of(record);
    if (!few_values_) few_values_ = has_few_values(world, problem.matrix.block().own.csr);
    record.matrix.nnz = problem.matrix.block().total_nnz;
    record.matrix.few_values = few_values_;
    Multiplier multiplier = problem.matrix.prepare(kernels_, record);
    if (setting_.job.first_pass && portrayed_.emplace(record.workload, record.ordering).second)
      record.portrait = portrait_of(world, problem.matrix.block());
    if (record.workload == "power") return std::make_unique<PowerTrial>(setting_, problem, std::move(multiplier));
    return std::make_unique<SpmvTrial>(setting_, problem, std::move(multiplier));
  }

  void release() override {
    if (problems_.size() > 1) problems_.clear();
    for (auto& [key, problem] : problems_) problem.matrix.release();
  }

  int64_t bytes_to_prepare() const override {
    const double matrix = csr_bytes(static_cast<double>(shape_.rows), static_cast<double>(shape_.estimated_nnz));
    const double vectors = 8.0 * std::ranges::max_element(setting_.job.cases, {}, &Record::vectors)->vectors *
                           static_cast<double>(shape_.rows + shape_.cols);
    return std::llround((4 * matrix + 2 * vectors) / setting_.crew.world.size());
  }

 private:
  Problem& problem_of(const Record& record) {
    const std::array key{record.loading, record.partition, record.ordering};
    if (const auto known = problems_.find(key); known != problems_.end()) return known->second;
    std::unique_ptr<Source> ordered;
    setting_.crew.world.agree([&] { ordered = with_ordering(open_source(setting_.job.matrix), record.ordering); });
    return problems_.try_emplace(key, setting_.crew, *ordered, record).first->second;
  }

  Setting setting_;
  Shape shape_;
  KernelSet kernels_;
  std::map<std::array<std::string, 3>, Problem> problems_;
  std::set<std::pair<std::string, std::string>>
      portrayed_;  ///< one record of each workload and ordering has the portrait
  std::optional<bool> few_values_;
};

}  // namespace

std::unique_ptr<Workload> make_sparse_workload(const Crew& crew, const Job& job, const std::string& scratch_file) {
  return std::make_unique<SparseWorkload>(Setting{crew, job, scratch_file});
}

}  // namespace spmvlab
