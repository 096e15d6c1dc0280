#include "experiments/worker/crew.hpp"

#include "analysis/results/record_json.hpp"
#include "kernels/core/parallel.hpp"
#include "runtime/machine/binding.hpp"
#include "runtime/machine/placement.hpp"

namespace spmvlab {

Reporter::Reporter(const Communicator& world, const std::string& events_file) : scratch_file(events_file + ".scratch") {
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
    const Placement plan =
        plan_placement(topology.with_cores(layout.cores), node.size(), layout.threads, Pinning::parse(layout.pinning));
    pin_team(layout.threads, plan.cpus[node.rank()]);
    for (const auto& cpus : plan.cpus) node_cpus.append_range(cpus);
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

void Crew::meet() const {
  for_each_part(omp_get_max_threads(), [](int) {});
  world.barrier();
}

std::vector<int> Crew::cpus_in_use(const std::vector<int>& mine) const {
  std::vector<int> all;
  for (const auto& cpus : node.gather_all(mine)) all.append_range(cpus);
  return all;
}

std::vector<Record::RankPlacement> Crew::observe() const {
  const std::vector<int> mine = observe_team();
  std::vector<int> domains;
  std::vector<int> kinds;
  for (const int cpu : mine) {
    domains.push_back(topology.core_of(cpu).numa);
    kinds.push_back(topology.core_of(cpu).kind);
  }
  const auto hosts = world.gather_all(topology.host);
  const auto cpus = world.gather_all(mine);
  const auto all_domains = world.gather_all(domains);
  const auto all_kinds = world.gather_all(kinds);
  std::vector<Record::RankPlacement> placement(world.size());
  for (int rank = 0; rank < world.size(); ++rank)
    placement[rank] = {hosts[rank], cpus[rank], all_domains[rank], all_kinds[rank]};
  return placement;
}

std::vector<Record::Rank> Crew::gather(const Record::Rank& mine) const {
  Record carrier;
  carrier.status = "ok";
  carrier.per_rank = {mine};
  const std::string line = to_json_line(carrier);
  std::vector<std::vector<char>> outgoing(world.size());
  outgoing[0].assign(line.begin(), line.end());
  std::vector<Record::Rank> all;
  for (const std::vector<char>& text : world.exchange(outgoing))
    if (!text.empty()) all.push_back(from_json_line({text.data(), text.size()}).per_rank.at(0));
  return all;
}

}  // namespace spmvlab
