#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "runtime/measure/probes.hpp"
#include "runtime/measure/rounds.hpp"

namespace spmvlab {
namespace {

TEST(Estimate, UsesTheTabulatedOrderStatistics) {
  for (const auto& [count, low, high] : {std::tuple{6, 1, 6}, {9, 2, 8}, {20, 6, 15}, {100, 40, 61}}) {
    std::vector<double> samples(count);
    std::iota(samples.rbegin(), samples.rend(), 1);
    const Estimate result = estimate(samples);
    EXPECT_EQ(result.median, (count + 1) / 2.0);
    EXPECT_EQ(result.low, low);
    EXPECT_EQ(result.high, high);
  }
}

TEST(Estimate, CoversTheTruthWhenPassesDiffer) {
  std::mt19937_64 random(1);
  std::lognormal_distribution<double> launch(0, 0.1);
  std::lognormal_distribution<double> sample(0, 0.01);
  int covered = 0;
  for (int trial = 0; trial < 400; ++trial) {
    std::vector<std::vector<double>> passes(3, std::vector<double>(20));
    for (auto& pass : passes)
      std::ranges::generate(pass, [&, level = launch(random)] { return level * sample(random); });
    const Estimate result = estimate_over_passes(passes);
    covered += result.low <= 1 && 1 <= result.high;
  }
  EXPECT_THAT(covered, testing::AllOf(testing::Gt(365), testing::Lt(395)));
}

/// Contenders that take made-up times on a made-up clock.
struct Race {
  double now = 0;
  std::vector<double> batches;
  Stopwatch stopwatch = [this](const Step& step, int64_t repeats) {
    const double begin = now;
    for (int64_t i = 0; i < repeats; ++i) step();
    return batches.emplace_back(now - begin);
  };
};

TEST(Rounds, StopOnceAllArePrecise) {
  Race race;
  const auto samples = time_in_rounds({{[&] { race.now += 1e-5; }}, {[&] { race.now += 0.01; }}}, {}, race.stopwatch);
  EXPECT_THAT(samples[0], testing::Each(testing::DoubleNear(1e-5, 1e-12)));
  EXPECT_EQ(samples[1].size(), 7U);
  EXPECT_GE(race.batches[race.batches.size() - 3], 1e-3);
}

TEST(Rounds, MeetADriftAlikeAndStopOnTime) {
  Race race;
  const auto slowing = [&](double seconds) {
    return Contender{[&race, seconds] { race.now += seconds * (1 + race.now); }};
  };
  const auto samples = time_in_rounds({slowing(0.001), slowing(0.002)}, {0.001, 1}, race.stopwatch);
  EXPECT_NEAR(race.now, 2, 0.05);
  EXPECT_NEAR(estimate(samples[1]).median / estimate(samples[0]).median, 2, 0.02);
}

TEST(Probes, MatchTheLevelAndTheWritesOfACase) {
  const std::vector<CacheLevel> caches{{"L1", 1 << 16}, {"L2", 1 << 21}};
  const Probes probes(caches, {caches}, 1, int64_t{1} << 32);
  EXPECT_EQ(probes.shape_for(Traffic::reading(1 << 16)).level, 0);
  EXPECT_EQ(probes.shape_for(Traffic::reading((1 << 16) + 1)).level, 1);
  EXPECT_EQ(probes.shape_for(Traffic::reading(3 << 20) + Traffic::storing(1 << 20)), (SweepShape{2, 1 << 22, 4}));
  EXPECT_EQ(probes.shape_for(Traffic::reading(1 << 21) + Traffic::streaming(1 << 20)),
            (SweepShape{1, 3 << 20, 8, true}));
  EXPECT_EQ(probes.levels()[2].name, "memory");
}

TEST(Probes, RateEachThreadByItsOwnWork) {
  omp_set_num_threads(2);
  Probe probe([](int thread) { return thread; });
  time_in_rounds({probe.contender(true)}, {.max_seconds = 0, .least_rounds = 2}, time_here);
  ASSERT_EQ(probe.rates.size(), 2U);
  EXPECT_THAT(probe.rates[1], testing::ElementsAre(0, testing::Gt(0)));
}

}  // namespace
}  // namespace spmvlab
