#include "runtime/algorithms/shuffle.hpp"

#include <cmath>
#include <numeric>

#include "kernels/core/hash.hpp"
#include "kernels/core/parallel.hpp"

namespace spmvlab {
namespace {

constexpr int64_t kItemBytes = sizeof(Item);

/// A share, and room for ten standard deviations of what a rank receives.
int64_t capacity(int64_t count, int ranks) {
  const int64_t share = ceil_div(count, ranks);
  return share + 10 * std::llround(std::sqrt(share));
}

Traffic moving(int64_t items) { return Traffic::reading(kItemBytes * items) + Traffic::storing(kItemBytes * items); }

}  // namespace

Shuffle::Shuffle(const Communicator& world, int64_t count)
    : shares(Partition::even(count, world.size())), world_(world) {
  world.agree([&] {
    items_ = Buffer<Item>(capacity(count, world.size()));
    spare_ = Buffer<Item>(items_.size());
  });
  reset();
}

int64_t Shuffle::bytes_of_a_rank(int64_t count, int ranks) { return 2 * kItemBytes * capacity(count, ranks); }

void Shuffle::reset() {
  const Range own = shares.of(world_.rank());
  for_each_share(own.size(), [&](Range share) {
    std::iota(items_.data() + share.begin, items_.data() + share.end, static_cast<Item>(own.begin + share.begin));
  });
}

void Shuffle::permute(uint64_t key, PhaseClock& clock) {
  const int rank = world_.rank();
  const uint64_t own_key = random_word(key, rank);
  const int64_t share = std::ssize(items());
  sent.clear(world_.size());
  traffic = {};
  if (world_.size() == 1) {
    shuffle_into_spare(share, own_key);
    std::swap(items_, spare_);
    clock.computed();
  } else {
    const Partition outgoing = scatter_at_random(items(), spare_.data(), world_.size(), random_word(own_key, 0));
    clock.computed();
    clock.meet();
    const int64_t received = exchange(outgoing);
    clock.exchanged();
    // Without this, the items that meet on a rank would keep their order.
    shuffle_into_spare(received, random_word(own_key, 1));
    clock.computed();
    clock.meet();
    const Partition uneven = world_.partition(received);
    world_.repartition(spare_.data(), uneven, items_.data(), shares);
    for (int peer = 0; peer < world_.size(); ++peer) {
      const int64_t common =
          std::min(uneven.of(rank).end, shares.of(peer).end) - std::max(uneven.of(rank).begin, shares.of(peer).begin);
      if (peer != rank && common > 0) sent.add(peer, kItemBytes * common);
    }
    clock.exchanged();
    traffic += moving(2 * share + received);
  }
  traffic.resident_bytes = 2 * kItemBytes * share;
}

/// Sends the bins of `spare_`, and returns how many items arrived in `items_`.
int64_t Shuffle::exchange(const Partition& outgoing) {
  std::vector<int64_t> sizes(world_.size());
  for (int peer = 0; peer < world_.size(); ++peer) {
    sizes[peer] = outgoing.of(peer).size();
    if (peer != world_.rank()) sent.add(peer, kItemBytes * sizes[peer]);
  }
  MPI_Alltoall(MPI_IN_PLACE, 1, MPI_INT64_T, sizes.data(), 1, MPI_INT64_T, world_.handle());
  const Partition incoming = Partition::of_sizes(sizes);
  if (incoming.total() > items_.size()) items_ = Buffer<Item>(incoming.total());
  const MessageLayout from(outgoing);
  const MessageLayout to(incoming);
  MPI_Alltoallv(spare_.data(), from.counts.data(), from.starts.data(), MPI_UINT32_T, items_.data(), to.counts.data(),
                to.starts.data(), MPI_UINT32_T, world_.handle());
  return incoming.total();
}

void Shuffle::shuffle_into_spare(int64_t count, uint64_t key) {
  if (count > spare_.size()) spare_ = Buffer<Item>(count);
  const int buckets = buckets_for(count);
  shuffle_locally({items_.data(), static_cast<size_t>(count)}, spare_.data(), buckets, key);
  traffic += moving(count);
  if (buckets > 1) traffic += Traffic::storing(kItemBytes * count);  // each bucket is read and written once more
}

// As many items as numbers, with every number among them, leave no room for a repeat.
std::optional<std::string> why_no_permutation(const Communicator& world, std::span<const Item> items, int64_t count) {
  if (const int64_t found = world.sum(std::ssize(items)); found != count)
    return "there are " + std::to_string(found) + " items, and there should be " + std::to_string(count);
  std::vector<uint64_t> seen(ceil_div(count, 64));
  for (const Item item : items)
    if (item < count) seen[item / 64] |= uint64_t{1} << item % 64;
  MPI_Allreduce(MPI_IN_PLACE, seen.data(), static_cast<int>(seen.size()), MPI_UINT64_T, MPI_BOR, world.handle());
  for (int64_t item = 0; item < count; ++item)
    if ((seen[item / 64] >> item % 64 & 1) == 0) return "item " + std::to_string(item) + " is missing";
  return std::nullopt;
}

}  // namespace spmvlab
