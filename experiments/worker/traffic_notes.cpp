#include "experiments/worker/traffic_notes.hpp"

#include "runtime/machine/binding.hpp"

namespace spmvlab {

void note_format_traffic(const Traffic& traffic, Record& record) {
  record.traffic.format_bytes = traffic.bytes();
  record.traffic.working_set_bytes = traffic.resident_bytes;
  const int64_t matrix = traffic.value_bytes + traffic.padding_bytes + traffic.index_bytes;
  if (matrix == 0) return;  // only built-in formats say what they are made of
  const int64_t y = 8 * record.matrix.rows * record.vectors;
  record.traffic.split = {traffic.value_bytes,
                          traffic.padding_bytes,
                          traffic.index_bytes,
                          traffic.x_bytes,
                          y,
                          traffic.allocated_bytes(),
                          traffic.bytes() - matrix - traffic.x_bytes - y - traffic.allocated_bytes()};
}

void note_simulated_traffic(const Crew& crew, const Trial& trial, const Traffic& traffic,
                            const std::vector<CacheLevel>& levels, bool full, Record& record) {
  const Communicator& world = crew.world;
  const std::vector<int> mine = observe_team();
  const int64_t lines =
      (traffic.bytes() / 64 + record.matrix.nnz.value_or(0) * ceil_div(record.vectors, 8)) / world.size();
  const CacheSimulation caches(crew.topology, mine, crew.cpus_in_use(mine), full ? 0 : lines);
  std::vector<LevelTraffic> misses;
  int64_t repeats = 0;
  try {
    world.agree([&] {
      const Tracing tracing = trial.trace(caches);
      repeats = tracing.repeats;
      if (!tracing.stages.empty()) misses = caches.replay(tracing.stages);
    });
  } catch (const AgreedFailure&) {
    return;  // no room for the trace costs this figure, and not the case
  }
  if (world.any(misses.empty())) return;
  // Where nodes differ in depth, the last misses of each are those that reach memory.
  for (size_t level = 1; level < levels.size(); ++level) {
    const LevelTraffic& own = level + 1 < levels.size() ? misses[level - 1] : misses.back();
    const auto total = [&](double bytes) { return world.sum(bytes * static_cast<double>(repeats)); };
    record.traffic.levels.push_back(
        {levels[level].name, total(own.read_bytes), total(own.written_bytes), total(own.x_bytes)});
  }
  record.traffic.simulated_one_in = static_cast<int>(world.max(caches.one_in()));
}

}  // namespace spmvlab
