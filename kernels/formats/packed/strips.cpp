#include "kernels/formats/packed/strips.hpp"

#include <algorithm>
#include <cstring>

#include "kernels/core/hash.hpp"

namespace spmvlab::packed {
namespace {

template <class Word>
uint64_t hash_of(const Word* words, size_t count) {
  uint64_t hash = count;
  for (size_t k = 0; k < count; ++k) hash = std::rotl(hash, 5) + std::bit_cast<uint64_t>(words[k]) * 0x9E3779B97F4A7C15;
  return random_word(hash, 0);
}

}  // namespace

StripWriter::StripWriter(const CsrView& a, Range part, int least_fill, bool mirror, bool from_memory, StripStore& store,
                         Arena& control)
    : cols_(a.cols), least_fill_(least_fill), store_(store), control_(control) {
  const size_t memory = std::bit_ceil<size_t>(std::clamp<int64_t>(part.size() / 2, 1, 1 << 14));
  known_patterns_.resize(memory);
  if (mirror) {
    store.values = std::move(mirror_.emplace(a, part, least_fill, from_memory).values);
    used_values_ = store.values.size();
  } else {
    known_values_.resize(memory);
    store.values = Buffer<double>((a.start[part.end] - a.start[part.begin]) / least_fill * kLanes);
  }
  if (from_memory)
    store.lookahead = mirror ? mirror_->lookahead() : StripLookahead{6144, 0, vector_bytes(Coding::full)};
}

void StripWriter::finish() { store_.values.truncate(used_values_); }

StripWriter::Tally& StripWriter::tally(int32_t offset) {
  uint32_t place = static_cast<uint32_t>(offset) * 0x9E3779B1U / (UINT32_MAX / kTallies + 1);
  while (tallies_[place].count > 0 && tallies_[place].offset != offset) place = (place + 1) % kTallies;
  return tallies_[place];
}

void StripWriter::choose_diagonals(std::span<const Row> rows, int64_t first_row) {
  for (Tally* old : tallied_) *old = {};
  tallied_.clear();
  for (int lane = 0; lane < kLanes; ++lane) {
    if (rows[lane].length > kLongestRow) continue;
    for (const int32_t column : rows[lane].columns()) {
      const auto offset = static_cast<int32_t>(column - first_row - lane);
      Tally& found = tally(offset);
      found.offset = offset;
      if (found.count++ == 0) tallied_.push_back(&found);
    }
  }
  pattern_.clear();
  for (const Tally* found : tallied_) {
    const int64_t first_column = first_row + found->offset;
    if (first_column < 0 || first_column + kLanes > cols_) continue;
    if (mirror_) {
      if (const auto start = mirror_->start_of(first_row, found->offset)) pattern_.push_back({found->offset, *start});
    } else if (found->count >= least_fill_) {
      pattern_.push_back({found->offset, 0});
    }
  }
  std::ranges::sort(pattern_, {}, &Diagonal::column);
  for (int32_t step = 0; step < std::ssize(pattern_); ++step) {
    tally(pattern_[step].column).step = step;
    if (!mirror_) pattern_[step].values = step * kLanes;
  }
}

Strip StripWriter::write_strip(std::span<Row> rows, int64_t first_row) {
  choose_diagonals(rows, first_row);
  if (pattern_.empty()) return {share_pattern(rows), 0};
  any_diagonals_ = true;
  double* values = store_.values.data() + used_values_;
  if (!mirror_) std::fill_n(values, pattern_.size() * kLanes, kPadding);
  for (int lane = 0; lane < kLanes; ++lane) {
    rows[lane] = leftovers_.sift(rows[lane], [&](int32_t column, double value) {
      const int32_t step = tally(static_cast<int32_t>(column - first_row - lane)).step;
      if (step >= 0 && !mirror_) values[step * kLanes + lane] = stored_value(value);
      return step >= 0;
    });
  }
  return {share_pattern(rows), mirror_ ? mirror_->vector_of(first_row) : share_values()};
}

uint32_t StripWriter::share_pattern(std::span<const Row> left) {
  std::vector<Diagonal>& all = store_.patterns;
  const Diagonal head{static_cast<int32_t>(pattern_.size()), std::ranges::count(left, 0, &Row::length) < kLanes};
  uint32_t& known =
      known_patterns_[(hash_of(pattern_.data(), pattern_.size()) + head.values) & (known_patterns_.size() - 1)];
  if (all[known] != head || !std::equal(pattern_.begin(), pattern_.end(), all.begin() + known + 1)) {
    known = static_cast<uint32_t>(all.size());
    all.push_back(head);
    all.insert(all.end(), pattern_.begin(), pattern_.end());
  }
  return known;
}

/// The new values lie just past the used ones, and stay only if no earlier strip has the same.
uint32_t StripWriter::share_values() {
  const double* values = store_.values.data() + used_values_;
  const int64_t count = std::ssize(pattern_) * kLanes;
  uint32_t& known = known_values_[hash_of(values, count) & (known_values_.size() - 1)];
  const int64_t earlier = int64_t{known} * kLanes;
  if (earlier + count > used_values_ || std::memcmp(&store_.values[earlier], values, count * sizeof(double)) != 0) {
    known = static_cast<uint32_t>(used_values_ / kLanes);
    used_values_ += count;
  }
  return known;
}

void StripWriter::write(std::span<Row> rows, Window& window) {
  leftovers_.reset(rows);
  strips_.clear();
  any_diagonals_ = false;
  for (size_t row = 0; row + kLanes <= rows.size(); row += kLanes)
    strips_.push_back(write_strip(rows.subspan(row, kLanes), window.first_row + static_cast<int64_t>(row)));
  if (!any_diagonals_) return;
  auto* strips = control_.take<Strip>(std::ssize(strips_));
  std::ranges::copy(strips_, strips);
  window.strips = strips;
}

}  // namespace spmvlab::packed
