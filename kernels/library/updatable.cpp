#include "kernels/library/updatable.hpp"

#include <atomic>
#include <numeric>

#include "kernels/core/error.hpp"
#include "kernels/core/hash.hpp"
#include "kernels/core/parallel.hpp"
#include "kernels/core/structure.hpp"
#include "kernels/simd/lanes.hpp"

namespace spmvlab {
namespace {

/// Calls `use` with the matrix sorted and merged, which takes a copy only if it is not so already.
template <class Use>
void with_canonical(const CsrView& a, Use use) {
  Csr copy;
  const bool sorted = validate(a);
  if (!sorted) sort_and_merge(copy = copy_rows(a, {0, a.rows}));
  use(sorted ? a : copy.view());
}

/// A checksum that depends on the place of every number, and is cheap enough to hide behind reading them.
template <class T>
uint64_t checksum(const T* numbers, int64_t count) {
  constexpr int64_t kBlock = 1024;
  std::atomic<uint64_t> total = 0;
  for_each_share(count, [&](Range share) {
    uint64_t sum = 0;
    for (int64_t block = round_up(share.begin, kBlock); block < share.end; block += kBlock) {
      uint32_t mixed = 0;
      const auto size = static_cast<uint32_t>(std::min(kBlock, count - block));
      for (uint32_t k = 0, key = 0; k < size; ++k, key += 0x9E3779B9) {
        const uint32_t word = (static_cast<uint32_t>(numbers[block + k]) ^ key) * 0x85EBCA6B;
        mixed += (word ^ (word >> 15)) * 0xC2B2AE35;
      }
      sum += random_word(mixed, block);
    }
    total += sum;
  });
  return total;
}

uint64_t pattern_of(const CsrView& a) { return checksum(a.start, a.rows) * 3 + checksum(a.col, a.nnz()); }

}  // namespace

Updatable::Updatable(const CsrView& a, const std::string& kernel) : kernel_(Kernel::parse(kernel)) {
  with_canonical(a, [&](const CsrView& sorted) {
    nnz_ = sorted.nnz();
    pattern_ = pattern_of(sorted);
    prepared_ = kernel_.prepare(sorted, target_);
  });
}

void Updatable::update(const CsrView& a) {
  with_canonical(a, [&](const CsrView& sorted) {
    if (sorted.nnz() != nnz_ || pattern_of(sorted) != pattern_)
      throw InputError("row_start and col are not those that the matrix was made from");
    const bool just_traced = !std::exchange(traced_, true) && trace_values(sorted);
    if (just_traced || (!blocks_.empty() && keeps_symmetry(sorted))) {
      copy_values(sorted.val);
    } else {
      encode_again(sorted);
    }
  });
}

void Updatable::encode_again(const CsrView& a) {
  const int64_t old_bytes = prepared_.op->traffic().resident_bytes;
  Prepared next;
  try {
    next = Kernel::parse(prepared_.spec).prepare(a, target_);
    next.why = prepared_.why;
  } catch (const Unsuitable&) {
    next = Kernel::parse(is_tuned() ? kernel_.spec.str() : "auto").prepare(a, target_);
  }
  // Values that no longer repeat can make another encoding the best, or make this one fit for copying into.
  const int64_t growth = next.op->traffic().resident_bytes - old_bytes;
  if (growth > old_bytes / 4 && is_tuned() && next.spec == prepared_.spec) next = kernel_.prepare(a, target_);
  traced_ = growth <= old_bytes / 64 && next.spec == prepared_.spec && blocks_.empty();
  blocks_.clear();
  sources_ = {};
  mirrors_ = {};
  prepared_ = std::move(next);
}

bool Updatable::trace_values(const CsrView& a) {
  if (a.nnz() >= UINT32_MAX) return false;
  mirrors_ = {};
  Spec spec = Spec::parse(prepared_.spec);
  if (spec.has("values")) spec.set("values", "double");
  if (spec.has("triangles") && spec.text("triangles") == "one") {
    mirrors_ = Buffer<uint32_t>(a.nnz());
    std::ranges::iota(mirrors_, 0);
    const auto pair = [&](int64_t lower, int64_t upper) { return mirrors_[upper] = lower, true; };
    if (!for_each_mirror(a, {0, a.rows}, pair) || !keeps_symmetry(a)) return false;
  }
  // The fraction makes the numbers too long for floats, and leaves them exact.
  constexpr double kFraction = 1.0 / (1 << 20) * 3;
  Buffer<double> numbers(a.nnz());
  for_each_share(a.nnz(), [&](Range share) {
    for (int64_t k = share.begin; k < share.end; ++k)
      numbers[k] = static_cast<double>(mirrors_.size() > 0 ? mirrors_[k] : k) + 1 + kFraction;
  });
  Prepared twin = Kernel::parse(spec.str()).prepare({a.rows, a.cols, a.start, a.col, numbers.data()}, target_);
  numbers = {};
  const auto arrays = twin.op->value_arrays();
  // If the twin is larger, the old encoding gained from values that repeat, and may again.
  const int64_t old_bytes = prepared_.op->traffic().resident_bytes;
  if (!arrays || arrays->empty() || twin.op->traffic().resident_bytes > old_bytes + old_bytes / 16) return false;

  constexpr size_t kBlockValues = 512;
  int64_t stored = 0;
  for (const std::span<double> array : *arrays) stored += std::ssize(array);
  sources_ = Buffer<uint32_t>(stored);
  std::vector<Block> blocks;
  for (uint32_t* source = sources_.data(); const std::span<double> array : *arrays) {
    for (size_t at = 0; at < array.size(); at += kBlockValues) {
      const auto values = array.subspan(at, std::min(kBlockValues, array.size() - at));
      std::ranges::transform(values, source, [](double number) { return static_cast<uint32_t>(number); });
      blocks.push_back({values, source, *std::max_element(source, source + values.size())});
      source += values.size();
    }
  }
  std::ranges::sort(blocks, {}, &Block::last_source);
  blocks_ = std::move(blocks);
  twin.why = std::move(prepared_.why);
  prepared_ = std::move(twin);
  return true;
}

bool Updatable::keeps_symmetry(const CsrView& a) const {
  std::atomic<bool> symmetric = true;
  for_each_share(mirrors_.size(), [&](Range share) {
    uint64_t differences = 0;
    for (int64_t k = share.begin; k < share.end; ++k) differences |= bits_of(a.val[k]) ^ bits_of(a.val[mirrors_[k]]);
    if (differences != 0) symmetric = false;
  });
  return symmetric;
}

void Updatable::copy_values(const double* val) {
  const int parts = blocks_.size() < 8 ? 1 : omp_get_max_threads();
  for_each_part(parts, [&](int part) {
    const Range share = even_share(std::ssize(blocks_), part, parts);
    for (const auto& [values, source, last] : std::span(blocks_).subspan(share.begin, share.size())) {
      for (size_t k = 0; k < values.size(); ++k) {
        const double value = stored_value(val[source[k] - (source[k] > 0)]);
        values[k] = source[k] > 0 ? value : kPadding;
      }
    }
  });
}

}  // namespace spmvlab
