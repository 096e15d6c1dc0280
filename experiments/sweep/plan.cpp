#include "experiments/sweep/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "experiments/plugins/kernel_set.hpp"
#include "kernels/core/error.hpp"
#include "runtime/machine/placement.hpp"
#include "runtime/plan/mapping_names.hpp"

namespace spmvlab {
namespace {

void check_size(const Config& config) {
  double cases = 0;
  for (const Axes& axes : config.sweeps) {
    double product = 1;
    for (const size_t size : {axes.matrices.size(), axes.kernels.size(), axes.ranks.size(), axes.threads.size(),
                              axes.mappings.size(), axes.partitions.size(), axes.pinnings.size()})
      product *= static_cast<double>(size);
    cases += product;
  }
  if (cases > kMostCases)
    throw InputError(fmt::format("{}: {:.0f} cases; a sweep may have {}", config.name, cases, kMostCases));
}

class Planner {
 public:
  Planner(const Config& config, const Topology& node) : node_(node), kernels_(config.plugins) {
    for (const Axes& axes : config.sweeps)
      for (const std::string& matrix : axes.matrices) plan_for(matrix);
    name_apart();
    for (const Axes& axes : config.sweeps)
      for (const std::string& matrix : axes.matrices)
        for (const std::string& pinning : axes.pinnings)
          for (const int ranks : axes.ranks)
            for (const int threads : axes.threads)
              add_cases(plan_for(matrix), resolve_layout(node, ranks, threads, pinning), axes);
    for (MatrixPlan& plan : plans) plan.passes = config.passes > 0 ? config.passes : plan.groups.size() > 1 ? 3 : 1;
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

  void add_cases(MatrixPlan& plan, const Layout& layout, const Axes& axes) {
    auto group = std::ranges::find(plan.groups, layout, &Group::layout);
    if (group == plan.groups.end()) group = plan.groups.insert(group, {layout});
    Record record;
    try {
      group->oversubscribed =
          plan_placement(node_, layout.ranks, layout.threads, Pinning::parse(layout.pinning)).oversubscribed;
    } catch (const Unsuitable& reason) {
      record.reason = reason.what();
    }
    record.workload = "spmv";
    record.matrix.name = plan.name;
    record.matrix.rows = plan.source->shape().rows;
    record.matrix.cols = plan.source->shape().cols;
    record.ranks = layout.ranks;
    record.threads = layout.threads;
    record.pinning = layout.pinning;
    record.oversubscribed = group->oversubscribed;
    for (const std::string& partition : axes.partitions) {
      for (const std::string& mapping : axes.mappings) {
        record.partition = partition;
        record.mapping = mapping;
        for (const std::string& kernel : axes.kernels) add_case(plan, *group, record, kernel);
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
    record.case_id =
        fmt::format("{}/{}/{}/{}x{}/{}/{}/{}", record.workload, names_generator(identity) ? identity : plan.name,
                    kernel.spec.str(), record.ranks, record.threads, record.mapping, record.partition, record.pinning);
    if (!record.reason) record.reason = entry.unavailable;
    record.status = record.reason ? "skipped" : "ok";
    if (ids_.insert(record.case_id).second) group.cases.push_back(record);
  }

  const Topology& node_;
  KernelSet kernels_;
  std::map<std::string, size_t> place_of_;  ///< in `plans`, by the config's text and by identity
  std::set<std::string> ids_;
};

}  // namespace

Layout resolve_layout(const Topology& node, int ranks, int threads, const std::string& pinning) {
  const auto listed = Pinning::parse(pinning).cpus;
  const auto cores = static_cast<int>(listed.empty() ? node.cores.size() : listed.size());
  if (ranks == kAll) ranks = std::max(1, cores / std::max(threads, 1));
  if (threads == kAll) threads = std::max(1, cores / ranks);
  return {ranks, threads, pinning};
}

std::vector<MatrixPlan> plan_sweep(const Config& config, const Topology& node) {
  check_size(config);
  return Planner(config, node).plans;
}

}  // namespace spmvlab
