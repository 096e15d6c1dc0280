// What every kernel must do, on every instruction set. The suite enumerates the catalog, so it needs no edit when a
// kernel is added.
#include <gmock/gmock.h>
#include <rapidcheck.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cmath>
#include <cstring>
#include <span>

#include "kernels/catalog.hpp"
#include "kernels/core/error.hpp"
#include "kernels/core/reference.hpp"
#include "tests/support/matrices.hpp"

namespace spmvlab {
namespace {

using test::matrix_of;
using testing::ElementsAre;
using Vector = std::vector<double>;

/// A vector that starts or ends at a page on which any access crashes.
class Fenced {
 public:
  Fenced(const Vector& values, bool at_end)
      : page_(sysconf(_SC_PAGESIZE)), open_(round_up(std::ssize(values) * 8, page_)) {
    mapping_ = static_cast<char*>(mmap(nullptr, open_ + 2 * page_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    mprotect(mapping_ + page_, open_, PROT_READ | PROT_WRITE);
    values_ = {reinterpret_cast<double*>(mapping_ + page_ + (at_end ? open_ - values.size() * 8 : 0)), values.size()};
    std::ranges::copy(values, values_.begin());
  }
  Fenced(const Fenced&) = delete;
  Fenced& operator=(const Fenced&) = delete;
  ~Fenced() { munmap(mapping_, open_ + 2 * page_); }

  double* data() { return values_.data(); }
  Vector values() const { return {values_.begin(), values_.end()}; }

 private:
  int64_t page_;
  int64_t open_;
  char* mapping_;
  std::span<double> values_;
};

Vector apply(const Operator& op, double alpha, const Vector& x, double beta, const Vector& y, bool at_end = true) {
  Fenced fenced_x(x, at_end);
  Fenced fenced_y(y, at_end);
  Workspace workspace;
  op.multiply({alpha, fenced_x.data(), beta, fenced_y.data()}, workspace, {});
  return fenced_y.values();
}

Vector test_vector(int64_t size, uint64_t seed) {
  Vector values(size);
  for (int64_t i = 0; i < size; ++i) values[i] = test_value(i, seed);
  return values;
}

bool same_bits(const Vector& a, const Vector& b) {
  return std::ranges::equal(a, b, {}, std::bit_cast<uint64_t, double>, std::bit_cast<uint64_t, double>);
}

struct Subject {
  const Variant* variant;
  Isa isa;
};

void PrintTo(const Subject& subject, std::ostream* out) { *out << subject.variant->name; }

class Conformance : public testing::TestWithParam<Subject> {
 protected:
  void SetUp() override {
    if (GetParam().isa > usable_isa()) GTEST_SKIP() << "this CPU cannot run " << to_string(GetParam().isa);
  }

  static Prepared prepare(const std::string& spec, const Csr& a, int parts) {
    return Kernel::parse(spec).prepare(a.view(), {parts, GetParam().isa});
  }

  /// A x by the default spec, for a y that starts full of NaN.
  static Vector product(const Csr& a, const Vector& x, int parts = 2) {
    return apply(*prepare(GetParam().variant->name, a, parts).op, 1, x, 0, Vector(a.rows, NAN));
  }

  static std::string random_spec(std::mt19937_64& random) {
    Spec spec{GetParam().variant->name, {}};
    for (const Parameter& parameter : GetParam().variant->parameters) {
      if (random() % 3 == 0) continue;
      const auto reach = std::min(parameter.max - parameter.min + 1, int64_t{2} << random() % 14);
      spec.set(parameter.name, parameter.choices.empty() ? std::to_string(parameter.min + random() % reach)
                                                         : parameter.choices[random() % parameter.choices.size()]);
    }
    return spec.str();
  }

  struct Trial {
    Csr a;
    int parts;
    Prepared prepared;
  };

  /// Checks `property` on random matrices, parameters and part counts, passing over those that the kernel declines.
  static void for_random_trials(const std::function<void(const Trial&, std::mt19937_64&)>& property) {
    EXPECT_TRUE(rc::check([&] {
      std::mt19937_64 random(*rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<uint64_t>())));
      Trial trial{test::random_matrix(random), static_cast<int>(1 + random() % 4), {}};
      const std::string spec = random_spec(random);
      RC_LOG() << spec << " on " << trial.a.rows << " x " << trial.a.cols << " in " << trial.parts << " parts\n";
      omp_set_num_threads(static_cast<int>(1 + random() % 3));
      try {
        trial.prepared = prepare(spec, trial.a, trial.parts);
      } catch (const Unsuitable& reason) {
        RC_DISCARD(reason.what());
      }
      RC_LOG() << "built as " << trial.prepared.spec << "\n";
      property(trial, random);
    }));
  }
};

TEST_P(Conformance, GivesTheWorkedExamples) {
  EXPECT_THAT(product(matrix_of(4, 4, {{1, 0, 2}, {1, 3, 1}, {2, 2, 3}, {3, 1, 4}}), {5, 6, 7, 8}),
              ElementsAre(0, 18, 21, 24));
  EXPECT_THAT(product(matrix_of(3, 4, {{0, 0, 1}, {0, 1, 2}, {1, 3, 3}, {2, 3, 4}}), {5, 6, 7, 8}),
              ElementsAre(17, 24, 32));
}

TEST_P(Conformance, SumsRepeatedEntries) {
  EXPECT_THAT(product(matrix_of(1, 1, {{0, 0, 2}, {0, 0, 3}}), {2}), ElementsAre(10));
}

TEST_P(Conformance, GivesZeroForEmptyRows) {
  EXPECT_THAT(product(matrix_of(3, 2, {{1, 1, 2}}), {INFINITY, 3}, 5), ElementsAre(0, 6, 0));
  EXPECT_THAT(product(matrix_of(2, 3, {}), {1, 2, 3}), ElementsAre(0, 0));
  EXPECT_THAT(product(matrix_of(2, 0, {}), {}), ElementsAre(0, 0));
  EXPECT_THAT(product(matrix_of(0, 0, {}), {}), ElementsAre());
}

TEST_P(Conformance, MultipliesStoredZerosToo) {
  const Vector y = product(matrix_of(3, 2, {{0, 0, 0.0}, {1, 0, -0.0}, {2, 1, 1}}), {INFINITY, 3});
  EXPECT_THAT(y, ElementsAre(testing::IsNan(), testing::IsNan(), 3));
}

TEST_P(Conformance, HandlesManyChunksAndExtremeShapes) {
  constexpr int64_t kLong = 150'000;
  std::vector<test::Entry> wide;
  std::vector<test::Entry> tall;
  for (int64_t k = 0; k < kLong; ++k) {
    wide.push_back({k % 5 % 3, k, test_value(k)});
    tall.push_back({k, k % 3, test_value(k)});
  }
  for (const Csr& a : {matrix_of(3, kLong, wide), matrix_of(kLong, 3, tall)}) {
    const Vector x = test_vector(a.cols, 1);
    const Reference reference(a.view(), 1, [&](int64_t j) { return x[j]; }, 0, {});
    EXPECT_EQ(reference.first_mismatch(product(a, x).data()), std::nullopt);
  }
}

TEST_P(Conformance, MatchesTheReference) {
  for_random_trials([](const Trial& trial, std::mt19937_64& random) {
    const Vector x = test_vector(trial.a.cols, 1);
    for (const auto& [alpha, beta] : {std::pair{1.0, 0.0}, {-2.5, 0.0}, {1.0, 1.0}, {0.3, -1.7}, {0.0, 2.0}}) {
      const Vector y = beta == 0 ? Vector(trial.a.rows, NAN) : test_vector(trial.a.rows, 2);
      const Reference reference(
          trial.a.view(), alpha, [&](int64_t j) { return x[j]; }, beta, [&](int64_t i) { return y[i]; });
      const Vector result = apply(*trial.prepared.op, alpha, x, beta, y, random() % 2 == 0);
      RC_ASSERT(reference.first_mismatch(result.data()).value_or("").empty());
    }
    RC_ASSERT(trial.prepared.op->traffic().written_bytes >= 8 * trial.a.rows);
  });
}

TEST_P(Conformance, KeepsInfAndNanToTheRowsThatStoreTheirColumn) {
  for_random_trials([](const Trial& trial, std::mt19937_64& random) {
    Vector x = test_vector(trial.a.cols, 1);
    for (int k = 0; k < 6 && !x.empty(); ++k)
      x[k == 0 ? 0 : random() % x.size()] = k % 2 == 0 ? INFINITY : NAN;  // padding likes to point at column 0
    const Reference reference(trial.a.view(), 1, [&](int64_t j) { return x[j]; }, 0, {});
    const Vector result = apply(*trial.prepared.op, 1, x, 0, Vector(trial.a.rows));
    RC_ASSERT(reference.first_mismatch(result.data()).value_or("").empty());
  });
}

TEST_P(Conformance, GivesTheSameBitsOnAnyTeamAndFromItsSpec) {
  for_random_trials([](const Trial& trial, std::mt19937_64& random) {
    const Vector x = test_vector(trial.a.cols, 1);
    const Vector y = test_vector(trial.a.rows, 2);
    const Vector first = apply(*trial.prepared.op, 0.7, x, 0.2, y);
    omp_set_num_threads(static_cast<int>(1 + random() % 5));
    RC_ASSERT(same_bits(first, apply(*trial.prepared.op, 0.7, x, 0.2, y, false)));
    RC_ASSERT(same_bits(first, apply(*prepare(trial.prepared.spec, trial.a, trial.parts).op, 0.7, x, 0.2, y)));
  });
}

std::vector<Subject> subjects() {
  std::vector<Subject> all;
  for (const Variant& variant : catalog())
    for (const Isa isa : {Isa::portable, Isa::avx2, Isa::avx512})
      if (variant.least_isa <= isa && isa <= variant.best_isa) all.push_back({&variant, isa});
  return all;
}

INSTANTIATE_TEST_SUITE_P(Catalog, Conformance, testing::ValuesIn(subjects()), [](const auto& test) {
  std::string name = test.param.variant->name + "_" + to_string(test.param.isa);
  std::ranges::replace(name, '-', '_');
  return name;
});

}  // namespace
}  // namespace spmvlab
