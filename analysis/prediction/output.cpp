#include "analysis/prediction/output.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/report/terminal.hpp"
#include "analysis/report/text.hpp"
#include "analysis/results/json.hpp"

namespace spmvlab::prediction {
namespace {

using namespace report;

std::string verdict(const Crossover& crossover, const std::vector<int>& ranks) {
  if (crossover.ranks == ranks.front())
    return fmt::format("Predicted: checkerboard is faster than {} on every count of ranks here.", crossover.rival);
  if (crossover.ranks)
    return fmt::format("Predicted: checkerboard overtakes {} at {} ranks, and stays ahead.", crossover.rival,
                       with_commas(*crossover.ranks));
  if (crossover.ahead_at.empty())
    return fmt::format("Predicted: checkerboard never overtakes {} on these counts of ranks, up to {}.",
                       crossover.rival, with_commas(ranks.back()));
  return fmt::format("Predicted: checkerboard never overtakes {} for good; it is ahead only at {} ranks.",
                     crossover.rival, fmt::join(crossover.ahead_at, ", "));
}

Json point_json(const std::string& mapping, const Point& point) {
  Json per_rank = Json::array();
  for (int rank = 0; rank < point.ranks; ++rank)
    per_rank.push_back({{"nnz", point.nnz[rank]},
                        {"bytes_sent", point.sent[rank].bytes},
                        {"messages_sent", point.sent[rank].messages}});
  return {{"mapping", mapping},
          {"ranks", point.ranks},
          {"predicted",
           {{"seconds", point.seconds},
            {"compute_seconds", point.compute_seconds},
            {"exchange_seconds", point.exchange_seconds()},
            {"efficiency", point.efficiency}}},
          {"bytes_sent", point.total_sent().bytes},
          {"messages_sent", point.total_sent().messages},
          {"per_rank", std::move(per_rank)}};
}

}  // namespace

std::vector<std::string> assumptions(const Prediction& prediction) {
  const Scenario& scenario = prediction.scenario;
  const Topology& node = scenario.machine.node;
  return {fmt::format("Matrix: {}, {} × {}, {} entries, under the {} partition.", prediction.matrix,
                      with_commas(prediction.size.rows), with_commas(prediction.size.cols),
                      with_commas(prediction.size.nnz), scenario.partition),
          fmt::format("Nodes: like {} ({}, {}), each with up to {} of {}{}.", node.host, node.cpu_model,
                      counted(node.cores.size(), "core", "cores"), counted(scenario.ranks_per_node, "rank", "ranks"),
                      counted(scenario.threads, "thread", "threads"),
                      scenario.oversubscribed() ? ", which is oversubscribed" : ""),
          fmt::format("Network: {} a message, and {}/s ({:g} Gbit/s) into and out of each node.",
                      duration(scenario.network.latency_seconds), byte_size(scenario.network.bytes_per_second),
                      8e-9 * scenario.network.bytes_per_second),
          scenario.gflops ? fmt::format("Compute: {:g} GFLOP/s a rank, as given.", *scenario.gflops)
                          : "Compute: plain CSR against the machine file's ceilings."};
}

std::vector<std::string> findings(const Prediction& prediction) {
  std::vector<std::string> sentences;
  sentences.reserve(prediction.crossovers.size() + prediction.skipped.size());
  for (const Crossover& crossover : prediction.crossovers)
    sentences.push_back(verdict(crossover, prediction.scenario.ranks));
  for (const auto& [mapping, reason] : prediction.skipped)
    sentences.push_back(fmt::format("Skipped {}: {}.", mapping, reason));
  return sentences;
}

Table curve_table(const Curve& curve) {
  constexpr Cell::Kind kNumber = Cell::Kind::kNumber;
  Table table;
  table.reserve(curve.points.size());
  for (const Point& point : curve.points) {
    const Flow total = point.total_sent();
    table.push_back(
        {{"ranks", with_commas(point.ranks), kNumber},
         {"predicted time", duration(point.seconds), kNumber},
         {"compute", duration(point.compute_seconds), kNumber},
         {"exchange", duration(point.exchange_seconds()), kNumber},
         {"efficiency", number(100 * point.efficiency) + "%", kNumber},
         {"messages", with_commas(total.messages), kNumber},
         {"volume", byte_size(total.bytes), kNumber},
         {"rank's messages", with_commas(std::ranges::max(point.sent, {}, &Flow::messages).messages), kNumber},
         {"rank's volume", byte_size(std::ranges::max(point.sent, {}, &Flow::bytes).bytes), kNumber}});
  }
  return table;
}

std::string as_text(const Prediction& prediction) {
  std::string text = fmt::format("Prediction for one product. {}\n", kDisclaimer);
  for (const std::string& sentence : assumptions(prediction)) text += "  " + one_line(sentence) + '\n';
  text += fmt::format("{}\n", kColumnsNote);
  for (const Curve& curve : prediction.curves)
    text += fmt::format("\n{}\n{}", curve.mapping, aligned(curve_table(curve)));
  const std::vector<std::string> sentences = findings(prediction);
  return sentences.empty() ? text : fmt::format("{}\n{}\n", text, fmt::join(sentences, "\n"));
}

std::string as_json(const Prediction& prediction) {
  const Scenario& scenario = prediction.scenario;
  const auto [rows, cols, nnz] = prediction.size;
  Json json{{"schema", 1},
            {"kind", "prediction"},
            {"matrix", {{"name", prediction.matrix}, {"rows", rows}, {"cols", cols}, {"nnz", nnz}}},
            {"machine", {{"host", scenario.machine.node.host}, {"cpu", scenario.machine.node.cpu_model}}},
            {"network",
             {{"latency_seconds", scenario.network.latency_seconds},
              {"bytes_per_second", scenario.network.bytes_per_second}}},
            {"threads", scenario.threads},
            {"ranks_per_node", scenario.ranks_per_node},
            {"oversubscribed", scenario.oversubscribed()},
            {"partition", scenario.partition},
            {"given_gflops", or_null(scenario.gflops)},
            {"crossovers", Json::array()},
            {"skipped", Json::array()}};
  for (const auto& [rival, ahead_at, ranks] : prediction.crossovers)
    json["crossovers"].push_back({{"rival", rival}, {"ranks", or_null(ranks)}, {"ahead_at", ahead_at}});
  for (const auto& [mapping, reason] : prediction.skipped)
    json["skipped"].push_back({{"mapping", mapping}, {"reason", reason}});
  for (const auto& [mapping, points] : prediction.curves)
    for (const Point& point : points) json["cases"].push_back(point_json(mapping, point));
  return json_text(json) + '\n';
}

}  // namespace spmvlab::prediction
