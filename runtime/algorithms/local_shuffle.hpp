// Shuffling within one process, on its OpenMP team. The results depend on the key, and not on the number of threads.
#pragma once

#include <cstdint>
#include <span>

#include "runtime/plan/partition.hpp"

namespace spmvlab {

using Item = uint32_t;

/// Draws one of `bins` for each item, and writes the items to `out` bin after bin. Returns where the bins are.
Partition scatter_at_random(std::span<const Item> items, Item* out, int bins, uint64_t key);

/// The buckets of a shuffle, for each to fit in a core's cache.
int buckets_for(int64_t items);

/// Writes the items to `out` in a random order, every order being equally likely. Fisher-Yates on a large array misses
/// the cache at each swap, so the items are first scattered into `buckets`, and those are shuffled.
void shuffle_locally(std::span<const Item> items, Item* out, int buckets, uint64_t key);

}  // namespace spmvlab
