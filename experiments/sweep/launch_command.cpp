#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "experiments/sweep/launcher.hpp"
#include "kernels/core/error.hpp"
#include "runtime/machine/placement.hpp"

namespace spmvlab {
namespace {

using Words = std::vector<std::string>;

void append(Words& words, const Words& more) { words.append_range(more); }

/// `env` with those of `defaults` that the user has not set.
Words with_defaults(const std::vector<std::pair<const char*, std::string>>& defaults) {
  Words words{"env"};
  for (const auto& [name, value] : defaults) {
    const char* given = std::getenv(name);
    if (given != nullptr || !value.empty())
      words.push_back(fmt::format("{}={}", name, given != nullptr ? given : value));
  }
  return words;
}

/// The worker's variables travel in its command, since no two launchers pass them on alike.
Words one_rank(const Layout& layout, bool oversubscribed, const Words& program) {
  Words words = with_defaults({{"SPMVLAB_ISA", ""},
                               // Peers and plug-ins that use malloc get huge pages, as our own kernels do.
                               {"GLIBC_TUNABLES", "glibc.malloc.hugetlb=1"},
                               // Waiting by spinning is fastest, unless somebody else needs the CPU.
                               {"OMP_WAIT_POLICY", oversubscribed ? "passive" : "active"},
                               {"OMPI_MCA_mpi_yield_when_idle", oversubscribed ? "1" : "0"}});
  words.push_back(fmt::format("OMP_NUM_THREADS={}", layout.threads));
  // By way of sh's exec, because env would take a path with an equals sign for one more variable.
  if (program[0].contains('=')) append(words, {"sh", "-c", R"(exec "$0" "$@")"});
  append(words, program);
  return words;
}

Words used_hosts(const Cluster& cluster, const Layout& layout) {
  Words hosts;
  for (size_t node = 0; node < cluster.addresses.size(); ++node)
    if (layout.ranks_on_node[node] > 0)
      hosts.push_back(fmt::format("{}:{}", cluster.addresses[node], layout.ranks_on_node[node]));
  return hosts;
}

Words by_mpirun(const Cluster& cluster, const Layout& layout, const Words& rank) {
  Words words = cluster.launcher.empty() ? Words{"mpirun"} : cluster.launcher;
  // The workers pin themselves: mpirun would confine each to one core.
  for (const Words& flag : {Words{"--bind-to", "none"}, {"--oversubscribe"}, {"--allow-run-as-root"}})
    if (!std::ranges::contains(words, flag[0])) append(words, flag);
  if (cluster.addresses.empty()) {
    // The variables of Open MPI 4 and 5 for -q, a flag that 5 refuses.
    words.insert(words.begin(), {"OMPI_MCA_orte_execute_quiet=1", "PRTE_MCA_prte_execute_quiet=1"});
    append(words, {"-np", std::to_string(layout.ranks)});
    append(words, rank);
  }
  // A section for each host numbers the ranks in the hosts' order.
  for (bool first = true; const std::string& host : used_hosts(cluster, layout)) {
    if (!std::exchange(first, false)) words.emplace_back(":");
    append(words, {"-np", host.substr(host.rfind(':') + 1), "--host", host});
    append(words, rank);
  }
  return words;
}

Words by_own_launcher(const Cluster& cluster, const Layout& layout, const Words& rank) {
  Words words = cluster.launcher;
  const auto fill = [&](const std::string& name, const std::string& value) {
    bool used = false;
    for (std::string& word : words)
      for (size_t at = 0; (at = word.find(name, at)) != std::string::npos; used = true)
        word.replace(at, name.size(), value);
    return used;
  };
  fill("{threads}", std::to_string(layout.threads));
  fill("{hosts}",
       cluster.addresses.empty() ? fmt::format("localhost:{}", layout.ranks) : join(used_hosts(cluster, layout), ","));
  if (!fill("{ranks}", std::to_string(layout.ranks))) append(words, {"-n", std::to_string(layout.ranks)});
  append(words, rank);
  return words;
}

/// likwid-mpirun pins the ranks and counts where it has pinned them, so it is told where spmvlab would have put them.
Words likwid_placement(const Cluster& cluster, const Layout& layout) {
  const auto given = [&](const std::string& word) { return word.ends_with("-pin") || word.ends_with("-nperdomain"); };
  if (!cluster.addresses.empty() || layout.pinning == "none" || std::ranges::any_of(cluster.launcher, given))
    return {"-t", std::to_string(layout.threads)};
  const Placement plan = plan_placement(cluster.nodes[0].with_cores(layout.cores), layout.ranks, layout.threads,
                                        Pinning::parse(layout.pinning));
  Words ranks;
  ranks.reserve(plan.cpus.size());
  for (const std::vector<int>& cpus : plan.cpus) ranks.push_back(fmt::format("{}", fmt::join(cpus, ",")));
  return {"-pin", join(ranks, "_")};
}

Words by_likwid_mpirun(Cluster cluster, const Layout& layout, const Words& rank) {
  // It prints its tables, and what a launcher prints is otherwise thrown away.
  Words words{"OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1", "sh", "-c",
              R"(exec "$0" "$@" >>likwid-mpirun.txt)"};
  append(cluster.launcher, likwid_placement(cluster, layout));
  append(words, by_own_launcher(cluster, layout, rank));
  return words;
}

}  // namespace

Words launch_command(const Cluster& cluster, const Layout& layout, bool oversubscribed, const Words& program) {
  const bool here = cluster.addresses.empty();
  const bool ours = cluster.launcher.empty();
  Words words = with_defaults({{"OMPI_MCA_odls_base_sigkill_timeout", "0"},
                               // On one node no time need go into looking for ssh or for a network.
                               {"OMPI_MCA_plm", here ? "isolated" : ""},
                               {"OMPI_MCA_ess_singleton_isolated", here ? "1" : ""},
                               {"OMPI_MCA_pml", here && ours ? "ob1" : ""},
                               {"OMPI_MCA_btl", here && ours ? "self,vader" : ""}});
  const Words rank = one_rank(layout, oversubscribed, program);
  const std::string name = ours ? "mpirun" : std::filesystem::path(cluster.launcher[0]).stem().string();
  if (here && ours && layout.ranks == 1 && std::getenv("SLURM_STEP_ID") == nullptr) {
    append(words, rank);  // one rank needs no launcher, unless MPI would take it for a task of srun's
  } else if ((name == "mpirun" || name == "mpiexec") && !join(cluster.launcher, " ").contains("{ranks}")) {
    append(words, by_mpirun(cluster, layout, rank));
  } else if (name == "likwid-mpirun") {
    append(words, by_likwid_mpirun(cluster, layout, rank));
  } else {
    append(words, by_own_launcher(cluster, layout, rank));
  }
  return words;
}

}  // namespace spmvlab
