#include <fmt/core.h>

#include <array>
#include <map>
#include <set>

#include "analysis/report/figures.hpp"
#include "analysis/report/text.hpp"
#include "runtime/machine/number_ranges.hpp"

namespace spmvlab::report {
namespace {

constexpr int kUnknown = -1;
constexpr int kLinePixels = 42;
constexpr int kLegendPixels = 150;
constexpr size_t kMostHostsInFull = 4;
constexpr size_t kMostHosts = 12;

/// The CPUs of one kind that a rank has in one NUMA domain.
struct Seat {
  int rank;  ///< counted within the host, so that hosts can be compared
  int kind;
  std::vector<int> cpus;

  bool operator==(const Seat&) const = default;
};

struct Host {
  std::string name;
  std::vector<int> ranks;
  std::map<int, std::vector<Seat>> domains;
};

std::vector<Host> hosts_of(const Record& record) {
  std::vector<std::string> names;
  std::vector<Host> hosts;
  for (int rank = 0; const auto& [name, cpus, numa, core_kind] : record.placement) {
    const size_t index = add_once(names, name);
    if (index == hosts.size()) hosts.push_back({name, {}, {}});
    Host& host = hosts[index];
    std::map<std::pair<int, int>, std::set<int>> sorted;
    if (cpus.empty()) sorted[{kUnknown, kUnknown}] = {};
    for (size_t i = 0; i < cpus.size(); ++i) {
      sorted[{i < numa.size() ? numa[i] : kUnknown, i < core_kind.size() ? core_kind[i] : kUnknown}].insert(cpus[i]);
    }
    for (const auto& [key, own] : sorted) {
      host.domains[key.first].push_back({static_cast<int>(host.ranks.size()), key.second, {own.begin(), own.end()}});
    }
    host.ranks.push_back(rank++);
  }
  return hosts;
}

/// Keeps one of each set of hosts that are filled alike, if there are many. Returns what became of the rest.
std::string thin_out(std::vector<Host>& hosts) {
  if (hosts.size() <= kMostHostsInFull) return "";
  std::vector<Host> kept;
  std::vector<std::vector<std::string>> alike;
  for (const Host& host : hosts) {
    const size_t index =
        std::find_if(kept.begin(), kept.end(), [&](auto& k) { return k.domains == host.domains; }) - kept.begin();
    if (index < kept.size()) {
      alike[index].push_back(fmt::format("{} (rank {})", host.name, shorten(number_ranges(host.ranks), 20)));
    } else {
      kept.push_back(host);
      alike.emplace_back();
    }
  }
  hosts.assign(kept.begin(), kept.begin() + std::min(kept.size(), kMostHosts));
  std::string text;
  for (size_t i = 0; i < hosts.size(); ++i) {
    if (!alike[i].empty()) text += fmt::format(" Filled like {}: {}.", hosts[i].name, listed(alike[i], 8));
  }
  return kept.size() > kMostHosts ? text + " The other hosts are listed under Provenance." : text;
}

std::string cpu_text(const Seat& seat) {
  return seat.cpus.empty() ? "" : "CPU " + shorten(number_ranges(seat.cpus), 19);
}

/// Tints of the palette's colours, light enough to write on.
std::string box_style(int kind) {
  constexpr std::array kTints = {"#a9d6f2", "#f5cd79", "#8fd8c2", "#e6bcd3"};
  return fmt::format("boxxyerror fs solid border lc rgb '#777777' fc rgb '{}'",
                     kind < 0 ? "#e8e8e8" : kTints[kind % kTints.size()]);
}

std::string kind_title(int kind) {
  if (kind < 0) return "kind unknown";
  return kind == 0 ? "fastest cores" : fmt::format("slower, kind {}", kind);
}

std::string label(const std::string& text, int x, int y, const char* style) {
  return fmt::format("set label {} at {},{} {} front\n", quote(text), x, y, style);
}

}  // namespace

Figure placement_figure(const Record& record) {
  auto hosts = hosts_of(record);
  const std::string left_out = thin_out(hosts);
  size_t longest_name = 0;
  size_t longest_text = characters(fmt::format("rank {}", record.placement.size()));
  for (const Host& host : hosts) {
    longest_name = std::max(longest_name, characters(shorten(host.name, 24)));
    for (const auto& [domain, seats] : host.domains) {
      for (const Seat& seat : seats) longest_text = std::max(longest_text, characters(cpu_text(seat)));
    }
  }
  const int left = text_width(longest_name) + 105;
  const int pitch = text_width(longest_text) + 14;
  const size_t across = (kFigureWidth - kLegendPixels - left) / pitch;

  // In pixels from the upper left corner.
  std::string labels;
  std::map<int, std::string> boxes;  // by kind
  int y = kLinePixels / 2;
  int right = 0;
  for (const Host& host : hosts) {
    labels += label(shorten(host.name, 24), 4, y, "left");
    for (const auto& [domain, seats] : host.domains) {
      if (domain != kUnknown) labels += label(fmt::format("NUMA {}", domain), left - 10, y, "right");
      for (size_t i = 0; i < seats.size(); ++i) {
        const int x = left + pitch * static_cast<int>(i % across) + pitch / 2;
        boxes[seats[i].kind] += fmt::format("{} {} {} {}\n", x, y, pitch / 2 - 2, kLinePixels / 2 - 3);
        labels += data_note(fmt::format("The box at {} {} is rank {} on {}, CPUs {}", x, y, host.ranks[seats[i].rank],
                                        host.name, number_ranges(seats[i].cpus)));
        labels += label(fmt::format("rank {}", host.ranks[seats[i].rank]), x, y - 8, "center");
        labels += label(cpu_text(seats[i]), x, y + 7, "center font ',11'");
        right = std::max(right, x + pitch / 2);
        if ((i + 1) % across == 0 || i + 1 == seats.size()) y += kLinePixels;
      }
      y += 5;
    }
    y += 10;
  }

  Plot plot;
  for (const auto& [kind, rows] : boxes) plot.add(box_style(kind), rows, kind_title(kind));
  const int height = std::max(y - kLinePixels / 2, plot.legend_height() - kBottomMargin);
  const Frame frame{0, right, 0, height, height};
  return {
      "The CPUs on which each rank's threads were seen, by host and NUMA domain. Kinds of core are ranked within each "
      "host." +
          left_out,
      fmt::format("{}{}unset border\nunset tics\nunset grid\nset xrange [0:{}]\nset yrange [{}:0]\n{}{}",
                  frame.commands(), frame.legend(), right, height, labels, plot.command()),
      height};
}

}  // namespace spmvlab::report
