// What the encodings and the tuner find in a matrix. Whether they multiply rightly is the conformance suite's business.
#include <gmock/gmock.h>

#include "kernels/catalog.hpp"
#include "kernels/core/error.hpp"
#include "kernels/core/reference.hpp"
#include "kernels/tuner/candidates.hpp"
#include "runtime/sources/source.hpp"
#include "tests/kernels/sizes.hpp"

namespace spmvlab {
namespace {

using testing::HasSubstr;

Csr generate(const std::string& spec) { return open_source(spec)->read_all(); }

TEST(Encodings, FindWhatAMatrixAllows) {
  for (const auto& [matrix, kernel, least, most] : std::vector<std::tuple<std::string, std::string, double, double>>{
           {"stencil7:n=40,values=constant", "diagonals:from=memory", 0.1, 0.4},
           {"stencil7:n=40", "diagonals:from=memory", 8, 8.6},
           {"stencil27:n=40,values=symmetric", "diagonals:triangles=one,from=memory", 4, 5.1},
           {"mesh:n=30000", "packed:from=memory", 10, 10.6},
           {"mesh:n=30000,values=constant", "packed:from=memory", 3, 3.6},
           {"mesh:n=30000,values=constant", "packed:group=1", 6, 6.6},
           {"mesh:n=30000,values=symmetric", "packed:triangles=one,from=memory", 5, 6.6},
           {"mesh:n=8000,dof=4", "packed:from=memory,sigma=4096", 8.25, 8.6},
           {"mesh:n=8000,dof=4", "packed:from=memory,sigma=4096,streams=one", 8.25, 8.6},
           {"mesh:n=8000,dof=3", "packed:from=memory,sigma=4096", 8.4, 8.7},
           {"mesh:n=8000,dof=3,values=symmetric", "packed:triangles=one,from=memory,sigma=4096", 4.3, 5.5},
           {"mesh:n=8000,dof=3,values=symmetric", "bcsr:triangles=one", 4.4, 4.8},
           {"mesh:n=100000,order=shuffled", "packed:from=memory", 12, 12.6},
           {"mesh:n=100000,order=shuffled", "packed:from=memory,order=bfs", 11, 12},
           {"banded:n=30000,row=15,width=5000", "packed:bands=4,sigma=4096,from=memory", 10, 12},
           {"dense:n=400", "packed:from=memory", 8, 8.2},
           {"uniform:n=200000,row=8", "bins:hot=no", 20.5, 22},
           {"rmat:scale=17", "bins", 12, 15}})
    EXPECT_THAT(bytes_an_entry(kernel, generate(matrix)), testing::AllOf(testing::Gt(least), testing::Lt(most)))
        << kernel << " on " << matrix;
}

TEST(Encodings, CompareBitsForSymmetry) {
  Csr a = generate("stencil7:n=12,values=symmetric");
  a.val[a.start[100]] = std::nextafter(a.val[a.start[100]], 2);
  for (const char* kernel :
       {"packed:triangles=one", "diagonals:triangles=one", "packed:triangles=one,order=bfs", "bcsr:triangles=one"})
    EXPECT_THAT([&] { Kernel::parse(kernel).prepare(a.view(), {.parts = 1}); },
                testing::ThrowsMessage<Unsuitable>(HasSubstr("not symmetric")));
}

TEST(Fetching, AsksOnceForEveryLineOfAStreamWellAheadOfIt) {
  for (const Spec& spec : each_fetching(Kernel::parse("bins").spec)) {
    const Fetching fetching(spec);
    std::vector<int> asked(size_t{5} * kLeadLines);
    for (int line = 0; line < 3 * kLeadLines; ++line) {
      const int lead = fetching.leads[line % kLeadLines] / 8;
      ASSERT_GE(lead, 64) << spec.str();
      ++asked[line + lead];
    }
    EXPECT_THAT(std::span(asked).subspan(size_t{2} * kLeadLines, kLeadLines), testing::Each(1)) << spec.str();
    EXPECT_TRUE(std::equal(fetching.leads, fetching.leads + kMostLinesAtOnce, fetching.leads + kLeadLines));
  }
}

TEST(Tuner, PutsTheFittingEncodingFirst) {
  for (const auto& [matrix, first] :
       std::vector<std::pair<std::string, std::string>>{{"stencil7:n=50,values=constant", "diagonals:from"},
                                                        {"stencil27:n=40,values=symmetric", "diagonals:triangles=one"},
                                                        {"mesh:n=10000,dof=3,values=symmetric", "bcsr:triangles=one"},
                                                        {"mesh:n=6000,dof=4", "bcsr"},
                                                        {"mesh:n=150000,order=shuffled", "packed:order=bfs"},
                                                        {"banded:n=80000,row=15,width=5000", "packed:bands="},
                                                        {"uniform:n=300000,row=8", "bins"}}) {
    const Csr a = generate(matrix);
    const auto list = shortlist(a.view(), Features(a.view()), {.parts = 2, .last_cache_bytes = 2 << 20});
    EXPECT_THAT(list.at(0).spec.str(), testing::StartsWith(first)) << matrix;
  }
}

TEST(Tuner, PutsTheFittingEncodingFirstForBlocks) {
  for (const auto& [matrix, vectors, first] : std::vector<std::tuple<std::string, int64_t, std::string>>{
           {"stencil7:n=50", 4, "stencils:from=memory"},
           {"stencil7:n=10", 32, "stencils:from=cache"},
           {"mesh:n=6000,dof=4", 32, "width=24"},
           {"mesh:n=150000,order=shuffled", 8, "order=bfs"},
           {"banded:n=80000,row=15,width=5000", 8, "window=1024"},
           {"uniform:n=300000,row=8", 4, "bins:vectors=4,slabs=2"},
           {"uniform:n=300000,row=8", 8, "stripes"}}) {
    const Csr a = generate(matrix);
    const Target target{.parts = 2, .last_cache_bytes = 2 << 20, .vectors = vectors};
    const auto list = shortlist(a.view(), Features(a.view()), target);
    EXPECT_THAT(list.at(0).spec.str(), testing::HasSubstr(first)) << matrix;
    for (const Candidate& candidate : list) EXPECT_NO_THROW(Kernel::parse(candidate.spec.str()));
  }
}

TEST(Tuner, OwnsThePlainMatrixIfThatWins) {
  Csr a = generate("stencil7:n=20");
  // On this clock all are equally fast.
  const auto clock = [seconds = 0.0]() mutable { return ++seconds; };
  const Prepared prepared = Kernel::parse("auto").prepare(a.view(), {.parts = 2, .clock_seconds = clock});
  ASSERT_EQ(prepared.spec, "csr-scalar");
  const double first = a.val[0];
  std::ranges::fill(a.val, NAN);
  std::vector<double> x(a.cols);
  std::vector<double> y(a.rows);
  x[0] = 1;
  Workspace workspace;
  prepared.op->multiply({1, x.data(), 0, y.data()}, workspace, {});
  EXPECT_EQ(y[0], first);
}

TEST(Tuner, SpendsOnlyWhatTheCallsRepay) {
  const Csr a = generate("stencil7:n=20,values=constant");
  // A clock on which every step takes a second, so that the budget is a count of steps.
  const auto why = [&](const std::string& spec) {
    const auto clock = [seconds = 0.0]() mutable { return ++seconds; };
    return Kernel::parse(spec).prepare(a.view(), {.parts = 2, .clock_seconds = clock}).why;
  };
  EXPECT_THAT(why("auto:calls=10"), HasSubstr("too few calls"));
  EXPECT_THAT(why("auto:calls=100"), HasSubstr("the fastest of 2 timed"));
  EXPECT_THAT(why("auto"), HasSubstr("symmetric, few distinct values"));
}

}  // namespace
}  // namespace spmvlab
