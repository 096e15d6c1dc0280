#include "runtime/counters/trust.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "runtime/counters/wrapper.hpp"

namespace spmvlab {
namespace {

using testing::HasSubstr;

TEST(Trust, CalibrationAllowsForCachesAndNoiseAlone) {
  for (const double ratio : {0.875, 1.0, 1.2}) EXPECT_EQ(calibration_fault(ratio * 1e9, 1e9), "") << ratio;
  for (const double ratio : {0.0, 0.5, 2.0 / 3, 1.5, 2.0, 1e6, -1.0, HUGE_VAL, std::nan("")})
    EXPECT_THAT(calibration_fault(ratio * 1e9, 1e9), HasSubstr("on a sweep of 1e+09")) << ratio;
}

TEST(Trust, ACaseMayReadNothingOnlyFromCache) {
  EXPECT_EQ(reading_fault({0, 0.1, 1e10, false}), "");
  EXPECT_THAT(reading_fault({0, 0.1, 1e10, true}), HasSubstr("overflows the caches"));
  EXPECT_EQ(reading_fault({2e9, 0.1, 1e10, true}), "");
  for (const double bytes : {5e9, 1e15, -64.0, HUGE_VAL, std::nan("")})
    EXPECT_THAT(reading_fault({bytes, 0.1, 1e10, false}), HasSubstr("impossible")) << bytes;
}

TEST(Regions, HaveNamesThatLikwidCanReadBack) {
  EXPECT_EQ(region_name(3, "spmv/my file,2.mtx/sell:c=8/2x1", 40), "3_spmv/my_file_2.mtx/sell:c=8/2x1_x40");
  const std::string long_id(500, 'a');
  EXPECT_LT(region_name(1'000'000, long_id, INT64_MAX).size(), 96U);  // likwid appends the group's number
  EXPECT_NE(region_name(1, long_id, 1), region_name(2, long_id, 1));
}

}  // namespace
}  // namespace spmvlab
