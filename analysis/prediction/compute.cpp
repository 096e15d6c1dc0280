#include "analysis/prediction/compute.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace spmvlab::prediction {
namespace {

/// Starting a row's loop and storing its sum take about as long as this many entries.
constexpr double kEntriesForRow = 2;
/// And so does the branch that is mispredicted where a row ends unexpectedly.
constexpr double kEntriesForUnevenRow = 10;
constexpr int kLineBytes = 64;

}  // namespace

double moved_bytes(const PartSize& part) {
  return static_cast<double>(12 * part.nnz + 20 * part.rows + 8 * std::min(part.cols, part.nnz));
}

double resident_bytes(const PartSize& part) {
  return static_cast<double>(12 * part.nnz + 12 * part.rows + 8 * part.cols);
}

Irregularity Irregularity::of(const CsrView& a) {
  constexpr int64_t kRunOfRows = 1024;
  constexpr int64_t kMostRuns = 64;
  std::vector<int32_t> recent_lines(1024, -1);
  Irregularity found;
  int64_t rows = 0;
  int64_t entries = 0;
  for (int64_t first = 0; first < a.rows; first += std::max(kRunOfRows, a.rows / kMostRuns)) {
    for (int64_t row = first; row < std::min(first + kRunOfRows, a.rows); ++row, ++rows) {
      found.uneven_rows += row > 0 && a.length(row) != a.length(row - 1) ? 1 : 0;
      for (int64_t k = a.start[row]; k < a.start[row + 1]; ++k, ++entries) {
        const int32_t line = a.col[k] / (kLineBytes / 8);
        // Hashed, or a grid's planes would evict each other.
        int32_t& slot = recent_lines[random_word(0, line) % recent_lines.size()];
        found.scattered_entries += std::exchange(slot, line) != line ? 1 : 0;
      }
    }
  }
  return {found.uneven_rows / std::max<int64_t>(rows, 1), found.scattered_entries / std::max<int64_t>(entries, 1)};
}

RankSpeed::RankSpeed(const MachineFile& machine, int ranks_on_node, int threads, Irregularity irregularity,
                     std::optional<double> measured_bytes_per_second)
    : irregularity_(irregularity), measured_bytes_per_second_(measured_bytes_per_second) {
  const std::vector<Core>& cores = machine.node.cores;
  std::vector<int> cpus(std::min(cores.size(), static_cast<size_t>(ranks_on_node) * threads));
  for (size_t core = 0; core < cpus.size(); ++core) cpus[core] = cores[core].cpus.front();
  // Shares are equal, so the slowest core in use sets the pace.
  const Ceilings& one = machine.one_core[cores[cpus.size() - 1].kind];
  const Ceilings& all = machine.all_cores;
  const auto share = [&](double of_one, double of_all, int users) {
    return std::min(users * of_one, of_all / ranks_on_node);
  };

  for (const auto& [name, bytes] : machine.node.cache_levels(cpus)) {
    if (!one.bytes_per_second.contains(name) || !all.bytes_per_second.contains(name)) continue;
    levels_.push_back({static_cast<double>(bytes) / ranks_on_node,
                       share(one.bytes_per_second.at(name), all.bytes_per_second.at(name), threads)});
  }
  const auto memory = [&](int users) {
    return share(one.bytes_per_second.at("memory"), all.bytes_per_second.at("memory"), users);
  };
  levels_.push_back({INFINITY, memory(threads)});
  copying_bytes_per_second_ = memory(1);
  // The peak counts two flops for each lane of an instruction. Plain CSR uses one lane, and two instructions an entry.
  entries_per_second_ = share(one.flops_per_second, all.flops_per_second, threads) / (4 * machine.lanes);
}

double RankSpeed::reload_seconds(double x_bytes, double working_set) const {
  double seconds = 0;
  double inner_share = 0;
  for (const Level& level : levels_) {
    // A matrix that streams through a cache leaves x about half of it.
    const double share = working_set <= level.bytes ? 1 : std::min(1.0, level.bytes / 2 / x_bytes);
    if (&level != levels_.data()) seconds += std::max(0.0, share - inner_share) * kLineBytes / level.bytes_per_second;
    inner_share = std::max(inner_share, share);
  }
  return seconds;
}

double RankSpeed::seconds(const PartSize& part, double working_set) const {
  if (measured_bytes_per_second_) return moved_bytes(part) / *measured_bytes_per_second_;
  const Level& level = *std::ranges::find_if(levels_, [&](const Level& each) { return working_set <= each.bytes; });
  const double streaming = moved_bytes(part) / level.bytes_per_second;
  const double issuing = (part.nnz + kEntriesForRow * part.rows) / entries_per_second_;
  const double mispredicting =
      kEntriesForUnevenRow * irregularity_.uneven_rows * std::min(part.rows, part.nnz) / entries_per_second_;
  const double reloading =
      irregularity_.scattered_entries * part.nnz * reload_seconds(8.0 * std::max<int64_t>(part.cols, 1), working_set);
  // A scalar loop keeps too few loads in flight to hide all of the one behind the other.
  return std::max(streaming, issuing) + std::min(streaming, issuing) / 2 + mispredicting + reloading;
}

}  // namespace spmvlab::prediction
