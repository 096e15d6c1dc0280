#include "runtime/measure/rounds.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

namespace spmvlab {
namespace {

constexpr double kBatchSeconds = 1e-3;
/// A step this long sweeps any cache many times over, so what it finds there does not show.
constexpr double kNeedsNoWarmingSeconds = 0.05;
constexpr int kMostRounds = 1000;

/// With a margin, so that a slightly faster batch is still long enough.
int64_t more_repeats(int64_t repeats, double took, double wanted) {
  return std::lround(std::ceil(static_cast<double>(repeats) * std::min(1.25 * wanted / took, 100.0)));
}

double time_batch(const Step& step, int64_t& repeats, double seconds, const Stopwatch& stopwatch) {
  for (;;) {
    const double took = stopwatch(step, repeats);
    if (took >= seconds) return took;
    repeats = more_repeats(repeats, took, seconds);
  }
}

}  // namespace

double time_here(const Step& step, int64_t repeats) {
  const auto begin = std::chrono::steady_clock::now();
  for (int64_t i = 0; i < repeats; ++i) step();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - begin).count();
}

int64_t repeats_for(const Step& step, double seconds, const Stopwatch& stopwatch) {
  int64_t repeats = 1;
  time_batch(step, repeats, seconds, stopwatch);
  return repeats;
}

std::vector<std::vector<double>> time_in_rounds(const std::vector<Contender>& contenders, const StopRule& rule,
                                                const Stopwatch& stopwatch) {
  std::vector<std::vector<double>> samples(contenders.size());
  std::vector<int64_t> repeats(contenders.size(), 1);
  double seconds_left =
      rule.max_seconds * static_cast<double>(std::ranges::count(contenders, true, &Contender::judged));
  for (int round = 1; round <= kMostRounds; ++round) {
    bool precise = true;
    for (size_t i = 0; i < contenders.size(); ++i) {
      const Contender& contender = contenders[i];
      double took = 0;
      for (int batch = round > 1 && samples[i].back() >= kNeedsNoWarmingSeconds ? 1 : 0; batch < 2; ++batch) {
        if (contender.before) contender.before();
        seconds_left -= took = time_batch(contender.step, repeats[i], kBatchSeconds, stopwatch);
      }
      if (contender.after) contender.after();
      samples[i].push_back(took / static_cast<double>(repeats[i]));
      if (precise && contender.judged)
        precise = round >= kLeastSamples && estimate(samples[i]).precision() <= rule.precision;
    }
    if (round >= rule.least_rounds && (precise || seconds_left <= 0)) break;
  }
  return samples;
}

}  // namespace spmvlab
