#include "analysis/report/balance.hpp"

#include <fmt/core.h>

#include <set>

#include "analysis/report/text.hpp"
#include "kernels/core/error.hpp"

namespace spmvlab::report {
namespace {

// The two causes multiply to the imbalance, so a rank that is 10% late passes this in at least one of them.
constexpr double kNoticeable = 1.045;

bool timed_by_rank(const Record& record) {
  const auto& ranks = record.per_rank;
  return record.ranks > 1 && (record.balance.imbalance ||
                              std::any_of(ranks.begin(), ranks.end(), [](auto& r) { return r.seconds.compute; }));
}

bool on_slow_cores(const Record& record, size_t rank) {
  if (rank >= record.placement.size()) return false;
  const auto& kinds = record.placement[rank].core_kind;
  return std::any_of(kinds.begin(), kinds.end(), [](int kind) { return kind > 0; });
}

std::string causes(const Record& record, size_t rank) {
  if (rank >= record.per_rank.size() || record.per_rank[rank].nnz <= 0 || !record.balance.imbalance) return "";
  double entries = 0;
  for (const Record::Rank& each : record.per_rank) entries += each.nnz;
  const double load = 1.0 * record.per_rank[rank].nnz * record.per_rank.size() / entries;
  const double slowness = *record.balance.imbalance / load;
  std::vector<std::string> facts;
  if (load >= kNoticeable) facts.push_back(fmt::format("has more entries ({} the mean)", factor(load)));
  if (slowness >= kNoticeable) {
    facts.push_back(fmt::format("is slower for each entry ({} the mean time){}", factor(slowness),
                                on_slow_cores(record, rank) ? ", on cores that are not its node's fastest" : ""));
  }
  return facts.empty() ? "" : fmt::format(" It {}.", join(facts, " and "));
}

}  // namespace

Featured featured_cases(const Group& group) {
  Cases cases = group.timed;
  std::erase_if(cases, [](const Record* record) { return !timed_by_rank(*record); });
  if (cases.empty()) return {};
  Featured featured{{cases[0]}, {}};
  const Record* worst = *std::max_element(cases.begin(), cases.end(),
                                          [](auto* a, auto* b) { return a->balance.imbalance < b->balance.imbalance; });
  add_once(featured.leading, worst);
  std::set<std::pair<std::string, std::string>> seen;
  for (const Record* record : cases) {
    const bool fastest_of_pair = seen.emplace(record->mapping, record->partition).second;
    if (fastest_of_pair && record != cases[0] && record != worst) featured.others.push_back(record);
  }
  return featured;
}

std::string straggler_name(const Record& record) {
  if (!record.balance.straggler) return "";
  const size_t rank = *record.balance.straggler;
  return fmt::format("rank {}{}", *record.balance.straggler,
                     rank < record.placement.size() ? " on " + record.placement[rank].host : "");
}

std::string balance_note(const Group& group, const Record& record) {
  const auto& [imbalance, straggler] = record.balance;
  const std::string name = group.name(record);
  const std::string excess = imbalance ? fmt::format(": {} the mean compute time", factor(imbalance)) : "";
  if (straggler) {
    return fmt::format("With {}, {} is the straggler{}.{}", name, straggler_name(record), excess,
                       causes(record, *straggler));
  }
  if (!imbalance) return fmt::format("With {}, the imbalance was not recorded.", name);
  return fmt::format("With {}, no rank lags: the longest compute time is {} the mean.", name, factor(imbalance));
}

}  // namespace spmvlab::report
