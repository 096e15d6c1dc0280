#include "analysis/report/diagnosis.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/models/traffic.hpp"
#include "analysis/report/ladder.hpp"
#include "analysis/report/summary.hpp"

namespace spmvlab::report {
namespace {

constexpr double kLostToRanks = 0.25;  // of the time
constexpr double kNearCeiling = 0.7;
constexpr double kAboveCeiling = 1.1;
constexpr double kNearLoadRate = 0.5;
// A sweep along x uses every word that it loads, so only scattered accesses reload more than a word an entry.
constexpr double kScatteredWords = 1;
// The rows of a block fill their cache lines, so there scatter shows as most of them being fetched anew.
constexpr double kScatteredBlockWords = 0.75;
constexpr double kSuperlinear = 1.05;
constexpr double kStealShare = 0.05;
constexpr double kMigrationsPerSample = 0.1;
constexpr double kDrift = 0.25;

bool sparse(const Record& record) {
  return record.workload == "spmv" || record.workload == "spmm" || record.workload == "power";
}

/// The larger of the two shares of a step that the mean rank does not spend computing.
std::optional<Diagnosis> lost_to_ranks(const Record& record) {
  if (record.per_rank.size() < 2) return std::nullopt;
  const auto ranks = static_cast<double>(record.per_rank.size());
  double compute = 0;
  double longest = 0;
  double exchange = 0;
  for (const Record::Rank& rank : record.per_rank) {
    if (!rank.seconds.compute || !rank.seconds.exchange) return std::nullopt;
    compute += *rank.seconds.compute / ranks;
    exchange += *rank.seconds.exchange / ranks;
    longest = std::max(longest, *rank.seconds.compute);
  }
  const double idle = longest - compute;
  const double share = std::max(idle, exchange) / (longest + exchange);
  if (!(share >= kLostToRanks)) return std::nullopt;
  return Diagnosis{exchange >= idle ? Limit::kExchange : Limit::kImbalance, share};
}

/// From the outermost level that serves scattered accesses to x.
std::optional<Diagnosis> scattered_x(const Record& record) {
  std::optional<Diagnosis> found;
  for (const Record::Level& level : record.traffic.levels) {
    const double words = reloads_from(record, level).value_or(0) / kWordBytes / record.vectors;
    if (words > (record.vectors == 1 ? kScatteredWords : kScatteredBlockWords))
      found = {Limit::kLatency, words, level.level};
  }
  return sparse(record) ? found : std::nullopt;
}

/// The probe loads single words, so it says nothing of blocks of vectors or of dense rows.
Measured share_of_load_rate(const Record& record) {
  if (!sparse(record) || record.vectors != 1 || record.roofline.core_samples.empty()) return std::nullopt;
  // A ceiling is the best that was seen, and a sample is of one thread.
  const double rate = std::ranges::max(record.roofline.core_samples) * Layout::of(record).cores();
  return rate > 0 && record.gflops ? Measured(*record.gflops / 2 / rate) : std::nullopt;
}

std::vector<Remedy> remedies_for(Limit limit) {
  using enum Remedy;
  switch (limit) {
    case Limit::kExchange:
      return {kHalo, kGraph, kFewerRanks};
    case Limit::kImbalance:
      return {kByEntries, kWeighted};
    case Limit::kLatency:
    case Limit::kBandwidth:
      return {kReorder, kAuto, kMoreCores, kVectors};
    case Limit::kCore:
      return {kAuto, kMoreCores, kVectors};
    case Limit::kArithmetic:
      return {kMoreCores};
    case Limit::kUnexplained:
      return {kSimulate, kAuto, kMoreCores};
    default:
      return {};
  }
}

bool on_one_host(const Record& record) {
  return std::ranges::all_of(record.placement, [&](const auto& rank) { return rank.host == record.placement[0].host; });
}

bool suits(Remedy remedy, const Record& best) {
  const bool square = best.matrix.rows == best.matrix.cols;
  switch (remedy) {
    case Remedy::kGraph:
      return sparse(best) && square && (best.mapping == "halo" || best.mapping == "row");
    case Remedy::kFewerRanks:
      return product_size(best) && on_one_host(best);
    case Remedy::kReorder: {
      // Reloads from a level inside the one that binds cost it nothing.
      const auto scattered = scattered_x(best);
      return square && scattered && scattered->level >= diagnose(best).level;
    }
    case Remedy::kMoreCores:
      return true;
    case Remedy::kVectors:
      return best.workload == "spmv";
    case Remedy::kSimulate:
      return sparse(best) && best.origin == "builtin" && holding_level(best) != "L1";
    default:
      return sparse(best);
  }
}

bool tries(Remedy remedy, const Record& record, const Record& best) {
  switch (remedy) {
    case Remedy::kHalo:
      return record.mapping == "halo";
    case Remedy::kGraph:
      return record.partition == "graph";
    case Remedy::kFewerRanks:
      return record.ranks < best.ranks && Layout::of(record).cores() >= Layout::of(best).cores();
    case Remedy::kByEntries:
      return record.partition == "nnz";
    case Remedy::kWeighted:
      return record.partition == "weighted";
    case Remedy::kReorder:
      return record.ordering == "rcm";
    case Remedy::kAuto:
      return kernel_name(record) == "auto";
    case Remedy::kMoreCores:
      return Layout::of(record).cores() > 1;
    case Remedy::kSimulate:
      return !record.traffic.levels.empty();
    default:
      return false;
  }
}

}  // namespace

Diagnosis diagnose(const Record& record) {
  if (record.oversubscribed) return {Limit::kOversubscribed};
  if (const auto lost = lost_to_ranks(record)) return *lost;
  const Record::Roofline& roofline = record.roofline;
  if (!(roofline.efficiency > 0.0)) return {Limit::kNoCeiling};
  if (roofline.efficiency > kAboveCeiling) return {Limit::kAboveCeiling};
  if (roofline.efficiency >= kNearCeiling) {
    if (roofline.bound_gflops == roofline.peak_gflops) return {Limit::kArithmetic};
    return {Limit::kBandwidth, {}, roofline.level.value_or("")};
  }
  const Measured loads = share_of_load_rate(record);
  if (loads >= kNearLoadRate && loads > roofline.efficiency) return {Limit::kCore, loads};
  return scattered_x(record).value_or(Diagnosis{Limit::kUnexplained, loads});
}

std::vector<Remedy> remedies(const Group& group) {
  const Record& best = *group.timed[0];
  auto list = remedies_for(diagnose(best).limit);
  std::erase_if(list, [&](Remedy remedy) {
    const auto tried = [&](const Record* record) { return tries(remedy, *record, best); };
    return !suits(remedy, best) || std::ranges::any_of(group.timed, tried) || std::ranges::any_of(group.untimed, tried);
  });
  return list;
}

std::optional<Payback> payback(const Record& record, const Record& baseline) {
  if (tied(record, baseline)) return Payback{Payback::Kind::kTie};
  const double gain = *baseline.seconds.median - *record.seconds.median;
  if (gain <= 0) return Payback{Payback::Kind::kNever};
  if (!record.setup_seconds || !baseline.setup_seconds) return std::nullopt;
  const double extra = std::max(0.0, *record.setup_seconds - *baseline.setup_seconds);
  return Payback{Payback::Kind::kRepaid, std::ceil(extra / gain)};
}

std::optional<Superlinear> superlinear(const Record& record, const Record& serial) {
  if (Layout::of(record).cores() == 1 || record.oversubscribed) return std::nullopt;
  const double ideal = ideal_speed_up(record, serial).ratio;
  if (!(speed_ratio(record, &serial) > kSuperlinear * ideal)) return std::nullopt;
  if (seconds_of(serial).low <= ideal * seconds_of(record).high) return Superlinear::kNoise;
  const Text level = holding_level(record);
  // The alphabet has L1, L2, L3 and memory from the inside out.
  return level && level < holding_level(serial) ? Superlinear::kCache : Superlinear::kUnexplained;
}

Record::Disturbance flagged(const Record& record) {
  const auto& [steal, migrations, drift] = record.disturbance;
  Record::Disturbance flags;
  if (steal >= kStealShare) flags.steal_share = steal;
  // Threads that outnumber their cores have to move, and that is marked already.
  const double often = std::max(1.0, kMigrationsPerSample * static_cast<double>(record.seconds.samples.size()));
  if (!record.oversubscribed && static_cast<double>(migrations.value_or(0)) >= often) flags.migrations = migrations;
  if (drift >= kDrift) flags.drift = drift;
  return flags;
}

}  // namespace spmvlab::report
