#include "analysis/report/peers.hpp"

#include <fmt/core.h>

#include <cmath>
#include <tuple>

#include "analysis/report/summary.hpp"
#include "analysis/report/text.hpp"

namespace spmvlab::report {
namespace {

std::map<int, Heat> heats_by_cores(const Group& group, const std::string& ordering) {
  std::map<int, Heat> heats;
  for (const Record* record : group.timed) {  // fastest first, so the first of each kind is its best
    if (record->ordering != ordering) continue;
    Heat& heat = heats[Layout::of(*record).cores()];
    heat.group = &group;
    if (record->origin == "peer") {
      if (heat.best_peer == nullptr) heat.best_peer = record;
      heat.peers.emplace(kernel_name(*record), record);
    } else if (record->origin == "builtin") {
      if (heat.ours == nullptr || (kernel_name(*record) == "auto" && kernel_name(*heat.ours) != "auto")) {
        heat.ours = record;
      }
    }
  }
  return heats;
}

}  // namespace

Measured Heat::ratio() const { return ours != nullptr ? speed_ratio(*ours, best_peer) : std::nullopt; }

std::string Race::title(bool with_k) const {
  return scoped(fmt::format("Against the best peer on {}{}", counted(cores, "core", "cores"),
                            heats.at(0).best_peer->oversubscribed ? ", oversubscribed" : ""),
                heats[0].group->scope(order, with_k));
}

RatioSummary Race::summary(bool with_few_values) const {
  RatioSummary result;
  double log_sum = 0;
  for (const Heat& heat : heats) {
    const Measured ratio = heat.ratio();
    if (!ratio || (!with_few_values && heat.group->matrix.few_values == true)) continue;
    log_sum += std::log(*ratio);
    result.geometric_mean = std::exp(log_sum / ++result.matrices);
    result.minimum = std::min(*ratio, result.minimum.value_or(*ratio));
  }
  return result;
}

std::vector<Race> find_races(const std::vector<Group>& groups) {
  std::vector<std::string> orderings;
  std::map<std::tuple<std::string, std::string, size_t, bool, int, int>, std::vector<Heat>> sorted;
  for (const Group& group : groups) {
    for (const std::string& ordering : group.orderings()) {
      for (const auto& [cores, heat] : heats_by_cores(group, ordering)) {
        if (heat.best_peer == nullptr) continue;
        sorted[{group.workload, group.machine, add_once(orderings, ordering), heat.best_peer->oversubscribed, -cores,
                group.k}]
            .push_back(heat);
      }
    }
  }
  std::vector<Race> races;
  races.reserve(sorted.size());
  for (const auto& [key, heats] : sorted) {
    const Record& peer = *heats[0].best_peer;
    races.push_back({order_name(peer.ordering, orderings.size() > 1), Layout::of(peer).cores(), heats});
  }
  return races;
}

std::vector<std::span<const Race>> across_k(const std::vector<Race>& races) {
  return runs_of(races, [](const Race& race) { return race.title(false); });
}

std::vector<ProfileLine> performance_profile(const Race& race) {
  std::vector<ProfileLine> lines = {{kOurLibrary, {}}};
  std::map<std::string, std::vector<double>> peers;
  for (const Heat& heat : race.heats) {
    const Record& winner = heat.ours != nullptr && heat.ratio() > 1.0 ? *heat.ours : *heat.best_peer;
    if (heat.ours != nullptr) lines[0].slowdowns.push_back(*speed_ratio(winner, heat.ours));
    for (const auto& [library, record] : heat.peers) peers[library].push_back(*speed_ratio(winner, record));
  }
  for (const auto& [library, slowdowns] : peers) lines.push_back({library, slowdowns});
  std::erase_if(lines, [](const ProfileLine& line) { return line.slowdowns.empty(); });
  for (ProfileLine& line : lines) std::sort(line.slowdowns.begin(), line.slowdowns.end());
  return lines;
}

}  // namespace spmvlab::report
