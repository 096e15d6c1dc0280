#include "experiments/worker/crew.hpp"

#include "runtime/machine/binding.hpp"
#include "runtime/machine/placement.hpp"

namespace spmvlab {

Reporter::Reporter(const Communicator& world, const std::string& events_file) {
  if (world.rank() != 0) return;
  file_.exceptions(std::ios::failbit | std::ios::badbit);
  file_.open(events_file, std::ios::app);
}

void Reporter::send(const Event& event) {
  if (file_.is_open()) file_ << encode(event) << std::flush;
}

Crew::Crew(const Communicator& world, const Layout& layout) : world(world), node(world.node()) {
  world.agree([&] {
    topology = Topology::local();
    const Placement plan = plan_placement(topology, node.size(), layout.threads, Pinning::parse(layout.pinning));
    pin_team(layout.threads, plan.cpus[node.rank()]);
    for (const auto& cpus : plan.cpus) node_cpus.insert(node_cpus.end(), cpus.begin(), cpus.end());
    if (node_cpus.empty()) node_cpus = topology.cpus();
    oversubscribed = plan.oversubscribed;
  });
  oversubscribed = world.any(oversubscribed);
}

Stopwatch Crew::stopwatch() const {
  return [this](const Step& step, int64_t repeats) {
    world.barrier();
    return world.max(time_here(step, repeats));
  };
}

std::vector<Record::RankPlacement> Crew::observe() const {
  const auto hosts = world.gather_all(topology.host);
  const auto cpus = world.gather_all(observe_team());
  std::vector<Record::RankPlacement> placement(world.size());
  for (int rank = 0; rank < world.size(); ++rank) placement[rank] = {hosts[rank], cpus[rank]};
  return placement;
}

std::vector<CacheLevel> Crew::caches() const {
  // Threads that are not pinned use, at any moment, the caches of the CPUs on which they happen to run.
  std::vector<int> running;
  for (const auto& cpus : node.gather_all(observe_team())) running.insert(running.end(), cpus.begin(), cpus.end());
  std::vector<CacheLevel> levels = topology.cache_levels(running);
  levels.resize(static_cast<size_t>(-world.max(-static_cast<double>(levels.size()))));
  for (CacheLevel& level : levels) level.bytes = sum_over_nodes(level.bytes);
  return levels;
}

}  // namespace spmvlab
