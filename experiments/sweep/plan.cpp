#include "experiments/sweep/plan.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/models/traffic.hpp"
#include "analysis/results/json.hpp"
#include "experiments/config/workloads.hpp"
#include "experiments/plugins/kernel_set.hpp"
#include "kernels/core/error.hpp"
#include "runtime/plan/scheme.hpp"
#include "runtime/sources/files/file_source.hpp"

namespace spmvlab {
namespace {

void check_size(const std::string& name, const std::vector<Axes>& sweeps) {
  double cases = 0;
  for (const Axes& axes : sweeps) {
    double product = 1;
    for (const size_t size : {axes.matrices.size() + axes.items.size(), axes.kernels.size(), axes.ranks.size(),
                              axes.threads.size(), axes.mappings.size(), axes.partitions.size(), axes.pinnings.size(),
                              axes.cores.size(), axes.loadings.size(), axes.orderings.size(), axes.vectors.size()})
      product *= static_cast<double>(size);
    cases += product;
  }
  if (cases > kMostCases)
    throw InputError(fmt::format("{}: {:.0f} cases; a sweep may have {}", name, cases, kMostCases));
}

/// Each of `records` with each of `values`.
template <class Value>
void multiply_by(std::vector<Record>& records, Value Record::* axis, const std::vector<Value>& values) {
  std::vector<Record> product;
  for (const Record& record : records)
    for (const Value& value : values) product.emplace_back(record).*axis = value;
  records = std::move(product);
}

class Planner {
 public:
  Planner(const Config& config, const Cluster& cluster) : cluster_(cluster), kernels_(config.plugins) {
    std::vector<Axes> sweeps;
    for (const Axes& axes : config.sweeps)
      for (const std::string& workload : axes.workloads)
        sweeps.push_back(axes_of(workload, axes, kernels_.default_names()));
    check_size(config.name, sweeps);
    for (const Axes& axes : sweeps) places_of(axes);
    name_apart();
    for (const Axes& axes : sweeps)
      for (const size_t place : places_of(axes))
        for (const std::string& pinning : axes.pinnings)
          for (const std::string& cores : axes.cores)
            for (const RankCount ranks : axes.ranks)
              for (const int threads : axes.threads) add_layout(plans[place], axes, ranks, threads, pinning, cores);
    for (MatrixPlan& plan : plans) {
      const int usual = plan.groups.size() > 1 ? 3 : 1;
      plan.passes = config.passes > 0 ? config.passes : usual;
    }
  }

  std::vector<MatrixPlan> plans;

 private:
  /// Where in `plans` the matrices and the item counts are. New ones are added.
  std::vector<size_t> places_of(const Axes& axes) {
    std::vector<size_t> places;
    for (const std::string& matrix : axes.matrices) {
      if (!place_of_.contains(matrix)) {
        std::shared_ptr<const Source> source = open_source(matrix);
        const auto [known, is_new] = place_of_.try_emplace(source->identity(), plans.size());
        if (is_new) plans.push_back({source, as_stored(source->name()), source->shape()});
        place_of_[matrix] = known->second;
      }
      places.push_back(place_of_[matrix]);
    }
    for (const int64_t items : axes.items) {
      const auto [known, is_new] = place_of_items_.try_emplace(items, plans.size());
      if (is_new) plans.push_back({nullptr, fmt::format("items={}", items), {items, 1, items}});
      places.push_back(known->second);
    }
    return places;
  }

  /// Files of one name in different folders go by their paths, and by a number if those differ only outside UTF-8.
  void name_apart() {
    std::map<std::string, int> uses;
    for (const MatrixPlan& plan : plans) ++uses[plan.name];
    std::map<std::string, int> taken;
    for (MatrixPlan& plan : plans) {
      if (!plan.source || uses[plan.name] == 1) continue;
      plan.name = as_stored(plan.source->identity()) + (is_complex(*plan.source) ? kComplexSuffix : "");
      if (const int nth = ++taken[plan.name]; nth > 1) plan.name += fmt::format(" ({})", nth);
    }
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
    record.matrix.rows = plan.shape.rows;
    record.matrix.cols = plan.shape.cols;
    record.ranks = layout.ranks;
    record.threads = layout.threads;
    record.pinning = layout.pinning;
    record.workload = axes.workloads.front();
    std::vector<Record> records{record};
    multiply_by(records, &Record::ordering, axes.orderings);
    multiply_by(records, &Record::loading, axes.loadings);
    multiply_by(records, &Record::partition, axes.partitions);
    multiply_by(records, &Record::mapping, axes.mappings);
    multiply_by(records, &Record::vectors, axes.vectors);
    multiply_by(records, &Record::kernel, axes.kernels);
    for (Record& one : records) add_case(plan, *group, std::move(one));
  }

  /// Notes what the record's kernel implies, and returns its spec with every parameter.
  std::string settle_kernel(Record& record) {
    if (record.kernel == kScalapackKernel) {
      record.origin = "peer";
      record.mapping = kOwnMapping;
    }
    if (is_gemm_kernel(record.kernel) || record.workload == "shuffle") return record.kernel;
    const KernelSet::Entry& entry = kernels_.find(record.kernel);
    record.origin = entry.origin;
    if (entry.distributed()) record.mapping = kOwnMapping;
    record.kernel = Spec::parse(record.kernel).str();
    // Other nodes may have instruction sets that this one lacks.
    if (!record.reason && (cluster_.addresses.empty() || entry.origin != "builtin")) record.reason = entry.unavailable;
    return kernels_.parse(record.kernel).spec.str();
  }

  void add_case(const MatrixPlan& plan, Group& group, Record record) {
    const std::string kernel = settle_kernel(record);
    if (record.vectors == kAsManyAsColumns) record.vectors = static_cast<int>(std::min(plan.shape.cols, kMaxDimension));
    const bool generated = plan.source && names_generator(plan.source->identity());
    const std::string spread =
        cluster_.nodes.size() > 1 ? fmt::format("@{}", fmt::join(group.layout.ranks_on_node, "+")) : "";
    record.case_id =
        fmt::format("{}/{}/{}/{}x{}{}/{}/{}/{}/{}/{}", record.workload, generated ? plan.source->identity() : plan.name,
                    kernel, record.ranks, record.threads, spread, record.mapping, record.partition, record.loading,
                    record.pinning, record.cores);
    if (record.ordering != Record().ordering) record.case_id += "/" + record.ordering;
    if (record.vectors != 1) record.case_id += fmt::format("/vectors={}", record.vectors);
    if (!record.reason) record.reason = why_meaningless(record, plan.shape);
    record.status = record.reason ? "skipped" : "ok";
    if (ids_.insert(record.case_id).second) group.cases.push_back(record);
  }

  const Cluster& cluster_;
  KernelSet kernels_;
  std::map<std::string, size_t> place_of_;  ///< in `plans`, by the config's text and by identity
  std::map<int64_t, size_t> place_of_items_;
  std::set<std::string> ids_;
};

}  // namespace

std::vector<MatrixPlan> plan_sweep(const Config& config, const Cluster& cluster) {
  return Planner(config, cluster).plans;
}

double estimated_seconds(const Config& config, const MatrixPlan& plan, const Group& group) {
  constexpr double kLaunchSeconds = 0.6;
  constexpr double kSecondsOfAnEntry = 5e-8;  // to load it, or to encode it and run the least number of rounds
  const double entries = kSecondsOfAnEntry * static_cast<double>(plan.shape.estimated_nnz);
  constexpr double kSecondsOfADenseFlop = 3e-10;  // on one thread, for the least number of rounds
  double seconds = 0;
  for (const Record& record : group.cases) {
    if (!record.ok()) continue;
    seconds += config.stop.max_seconds / plan.passes + entries;
    if (record.workload == "gemm")
      seconds += kSecondsOfADenseFlop * product_size(record)->useful_flops() / record.ranks / record.threads;
  }
  return std::ranges::any_of(group.cases, &Record::ok) ? kLaunchSeconds + entries + seconds : 0;
}

double estimated_seconds(const Config& config, const std::vector<MatrixPlan>& plans) {
  double seconds = 0;
  for (const MatrixPlan& plan : plans)
    for (const Group& group : plan.groups) seconds += plan.passes * estimated_seconds(config, plan, group);
  return seconds;
}

double estimated_bytes(const MatrixPlan& plan, const Group& group) {
  double bytes = product_bytes(plan.shape);
  for (const Record& record : group.cases)
    if (record.ok()) bytes += product_bytes(plan.shape, record.vectors);
  return bytes;
}

}  // namespace spmvlab
