#include "analysis/prediction/exchange.hpp"

#include <algorithm>
#include <cmath>

namespace spmvlab::prediction {
namespace {

constexpr double kNodeLatencySeconds = 0.3e-6;
/// Copying a byte, or adding it to a sum, takes memory about as long as reading this many.
constexpr double kReadsForCopy = 2;

/// The ranks of one row or column of the grid, and the part of a vector that they exchange.
struct Group {
  std::vector<int> ranks;  ///< a root comes first
  double bytes = 0;
  double share_bytes = 0;  ///< what a step of a ring carries
  bool rooted = false;     ///< one rank owns it all
};

Group make_group(int first, int stride, int size, const Partition& owners) {
  Group group{std::vector<int>(size)};
  for (int member = 0; member < size; ++member) group.ranks[member] = first + member * stride;
  const auto owned = [&](int rank) { return 8.0 * owners.of(rank).size(); };
  for (const int rank : group.ranks) group.bytes += owned(rank);
  const auto [least, most] = std::ranges::minmax_element(group.ranks, {}, owned);
  group.rooted = owned(*most) == group.bytes;
  // The busiest hop of a ring carries every share but the smallest.
  group.share_bytes = group.rooted ? group.bytes / size : (group.bytes - owned(*least)) / (size - 1);
  if (group.rooted) std::ranges::rotate(group.ranks, most);
  return group;
}

/// Equally large groups that all run the same algorithm at once, step by step. A reduction is the mirror image of
/// spreading, with additions.
class Collective {
 public:
  Collective(const Interconnect& wires, std::vector<Group> groups, bool adds)
      : wires_(wires), groups_(std::move(groups)), size_(static_cast<int>(groups_[0].ranks.size())), adds_(adds) {}

  /// A broadcast or a reduce if the groups have roots, and otherwise an all-gather or a reduce-scatter.
  double seconds() const {
    if (!std::ranges::all_of(groups_, &Group::rooted)) return all_gather();
    return std::min(tree(), scatter() + all_gather());
  }

  double all_gather() const { return std::min(ring(), doubling()); }

  /// An all-reduce in which whole vectors change hands.
  double butterfly() const {
    return in_rounds([&](const Group& group, int, int) { return group.bytes; });
  }

 private:
  double ring() const {
    return (size_ - 1) * step(1, [](const Group& group, int, int) { return group.share_bytes; });
  }

  double doubling() const {
    return in_rounds([&](const Group& group, int, int distance) {
      return std::min(distance, size_ - distance) * group.share_bytes;
    });
  }

  double tree() const {
    return in_rounds(
        [&](const Group& group, int member, int distance) { return has_child(member, distance) ? group.bytes : 0; });
  }

  double scatter() const {
    return in_rounds([&](const Group& group, int member, int distance) {
      return has_child(member, distance) ? std::min(distance, size_ - member - distance) * group.share_bytes : 0;
    });
  }

  /// In a binomial tree.
  bool has_child(int member, int distance) const { return member % (2 * distance) == 0 && member + distance < size_; }

  template <class Bytes>
  double in_rounds(const Bytes& bytes) const {
    double seconds = 0;
    for (int distance = 1; distance < size_; distance *= 2) seconds += step(distance, bytes);
    return seconds;
  }

  /// Each member sends `bytes(group, member, distance)` to the one that far ahead, and all wait for the slowest.
  template <class Bytes>
  double step(int distance, const Bytes& bytes) const {
    Deliveries messages(size_ * static_cast<int>(groups_.size()), wires_.ranks_per_node);
    double longest = 0;
    for (const Group& group : groups_) {
      for (int member = 0; member < size_; ++member) {
        const double length = std::ceil(bytes(group, member, distance));
        messages.add(group.ranks[member], group.ranks[(member + distance) % size_], static_cast<int64_t>(length));
        longest = std::max(longest, length);
      }
    }
    double slowest = 0;
    for (const auto [core, network] : wires_.costs(messages)) slowest = std::max({slowest, core, network});
    return slowest + (adds_ ? kReadsForCopy * longest / wires_.memory_bytes_per_second : 0);
  }

  const Interconnect& wires_;
  std::vector<Group> groups_;
  int size_;
  bool adds_;
};

}  // namespace

std::vector<Interconnect::Cost> Interconnect::costs(const Deliveries& messages) const {
  const auto ranks = static_cast<int>(messages.far.size());
  std::vector<Deliveries::Port> links(ceil_div(ranks, ranks_per_node));
  for (int rank = 0; rank < ranks; ++rank) {
    links[rank / ranks_per_node].out += messages.far[rank].out;
    links[rank / ranks_per_node].in += messages.far[rank].in;
  }
  const auto count = [](const Deliveries::Port& port) { return std::max(port.out.messages, port.in.messages); };
  const auto bytes = [](const Deliveries::Port& port) { return std::max(port.out.bytes, port.in.bytes); };
  std::vector<Cost> each(ranks);
  for (int rank = 0; rank < ranks; ++rank) {
    const Deliveries::Port& near = messages.near[rank];
    each[rank].core_seconds = count(near) * kNodeLatencySeconds + kReadsForCopy * bytes(near) / memory_bytes_per_second;
    if (const int64_t far = count(messages.far[rank]); far > 0)
      each[rank].network_seconds =
          far * network.latency_seconds + bytes(links[rank / ranks_per_node]) / network.bytes_per_second;
  }
  return each;
}

double Interconnect::collective_seconds(const Ownership& ownership) const {
  if (ownership.exchange == Ownership::Exchange::halo) return 0;
  const Grid grid = ownership.grid;
  std::vector<Group> rows(grid.rows);
  for (int row = 0; row < grid.rows; ++row) rows[row] = make_group(grid.rank(row, 0), 1, grid.cols, ownership.y_owners);
  const Collective sums(*this, rows, true);
  if (ownership.exchange == Ownership::Exchange::all_reduce)
    return std::min(sums.butterfly(), sums.all_gather() + Collective(*this, rows, false).all_gather());
  std::vector<Group> columns(grid.cols);
  for (int col = 0; col < grid.cols; ++col) columns[col] = make_group(col, grid.cols, grid.rows, ownership.x_owners);
  return Collective(*this, columns, false).seconds() + sums.seconds();
}

}  // namespace spmvlab::prediction
