#include "experiments/worker/gemm_workload.hpp"

#include <cmath>
#include <map>

#include "experiments/worker/dense_products.hpp"
#include "experiments/worker/rank_figures.hpp"
#include "kernels/core/reference.hpp"
#include "runtime/algorithms/gemm_check.hpp"
#include "runtime/plan/scheme.hpp"
#include "runtime/process/free_memory.hpp"

namespace spmvlab {
namespace {

double entry_of_b(int64_t row, int64_t col) { return test_value((row << 32) + col); }

/// The operands of one kernel, which its mappings share, with the right answer.
struct Problem {
  Problem(const Communicator& world, const Source& source, const Record& record)
      : operands(plan_operands(world, record, {source.shape().rows, source.shape().cols, record.vectors})) {
    RowBlock a;
    world.barrier();
    load_seconds = time_here([&] { a = load_rows(world, source, record.loading); }, 1);
    distribute_seconds = time_here([&] { operands.a.scatter(world, a); }, 1);
    load_seconds += time_here([&] { world.agree([&] { operands.b.fill(entry_of_b); }); }, 1);
    world.agree([&] { forget_c(); });
    check.emplace(world, a, entry_of_b, record.vectors);
    nnz = a.total_nnz;
  }

  /// So that no product passes on an earlier one's result.
  void forget_c() {
    operands.c.fill([](int64_t, int64_t) { return NAN; });
  }

  Operands operands;
  std::optional<GemmCheck> check;
  int64_t nnz;
  double load_seconds;
  double distribute_seconds;
};

class GemmTrial final : public Trial {
 public:
  GemmTrial(const Crew& crew, Problem& problem, Record& record) : crew_(crew), problem_(problem) {
    setup_seconds_ = time_here([&] { product_ = make_dense_product(crew.world, record, problem.operands); }, 1);
    record.setup_seconds = crew.world.max(setup_seconds_);
  }

  std::optional<std::string> verify() override {
    problem_.forget_c();
    step();
    return problem_.check->first_mismatch(problem_.operands.c);
  }

  void step() override {
    PhaseClock off;
    product_->multiply(off);
  }

  Traffic traffic() const override { return sum_over_ranks(crew_.world, product_->traffic); }

  void examine(Record& record, bool) override {
    Record::Rank mine;
    if (record.mapping != kOwnMapping) {
      mine.seconds =
          time_phases(crew_, [&](PhaseClock& clock) { product_->multiply(clock); }, record.seconds.samples.back());
      note_messages(product_->sent, mine);
    }
    mine.nnz = problem_.operands.a.values.size();
    mine.seconds.load = problem_.load_seconds;
    mine.seconds.distribute = problem_.distribute_seconds;
    mine.seconds.setup = setup_seconds_;
    mine.peak_memory_bytes = process_bytes("VmHWM:");
    record.per_rank = crew_.gather(mine);
  }

  std::vector<double> work_of_threads() const override { return equal_shares(problem_.operands.c.values.size()); }

 private:
  const Crew& crew_;
  Problem& problem_;
  std::unique_ptr<DenseProduct> product_;
  double setup_seconds_;
};

class GemmWorkload final : public Workload {
 public:
  GemmWorkload(const Crew& crew, const Job& job) : crew_(crew), job_(job) {
    crew.world.agree([&] { source_ = open_source(job.matrix); });
  }

  std::unique_ptr<Trial> prepare(Record& record) override {
    require_means(crew_, record, source_->shape(), record.vectors);
    Problem& problem =
        problems_.try_emplace({record.kernel, record.loading, record.vectors}, crew_.world, *source_, record)
            .first->second;
    record.matrix.nnz = problem.nnz;
    return std::make_unique<GemmTrial>(crew_, problem, record);
  }

  void release() override { problems_.clear(); }

  int64_t bytes_to_prepare() const override {
    double most = 0;
    for (const Record& record : job_.cases)
      if (record.workload == "gemm")
        most = std::max(most, gemm_bytes(crew_.world, record, source_->shape(), record.vectors));
    return std::llround(std::min(most, 1e13));  // so that a node's sum cannot overflow
  }

 private:
  const Crew& crew_;
  const Job& job_;
  std::unique_ptr<Source> source_;
  std::map<std::tuple<std::string, std::string, int>, Problem> problems_;
};

}  // namespace

std::unique_ptr<Workload> make_gemm_workload(const Crew& crew, const Job& job) {
  return std::make_unique<GemmWorkload>(crew, job);
}

}  // namespace spmvlab
