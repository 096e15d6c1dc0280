// The classic formats' sizes, arrays and choices. Whether they multiply rightly is the conformance suite's business.
#include <gmock/gmock.h>

#include <map>

#include "kernels/catalog.hpp"
#include "kernels/core/error.hpp"
#include "kernels/core/reference.hpp"
#include "kernels/core/survey.hpp"
#include "runtime/sources/source.hpp"
#include "tests/kernels/sizes.hpp"
#include "tests/support/matrices.hpp"

namespace spmvlab {
namespace {

using test::matrix_of;
using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;
using Arrays = std::map<std::string, std::vector<double>>;

Csr generate(const std::string& spec) { return open_source(spec)->read_all(); }

/// Those rows and columns of `a`, numbered from 0, as a mapping would cut them out.
Csr cut(const Csr& a, Range rows, Range cols) {
  std::vector<test::Entry> entries;
  for (int64_t row = rows.begin; row < rows.end; ++row)
    for (int64_t k = a.start[row]; k < a.start[row + 1]; ++k)
      if (cols.contains(a.col[k])) entries.push_back({row - rows.begin, a.col[k] - cols.begin, a.val[k]});
  return matrix_of(rows.size(), cols.size(), entries);
}

std::vector<Storage> counted_formats(const Csr& a) {
  std::vector<Storage> all;
  for (const Variant& variant : catalog())
    if (variant.storage) std::ranges::move(variant.storage(a.view()), std::back_inserter(all));
  return all;
}

Storage storage_in(const std::string& format, const Csr& a) { return find_named("format", format, counted_formats(a)); }

Arrays arrays_in(const std::string& format, const Csr& a) {
  Arrays arrays;
  for (const TextbookArray& array : storage_in(format, a).arrays())
    std::visit([&](const auto& items) { arrays[array.name].assign(items.begin(), items.end()); }, array.items);
  return arrays;
}

TEST(Formats, CountWordsAsTextbooksDo) {
  const Csr a = matrix_of(5, 5, {{0, 0, 1}, {0, 3, 2}, {1, 1, 3}, {2, 4, 4}, {3, 0, 5}, {4, 4, 6}});
  EXPECT_EQ(storage_in("dense", a).words, 25);
  EXPECT_EQ(storage_in("coo", a).words, 18);
  EXPECT_EQ(storage_in("csr", a).words, 18);
}

TEST(Formats, GiveTheTextbookArrays) {
  EXPECT_EQ(arrays_in("csc", matrix_of(3, 4, {{0, 0, 1}, {0, 1, 2}, {1, 3, 3}, {2, 3, 4}})),
            (Arrays{{"start", {0, 1, 2, 2, 4}}, {"row", {0, 0, 1, 2}}, {"val", {1, 2, 3, 4}}}));
  // 1 . 2
  // . . 3
  // 4 5 6
  const Csr a = matrix_of(3, 3, {{0, 0, 1}, {0, 2, 2}, {1, 2, 3}, {2, 0, 4}, {2, 1, 5}, {2, 2, 6}});
  for (const auto& [format, arrays] : std::map<std::string, Arrays>{
           {"dense", {{"val", {1, 0, 2, 0, 0, 3, 4, 5, 6}}}},
           {"coo", {{"row", {0, 0, 1, 2, 2, 2}}, {"col", {0, 2, 2, 0, 1, 2}}, {"val", {1, 2, 3, 4, 5, 6}}}},
           {"csr", {{"start", {0, 2, 3, 6}}, {"col", {0, 2, 2, 0, 1, 2}}, {"val", {1, 2, 3, 4, 5, 6}}}},
           {"msr", {{"diagonal", {1, 0, 6}}, {"start", {0, 1, 2, 4}}, {"col", {2, 2, 0, 1}}, {"val", {2, 3, 4, 5}}}},
           {"dia", {{"offset", {-2, -1, 0, 1, 2}}, {"val", {0, 0, 4, 0, 0, 5, 1, 0, 6, 0, 3, 0, 2, 0, 0}}}},
           {"jds",
            {{"order", {2, 0, 1}}, {"start", {0, 3, 5, 6}}, {"col", {0, 0, 2, 1, 2, 2}}, {"val", {4, 1, 3, 5, 2, 6}}}},
           {"ell", {{"col", {0, 2, 0, 2, -1, 1, -1, -1, 2}}, {"val", {1, 3, 4, 2, 0, 5, 0, 0, 6}}}},
           {"skyline",
            {{"row_start", {0, 1, 2, 5}}, {"lower", {1, 0, 4, 5, 6}}, {"col_start", {0, 0, 0, 2}}, {"upper", {2, 3}}}}})
    EXPECT_EQ(arrays_in(format, a), arrays) << format;
  EXPECT_EQ(
      arrays_in("bcsr", matrix_of(2, 6, {{0, 0, 1}, {0, 1, 2}, {1, 0, 3}, {1, 1, 4}, {0, 4, 5}, {0, 5, 6}, {1, 5, 7}})),
      (Arrays{{"start", {0, 2}}, {"col", {0, 2}}, {"val", {1, 2, 3, 4, 5, 6, 0, 7}}}));
}

TEST(Formats, CountWhatTheyBuildAndPrint) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 60; ++trial) {
    const Csr a = test::random_matrix(random);
    for (const Storage& storage : counted_formats(a)) {
      SCOPED_TRACE(storage.name + " in trial " + std::to_string(trial));
      const auto build = [&] { return Kernel::parse(storage.kernel).prepare(a.view(), {.parts = 1}); };
      if (const auto reason = why_declined(a.view(), storage)) {
        EXPECT_THAT(build, ThrowsMessage<Unsuitable>(*reason));
        continue;
      }
      EXPECT_EQ(storage.bytes, build().op->traffic().resident_bytes - 8 * a.rows);
      if (a.rows > 200 || a.cols > 200) continue;
      size_t words = 0;
      for (const TextbookArray& array : storage.arrays())
        words += std::visit([](const auto& items) { return items.size(); }, array.items);
      EXPECT_EQ(storage.words, words);
    }
  }
}

TEST(Formats, OfferEveryValueForUpdates) {
  const Csr a = generate("mesh:n=60,dof=2");
  const std::vector<double> expected(a.val.begin(), a.val.end());
  for (const Storage& storage : counted_formats(a)) {
    const Prepared prepared = Kernel::parse(storage.kernel).prepare(a.view(), {.parts = 2});
    const ValueArrays arrays = prepared.op->value_arrays();
    std::vector<double> values;
    for (const std::span<double> array : arrays.value())
      std::ranges::copy_if(array, std::back_inserter(values), [](double value) { return value != 0; });
    EXPECT_TRUE(std::ranges::is_permutation(values, expected)) << storage.name;
  }
}

TEST(Formats, DeclineAFillThatWouldExplode) {
  // An arrow, whose first row and column are full. Most of these formats would need tens of gigabytes.
  constexpr int64_t kSize = 100'000;
  std::vector<test::Entry> entries;
  for (int64_t k = 0; k < kSize; ++k) entries.insert(entries.end(), {{0, k, 1}, {k, 0, 1}});
  const Csr a = matrix_of(kSize, kSize, entries);
  for (const auto& [kernel, figure] :
       std::map<std::string, std::string>{{"dense", "80000.0 MB for 100000 x 100000 values, 25000.1 times"},
                                          {"dia", "199999 diagonals"},
                                          {"skyline", "a profile of 10000000000 values"},
                                          {"sell:c=all,sigma=1", "100000 rows padded to 100000 entries"},
                                          {"bcsr:block=8", "12.9 MB for 24999 blocks of 8 x 8"}}) {
    const auto build = [&a, spec = kernel] { Kernel::parse(spec).prepare(a.view()); };
    EXPECT_THAT(build, ThrowsMessage<Unsuitable>(AllOf(HasSubstr(figure), HasSubstr("the limit is 4 times"))));
  }
}

TEST(Formats, TakeAnyFillOfASmallMatrix) {
  EXPECT_NO_THROW(Kernel::parse("dense").prepare(matrix_of(1024, 1024, {}).view()));
  EXPECT_THROW(Kernel::parse("dense").prepare(matrix_of(1100, 1100, {}).view()), Unsuitable);
}

TEST(Formats, NeedNoMemoryForColumnsThatAreNotUsed) {
  const Csr a = matrix_of(2, kMaxDimension, {{0, 0, 1}, {0, kMaxDimension - 1, 2}, {1, 1, 3}});
  for (const Storage& storage : counted_formats(a))
    EXPECT_EQ(storage.bytes < 1000, storage.name != "dense") << storage.name;
}

TEST(Formats, AreCompactOnMatricesThatSuitThem) {
  for (const auto& [matrix, kernel, least, most] : std::vector<std::tuple<std::string, std::string, double, double>>{
           {"stencil7:n=41", "dia", 8, 8.2},
           {"stencil7:n=41", "msr", 11.9, 12.1},
           {"stencil7:n=41", "coo", 16, 16},
           {"stencil7:n=41", "sell:c=all,sigma=1", 10, 11},
           {"banded:n=30000,width=20", "jds", 12, 12.2},
           {"banded:n=30000,row=9,width=8", "skyline", 8, 16},
           {"mesh:n=3000,dof=3", "bcsr", 8.4, 8.5},
           {"dense:n=603", "dense", 8, 8}})
    EXPECT_THAT(bytes_an_entry(kernel, generate(matrix)), AllOf(testing::Ge(least), testing::Le(most))) << kernel;
}

TEST(Formats, BcsrFindsTheBlocksEvenWhereAMappingHasCutThem) {
  for (int dof = 1; dof <= 8; ++dof) {
    const Csr whole = generate("mesh:n=400,dof=" + std::to_string(dof));
    for (const int64_t first : {0, 1, 5}) {
      const Csr a = cut(whole, {first, whole.rows - 1}, {2 * first, whole.cols - 1});
      EXPECT_EQ(Spec::parse(Kernel::parse("bcsr").prepare(a.view()).spec).integer("block"), dof);
      EXPECT_LT(bytes_an_entry("bcsr", a), 8.4 + 4.0 / (dof * dof)) << dof << " from " << first;
    }
  }
}

TEST(Formats, FollowTheDiagonalOfABlock) {
  const Csr stencil = generate("stencil7:n=12");
  EXPECT_EQ(diagonal_offset(stencil.view()), 0);
  EXPECT_EQ(diagonal_offset(generate("uniform:n=50000").view()), 0);
  EXPECT_LT(bytes_an_entry("msr", cut(stencil, {700, 1200}, {0, stencil.cols})), 12.1);
  const Csr band = generate("banded:n=9000,row=9,width=8");
  for (const auto& [rows, cols] : {std::pair<Range, Range>{{3000, 6000}, {0, 9000}}, {{0, 9000}, {3000, 6000}}})
    EXPECT_LT(bytes_an_entry("skyline", cut(band, rows, cols)), 18);
  // The corner of a band, as the checkerboard leaves it beside the diagonal.
  EXPECT_LT(storage_in("skyline", cut(band, {3000, 6000}, {0, 3000})).bytes, 5 * 3000);
}

}  // namespace
}  // namespace spmvlab
