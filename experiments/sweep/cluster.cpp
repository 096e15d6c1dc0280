#include "experiments/sweep/cluster.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <sstream>

#include "experiments/sweep/launcher.hpp"
#include "kernels/core/csr.hpp"
#include "kernels/core/error.hpp"
#include "runtime/machine/placement.hpp"
#include "runtime/process/files.hpp"
#include "runtime/process/process.hpp"
#include "runtime/sources/memory.hpp"

namespace spmvlab {
namespace {

std::vector<std::string> slurm_hosts() {
  const char* list = std::getenv("SLURM_JOB_NODELIST");
  if (list == nullptr) return {};
  const TemporaryDir folder;
  if (Process({"scontrol", "show", "hostnames", list}, {.stdout_file = folder.path() / "hosts"}).wait(60) != 0)
    throw std::runtime_error("scontrol cannot list the nodes of this Slurm allocation");
  std::istringstream names(read_text(folder.path() / "hosts"));
  std::vector<std::string> hosts{std::istream_iterator<std::string>(names), {}};
  // The process already runs on an allocation of one node, whatever Slurm calls that node.
  if (hosts.size() == 1 && std::getenv("SLURMD_NODENAME") != nullptr) hosts.clear();
  return hosts;
}

}  // namespace

double product_bytes(const Shape& shape, int vectors) {
  return csr_bytes(static_cast<double>(shape.rows), static_cast<double>(shape.estimated_nnz)) +
         8.0 * vectors * static_cast<double>(shape.rows + shape.cols);
}

Cluster Cluster::find(const Config& config) {
  Cluster cluster = local();
  cluster.launcher = config.launcher;
  for (const std::string& host : config.hosts.empty() ? slurm_hosts() : config.hosts)
    if (!std::ranges::contains(cluster.addresses, host)) cluster.addresses.push_back(host);
  const auto is_here = [&](const std::string& host) { return host == "localhost" || host == cluster.nodes[0].host; };
  if (std::ranges::all_of(cluster.addresses, is_here)) {
    cluster.addresses.clear();
    return cluster;
  }
  Job job;
  job.task = Job::Task::describe;
  job.layout = {static_cast<int>(cluster.addresses.size()), 1, "none", "all", std::vector(cluster.addresses.size(), 1)};
  cluster.nodes.clear();
  const auto note = [&](const Event& event) {
    if (event.kind == Event::Kind::topology) cluster.nodes.push_back(decode_topology(event.text));
  };
  const auto failure = run_workers(cluster, job, {.silent_seconds = config.timeout_seconds, .on_event = note});
  if (failure || cluster.nodes.size() != cluster.addresses.size())
    throw InputError("cannot start a rank on each of " + join(cluster.addresses, ", ") +
                     ", which must all see spmvlab and the current folder: " +
                     failure.value_or("the launcher started another number"));
  return cluster;
}

Layout Cluster::resolve(RankCount ranks, int threads, std::string pinning, const std::string& cores) const {
  using Per = RankCount::Per;
  if (ranks.per == Per::numa && pinning == "compact") pinning = "numa";
  const std::vector<int> listed = Pinning::parse(pinning).cpus;
  if (cores != "all" && pinning == "none")
    throw Unsuitable("threads that are not pinned cannot be kept to one kind of core");
  Layout layout{0, threads, pinning, cores};
  std::vector<int> room;
  for (const Topology& node : nodes) {
    const Topology usable = node.with_cores(cores);
    room.push_back(static_cast<int>(listed.empty() ? usable.cores.size() : listed.size()));
    const int each = ranks.per == Per::numa ? usable.numa_domains : 1;
    const int fixed = ranks.per == Per::job ? 0 : ranks.count * each;
    layout.ranks_on_node.push_back(ranks.count == kAll ? std::max(1, room.back() / std::max(threads, 1)) : fixed);
  }
  // Each rank in turn goes to the node that then has the most cores for each of its ranks.
  for (int rank = 0; ranks.per == Per::job && rank < ranks.count; ++rank) {
    size_t best = 0;
    for (size_t node = 1; node < nodes.size(); ++node)
      if (room[node] * (layout.ranks_on_node[best] + 1) > room[best] * (layout.ranks_on_node[node] + 1)) best = node;
    ++layout.ranks_on_node[best];
  }
  int fitting = kMostRanksOrThreads;
  for (size_t node = 0; node < nodes.size(); ++node) {
    layout.ranks += layout.ranks_on_node[node];
    if (layout.ranks_on_node[node] > 0) fitting = std::min(fitting, room[node] / layout.ranks_on_node[node]);
  }
  if (threads == kAll) layout.threads = std::max(1, fitting);
  return layout;
}

void Cluster::require_room_for(const Source& source, int ranks) const {
  const double needed = product_bytes(source.shape());
  if (addresses.empty()) require_memory(source.name(), needed, ranks);
  double memory = 0;
  for (const Topology& node : nodes) memory += static_cast<double>(node.memory_bytes);
  if (memory > 0 && needed > memory)
    throw InputError(fmt::format("{}: needs at least {} of memory, and the nodes have {}", source.name(),
                                 memory_text(needed), memory_text(memory)));
}

bool Cluster::oversubscribed(const Layout& layout) const {
  bool any = false;
  for (size_t node = 0; node < nodes.size(); ++node)
    if (const int ranks = layout.ranks_on_node[node]; ranks > 0)
      any |= plan_placement(nodes[node].with_cores(layout.cores), ranks, layout.threads, Pinning::parse(layout.pinning))
                 .oversubscribed;
  return any;
}

}  // namespace spmvlab
