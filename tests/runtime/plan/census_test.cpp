#include "runtime/plan/census.hpp"

#include <gmock/gmock.h>

#include <set>

#include "runtime/plan/scheme.hpp"
#include "tests/support/matrices.hpp"

namespace spmvlab {
namespace {

/// Entry by entry and pair by pair.
void expect_a_plain_count(const CsrView& a, const Ownership& ownership) {
  constexpr int kPerNode = 3;
  const int ranks = ownership.ranks();
  std::vector<int64_t> nnz(ranks);
  std::vector<std::set<int64_t>> used(ranks);
  for (int64_t row = 0; row < a.rows; ++row) {
    for (int64_t k = a.start[row]; k < a.start[row + 1]; ++k) {
      const int rank = ownership.place(row, a.col[k]).rank;
      ++nnz[rank];
      used[rank].insert(a.col[k]);
    }
  }
  const bool halo = ownership.exchange == Ownership::Exchange::halo;
  const Census census = take_census(a, ownership, kPerNode);
  for (int from = 0; from < ranks; ++from) {
    const Range own = ownership.x_owners.of(from);
    Flow sent;
    int64_t far_bytes = 0;
    for (int to = 0; to < ranks; ++to) {
      const int64_t needed = std::distance(used[to].lower_bound(own.begin), used[to].lower_bound(own.end));
      const int64_t bytes = halo && to != from ? 8 * needed : ownership.bytes(from, to);
      sent += {bytes, bytes > 0 ? 1 : 0};
      if (halo && from / kPerNode != to / kPerNode) far_bytes += bytes;
    }
    ASSERT_EQ(census.sent[from], sent) << "rank " << from;
    ASSERT_EQ(census.halo.far[from].out.bytes, far_bytes) << "rank " << from;
    ASSERT_EQ(census.main[from].nnz + census.remote[from].nnz, nnz[from]) << "rank " << from;
  }
}

TEST(Census, EqualsAPlainCount) {
  std::vector<Rows> matrices(4);
  matrices[0].csr = open_source("rmat:scale=13,row=2")->read_all();
  matrices[1].csr = open_source("stencil7:n=6")->read_all();
  matrices[2].csr = test::matrix_of(5, 90000, {{1, 0, 1}, {1, 89999, 1}, {3, 4500, 1}});
  matrices[3].csr = test::matrix_of(50, 2, {{0, 1, 1}, {7, 0, 1}, {49, 1, 1}});
  for (const Rows& a : matrices) {
    Cutter cutter(a);
    for (const int ranks : {1, 2, 7, 12, 64}) {
      for (const bool by_entries : {false, true}) {
        const Shares shares{by_entries, std::vector<double>(ranks, 1)};
        for (const std::string& mapping : mapping_names()) {
          SCOPED_TRACE(testing::Message() << a.csr.rows << " rows, " << mapping << " on " << ranks);
          expect_a_plain_count(a.csr.view(), Ownership::of(mapping, cutter.rows(shares), cutter, shares));
        }
      }
    }
  }
}

TEST(Census, CountsCollectivesOfMoreRanksThanPairsCouldBeListedFor) {
  constexpr int64_t kRanks = 1 << 18;
  const Rows a{test::matrix_of(kRanks, kRanks, {{0, 0, 1}})};
  Cutter cutter(a);
  const Shares shares{false, std::vector<double>(kRanks, 1)};
  const auto first_of = [&](const std::string& mapping) {
    return Ownership::of(mapping, cutter.rows(shares), cutter, shares).sent().front();
  };
  EXPECT_EQ(first_of("row"), (Flow{8 * (kRanks - 1), kRanks - 1}));
  EXPECT_EQ(first_of("arbitrary"), (Flow{16 * (kRanks - 1), kRanks - 1}));
  EXPECT_EQ(first_of("checkerboard"), (Flow{8 * 512 * 511, 511}));
}

}  // namespace
}  // namespace spmvlab
