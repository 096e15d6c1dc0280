// The parallel random permutation. Each rank sends each of its items to a random rank, and shuffles what it receives;
// a prefix sum and a second exchange even out the shares.
#pragma once

#include <optional>
#include <string>

#include "kernels/core/operator.hpp"
#include "runtime/algorithms/local_shuffle.hpp"
#include "runtime/mpi/phase_clock.hpp"

namespace spmvlab {

/// Fewer than 2^31 items, in even shares. Making one and `permute` are collective.
class Shuffle {
 public:
  Shuffle(const Communicator& world, int64_t count);
  /// What that allocates on a rank.
  static int64_t bytes_of_a_rank(int64_t count, int ranks);

  /// Makes the items 0...count-1, in order.
  void reset();
  /// Every permutation is equally likely. Which it is depends on `key` and on the number of ranks.
  void permute(uint64_t key, PhaseClock& clock);

  std::span<const Item> items() const { return {items_.data(), static_cast<size_t>(shares.of(world_.rank()).size())}; }

  const Partition shares;
  // Of this rank, in the last permutation.
  Messages sent;
  Traffic traffic;

 private:
  int64_t exchange(const Partition& outgoing);
  void shuffle_into_spare(int64_t count, uint64_t key);

  const Communicator& world_;
  Buffer<Item> items_;
  Buffer<Item> spare_;
};

/// Why the ranks' items together are not each of 0...count-1 once, if they are not. Collective.
std::optional<std::string> why_no_permutation(const Communicator& world, std::span<const Item> items, int64_t count);

}  // namespace spmvlab
