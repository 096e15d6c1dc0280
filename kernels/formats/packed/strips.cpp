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

StripWriter::StripWriter(const CsrView& a, Range part, const StripOptions& options, StripStore& store, Arena& control)
    : cols_(a.cols), part_(part), options_(options), store_(store), control_(control) {
  const auto memory = std::bit_ceil<size_t>(std::clamp<int64_t>(part.size() / 2, 1, 1 << 14));
  known_patterns_.resize(memory);
  if (options.mirror) {
    store.values = std::move(mirror_.emplace(a, part, options.least_fill, options.from_memory).values);
    used_values_ = store.values.size();
    if (options.from_memory) far_ = mirror_->far_distance().value_or(0);
  } else {
    known_values_.resize(memory);
    store.values = Buffer<double>((a.start[part.end] - a.start[part.begin]) / options.least_fill * kLanes);
  }
}

void StripWriter::finish() { store_.values.truncate(used_values_); }

StripWriter::Tally& StripWriter::tally(int32_t offset) {
  uint32_t place = static_cast<uint32_t>(offset) * 0x9E3779B1U / (UINT32_MAX / kTallies + 1);
  while (tallies_[place].count > 0 && tallies_[place].offset != offset) place = (place + 1) % kTallies;
  return tallies_[place];
}

void StripWriter::count(int32_t offset) {
  Tally& found = tally(offset);
  found.offset = offset;
  if (found.count++ == 0) tallied_.push_back(&found);
}

/// A strip that has most of the mirrored diagonals takes all, and so the pattern of its neighbours.
void StripWriter::count_absent_diagonals() {
  const std::vector<int64_t>& distances = mirror_->distances();
  if (std::ssize(distances) > kLongestRow) return;
  int64_t present = 0;
  for (const int64_t distance : distances)
    for (const int64_t offset : {-distance, distance}) present += tally(static_cast<int32_t>(offset)).count > 0;
  if (present < std::ssize(distances) || present == 2 * std::ssize(distances)) return;
  for (const int64_t distance : distances)
    for (const int64_t offset : {-distance, distance}) count(static_cast<int32_t>(offset));
}

void StripWriter::choose_diagonals(std::span<const Row> rows, int64_t first_row) {
  for (Tally* old : tallied_) *old = {};
  tallied_.clear();
  for (int lane = 0; lane < kLanes; ++lane)
    if (rows[lane].length <= kLongestRow)
      for (const int32_t column : rows[lane].columns()) count(static_cast<int32_t>(column - first_row - lane));
  if (mirror_) count_absent_diagonals();
  pattern_.clear();
  for (const Tally* found : tallied_) {
    const int64_t first_column = first_row + found->offset;
    if (first_column < 0 || first_column + kLanes > cols_) continue;
    if (mirror_) {
      if (const auto start = mirror_->start_of(first_row, found->offset)) pattern_.push_back({found->offset, *start});
    } else if (found->count >= options_.least_fill) {
      pattern_.push_back({found->offset, 0});
    }
  }
  std::ranges::sort(pattern_, {}, &Diagonal::column);
  for (int32_t step = 0; step < std::ssize(pattern_); ++step) {
    tally(pattern_[step].column).step = step;
    if (!mirror_) pattern_[step].values = step * kLanes;
  }
}

void StripWriter::write_strip(std::span<Row> rows, int64_t first_row) {
  choose_diagonals(rows, first_row);
  double* values = store_.values.data() + used_values_;
  if (!mirror_) std::fill_n(values, pattern_.size() * kLanes, kPadding);
  for (int lane = 0; lane < kLanes && !pattern_.empty(); ++lane) {
    rows[lane] = leftovers_.sift(rows[lane], [&](int32_t column, double value) {
      const int32_t step = tally(static_cast<int32_t>(column - first_row - lane)).step;
      if (step >= 0 && !mirror_) values[step * kLanes + lane] = stored_value(value);
      return step >= 0;
    });
  }
  const uint32_t vector = mirror_ ? mirror_->vector_of(first_row) : share_values();
  const auto near = lead() > 0 ? std::ranges::upper_bound(pattern_, -far_, {}, &Diagonal::column) : pattern_.begin();
  if (lead() > 0) early_strips_.push_back({share_pattern({pattern_.begin(), near}, false), vector});
  strips_.push_back(
      {share_pattern({near, pattern_.end()}, std::ranges::count(rows, 0, &Row::length) < kLanes), vector});
}

uint32_t StripWriter::share_pattern(std::span<const Diagonal> pattern, bool has_slices) {
  std::vector<Diagonal>& all = store_.patterns;
  const Diagonal head{static_cast<int32_t>(pattern.size()), has_slices};
  uint32_t& known =
      known_patterns_[(hash_of(pattern.data(), pattern.size()) + head.values) & (known_patterns_.size() - 1)];
  if (all[known] != head || !std::equal(pattern.begin(), pattern.end(), all.begin() + known + 1)) {
    known = static_cast<uint32_t>(all.size());
    all.push_back(head);
    all.append_range(pattern);
  }
  return known;
}

/// The new values lie just past the used ones, and stay only if no earlier strip has the same.
uint32_t StripWriter::share_values() {
  if (pattern_.empty()) return 0;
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

int64_t StripWriter::steps_of(std::span<const Strip> strips) const {
  int64_t steps = 0;
  for (const Strip strip : strips) steps += store_.patterns[strip.pattern].column;
  return steps;
}

StripLookahead StripWriter::lookahead(Range values, int64_t steps) const {
  if (!options_.from_memory || steps == 0 || values.size() == 0 || values.begin >= store_.values.size()) return {};
  const int64_t step = std::min<int64_t>(ceil_div(kStripsTogether * 8 * values.size(), steps), INT16_MAX);
  return {reinterpret_cast<const std::byte*>(&store_.values[values.begin]), static_cast<int32_t>(step)};
}

/// It prefetches for the first `begun` rows of the window that runs next, and before the part's start for all.
Window StripWriter::early_window(const Window& window, int64_t steps, int64_t begun) {
  const int64_t next = window.first_row + window.rows - lead();
  const Range rows{next > part_.begin ? next : next - window.rows + begun, next + begun};
  return {.first_row = window.first_row,
          .rows = window.rows,
          .from_memory = true,
          .strips = store_.early.copy(early_strips_),
          .lookahead = lookahead(mirror_->ahead_of(rows), steps)};
}

std::optional<Window> StripWriter::write(std::span<Row> rows, Window& window) {
  leftovers_.reset(rows);
  strips_.clear();
  early_strips_.clear();
  const int64_t first_value = used_values_;
  for (int64_t row = 0; row + kLanes <= window.rows; row += kLanes)
    write_strip(rows.subspan(row, kLanes), window.first_row + row);
  const int64_t steps = steps_of(strips_);
  const int64_t early_steps = steps_of(early_strips_);
  if (steps + early_steps == 0) return std::nullopt;

  const int64_t begun = window.rows * early_steps / (steps + early_steps);
  const bool follows_early = window.first_row + lead() <= part_.end;
  const Range own{window.first_row + (follows_early ? begun : 0), window.first_row + window.rows};
  window.strips = control_.copy(strips_);
  window.lookahead = lookahead(mirror_ ? mirror_->ahead_of(own) : Range{first_value, used_values_}, steps);
  if (early_steps == 0) return std::nullopt;
  window.adds = true;
  return early_window(window, early_steps, begun);
}

}  // namespace spmvlab::packed
