#include "runtime/sources/ordering.hpp"

#include <barrier>
#include <map>
#include <numeric>
#include <thread>

#include "runtime/sources/cuthill_mckee.hpp"
#include "tests/runtime/sources/helpers.hpp"
#include "tests/support/matrices.hpp"

namespace spmvlab::test {
namespace {

class Held final : public Source {
 public:
  explicit Held(const Csr& a) : a_(a.view()) {}
  std::string name() const override { return "held"; }
  std::string identity() const override { return "held"; }
  Shape shape() const override { return {a_.rows, a_.cols, a_.nnz()}; }
  Csr read(Range rows) const override { return copy_rows(a_, rows); }

 private:
  CsrView a_;
};

Csr ordered(const Csr& a, const std::string& ordering) {
  return with_ordering(std::make_unique<Held>(a), ordering)->read_all();
}

int64_t bandwidth(const Csr& a) {
  int64_t widest = 0;
  for (int64_t row = 0; row < a.rows; ++row)
    for (int64_t k = a.start[row]; k < a.start[row + 1]; ++k) widest = std::max(widest, std::abs(a.col[k] - row));
  return widest;
}

std::vector<int32_t> rcm_of(int64_t size, const std::vector<Entry>& edges) {
  const Buffer<int32_t> order = reverse_cuthill_mckee(matrix_of(size, size, edges).view());
  return {order.begin(), order.end()};
}

/// What each of `size` readers gets, or the message that it throws. Threads stand for ranks.
std::vector<std::pair<Csr, std::string>> read_by(const Source& source, int size) {
  using Lists = std::vector<std::vector<spmvlab::Entry>>;
  std::barrier meet(size);
  std::vector<int64_t> terms(size);
  std::vector<Lists> sent(size);
  std::vector<std::pair<Csr, std::string>> results(size);
  const auto read = [&](int rank) {
    const auto sum = [&](int64_t term) {
      terms[rank] = term;
      meet.arrive_and_wait();
      const int64_t total = std::reduce(terms.begin(), terms.end());
      meet.arrive_and_wait();
      return total;
    };
    const auto exchange = [&](Lists lists) {
      sent[rank] = lists;
      meet.arrive_and_wait();
      for (int from = 0; from < size; ++from) lists[from] = sent[from][rank];
      meet.arrive_and_wait();
      return lists;
    };
    results[rank].second =
        refusal([&] { results[rank].first = source.read_together({rank, size, sum, exchange}).csr; });
  };
  std::vector<std::jthread> ranks(size);
  for (int rank = 0; rank < size; ++rank) ranks[rank] = std::jthread(read, rank);
  ranks.clear();
  return results;
}

TEST(Ordering, IsAPermutationThatPreservesTheProduct) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 60; ++trial) {
    // Each value names its entry, so the permutations can be read from the result.
    Csr a = random_matrix(random);
    std::iota(a.val.begin(), a.val.end(), 0);
    for (const std::string ordering : {"random", "rcm"}) {
      if (ordering == "rcm" && a.rows != a.cols) continue;
      const Csr b = ordered(a, ordering);
      ASSERT_TRUE(validate(b.view()));
      ASSERT_EQ(std::tuple(b.rows, b.cols, b.nnz()), std::tuple(a.rows, a.cols, a.nnz()));
      std::map<int64_t, int64_t> old_row;
      std::map<int64_t, int64_t> own_old_col;
      auto& old_col = a.rows == a.cols ? old_row : own_old_col;
      for (int64_t row = 0; row < b.rows; ++row) {
        for (int64_t k = b.start[row]; k < b.start[row + 1]; ++k) {
          const auto entry = static_cast<int64_t>(b.val[k]);
          const int64_t was = std::ranges::upper_bound(a.start, entry) - a.start.begin() - 1;
          ASSERT_EQ(old_row.emplace(row, was).first->second, was);
          ASSERT_EQ(old_col.emplace(b.col[k], a.col[entry]).first->second, a.col[entry]);
        }
      }
      std::vector<double> x(a.cols);
      std::ranges::iota(x, 1);
      std::vector<double> moved_x(a.cols);
      for (const auto& [now, was] : old_col)
        if (now < a.cols) moved_x[now] = x[was];
      const auto y = multiply(a, x);
      const auto moved_y = multiply(b, moved_x);
      for (const auto& [now, was] : old_row) ASSERT_EQ(moved_y[now], y[was]);
    }
  }
}

TEST(Ordering, RcmRestoresTheBandwidthThatShufflingDestroys) {
  for (const char* spec : {"banded:n=5000,row=15,width=20", "mesh:n=8000", "stencil7:n=16"}) {
    const Csr a = load(spec);
    const Csr shuffled = ordered(a, "random");
    EXPECT_GT(bandwidth(shuffled), a.rows * 9 / 10) << spec;
    EXPECT_LT(bandwidth(ordered(shuffled, "rcm")), 2 * bandwidth(a)) << spec;
  }
}

TEST(Ordering, RcmStartsAtTheRimAndTakesNeighboursByDegree) {
  // 0 is in the middle of 6 - 5 - 0 - 1, and 1 leads to the leaf 3 and to 2 - 4. Edges are stored one way only, and
  // the entry on the diagonal adds nothing to the degree of 3.
  EXPECT_THAT(rcm_of(7, {{0, 5, 1}, {6, 5, 1}, {1, 0, 1}, {1, 2, 1}, {3, 1, 1}, {3, 3, 1}, {2, 4, 1}}),
              ElementsAre(4, 2, 3, 1, 0, 5, 6));
}

TEST(Ordering, RcmCoversManyComponentsAndAHub) {
  constexpr int64_t kSize = 90'000;
  std::vector<Entry> paths;
  std::vector<Entry> star;
  for (int64_t i = 0; i < kSize / 4; ++i) {  // the last quarter has no entries
    paths.insert(paths.end(), {{i, i + kSize / 4, 1}, {i, i + kSize / 2, 1}});
    star.push_back({7, 4 * i, 1});
  }
  EXPECT_EQ(bandwidth(ordered(matrix_of(kSize, kSize, paths), "rcm")), 1);
  auto order = rcm_of(kSize, star);
  EXPECT_EQ(order[kSize - 2], 7);
  std::ranges::sort(order);
  for (int32_t i = 0; i < kSize; ++i) ASSERT_EQ(order[i], i);
}

TEST(Ordering, IsTheSameForAnyRanksAndThreads) {
  const ScratchDir dir;
  const std::string tiny = dir.write("a.mtx", "%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n1 1 2\n2 1 3\n");
  for (const std::string& matrix : {std::string("rmat:scale=12,row=4"), tiny}) {
    for (const char* ordering : {"random", "rcm"}) {
      const auto source = with_ordering(open_source(matrix), ordering);
      expect_ranges_match_whole(*source);
      const Csr whole = source->read_all();
      for (int rank = 0; const auto& [rows, error] : read_by(*source, 3))
        EXPECT_TRUE(same_bits(rows, copy_rows(whole.view(), even_share(whole.rows, rank++, 3)))) << ordering << error;
    }
  }
}

TEST(Ordering, AReaderThatFailsLeavesNoneWaiting) {
  const ScratchDir dir;
  const std::string bad = dir.write("a.mtx", "%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 x\n");
  for (const char* ordering : {"random", "rcm"})
    EXPECT_THAT(read_by(*with_ordering(open_source(bad), ordering), 2)[0].second, HasSubstr("a.mtx:3"));
}

TEST(Ordering, RefusesWhatItCannotOrder) {
  const Csr wide = matrix_of(2, 3, {{0, 2, 1}});
  EXPECT_THROW(ordered(wide, "rcm"), Unsuitable);
  EXPECT_THROW(with_ordering(open_source("stencil7:n=2000"), "random"), Unsuitable);
  EXPECT_THAT(refusal([&] { ordered(wide, "rmc"); }), HasSubstr("unknown ordering 'rmc'"));
  EXPECT_TRUE(same_bits(ordered(wide, "natural"), wide));
  for (const char* ordering : {"random", "rcm"}) EXPECT_EQ(ordered(Csr(), ordering).rows, 0);
}

}  // namespace
}  // namespace spmvlab::test
