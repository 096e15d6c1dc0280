#include "runtime/algorithms/local_shuffle.hpp"

#include <algorithm>
#include <utility>

#include "kernels/core/parallel.hpp"
#include "runtime/sources/random.hpp"

namespace spmvlab {
namespace {

constexpr int64_t kBucketItems = 1 << 16;

/// Exactly uniform: the few words that would favour some results are drawn again.
uint64_t uniform_below(RandomStream& random, uint64_t bound) {
  for (;;) {
    const __uint128_t product = static_cast<__uint128_t>(random.word()) * bound;
    const auto fraction = static_cast<uint64_t>(product);
    if (fraction >= bound || fraction >= -bound % bound) return static_cast<uint64_t>(product >> 64);
  }
}

void fisher_yates(Item* items, int64_t count, uint64_t key) {
  RandomStream random(key);
  for (int64_t left = count; left > 1; --left) std::swap(items[left - 1], items[uniform_below(random, left)]);
}

int parts_for(int64_t items) { return items < kBucketItems ? 1 : omp_get_max_threads(); }

}  // namespace

// A bin is a function of the position, so the pass that counts and the pass that places agree without storing it. The
// bins need not be exactly equally likely: it is enough that all items draw alike and independently.
Partition scatter_at_random(std::span<const Item> items, Item* out, int bins, uint64_t key) {
  const auto bin_of = [key, bins](int64_t position) { return (random_word(key, position) >> 32) * bins >> 32; };
  const int parts = parts_for(std::ssize(items));
  std::vector<std::vector<int64_t>> places(parts);
  for_each_part(parts, [&](int part) {
    const Range share = even_share(std::ssize(items), part, parts);
    places[part].resize(bins);
    int64_t* counts = places[part].data();
    for (int64_t i = share.begin; i < share.end; ++i) ++counts[bin_of(i)];
  });
  Partition where{{0}};
  for (int bin = 0; bin < bins; ++bin) {
    int64_t end = where.total();
    for (std::vector<int64_t>& own : places) end += std::exchange(own[bin], end);
    where.edges.push_back(end);
  }
  for_each_part(parts, [&](int part) {
    const Range share = even_share(std::ssize(items), part, parts);
    int64_t* next = places[part].data();
    const auto bin = bin_of;  // a copy, which the stores cannot be feared to change
    for (int64_t i = share.begin; i < share.end; ++i) out[next[bin(i)]++] = items[i];
  });
  return where;
}

int buckets_for(int64_t items) {
  constexpr int64_t kMostBuckets = 4096;  // the line that each is filling must stay in the cache
  return static_cast<int>(std::clamp<int64_t>(ceil_div(items, kBucketItems), 1, kMostBuckets));
}

void shuffle_locally(std::span<const Item> items, Item* out, int buckets, uint64_t key) {
  Partition where{{0, std::ssize(items)}};
  if (buckets > 1) {
    where = scatter_at_random(items, out, buckets, random_word(key, buckets));
  } else {
    std::ranges::copy(items, out);
  }
  const int parts = parts_for(std::ssize(items));
  for_each_part(parts, [&](int part) {
    const Range share = even_share(buckets, part, parts);
    for (auto bucket = static_cast<int>(share.begin); bucket < share.end; ++bucket)
      fisher_yates(out + where.of(bucket).begin, where.of(bucket).size(), random_word(key, bucket));
  });
}

}  // namespace spmvlab
