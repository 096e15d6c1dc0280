#include <gmock/gmock.h>
#include <omp.h>

#include <cmath>
#include <spmvlab/spmvlab.hpp>
#include <thread>

#include "kernels/core/reference.hpp"
#include "runtime/sources/source.hpp"

namespace spmvlab {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Vector = std::vector<double>;

const std::vector<int64_t> kStart{0, 0, 3, 4};
const std::vector<int32_t> kUnsorted{2, 0, 2, 1};
const Vector kValues{1, 2, 3, 5};

Vector product(const Matrix& a) {
  Vector x(a.cols());
  Vector y(a.rows(), NAN);
  for (int64_t j = 0; j < a.cols(); ++j) x[j] = test_value(j);
  a.multiply(x, y);
  return y;
}

std::optional<std::string> mismatch(const Matrix& a, const Csr& csr) {
  return Reference(csr.view(), 1, [](int64_t j) { return test_value(j); }, 0, {}).first_mismatch(product(a).data());
}

TEST(Library, TakesUnsortedAndRepeatedColumns) {
  Matrix a(3, 3, kStart, kUnsorted, kValues);
  Vector y{1, 1, 1};
  a.multiply(Vector{1, 10, 100}, y, 2, -1);
  EXPECT_THAT(y, ElementsAre(-1, 803, 99));
  a.update_values(kStart, kUnsorted, Vector{1, 0, 1, -1});
  a.multiply(Vector{1, 10, 100}, y);
  EXPECT_THAT(y, ElementsAre(0, 200, -10));
}

TEST(Library, MultipliesBlocksAndLeavesTheirGapsAlone) {
  const Matrix a(3, 3, kStart, kUnsorted, kValues);
  Vector by_rows(9, 7);
  ASSERT_EQ(spmvlab_multiply_block(a.handle(), 2, 1, 1, Vector{1, 2, 10, 20, 100, 200}.data(), 2, 1, by_rows.data(), 3),
            0);
  EXPECT_THAT(by_rows, ElementsAre(7, 7, 7, 409, 811, 7, 57, 107, 7));
  Vector by_columns(6, NAN);
  a.multiply_block(2, false, Vector{1, 10, 100, 2, 20, 200}, by_columns);
  EXPECT_THAT(by_columns, ElementsAre(0, 402, 50, 0, 804, 100));
}

TEST(Library, BlocksFollowUpdatesAndServeSeveralThreads) {
  constexpr int64_t kVectors = 5;
  Csr csr = open_source("mesh:n=3000,dof=3,values=symmetric")->read_all();
  Matrix a(csr.rows, csr.cols, csr.start, csr.col, csr.val);
  const auto check = [&](bool row_major) {
    const auto at = [&](int64_t i, int64_t v) { return row_major ? i * kVectors + v : v * csr.rows + i; };
    Vector x(kVectors * csr.cols);
    Vector y(kVectors * csr.rows, NAN);
    for (int64_t k = 0; k < std::ssize(x); ++k) x[k] = test_value(k);
    a.multiply_block(kVectors, row_major, x, y);
    for (int64_t v = 0; v < kVectors; ++v) {
      Vector one(csr.rows);
      for (int64_t i = 0; i < csr.rows; ++i) one[i] = y[at(i, v)];
      const Reference reference(csr.view(), 1, [&](int64_t j) { return x[at(j, v)]; }, 0, {});
      EXPECT_EQ(reference.first_mismatch(one.data()), std::nullopt);
    }
  };
  for (int update = 0; update < 3; ++update) {
    std::thread other(check, true);
    check(update == 0);
    other.join();
    for (int64_t k = 0; k < csr.nnz(); ++k) csr.val[k] = test_value(k, update);
    a.update_values(csr.start, csr.col, csr.val);
  }
}

TEST(Library, NamesWhatIsWrongAndKeepsTheMatrix) {
  const auto fails_with = [](const std::string& text) {
    return testing::ThrowsMessage<std::runtime_error>(HasSubstr(text));
  };
  EXPECT_THAT([] { Matrix(3, 2, kStart, kUnsorted, kValues); }, fails_with("col[0] is 2"));
  EXPECT_THAT([] { Matrix(3, 3, kStart, kUnsorted, kValues, "packd"); }, fails_with("did you mean 'packed'"));
  Matrix a(3, 3, kStart, kUnsorted, kValues);
  const Vector before = product(a);
  Vector x(3);
  EXPECT_THAT([&] { a.multiply(x, x); }, fails_with("overlap"));
  EXPECT_THAT([&] { a.update_values(kStart, std::vector{2, 1, 2, 1}, kValues); }, fails_with("not those"));
  Matrix tall(3, 2, std::vector<int64_t>{0, 1, 2, 3}, std::vector{0, 0, 1}, kValues);
  EXPECT_THAT([&] { tall.update_values(std::vector<int64_t>{0, 1, 2, 3}, std::vector{0, 1, 0}, kValues); },
              fails_with("not those"));
  EXPECT_NE(spmvlab_multiply_block(a.handle(), 2, 1, 1, before.data(), 1, 0, x.data(), 2), 0);
  EXPECT_NE(spmvlab_multiply(nullptr, 1, nullptr, 0, nullptr), 0);
  std::thread([] { EXPECT_STREQ(spmvlab_last_error(), ""); }).join();
  EXPECT_EQ(product(a), before);
}

class EachEncoding : public testing::TestWithParam<std::pair<const char*, const char*>> {
 protected:
  EachEncoding() { omp_set_num_threads(3); }
  static Matrix make(const Csr& a, const std::string& kernel) {
    return {a.rows, a.cols, a.start, a.col, a.val, kernel};
  }

  static Csr generate(const std::string& values) { return open_source(GetParam().first + values)->read_all(); }
};

TEST_P(EachEncoding, FollowsUpdatesThatKeepAndBreakItsAssumptions) {
  for (const char* first : {",values=constant", ",values=symmetric"}) {
    Matrix a = make(generate(first), GetParam().second);
    double scale = 1;
    for (const char* values : {",values=symmetric,seed=1", ",values=symmetric,seed=1", ",values=constant",
                               ",values=random", ",values=random", ",values=symmetric"}) {
      Csr next = generate(values);
      scale += 0.25;
      for (double& value : next.val) value *= scale;
      a.update_values(next.start, next.col, next.val);
      EXPECT_EQ(mismatch(a, next), std::nullopt) << values << " as " << a.chosen();
      EXPECT_EQ(product(make(next, a.chosen())), product(a)) << values << " as " << a.chosen();
    }
  }
}

TEST_P(EachEncoding, GivesTheSameBitsFromAnyThreads) {
  const Matrix a = make(generate(",values=symmetric"), GetParam().second);
  const Vector expected = product(a);
  const auto check = [&] {
    for (int repeat = 0; repeat < 10; ++repeat) EXPECT_EQ(product(a), expected);
  };
  {
    const std::jthread other(check);
    omp_set_num_threads(5);
    check();
  }
#pragma omp parallel num_threads(3)
  check();
}

INSTANTIATE_TEST_SUITE_P(Library, EachEncoding,
                         testing::Values(std::pair{"stencil7:n=17", "auto"}, std::pair{"stencil7:n=17", "diagonals"},
                                         std::pair{"stencil27:n=13", "diagonals:triangles=one"},
                                         std::pair{"stencil27:n=13", "diagonals:triangles=one,from=memory"},
                                         std::pair{"mesh:n=900,dof=3", "packed:streams=one"},
                                         std::pair{"mesh:n=900,dof=3", "packed:triangles=one"},
                                         std::pair{"mesh:n=900,dof=3", "bcsr:triangles=one"},
                                         std::pair{"mesh:n=2000,order=shuffled", "packed:order=bfs"},
                                         std::pair{"mesh:n=5000", "bins"}, std::pair{"mesh:n=900", "sell"},
                                         std::pair{"mesh:n=900", "csr-scalar"}));

}  // namespace
}  // namespace spmvlab
