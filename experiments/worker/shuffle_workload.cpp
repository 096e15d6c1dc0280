#include "experiments/worker/shuffle_workload.hpp"

#include "experiments/worker/rank_figures.hpp"
#include "runtime/algorithms/shuffle.hpp"
#include "runtime/process/free_memory.hpp"

namespace spmvlab {
namespace {

class ShuffleTrial final : public Trial {
 public:
  ShuffleTrial(const Crew& crew, int64_t items) : crew_(crew), shuffle_(crew.world, items) {}

  std::optional<std::string> verify() override {
    step();
    return why_no_permutation(crew_.world, shuffle_.items(), shuffle_.shares.total());
  }

  void step() override {
    PhaseClock off;
    shuffle_.permute(next_key_++, off);
  }

  Traffic traffic() const override { return sum_over_ranks(crew_.world, shuffle_.traffic); }

  void examine(Record& record, bool) override {
    Record::Rank mine;
    mine.nnz = std::ssize(shuffle_.items());
    mine.seconds = time_phases(
        crew_, [&](PhaseClock& clock) { shuffle_.permute(next_key_++, clock); }, record.seconds.samples.back());
    note_messages(shuffle_.sent, mine);
    mine.peak_memory_bytes = process_bytes("VmHWM:");
    record.per_rank = crew_.gather(mine);
  }

  std::vector<double> work_of_threads() const override { return equal_shares(std::ssize(shuffle_.items())); }

 private:
  const Crew& crew_;
  Shuffle shuffle_;
  uint64_t next_key_ = 0;
};

class ShuffleWorkload final : public Workload {
 public:
  ShuffleWorkload(const Crew& crew, int64_t items) : crew_(crew), items_(items) {}

  std::unique_ptr<Trial> prepare(Record& record) override {
    require_room(crew_, "the shuffle", static_cast<double>(bytes_to_prepare()));
    record.matrix.nnz = items_;
    return std::make_unique<ShuffleTrial>(crew_, items_);
  }

  void release() override {}  // the trial owns all

  int64_t bytes_to_prepare() const override {
    const int64_t bits_of_the_check = items_;
    return Shuffle::bytes_of_a_rank(items_, crew_.world.size()) + bits_of_the_check / 8;
  }

 private:
  const Crew& crew_;
  int64_t items_;
};

}  // namespace

std::unique_ptr<Workload> make_shuffle_workload(const Crew& crew, const Job& job) {
  return std::make_unique<ShuffleWorkload>(crew, job.cases.at(0).matrix.rows);
}

}  // namespace spmvlab
