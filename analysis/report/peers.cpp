#include "analysis/report/peers.hpp"

#include <fmt/core.h>

#include <cmath>
#include <tuple>

#include "analysis/report/summary.hpp"
#include "analysis/report/text.hpp"

namespace spmvlab::report {
namespace {

std::map<int, Heat> heats_by_cores(const Group& group) {
  std::map<int, Heat> heats;
  for (const Record* record : group.timed) {  // fastest first, so the first of each kind is its best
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

std::string Race::title() const {
  return fmt::format("Against the best peer on {}{}{}", counted(cores, "core", "cores"),
                     heats.at(0).best_peer->oversubscribed ? ", oversubscribed" : "",
                     scope.empty() ? "" : " (" + scope + ")");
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
  std::map<std::tuple<std::string, bool, int>, std::vector<Heat>> sorted;
  for (const Group& group : groups) {
    for (const auto& [cores, heat] : heats_by_cores(group)) {
      if (heat.best_peer != nullptr) sorted[{group.scope, heat.best_peer->oversubscribed, -cores}].push_back(heat);
    }
  }
  std::vector<Race> races;
  races.reserve(sorted.size());
  for (const auto& [key, heats] : sorted) races.push_back({std::get<0>(key), -std::get<2>(key), heats});
  return races;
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
