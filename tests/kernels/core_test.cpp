#include <gmock/gmock.h>

#include <cmath>

#include "kernels/catalog.hpp"
#include "kernels/core/error.hpp"
#include "kernels/core/parts.hpp"
#include "kernels/core/reference.hpp"
#include "tests/support/matrices.hpp"

namespace spmvlab {
namespace {

using test::matrix_of;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Optional;
using testing::ThrowsMessage;

TEST(Spec, EqualMeaningsGiveEqualText) {
  EXPECT_EQ(Kernel::parse("csr-unrolled").spec.str(), "csr-unrolled:factor=4");
  EXPECT_EQ(Kernel::parse("sell: sigma=08 , c=16").spec.str(), Kernel::parse("sell:c=16,sigma=8").spec.str());
}

TEST(Spec, MistakesAreNamed) {
  for (const auto& [text, message] :
       std::vector<std::pair<std::string, std::string>>{{"sel", "did you mean 'sell'"},
                                                        {"sell:sigm=4", "did you mean 'sigma'"},
                                                        {"sell:load=gatherr", "did you mean 'gather'"},
                                                        {"sell:sigma", "expected key=value"},
                                                        {"sell:sigma=1,sigma=2", "given twice"},
                                                        {"csr-unrolled:factor=2.5", "from 1 to 8"},
                                                        {"csr-unrolled:factor=9", "from 1 to 8"}})
    EXPECT_THAT([spec = text] { Kernel::parse(spec); }, ThrowsMessage<InputError>(HasSubstr(message)));
}

TEST(Catalog, DeclinesKernelsBeyondTheInstructionSet) {
  const Csr a = matrix_of(1, 1, {});
  const Target portable{1, Isa::portable};
  EXPECT_THAT([&] { Kernel::parse("csr-avx2").prepare(a.view(), portable); },
              ThrowsMessage<Unsuitable>(HasSubstr("needs avx2")));
}

TEST(Csr, SortsAndMerges) {
  const Csr a = matrix_of(3, 4, {{0, 3, 1}, {0, 1, 2}, {0, 3, 4}, {2, 3, 8}, {2, 0, 0}});
  EXPECT_THAT(std::vector(a.start.begin(), a.start.end()), ElementsAre(0, 2, 2, 4));
  EXPECT_THAT(std::vector(a.col.begin(), a.col.end()), ElementsAre(1, 3, 0, 3));
  EXPECT_THAT(std::vector(a.val.begin(), a.val.end()), ElementsAre(2, 5, 0, 8));
}

TEST(Csr, ValidationFindsDisorderAndFaults) {
  const auto check = [](std::vector<int64_t> start, std::vector<int32_t> col) {
    const std::vector<double> val(col.size());
    return validate({std::ssize(start) - 1, 3, start.data(), col.data(), val.data()});
  };
  EXPECT_TRUE(check({0, 0, 2, 2, 3, 3}, {1, 2, 0}));
  EXPECT_FALSE(check({0, 1, 3}, {1, 2, 0}));
  EXPECT_FALSE(check({0, 2}, {1, 1}));
  EXPECT_THAT([&] { check({1, 2}, {0, 0}); }, ThrowsMessage<InputError>(HasSubstr("start at 0")));
  EXPECT_THAT([&] { check({0, 2, 1}, {0, 1}); }, ThrowsMessage<InputError>(HasSubstr("row_start[2]")));
  EXPECT_THAT([&] { check({0, 2}, {0, 3}); }, ThrowsMessage<InputError>(HasSubstr("col[1] is 3")));
  EXPECT_THAT([&] { check({0, 1}, {-1}); }, ThrowsMessage<InputError>(HasSubstr("col[0] is -1")));
}

TEST(Parts, AreBalancedByEntries) {
  std::vector<test::Entry> entries(20'000);
  for (int64_t k = 0; k < 20'000; ++k) entries[k] = {k < 10'000 ? k / 1000 : k / 100, k % 1000, 1};
  const Csr a = matrix_of(200, 1000, entries);
  EXPECT_THAT(split_by_entries(a.view(), {0, 200}, 2), ElementsAre(Range{0, 96}, Range{96, 200}));
  EXPECT_EQ(split_by_entries(a.view(), {0, 200}, 4).front(), (Range{0, 5}));
  EXPECT_EQ(split_for(a.view(), {.parts = 2, .weights = {1, 3}}).front(), (Range{0, 5}));
}

TEST(Reference, NamesTheFirstWrongRow) {
  const Csr a = matrix_of(3, 2, {{0, 0, 1}, {1, 0, 2}, {2, 1, 1}});
  const Reference reference(a.view(), 1, [](int64_t j) { return j == 0 ? 1 : INFINITY; }, 0, {});
  const auto check = [&](std::vector<double> y) { return reference.first_mismatch(y.data(), 10); };
  EXPECT_EQ(check({1, 2 + 1e-15, INFINITY}), std::nullopt);
  EXPECT_THAT(check({1, 2 + 1e-14, 0}), Optional(HasSubstr("row 11")));
  EXPECT_THAT(check({NAN, 2, INFINITY}), Optional(HasSubstr("row 10")));
  EXPECT_THAT(check({1, 2, 1e308}), Optional(HasSubstr("row 12")));
}

TEST(Buffer, IsAlignedAtEverySize) {
  for (const int64_t size : {1, 1000, 1 << 20}) {
    const Buffer<double> buffer(size, 2);
    EXPECT_EQ(reinterpret_cast<uintptr_t>(buffer.data()) % 64, 0U);
    EXPECT_EQ(buffer[size - 1], 2);
  }
}

}  // namespace
}  // namespace spmvlab
