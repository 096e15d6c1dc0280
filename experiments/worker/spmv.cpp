#include "experiments/worker/spmv.hpp"

#include <cmath>

#include "experiments/worker/distributed_matrix.hpp"
#include "kernels/core/parallel.hpp"
#include "kernels/core/reference.hpp"
#include "kernels/core/structure.hpp"
#include "runtime/sources/memory.hpp"

namespace spmvlab {
namespace {

/// The matrix under one partition, with the vectors and the right answer.
struct Problem {
  Problem(const Communicator& world, const Source& source, const std::string& partition)
      : matrix(world, source, partition) {
    world.agree([&] {
      x = Buffer<double>(matrix.own_cols().size());
      y = Buffer<double>(matrix.own_rows().size());
      reference.emplace(matrix.block().csr.view(), 1, [](int64_t j) { return test_value(j); }, 0, nullptr);
    });
  }

  /// Also repairs what a faulty kernel may have done to x. A row that a kernel leaves unwritten shows as NaN.
  void reset_vectors() {
    for_each_share(x.size(), [&](Range share) {
      for (int64_t j = share.begin; j < share.end; ++j) x[j] = test_value(matrix.own_cols().begin + j);
    });
    for_each_share(y.size(), [&](Range share) { std::fill_n(y.data() + share.begin, share.size(), NAN); });
  }

  DistributedMatrix matrix;
  Buffer<double> x;
  Buffer<double> y;
  std::optional<Reference> reference;
};

class SpmvTrial final : public Trial {
 public:
  SpmvTrial(const Communicator& world, Problem& problem, KernelSet& kernels, Record& record)
      : world_(world), problem_(problem), multiplier_(problem.matrix.prepare(kernels, record)) {}

  std::optional<std::string> verify() override {
    problem_.reset_vectors();
    // The second product finds kernels that are right only while their own scratch memory is fresh.
    for (int product = 0; product < 2; ++product) {
      step();
      const auto mine = problem_.reference->first_mismatch(problem_.y.data(), problem_.matrix.own_rows().begin);
      for (const std::string& mismatch : world_.gather_all(mine.value_or("")))
        if (!mismatch.empty()) return mismatch;
    }
    return std::nullopt;
  }

  void step() override { multiplier_.multiply(problem_.x.data(), problem_.y.data()); }

  Traffic traffic() const override {
    const Traffic& mine = multiplier_.traffic;
    return {world_.sum(mine.read_bytes), world_.sum(mine.written_bytes), world_.sum(mine.resident_bytes),
            !world_.any(!mine.known)};
  }

 private:
  const Communicator& world_;
  Problem& problem_;
  DistributedMatrix::Multiplier multiplier_;
};

bool has_few_values(const Communicator& world, const Csr& rows) {
  Dictionary mine(2);
  bool few = !world.any(!mine.add(rows.val.data(), rows.nnz()));
  Dictionary all(2);
  for (const auto& values : world.gather_all(mine.values())) few = few && all.add(values.data(), std::ssize(values));
  return few;
}

class Spmv final : public Workload {
 public:
  Spmv(const Communicator& world, const Job& job) : world_(world) {
    std::unique_ptr<Source> source;
    world.agree([&] {
      source = open_source(job.matrix);
      kernels_ = KernelSet(job.plugins);
    });
    for (const Record& record : job.cases) problems_.try_emplace(record.partition, world, *source, record.partition);
    few_values_ = has_few_values(world, any_block().csr);
  }

  std::unique_ptr<Trial> prepare(Record& record) override {
    record.matrix.nnz = any_block().total_nnz;
    record.matrix.few_values = few_values_;
    return std::make_unique<SpmvTrial>(world_, problems_.at(record.partition), kernels_, record);
  }

  int64_t bytes_to_prepare() const override {
    const Csr& rows = any_block().csr;
    return std::llround(3 * csr_bytes(static_cast<double>(rows.rows), static_cast<double>(rows.nnz())));
  }

 private:
  const RowBlock& any_block() const { return problems_.begin()->second.matrix.block(); }

  const Communicator& world_;
  KernelSet kernels_;
  std::map<std::string, Problem> problems_;
  bool few_values_;
};

}  // namespace

std::unique_ptr<Workload> make_spmv(const Communicator& world, const Job& job) {
  return std::make_unique<Spmv>(world, job);
}

}  // namespace spmvlab
