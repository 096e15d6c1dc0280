#include "runtime/sources/generators.hpp"

#include <bit>
#include <set>

#include "runtime/sources/random.hpp"
#include "tests/runtime/sources/helpers.hpp"

namespace spmvlab::test {
namespace {

std::vector<int64_t> sorted_lengths(const Csr& a) {
  std::vector<int64_t> lengths(a.rows);
  for (int64_t row = 0; row < a.rows; ++row) lengths[row] = a.view().length(row);
  std::sort(lengths.begin(), lengths.end());
  return lengths;
}

int64_t bandwidth(const Csr& a) {
  int64_t widest = 0;
  for (int64_t row = 0; row < a.rows; ++row)
    for (int64_t k = a.start[row]; k < a.start[row + 1]; ++k) widest = std::max(widest, std::abs(a.col[k] - row));
  return widest;
}

bool is_symmetric(const Csr& a) {
  std::vector<int64_t> next(a.start.begin(), a.start.end());
  for (int64_t row = 0; row < a.rows; ++row)
    for (int64_t k = a.start[row]; k < a.start[row + 1]; ++k) {
      const int64_t mirror = next[a.col[k]]++;
      if (mirror >= a.start[a.col[k] + 1] || a.col[mirror] != row || a.val[mirror] != a.val[k]) return false;
    }
  return true;
}

double mean_length(const Csr& a) { return static_cast<double>(a.nnz()) / a.rows; }

TEST(Generators, AreSortedSeededAndTheSameForAnyRangeAndThreadCount) {
  std::set<std::string> covered;
  for (const std::string spec :
       {"stencil7:n=25", "stencil27:n=17", "uniform:n=20000", "uniform:n=50,row=40", "banded:n=9000,width=70",
        "mesh:n=9001", "mesh:n=2003,dof=3,order=shuffled", "rmat:scale=13", "dense:n=300"}) {
    SCOPED_TRACE(spec);
    covered.insert(Spec::parse(spec).name);
    const auto source = open_source(spec);
    const Csr a = source->read_all();
    EXPECT_TRUE(validate(a.view()));
    EXPECT_NEAR(source->shape().estimated_nnz, a.nnz(), 0.15 * a.nnz());
    EXPECT_TRUE(same_bits(a, load(source->identity())));
    EXPECT_FALSE(same_bits(a, load(spec + ",seed=2")));
    expect_ranges_match_whole(*source);
  }
  EXPECT_EQ(covered.size(), generators().size());
}

TEST(Generators, WorkAtTheSmallestSizesWithTheirDefaults) {
  for (const Generator& generator : generators())
    for (const char* size : {"1", "2", "3"}) {
      const Csr a = load(Spec{generator.name, {{generator.parameters[0].name, size}}}.str());
      EXPECT_TRUE(validate(a.view()) && a.nnz() > 0) << generator.name << " " << size;
    }
}

TEST(Generators, GiveTheLastRowsOfTheLargestMatrices) {
  for (const char* spec : {"stencil27:n=1290", "uniform:n=2147483647", "banded:n=2147483647", "mesh:n=2147483647",
                           "mesh:n=700000000,dof=3,order=shuffled", "rmat:scale=30"}) {
    const auto source = open_source(spec);
    const Csr a = source->read({source->shape().rows - 1000, source->shape().rows});
    EXPECT_TRUE(validate(a.view()) && a.nnz() > 1000) << spec;
  }
}

TEST(Generators, MirrorValuesOnlyWhenAsked) {
  for (const std::string spec :
       {"stencil7:n=6", "stencil27:n=6", "dense:n=9", "mesh:n=3000", "mesh:n=500,dof=3,order=shuffled"}) {
    EXPECT_TRUE(is_symmetric(load(spec + ",values=symmetric"))) << spec;
    EXPECT_FALSE(is_symmetric(load(spec))) << spec;
  }
}

TEST(Generators, FillEveryMantissaBit) {
  const Csr a = load("dense:n=60");
  for (int bit = 0; bit < 52; ++bit) {
    const auto is_set = [&](double value) { return (std::bit_cast<uint64_t>(value) >> bit & 1) != 0; };
    EXPECT_NEAR(std::count_if(a.val.begin(), a.val.end(), is_set), 1800, 150) << "bit " << bit;
  }
}

TEST(Generators, GiveTheLaplacianForConstantValues) {
  const Csr seven = load("stencil7:n=3,values=constant");
  EXPECT_EQ(seven.nnz(), 7 * 27 - 6 * 9);
  EXPECT_EQ(row_sums(seven)[0], 6 - 3);
  EXPECT_EQ(row_sums(seven)[13], 0);
  const Csr twenty_seven = load("stencil27:n=3,values=constant");
  EXPECT_EQ(twenty_seven.nnz(), 7 * 7 * 7);
  EXPECT_EQ(row_sums(twenty_seven)[0], 26 - 7);
  EXPECT_EQ(row_sums(load("mesh:n=100,dof=2,values=constant")), std::vector<double>(200, 0));
}

TEST(Generators, UniformRowsAreEqualAndBandedRowsUneven) {
  EXPECT_EQ(sorted_lengths(load("uniform:n=100,row=9")), std::vector<int64_t>(100, 9));
  const Csr banded = load("banded:n=20000,row=15,width=40");
  EXPECT_NEAR(mean_length(banded), 15, 0.2);
  EXPECT_EQ(bandwidth(banded), 40);
  EXPECT_EQ(sorted_lengths(banded).front(), 1);
  EXPECT_EQ(sorted_lengths(banded).back(), 29);
}

TEST(Generators, MeshIsIrregularAndShufflingOnlyRenumbersIt) {
  const Csr natural = load("mesh:n=60000");
  const Csr shuffled = load("mesh:n=60000,order=shuffled");
  const auto lengths = sorted_lengths(natural);
  EXPECT_NEAR(mean_length(natural), 16, 0.5);
  EXPECT_GE(lengths[54000] - lengths[6000], 4);
  EXPECT_EQ(sorted_lengths(shuffled), lengths);
  EXPECT_LT(bandwidth(natural), 4000);
  EXPECT_GT(bandwidth(shuffled), 50000);
  EXPECT_EQ(load("mesh:n=500,dof=3").nnz(), 9 * load("mesh:n=500").nnz());
}

TEST(Generators, RmatHasItsHubsAtTheSameShuffledRowsAndColumns) {
  const Csr a = load("rmat:scale=14,row=4");
  EXPECT_NEAR(mean_length(a), 4, 0.05);
  std::vector<int64_t> uses(a.cols);
  for (const int32_t col : a.col) ++uses[col];
  const int64_t hub = std::max_element(uses.begin(), uses.end()) - uses.begin();
  EXPECT_NE(hub, 0);
  EXPECT_NEAR(a.view().length(hub), 1406, 30);  // 4 * 2^14 * 0.76^14
  EXPECT_NEAR(uses[hub], 1000, 400);            // as many, less the repeats
}

TEST(Bijection, IsUndoneByItsInverse) {
  for (const int64_t size : {1, 2, 3, 64, 65, 1000}) {
    const Bijection shuffle(size, 7);
    for (int64_t i = 0; i < size; ++i) {
      ASSERT_LT(shuffle.forward(i), size);
      ASSERT_EQ(shuffle.backward(shuffle.forward(i)), i);
    }
  }
}

TEST(Specs, NameIsAsWrittenAndIdentityIsComplete) {
  const auto source = open_source("mesh: dof = 2, n=10");
  EXPECT_EQ(source->name(), "mesh:dof=2,n=10");
  EXPECT_EQ(source->identity(), "mesh:n=10,dof=2,order=natural,values=random,seed=1");
}

TEST(Specs, MistakesAreNamed) {
  EXPECT_THAT(load_error("stencl27:n=5"), HasSubstr("did you mean 'stencil27'"));
  EXPECT_THAT(load_error("bandid"), AllOf(HasSubstr("no such file"), HasSubstr("did you mean 'banded'")));
  EXPECT_THAT(load_error("mesh"), HasSubstr("n= is required"));
  EXPECT_THAT(load_error("uniform:n=5,values=symmetric"), HasSubstr("valid: random"));
  EXPECT_THAT(load_error("stencil7:n=10001"), HasSubstr("from 1 to 10000"));
  EXPECT_THAT(load_error("mesh:n=2000000000,dof=2"), HasSubstr("too many for one process"));
  EXPECT_THAT(load_error("dense:n=2147483647"), HasSubstr("GB of memory"));
  EXPECT_EQ(load_error("data/a:n=5.mtx"), "data/a:n=5.mtx: no such file");
}

TEST(Specs, AnExistingFileIsAFileWhateverItsName) {
  const ScratchDir dir;
  dir.write("dense:n=3", "%%MatrixMarket matrix coordinate real general\n7 7 0\n");
  EXPECT_TRUE(names_generator("dense:n=3"));
  const auto before = std::filesystem::current_path();
  std::filesystem::current_path(dir.path());
  EXPECT_FALSE(names_generator("dense:n=3"));
  EXPECT_EQ(open_source("dense:n=3")->shape().rows, 7);
  std::filesystem::current_path(before);
}

}  // namespace
}  // namespace spmvlab::test
