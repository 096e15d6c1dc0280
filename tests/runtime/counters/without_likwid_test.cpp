#include <gtest/gtest.h>

#include "runtime/counters/counters.hpp"

namespace spmvlab {
namespace {

TEST(WithoutLikwid, MeasuresNothingAndSaysWhy) {
  EXPECT_FALSE(probe_counters().available);
  Counters counters({0});
  int calls = 0;
  const Counters::Reading reading = counters.measure([&] { ++calls; });
  EXPECT_EQ(calls, 0);
  EXPECT_FALSE(reading.memory_bytes || reading.flops);
  EXPECT_EQ(reading.reason, "built without likwid");
}

}  // namespace
}  // namespace spmvlab
