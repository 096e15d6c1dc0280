#include "analysis/prediction/prediction.hpp"

#include <algorithm>

#include "analysis/prediction/compute.hpp"
#include "kernels/core/error.hpp"
#include "runtime/plan/graph_partition.hpp"
#include "runtime/plan/scheme.hpp"

namespace spmvlab::prediction {
namespace {

RankSpeed speed_on(const Prediction& prediction, int ranks, Irregularity irregularity) {
  const Scenario& scenario = prediction.scenario;
  std::optional<double> measured;
  // By bytes and not by flops, since some mappings leave a rank many rows and few entries.
  if (scenario.gflops) measured = moved_bytes(prediction.size) * *scenario.gflops * 1e9 / (2.0 * prediction.size.nnz);
  return {scenario.machine, std::min(ranks, scenario.ranks_per_node), scenario.threads, irregularity, measured};
}

/// Cutting rows of scattered entries leaves pieces of uneven length.
Irregularity under(const Ownership& ownership, Irregularity whole) {
  if (ownership.grid.cols > 1 || (ownership.exchange == Ownership::Exchange::halo && ownership.ranks() > 1))
    whole.uneven_rows = std::max(whole.uneven_rows, whole.scattered_entries);
  return whole;
}

Point predict_point(const CsrView& a, const Ownership& ownership, const Scenario& scenario, const RankSpeed& speed) {
  const Census census = take_census(a, ownership, scenario.ranks_per_node);
  const Interconnect wires{scenario.network, scenario.ranks_per_node, speed.copying_bytes_per_second()};
  const std::vector<Interconnect::Cost> halo = wires.costs(census.halo);
  Point point{.ranks = ownership.ranks(), .nnz = std::vector<int64_t>(ownership.ranks()), .sent = census.sent};
  for (int rank = 0; rank < point.ranks; ++rank) {
    const double working_set = resident_bytes(census.main[rank]) + resident_bytes(census.remote[rank]);
    const double main = speed.seconds(census.main[rank], working_set);
    const double remote = speed.seconds(census.remote[rank], working_set);
    point.compute_seconds = std::max(point.compute_seconds, main + remote);
    point.seconds =
        std::max(point.seconds, std::max(main + halo[rank].core_seconds, halo[rank].network_seconds) + remote);
    point.nnz[rank] = census.main[rank].nnz + census.remote[rank].nnz;
  }
  point.seconds += wires.collective_seconds(ownership);
  return point;
}

void add_points(Prediction& prediction, const CsrView& a, Cutter& cutter, Irregularity irregularity, int ranks) {
  const Scenario& scenario = prediction.scenario;
  const Shares shares{scenario.partition != "rows", std::vector<double>(ranks, 1)};
  Partition rows = cutter.rows(shares);
  const PartSize& whole = prediction.size;
  const double alone = speed_on(prediction, 1, irregularity).seconds(whole, resident_bytes(whole));
  std::optional<Csr> renumbered;
  if (scenario.partition == "graph" && ranks > 1) {
    const PartNumbering numbering(partition_graph(a, ranks), ranks);
    rows = numbering.shares;
    renumbered = numbering.pattern_of(a);
    irregularity = Irregularity::of(renumbered->view());
  }
  for (auto& [mapping, points] : prediction.curves) {
    const Ownership ownership = Ownership::of(mapping, rows, cutter, shares);
    const RankSpeed speed = speed_on(prediction, ranks, under(ownership, irregularity));
    Point& point = points.emplace_back(predict_point(renumbered ? renumbered->view() : a, ownership, scenario, speed));
    point.efficiency = alone / (ranks * point.seconds);
  }
}

}  // namespace

bool Scenario::oversubscribed() const {
  return int64_t{std::min(ranks.back(), ranks_per_node)} * threads > std::ssize(machine.node.cores);
}

Flow Point::total_sent() const {
  Flow total;
  for (const Flow& flow : sent) total += flow;
  return total;
}

Crossover find_crossover(const Curve& checkerboard, const Curve& rival) {
  Crossover crossover{rival.mapping, {}, {}};
  for (size_t i = 0; i < rival.points.size(); ++i) {
    const Point& point = checkerboard.points[i];
    if (point.seconds < rival.points[i].seconds) {
      crossover.ahead_at.push_back(point.ranks);
      crossover.ranks = crossover.ranks.value_or(point.ranks);
    } else {
      crossover.ranks.reset();
    }
  }
  return crossover;
}

Prediction predict(const Source& source, const Scenario& scenario) {
  Prediction prediction{scenario, source.name(), {}, {}, {}, {}};
  for (const std::string& mapping : scenario.mappings) {
    if (const auto reason = why_meaningless("spmv", mapping, scenario.partition, source.shape())) {
      prediction.skipped.push_back({mapping, *reason});
    } else {
      prediction.curves.push_back({mapping, {}});
    }
  }
  if (prediction.curves.empty()) throw InputError(source.name() + ": " + prediction.skipped.front().reason);

  const Rows whole{source.read_all()};
  prediction.size = {whole.csr.rows, whole.csr.cols, whole.csr.nnz()};
  if (prediction.size.nnz == 0) throw InputError(source.name() + ": it has no entries, so there is nothing to predict");
  Cutter cutter(whole);
  const Irregularity irregularity = Irregularity::of(whole.csr.view());
  for (const int ranks : scenario.ranks) add_points(prediction, whole.csr.view(), cutter, irregularity, ranks);

  const auto checkerboard = std::ranges::find(prediction.curves, "checkerboard", &Curve::mapping);
  for (const Curve& curve : prediction.curves)
    if (checkerboard != prediction.curves.end() && keeps_rows(curve.mapping))
      prediction.crossovers.push_back(find_crossover(*checkerboard, curve));
  return prediction;
}

}  // namespace spmvlab::prediction
