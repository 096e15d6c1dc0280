#include <fmt/core.h>

#include <array>
#include <utility>

#include "analysis/report/figures.hpp"
#include "analysis/report/text.hpp"

namespace spmvlab::report {
namespace {

using Ranks = std::vector<Record::Rank>;

constexpr int kHeight = 270;
constexpr int kTop = kHeight - 10;
constexpr int kMatrixLeft = 785;
constexpr size_t kMostBars = 128;

/// Where the compute, the exchange and the wait of a rank end, one on top of the other.
std::array<double, 3> stacked(const Record::Rank& rank) {
  const double compute = rank.seconds.compute.value_or(0);
  const double exchange = compute + rank.seconds.exchange.value_or(0);
  return {compute, exchange, exchange + rank.seconds.wait.value_or(0)};
}

std::string rank_axis(const char* axis, size_t ranks, size_t most_ticks, const char* label) {
  size_t step = 1;
  while (step * most_ticks < ranks) step *= 2;
  return fmt::format("set {0}range [-0.5:{1}]\nset {0}tics {2}\nset {0}label '{3}'\n", axis, ranks - 0.5, step, label);
}

size_t ranks_per_bar(const Ranks& ranks) { return (ranks.size() + kMostBars - 1) / kMostBars; }

/// One outline around all the bars of a layer: a box for each would make the SVG five times as long.
std::string outline(const Ranks& ranks, size_t layer, Unit unit) {
  const size_t step = ranks_per_bar(ranks);
  const double gap = ranks.size() <= 64 ? 0.12 : 0;
  std::string rows = fmt::format("{} 0\n", gap - 0.5);
  for (size_t first = 0; first < ranks.size(); first += step) {
    const size_t end = std::min(first + step, ranks.size());
    const auto slowest = std::max_element(ranks.begin() + first, ranks.begin() + end,
                                          [](auto& a, auto& b) { return a.seconds.compute < b.seconds.compute; });
    const double left = first - 0.5 + gap;
    const double right = end - 0.5 - gap;
    if (gap > 0) rows += fmt::format("{} 0\n", left);
    rows += fmt::format("{0} {2:g}\n{1} {2:g}\n", left, right, stacked(*slowest)[layer] / unit.size);
    if (gap > 0 || end == ranks.size()) rows += fmt::format("{} 0\n", right);
  }
  return rows;
}

std::string bar_commands(const Record& record, double longest, int right) {
  constexpr std::pair<const char*, const char*> kLayers[] = {
      {"compute", "#0072B2"}, {"exchange", "#E69F00"}, {"wait", "#cccccc"}};
  const Ranks& ranks = record.per_rank;
  const Unit unit = time_unit(longest);
  Plot plot;
  for (size_t layer = std::size(kLayers); layer-- > 0;) {  // the tallest at the back
    plot.add(fmt::format("filledcurves closed fs solid noborder lc rgb '{}'", kLayers[layer].second),
             outline(ranks, layer, unit), kLayers[layer].first,
             fmt::format("the corners of the bars up to the end of {}, stacked from compute", kLayers[layer].first));
  }
  double mean = 0;
  for (const Record::Rank& rank : ranks) mean += stacked(rank)[0] / ranks.size();
  plot.add("lines lw 1.3 dt (5,4) lc rgb '#000000'",
           fmt::format("-0.5 {0}\n{1} {0}\n", mean / unit.size, ranks.size() - 0.5), "mean compute");
  if (const auto rank = record.balance.straggler; rank >= 0 && std::cmp_less(*rank, ranks.size())) {
    plot.add("points pt 11 ps 1.1 lc rgb '#D55E00'", fmt::format("{} {}\n", *rank, 1.07 * longest / unit.size),
             "straggler");
  }
  const Frame frame{kLeftMargin, std::min(right, kLeftMargin + 120 * static_cast<int>(ranks.size())), kBottomMargin,
                    kTop, kHeight};
  return fmt::format("{}{}{}set grid noxtics\nset yrange [0:{:g}]\nset ylabel 'time ({})'\n{}", frame.commands(),
                     frame.legend(), rank_axis("x", ranks.size(), 12, "rank"), 1.14 * longest / unit.size, unit.name,
                     plot.command());
}

/// The largest entry of the communication matrix; empty if that was not recorded whole.
std::optional<int64_t> most_bytes(const Ranks& ranks) {
  std::optional<int64_t> most;
  for (const Record::Rank& rank : ranks) {
    if (rank.bytes_to.size() != ranks.size()) return std::nullopt;
    most = std::max(most.value_or(0), *std::max_element(rank.bytes_to.begin(), rank.bytes_to.end()));
  }
  return most;
}

std::string matrix_commands(const Ranks& ranks, double most) {
  const Unit unit = byte_unit(most);
  std::string cells;
  for (size_t from = 0; from < ranks.size(); ++from) {
    for (size_t to = 0; to < ranks.size(); ++to) {
      const int64_t bytes = ranks[from].bytes_to[to];
      cells += fmt::format("{} {} {}\n", to, from, bytes > 0 ? fmt::format("{:g}", bytes / unit.size) : "NaN");
    }
  }
  Plot plot;
  plot.add("image", cells, "", "the bytes between ranks; NaN is none");
  const int side = kTop - kBottomMargin;
  const Frame frame{kMatrixLeft, kMatrixLeft + side, kBottomMargin, kTop, kHeight};
  // The colours run from light to dark, so they keep their order for every kind of colour vision.
  return fmt::format(
      "{}unset grid\nset border 15 front\n{}{}set yrange [{}:-0.5]\n"
      "set palette defined (0 '#f5d547', 1 '#35b779', 2 '#31688e', 3 '#440154') maxcolors 16\n"
      "set colorbox user origin {} size {}\nset cbrange [0:{:g}]\nset cblabel 'sent ({})' offset 0.7,0\n{}",
      frame.commands(), rank_axis("x", ranks.size(), 5, "to rank"), rank_axis("y", ranks.size(), 8, "from rank"),
      ranks.size() - 0.5, frame.screen(frame.right + 10, frame.bottom), frame.screen(12, side), most / unit.size,
      unit.name, plot.command());
}

}  // namespace

Figure ranks_figure(const Record& record) {
  const Ranks& ranks = record.per_rank;
  double longest = 0;
  for (const Record::Rank& rank : ranks) longest = std::max(longest, stacked(rank).back());
  if (longest <= 0) return Figure::left_out("No bars: the ranks' times were not recorded.");

  const auto most = most_bytes(ranks);
  const bool with_matrix = most > 0 && ranks.size() > 1;
  std::string caption = "The time of each rank";
  if (const size_t step = ranks_per_bar(ranks); step > 1) {
    caption = fmt::format("Of every {} ranks, the one that computes longest", step);
  }
  if (with_matrix) {
    caption += ", and the bytes that it sends to each other rank (white: none).";
  } else {
    caption += most ? ". No rank sends anything." : ". The bytes between pairs of ranks were not recorded.";
  }
  return {caption,
          fmt::format("set multiplot\n{}{}unset multiplot\n", bar_commands(record, longest, with_matrix ? 550 : 900),
                      with_matrix ? matrix_commands(ranks, *most) : ""),
          kHeight};
}

}  // namespace spmvlab::report
