#include "runtime/counters/metrics.hpp"

#include <gtest/gtest.h>

namespace spmvlab {
namespace {

TEST(Formulas, FollowTheRulesOfArithmetic) {
  const Variables variables{{"PMC1", 6}, {"PMC10", 2}, {"time", 4}};
  EXPECT_EQ(evaluate_formula("PMC1-PMC10-1+2*3", variables), 9);
  EXPECT_EQ(evaluate_formula("PMC1/PMC10/time", variables), 0.75);
  EXPECT_EQ(evaluate_formula(" 5.E-01*(PMC1 - (PMC10+1))*-2", variables), -3);
  for (const char* bad : {"", "PMC2", "PMC1+", "(PMC1", "PMC1)", "MAX(PMC1,2)", "2time"})
    EXPECT_FALSE(evaluate_formula(bad, variables)) << bad;
}

/// Two CPUs of one socket, over 10 products.
MetricValue of_node(const std::string& name, const std::string& formula) {
  const EventCounts counts{{{"FLOPS", {100, 300}}, {"BYTES", {800, 0}}, {"TMP0", {50, 70}}, {"UNCORE", {6, 0}}}, {}, 2};
  return *metric_of("G", {name, formula}, counts, 10);
}

TEST(Metrics, AreThoseOfOneProductOnAllCpus) {
  EXPECT_DOUBLE_EQ(of_node("Volume", "BYTES").value, 80);
  EXPECT_DOUBLE_EQ(of_node("Rate", "FLOPS/time").value, 200);
  EXPECT_DOUBLE_EQ(of_node("Intensity", "FLOPS/BYTES").value, 0.5);
  EXPECT_DOUBLE_EQ(of_node("Runtime [s]", "time").value, 0.2);
  EXPECT_DOUBLE_EQ(of_node("Temperature [C]", "TMP0").value, 60);
  EXPECT_DOUBLE_EQ(of_node("Uncore Clock [MHz]", "UNCORE/time").value, 3);
}

TEST(Metrics, AddUpOverNodesUnlessTheyAreRatios) {
  const std::vector node{of_node("Rate", "FLOPS/time"), of_node("Intensity", "FLOPS/BYTES"),
                         of_node("Temperature [C]", "TMP0"), of_node("Undefined", "FLOPS/0")};
  std::vector both = node;
  both.append_range(node);
  const auto metrics = over_nodes(both);
  ASSERT_EQ(metrics.size(), 3U);
  EXPECT_DOUBLE_EQ(metrics[0].value, 400);
  EXPECT_DOUBLE_EQ(metrics[1].value, 0.5);
  EXPECT_DOUBLE_EQ(metrics[2].value, 60);
}

}  // namespace
}  // namespace spmvlab
