#include "runtime/machine/placement.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "kernels/core/error.hpp"

namespace spmvlab {
namespace {

using Plan = std::vector<std::vector<int>>;

constexpr int64_t max_threads_on_node = 1 << 16;

/// One CPU. Slots sort in the order in which they should be taken.
struct Slot {
  int sibling;  ///< 0 for the first SMT thread of a core
  int kind;
  int core;
  int cpu;
  int numa;
  auto operator<=>(const Slot&) const = default;
};

std::vector<Slot> best_slots_first(const Topology& node) {
  std::vector<Slot> slots;
  for (int index = 0; const Core& core : node.cores) {
    for (int sibling = 0; const int cpu : core.cpus) slots.push_back({sibling++, core.kind, index, cpu, core.numa});
    ++index;
  }
  std::sort(slots.begin(), slots.end());
  return slots;
}

Plan compact(std::vector<Slot> slots, int ranks, int threads) {
  if (const size_t needed = ranks * threads; needed <= slots.size()) {
    // Once siblings are needed, keep them in one rank: else two ranks would each span the same cores and packages.
    slots.resize(needed);
    std::sort(slots.begin(), slots.end(), [](const Slot& a, const Slot& b) {
      return std::tie(a.kind, a.core, a.sibling) < std::tie(b.kind, b.core, b.sibling);
    });
    for (auto first = slots.begin(); first != slots.end(); first += threads) std::sort(first, first + threads);
  }
  Plan plan(ranks);
  for (int i = 0; i < ranks * threads; ++i) plan[i / threads].push_back(slots[i % slots.size()].cpu);
  return plan;
}

Plan scatter(const Topology& node, const std::vector<Slot>& slots, int ranks, int threads) {
  std::map<int, std::vector<int>> caches_of_cpu;  // outermost first
  for (int cache = static_cast<int>(node.caches.size()) - 1; cache >= 0; --cache) {
    for (const int cpu : node.caches[cache].cpus) caches_of_cpu[cpu].push_back(cache);
  }
  std::vector<int> package_of_domain(node.numa_domains);
  for (const Core& core : node.cores) package_of_domain[core.numa] = core.package;

  Plan plan(ranks);
  std::vector<int> cpu_load(slots.size());
  std::vector<int> cache_load(node.caches.size());
  std::vector<std::vector<int>> own_cache_load(ranks, cache_load);
  const auto cost = [&](int rank, size_t index) {
    const Slot& slot = slots[index];
    const int home = rank % node.numa_domains;
    std::vector<int> terms = {cpu_load[index], slot.sibling, slot.kind, slot.numa != home,
                              package_of_domain[slot.numa] != package_of_domain[home]};
    for (const int cache : caches_of_cpu[slot.cpu]) {
      terms.insert(terms.end(), {cache_load[cache], own_cache_load[rank][cache]});
    }
    return terms;
  };
  // Ranks take turns, so that one that outgrows its domain cannot take another's home first.
  for (int turn = 0; turn < ranks * threads; ++turn) {
    const int rank = turn % ranks;
    std::pair best(cost(rank, 0), size_t{0});
    for (size_t index = 1; index < slots.size(); ++index) best = std::min(best, std::pair(cost(rank, index), index));
    const int cpu = slots[best.second].cpu;
    plan[rank].push_back(cpu);
    ++cpu_load[best.second];
    for (const int cache : caches_of_cpu[cpu]) {
      ++cache_load[cache];
      ++own_cache_load[rank][cache];
    }
  }
  return plan;
}

/// The fewest and the most threads that `plan` puts on one CPU.
std::pair<int, int> load_range(const Topology& node, const Plan& plan) {
  std::map<int, int> load;
  for (const auto& rank : plan) {
    for (const int cpu : rank) ++load[cpu];
  }
  std::vector<int> loads;
  for (const int cpu : node.cpus()) loads.push_back(load[cpu]);
  return {std::ranges::min(loads), std::ranges::max(loads)};
}

Plan inside_domains(const Topology& node, const std::vector<Slot>& slots, int ranks, int threads) {
  if (node.numa_domains == 1) return compact(slots, ranks, threads);
  struct Domain {
    std::vector<Slot> slots;
    int ranks = 0;
  };
  std::vector<Domain> domains(node.numa_domains);
  for (const Slot& slot : slots) domains[slot.numa].slots.push_back(slot);
  std::erase_if(domains, [&](const Domain& domain) { return std::ssize(domain.slots) < threads; });
  if (domains.empty()) {
    throw Unsuitable(fmt::format("pinning 'numa': no NUMA domain has {} CPUs for the threads of one rank", threads));
  }

  // The next rank goes where its last thread fares best, and among equals to the emptiest domain, for its bandwidth.
  const auto cost = [&](const Domain& domain) {
    const size_t last = (domain.ranks + 1) * threads - 1;
    const Slot& slot = domain.slots[last % domain.slots.size()];
    return std::tuple(last / domain.slots.size(), slot.sibling, slot.kind, domain.ranks);
  };
  for (int rank = 0; rank < ranks; ++rank) ++std::ranges::min_element(domains, {}, cost)->ranks;

  Plan plan;
  for (const Domain& domain : domains) {
    for (auto& rank : compact(domain.slots, domain.ranks, threads)) plan.push_back(std::move(rank));
  }
  if (const auto [fewest, most] = load_range(node, plan); most > fewest + 1) {
    throw Unsuitable(fmt::format(
        "pinning 'numa': {} ranks of {} threads do not pack into the {} NUMA domains; some CPUs would run {} threads "
        "and others {}",
        ranks, threads, node.numa_domains, most, fewest));
  }
  return plan;
}

Plan as_listed(const Topology& node, const Pinning& pinning, int ranks, int threads) {
  const Pinning allowed{Pinning::Policy::list, node.cpus()};
  for (const int cpu : pinning.cpus) {
    if (!std::binary_search(allowed.cpus.begin(), allowed.cpus.end(), cpu)) {
      throw InputError(
          fmt::format("pinning '{}': CPU {} is not allowed here (allowed {})", pinning.str(), cpu, allowed.str()));
    }
  }
  if (std::ssize(pinning.cpus) < ranks * threads) {
    throw Unsuitable(fmt::format("pinning '{}' is too short: {} x {} ranks x threads need {} CPUs", pinning.str(),
                                 ranks, threads, ranks * threads));
  }
  Plan plan(ranks);
  for (int i = 0; i < ranks * threads; ++i) plan[i / threads].push_back(pinning.cpus[i]);
  return plan;
}

Plan by_policy(const Topology& node, int ranks, int threads, const Pinning& pinning) {
  switch (pinning.policy) {
    case Pinning::Policy::compact:
      return compact(best_slots_first(node), ranks, threads);
    case Pinning::Policy::scatter:
      return scatter(node, best_slots_first(node), ranks, threads);
    case Pinning::Policy::numa:
      return inside_domains(node, best_slots_first(node), ranks, threads);
    case Pinning::Policy::list:
      return as_listed(node, pinning, ranks, threads);
    case Pinning::Policy::none:
      break;
  }
  return Plan(ranks);
}

}  // namespace

Placement plan_placement(const Topology& node, int ranks, int threads, const Pinning& pinning) {
  if (ranks < 1 || threads < 1 || int64_t{ranks} * threads > max_threads_on_node) {
    throw InputError(
        fmt::format("cannot place {} x {} ranks x threads: each must be at least 1, and their product at most {}",
                    ranks, threads, max_threads_on_node));
  }
  Plan plan = by_policy(node, ranks, threads, pinning);
  const bool oversubscribed = ranks * threads > node.cpu_count() || load_range(node, plan).second > 1;
  return {std::move(plan), oversubscribed};
}

}  // namespace spmvlab
