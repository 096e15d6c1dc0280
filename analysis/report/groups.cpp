#include "analysis/report/groups.hpp"

#include <fmt/core.h>

#include <map>
#include <set>
#include <tuple>

#include "analysis/report/text.hpp"
#include "kernels/core/error.hpp"

namespace spmvlab::report {
namespace {

std::vector<Axis> varying_axes(const Cases& cases, bool dense) {
  // A new axis of the sweep needs one line here to appear in every table and figure.
  std::vector<Axis> axes = {{"ordering", [](const Record& r) { return r.ordering; }, true},
                            {"mapping", [](const Record& r) { return r.mapping; }, dense},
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
  all.append_range(group.untimed);
  group.axes = varying_axes(all, group.dense());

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

std::string phrase(std::vector<std::string> words) {
  std::erase(words, "");
  return join(words, ", ");
}

std::string dimensions(const Record::Matrix& matrix) {
  return fmt::format("{} × {}", with_commas(matrix.rows), with_commas(matrix.cols));
}

int stated_vectors(const Record& record) {
  const int64_t usual = record.workload == "gemm" ? record.matrix.cols : 1;
  return record.workload == "spmm" || record.vectors != usual ? record.vectors : 0;
}

std::vector<std::string> family_key(const Group& group) {
  if (group.shuffles()) return {group.workload, group.machine};
  return {group.workload, group.machine, group.matrix.name, group.workload == "spmm" ? "" : std::to_string(group.k)};
}

}  // namespace

std::string Layout::str() const { return fmt::format("{}×{}", ranks, threads); }

std::string Group::step() const {
  if (shuffles()) return "shuffle";
  return workload == "power" ? "iteration" : "product";
}

std::string Group::scope(const std::string& more, bool with_k) const {
  return phrase({names_workload ? workload : "", with_k && k > 0 ? fmt::format("k = {}", k) : "", more, machine});
}

std::string Group::title() const { return scoped(matrix.name, scope()); }

std::string Group::shape() const {
  if (shuffles()) return "a random permutation of " + counted(matrix.rows, "item", "items");
  const std::string size = dimensions(matrix);
  if (workload == "gemv") return size + " as a dense matrix, times a vector";
  if (workload == "gemm") {
    return fmt::format("{} as a dense matrix, times one of {} × {}", size, with_commas(matrix.cols),
                       with_commas(k > 0 ? k : matrix.cols));
  }
  if (!matrix.nnz) return "";
  const auto used = orderings();
  return phrase({size_text(matrix), used.size() == 1 ? order_name(used[0], false) : ""});
}

std::vector<std::string> Group::setting(const Record& record) const {
  std::vector<std::string> values;
  values.reserve(axes.size());
  for (const Axis& axis : axes) values.push_back(axis.value(record));
  return values;
}

std::string Group::where(const Record& record) const {
  auto words = setting(record);
  words.insert(words.begin(), marked_layout(record));
  return phrase(words);
}

std::vector<Layout> Group::layouts() const {
  std::vector<Layout> list;
  for (const Record* record : timed) add_once(list, Layout::of(*record));
  std::sort(list.begin(), list.end(),
            [](Layout a, Layout b) { return std::pair(a.cores(), a.ranks) < std::pair(b.cores(), b.ranks); });
  return list;
}

std::string Group::series(const Record& record) const {
  std::vector<std::string> words = {record.kernel};
  for (const Axis& axis : axes) {
    if (axis.in_series) words.push_back(axis.value(record));
  }
  return phrase(words);
}

std::vector<std::string> Group::all_series() const {
  std::vector<std::string> kernels;
  std::map<size_t, std::vector<std::string>> by_kernel;
  for (const Record* record : timed) add_once(by_kernel[add_once(kernels, record->kernel)], series(*record));
  std::vector<std::string> list;
  for (const auto& [kernel, names] : by_kernel) list.append_range(names);
  return list;
}

std::vector<std::string> Group::orderings() const {
  std::vector<std::string> list;
  for (const Record* record : std::set(timed.begin(), timed.end())) add_once(list, record->ordering);
  return list;
}

std::string size_text(const Record::Matrix& matrix) {
  return phrase({dimensions(matrix), matrix.nnz ? counted(*matrix.nnz, "entry", "entries") : ""});
}

void name_matrices_apart(std::vector<Record>& records) {
  std::map<std::string, std::set<std::string>> sizes;
  for (const Record& record : records)
    if (record.matrix.nnz) sizes[record.matrix.name].insert(size_text(record.matrix));
  for (Record& record : records)
    if (sizes[record.matrix.name].size() > 1) record.matrix.name += " [" + size_text(record.matrix) + "]";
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

  std::vector<std::vector<std::string>> families;
  std::map<std::tuple<size_t, int64_t, std::string>, Group> sorted;
  for (const Record& record : records) {
    Group like;
    like.workload = record.workload;
    like.names_workload = workloads.size() > 1;
    like.k = stated_vectors(record);
    // Two machines may both be called localhost.
    like.machine = phrase(
        {hosts.size() > 1 ? record.provenance.host : "", machines.size() > hosts.size() ? record.provenance.cpu : ""});
    like.matrix.name = record.matrix.name;
    const size_t family = add_once(families, family_key(like));
    const int64_t size = like.shuffles() ? record.matrix.rows : like.k;
    Group& group = sorted.try_emplace({family, size, record.matrix.name}, like).first->second;
    (record.ok() && record.seconds.median > 0.0 ? group.timed : group.untimed).push_back(&record);
  }
  std::vector<Group> groups;
  groups.reserve(sorted.size());
  for (auto& [key, group] : sorted) finish(groups.emplace_back(std::move(group)));
  return groups;
}

std::vector<Family> families_of(const std::vector<Group>& groups) { return runs_of(groups, family_key); }

std::string family_title(Family family) {
  const Group& group = family[0];
  if (family.size() == 1) return group.title();
  if (group.shuffles()) return scoped("Shuffle", group.machine);
  return scoped(group.matrix.name, group.scope("", false));
}

std::string scoped(const std::string& name, const std::string& scope) {
  return scope.empty() ? name : fmt::format("{} ({})", name, scope);
}

std::string order_name(const std::string& ordering, bool among_others) {
  return among_others || ordering != Record().ordering ? ordering + " order" : "";
}

std::string marked_layout(const Record& record) {
  return Layout::of(record).str() + (record.oversubscribed ? "*" : "");
}

bool any_oversubscribed(const Cases& cases) {
  return std::any_of(cases.begin(), cases.end(), [](const Record* record) { return record->oversubscribed; });
}

std::string kernel_name(const Record& record) { return record.kernel.substr(0, record.kernel.find(':')); }

}  // namespace spmvlab::report
