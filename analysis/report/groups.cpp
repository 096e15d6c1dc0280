#include "analysis/report/groups.hpp"

#include <fmt/core.h>

#include <set>

#include "analysis/report/text.hpp"
#include "kernels/core/error.hpp"

namespace spmvlab::report {
namespace {

std::vector<Axis> varying_axes(const Cases& cases) {
  // A new axis of the sweep needs one line here to appear in every table and figure.
  std::vector<Axis> axes = {{"mapping", [](const Record& r) { return r.mapping; }},
                            {"partition", [](const Record& r) { return r.partition; }},
                            {"pinning", [](const Record& r) { return r.pinning; }},
                            {"loading", [](const Record& r) { return r.loading; }},
                            {"cores", [](const Record& r) { return r.cores; }}};
  std::erase_if(axes, [&](const Axis& axis) {
    return std::all_of(cases.begin(), cases.end(), [&](auto* r) { return axis.value(*r) == axis.value(*cases[0]); });
  });
  return axes;
}

void finish(Group& group) {
  Cases all = group.timed;
  all.insert(all.end(), group.untimed.begin(), group.untimed.end());
  group.axes = varying_axes(all);

  std::set<std::string> labels;
  std::set<std::string> runs;
  for (const Record* record : all) {
    labels.insert(record->kernel + " " + group.where(*record));
    runs.insert(record->provenance.started);
    if (!group.matrix.nnz) group.matrix = record->matrix;
  }
  // The run is worth a column only where it repeats another's cases.
  if (labels.size() < all.size() && runs.size() > 1) {
    group.axes.push_back({"run", [](const Record& r) { return r.provenance.started; }});
  }
  // By time, not by GFLOP/s, which is 0 for every kernel on an empty matrix. Equal times keep the records' order.
  std::sort(group.timed.begin(), group.timed.end(), [](const Record* a, const Record* b) {
    return std::pair(*a->seconds.median, a) < std::pair(*b->seconds.median, b);
  });
}

}  // namespace

std::string Layout::str() const { return fmt::format("{}×{}", ranks, threads); }

std::string Group::title() const { return scope.empty() ? matrix.name : fmt::format("{} ({})", matrix.name, scope); }

std::string Group::shape() const {
  if (!matrix.nnz) return "";
  return fmt::format("{} × {}, {}", with_commas(matrix.rows), with_commas(matrix.cols),
                     counted(*matrix.nnz, "entry", "entries"));
}

std::vector<std::string> Group::setting(const Record& record) const {
  std::vector<std::string> values;
  values.reserve(axes.size());
  for (const Axis& axis : axes) values.push_back(axis.value(record));
  return values;
}

std::string Group::where(const Record& record) const {
  auto words = setting(record);
  std::erase(words, "");
  words.insert(words.begin(), marked_layout(record));
  return join(words, ", ");
}

std::vector<Layout> Group::layouts() const {
  std::vector<Layout> list;
  for (const Record* record : timed) add_once(list, Layout::of(*record));
  std::sort(list.begin(), list.end(),
            [](Layout a, Layout b) { return std::pair(a.cores(), a.ranks) < std::pair(b.cores(), b.ranks); });
  return list;
}

std::vector<std::string> Group::kernels() const {
  std::vector<std::string> list;
  for (const Record* record : timed) add_once(list, record->kernel);
  return list;
}

std::vector<Group> group_records(const std::vector<Record>& records) {
  std::set<std::string> workloads;
  std::set<std::string> hosts;
  std::set<std::pair<std::string, std::string>> machines;
  for (const Record& record : records) {
    workloads.insert(record.workload);
    hosts.insert(record.provenance.host);
    machines.emplace(record.provenance.host, record.provenance.cpu);
  }

  std::vector<std::pair<std::string, std::string>> keys;
  std::vector<Group> groups;
  for (const Record& record : records) {
    std::vector<std::string> words;
    if (hosts.size() > 1) words.push_back(record.provenance.host);
    if (machines.size() > hosts.size()) words.push_back(record.provenance.cpu);  // two machines called localhost
    const std::string machine = join(words, ", ");
    if (workloads.size() > 1) words.insert(words.begin(), record.workload);
    const std::string scope = join(words, ", ");
    const size_t index = add_once(keys, {record.matrix.name, scope});
    if (index == groups.size()) {
      groups.emplace_back().scope = scope;
      groups.back().machine = machine;
    }
    (record.ok() && record.seconds.median > 0.0 ? groups[index].timed : groups[index].untimed).push_back(&record);
  }
  for (Group& group : groups) finish(group);
  return groups;
}

std::string marked_layout(const Record& record) {
  return Layout::of(record).str() + (record.oversubscribed ? "*" : "");
}

bool any_oversubscribed(const Cases& cases) {
  return std::any_of(cases.begin(), cases.end(), [](const Record* record) { return record->oversubscribed; });
}

std::string kernel_name(const Record& record) { return record.kernel.substr(0, record.kernel.find(':')); }

}  // namespace spmvlab::report
