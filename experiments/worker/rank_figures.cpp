#include "experiments/worker/rank_figures.hpp"

#include <fmt/core.h>
#include <omp.h>

#include <array>
#include <cmath>
#include <numeric>

#include "kernels/core/error.hpp"
#include "runtime/process/free_memory.hpp"

namespace spmvlab {

Record::Phases time_phases(const Crew& crew, const std::function<void(PhaseClock&)>& step, double step_seconds) {
  const int batches = step_seconds > 0.1 ? 1 : 7;
  const int64_t repeats = std::llround(std::ceil(1e-3 / step_seconds));
  std::array<std::vector<double>, 3> samples;
  for (int batch = 0; batch < batches; ++batch) {
    crew.world.barrier();
    PhaseClock clock(crew.world);
    for (int64_t i = 0; i < repeats; ++i) {
      step(clock);
      if (crew.world.size() > 1) clock.meet();
    }
    for (size_t phase = 0; const double seconds : {clock.exchange_seconds, clock.compute_seconds, clock.wait_seconds})
      samples[phase++].push_back(seconds / static_cast<double>(repeats));
  }
  Record::Phases phases;
  phases.exchange = estimate(samples[0]).median;
  phases.compute = estimate(samples[1]).median;
  phases.wait = estimate(samples[2]).median;
  return phases;
}

Traffic sum_over_ranks(const Communicator& world, const Traffic& mine) {
  Traffic all{.known = !world.any(!mine.known)};
  for (const auto count : Traffic::kCounts) all.*count = world.sum(mine.*count);
  return all;
}

std::vector<double> equal_shares(int64_t work) {
  std::vector<double> shares(omp_get_max_threads(), static_cast<double>(work) / omp_get_max_threads());
  return shares;
}

void note_messages(const Messages& sent, Record::Rank& rank) {
  constexpr size_t kMostRanksListed = 128;
  rank.bytes_sent = std::accumulate(sent.bytes_to.begin(), sent.bytes_to.end(), int64_t{0});
  rank.messages_sent = sent.count;
  if (sent.bytes_to.size() <= kMostRanksListed) rank.bytes_to = sent.bytes_to;
}

void require_room(const Crew& crew, const std::string& what, double bytes) {
  const double needed = crew.node.sum(bytes);
  crew.world.agree([&] {
    if (const auto free = static_cast<double>(free_memory_bytes()); needed > free)
      throw Unsuitable(fmt::format("{} needs about {:.1f} GB of memory on {}, and {:.1f} GB are free", what,
                                   needed / 1e9, crew.topology.host, free / 1e9));
  });
}

}  // namespace spmvlab
