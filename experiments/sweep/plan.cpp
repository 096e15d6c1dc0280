#include "experiments/sweep/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "experiments/plugins/kernel_set.hpp"
#include "kernels/core/error.hpp"
#include "runtime/plan/scheme.hpp"

namespace spmvlab {
namespace {

void check_size(const Config& config) {
  double cases = 0;
  for (const Axes& axes : config.sweeps) {
    double product = 1;
    for (const size_t size :
         {axes.matrices.size(), axes.kernels.size(), axes.ranks.size(), axes.threads.size(), axes.mappings.size(),
          axes.partitions.size(), axes.pinnings.size(), axes.cores.size(), axes.loadings.size(), axes.workloads.size()})
      product *= static_cast<double>(size);
    cases += product;
  }
  if (cases > kMostCases)
    throw InputError(fmt::format("{}: {:.0f} cases; a sweep may have {}", config.name, cases, kMostCases));
}

class Planner {
 public:
  Planner(const Config& config, const Cluster& cluster) : cluster_(cluster), kernels_(config.plugins) {
    for (const Axes& axes : config.sweeps)
      for (const std::string& matrix : axes.matrices) plan_for(matrix);
    name_apart();
    for (const Axes& axes : config.sweeps)
      for (const std::string& matrix : axes.matrices)
        for (const std::string& pinning : axes.pinnings)
          for (const std::string& cores : axes.cores)
            for (const RankCount ranks : axes.ranks)
              for (const int threads : axes.threads) add_layout(plan_for(matrix), axes, ranks, threads, pinning, cores);
    for (MatrixPlan& plan : plans) {
      const int usual = plan.groups.size() > 1 ? 3 : 1;
      plan.passes = config.passes > 0 ? config.passes : usual;
    }
  }

  std::vector<MatrixPlan> plans;

 private:
  MatrixPlan& plan_for(const std::string& matrix) {
    if (!place_of_.contains(matrix)) {
      std::shared_ptr<const Source> source = open_source(matrix);
      const auto [known, is_new] = place_of_.try_emplace(source->identity(), plans.size());
      if (is_new) plans.push_back({source, source->name()});
      place_of_[matrix] = known->second;
    }
    return plans[place_of_[matrix]];
  }

  /// Files of one name in different folders go by their paths.
  void name_apart() {
    std::map<std::string, int> uses;
    for (const MatrixPlan& plan : plans) ++uses[plan.name];
    for (MatrixPlan& plan : plans)
      if (uses[plan.name] > 1) plan.name = plan.source->identity();
  }

  void add_layout(MatrixPlan& plan, const Axes& axes, RankCount ranks, int threads, const std::string& pinning,
                  const std::string& cores) {
    Record record;
    Layout layout{std::max(ranks.count, 1), std::max(threads, 1), pinning, cores};
    try {
      layout = cluster_.resolve(ranks, threads, pinning, cores);
      record.oversubscribed = cluster_.oversubscribed(layout);
    } catch (const Unsuitable& reason) {
      record.reason = reason.what();
    }
    auto group = std::ranges::find(plan.groups, layout, &Group::layout);
    if (group == plan.groups.end()) group = plan.groups.insert(group, {layout, record.oversubscribed});
    record.cores = cores;
    record.matrix.name = plan.name;
    record.matrix.rows = plan.source->shape().rows;
    record.matrix.cols = plan.source->shape().cols;
    record.ranks = layout.ranks;
    record.threads = layout.threads;
    record.pinning = layout.pinning;
    for (const std::string& workload : axes.workloads) {
      for (const std::string& loading : axes.loadings) {
        for (const std::string& partition : axes.partitions) {
          for (const std::string& mapping : axes.mappings) {
            record.workload = workload;
            record.loading = loading;
            record.partition = partition;
            record.mapping = mapping;
            for (const std::string& kernel : axes.kernels) add_case(plan, *group, record, kernel);
          }
        }
      }
    }
  }

  void add_case(const MatrixPlan& plan, Group& group, Record record, const std::string& spec) {
    const KernelSet::Entry& entry = kernels_.find(spec);
    const Kernel kernel = kernels_.parse(spec);
    record.origin = entry.origin;
    if (entry.distributed()) record.mapping = kOwnMapping;
    record.kernel = Spec::parse(spec).str();
    const std::string identity = plan.source->identity();
    const std::string spread =
        cluster_.nodes.size() > 1 ? fmt::format("@{}", fmt::join(group.layout.ranks_on_node, "+")) : "";
    record.case_id =
        fmt::format("{}/{}/{}/{}x{}{}/{}/{}/{}/{}/{}", record.workload,
                    names_generator(identity) ? identity : plan.name, kernel.spec.str(), record.ranks, record.threads,
                    spread, record.mapping, record.partition, record.loading, record.pinning, record.cores);
    // Other nodes may have instruction sets that this one lacks.
    if (!record.reason && (cluster_.addresses.empty() || entry.origin != "builtin")) record.reason = entry.unavailable;
    if (!record.reason)
      record.reason = why_meaningless(record.workload, record.mapping, record.partition, plan.source->shape());
    record.status = record.reason ? "skipped" : "ok";
    if (ids_.insert(record.case_id).second) group.cases.push_back(record);
  }

  const Cluster& cluster_;
  KernelSet kernels_;
  std::map<std::string, size_t> place_of_;  ///< in `plans`, by the config's text and by identity
  std::set<std::string> ids_;
};

}  // namespace

std::vector<MatrixPlan> plan_sweep(const Config& config, const Cluster& cluster) {
  check_size(config);
  return Planner(config, cluster).plans;
}

double estimated_seconds(const Config& config, const MatrixPlan& plan, const Group& group) {
  constexpr double kLaunchSeconds = 0.6;
  constexpr double kSecondsOfAnEntry = 5e-8;  // to load it, or to encode it and run the least number of rounds
  const double entries = kSecondsOfAnEntry * static_cast<double>(plan.source->shape().estimated_nnz);
  const auto cases = static_cast<double>(std::ranges::count(group.cases, true, &Record::ok));
  return cases == 0 ? 0 : kLaunchSeconds + entries + cases * (config.stop.max_seconds / plan.passes + entries);
}

}  // namespace spmvlab
