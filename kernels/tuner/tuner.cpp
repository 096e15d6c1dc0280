#include "kernels/tuner/tuner.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "kernels/catalog.hpp"
#include "kernels/core/block.hpp"
#include "kernels/core/error.hpp"
#include "kernels/core/parallel.hpp"
#include "kernels/formats/csr/csr.hpp"
#include "kernels/tuner/candidates.hpp"

namespace spmvlab {
namespace {

// Budgets are in plain CSR products. What is promised is 150, or 50 ms; the rest is for builds that take longer than
// those before them.
constexpr double kMostProducts = 105;
constexpr double kAlwaysAllowedSeconds = 0.03;
constexpr double kSavedByEachCall = 0.4;
constexpr double kProductsToEncode = 25;
/// No way of prefetching makes up for taking this many times as long.
constexpr double kHopeless = 1.5;
/// Beyond the caller's arrays, as a multiple of them. Small matrices may take more, and so may blocks of vectors.
constexpr double kMostMemory = 1.6;
constexpr double kAlwaysAllowedBytes = 16 << 20;

const char* plain_kernel(const Target& target) { return target.vectors > 1 ? "panels" : "csr-scalar"; }

/// Keeps the fastest operator so far, and lets others challenge it.
class Contest {
 public:
  Contest(const CsrView& a, const Target& target, int64_t calls)
      : a_(a), target_(target), began_(now()), x_(a.cols * target.vectors), y_(a.rows * target.vectors) {
    for_each_share(x_.size(), [&](Range share) { std::fill_n(x_.data() + share.begin, share.size(), 1); });
    for_each_share(y_.size(), [&](Range share) { std::fill_n(y_.data() + share.begin, share.size(), 0); });
    // Copying the arrays would take a third of the budget, for an entrant that seldom wins.
    best_ = target.vectors > 1 ? build(Kernel::parse(plain_kernel(target)))
                               : Entrant{{csr_scalar_in_place(a, target), plain_kernel(target)}};
    plain_seconds_ = best_.seconds = fastest_of(*best_.prepared.op, 2);
    budget_ = calls == 0 ? std::max(kMostProducts * plain_seconds_, kAlwaysAllowedSeconds)
                         : std::min(kMostProducts, kSavedByEachCall * static_cast<double>(calls)) * plain_seconds_;
  }

  const std::string& best_spec() const { return best_.prepared.spec; }
  double best_bytes() const { return best_.bytes; }

  /// `bytes` is about what the challenger will hold.
  void challenge(const Spec& spec, double bytes, double lead = kLeastLead) {
    const double room =
        std::max(kMostMemory * csr_bytes(a_), kAlwaysAllowedBytes) - 8 * static_cast<double>(a_.rows + a_.cols);
    const bool crowded = target_.vectors == 1 && best_.bytes + bytes > room;
    const double rebuilding = crowded || !best_.prepared.op ? best_.build_seconds : 0;
    // One encoding is always timed, as the budget is meant for that; declining one takes little.
    if (timed_ > 1 && now() - began_ + longest_challenge_ + rebuilding > budget_) return;
    if (crowded) drop_best();

    const double begin = now();
    try {
      Entrant next = build(Kernel::parse(spec.str()));
      next.seconds = fastest_of(*next.prepared.op, 3);
      if (next.seconds < kHopeless * best_.seconds) choose_fetching(next);
      // The machine may have changed pace since the best was timed.
      if (best_.prepared.op && next.seconds > best_.seconds / 2 && next.seconds < 2 * best_.seconds) {
        best_.seconds = fastest_of(*best_.prepared.op, 2);
        next.seconds = std::min(next.seconds, fastest_of(*next.prepared.op, 1));
      }
      if (next.seconds < (1 - lead) * best_.seconds) best_ = std::move(next);
      ++timed_;
    } catch (const Unsuitable&) {
      ++declined_;  // the samples promised more than the matrix holds
    } catch (const std::bad_alloc&) {
      ++declined_;
      workspace_ = {};
    }
    longest_challenge_ = std::max(longest_challenge_, now() - begin);
  }

  Prepared winner(const std::string& findings) {
    // Plain CSR has only borrowed the caller's arrays.
    if (!best_.prepared.op || best_spec() == plain_kernel(target_))
      best_.prepared = Kernel::parse(best_spec()).prepare(a_, target_);
    char verdict[100];
    std::snprintf(verdict, sizeof verdict, "; the fastest of %d timed (%d declined), at %.1f times plain %s", timed_,
                  declined_, plain_seconds_ / best_.seconds, target_.vectors > 1 ? "panels" : "CSR");
    best_.prepared.why = findings + verdict;
    return std::move(best_.prepared);
  }

 private:
  struct Entrant {
    Prepared prepared;
    double build_seconds = 0;
    double bytes = 0;
    double seconds = 0;
  };

  double now() const { return target_.clock_seconds(); }

  Entrant build(const Kernel& kernel) {
    const double begin = now();
    Entrant entrant{kernel.prepare(a_, target_)};
    entrant.build_seconds = now() - begin;
    entrant.bytes = static_cast<double>(entrant.prepared.op->traffic().resident_bytes - 8 * a_.rows);
    return entrant;
  }

  /// That takes no new build. The settings take turns, since the machine may change pace.
  void choose_fetching(Entrant& entrant) {
    const Spec own = Spec::parse(entrant.prepared.spec);
    if (!has_fetching(own) || (own.has("from") && own.text("from") == "cache")) return;
    const std::vector<Spec> specs = each_fetching(own);
    std::vector<double> seconds(specs.size(), INFINITY);
    for (size_t turn = 0; turn < 2 * specs.size(); ++turn) {
      entrant.prepared.op->set_fetching(Fetching(specs[turn % specs.size()]));
      double& least = seconds[turn % specs.size()];
      least = std::min(least, sample(*entrant.prepared.op));
    }
    const auto fastest = std::ranges::min_element(seconds);
    const Spec& chosen = specs[fastest - seconds.begin()];
    entrant.prepared.op->set_fetching(Fetching(chosen));
    entrant.prepared.spec = chosen.str();
    entrant.seconds = std::min(entrant.seconds, *fastest);
  }

  void drop_best() {
    best_.prepared.op.reset();
    workspace_ = {};
  }

  double sample(const Operator& op) {
    constexpr int64_t kSampleEntries = 400'000;
    const int64_t repeats = std::clamp<int64_t>(kSampleEntries / (a_.nnz() + a_.rows + 1), 1, 16);
    const double begin = now();
    for (int64_t i = 0; i < repeats; ++i)
      multiply_block(op, {1, x_.data(), 0, y_.data()}, {a_.rows, a_.cols, target_.vectors}, workspace_, {});
    return (now() - begin) / static_cast<double>(repeats);
  }

  /// The best of some samples, after one that warms the caches and trains the branch predictor.
  double fastest_of(const Operator& op, int samples) {
    sample(op);
    double fastest = INFINITY;
    for (; samples > 0; --samples) fastest = std::min(fastest, sample(op));
    return fastest;
  }

  const CsrView& a_;
  const Target& target_;
  double began_;
  Buffer<double> x_;
  Buffer<double> y_;
  Workspace workspace_;
  Entrant best_;
  double plain_seconds_;
  double budget_;
  double longest_challenge_ = 0;
  int timed_ = 1;
  int declined_ = 0;
};

Prepared tune(const CsrView& a, const Spec& spec, const Target& target) {
  const int64_t calls = spec.integer("calls");
  if (a.nnz() == 0 || (calls > 0 && kSavedByEachCall * static_cast<double>(calls) < kProductsToEncode)) {
    Prepared plain = Kernel::parse(plain_kernel(target)).prepare(a, target);
    plain.why = a.nnz() == 0 ? "no entries" : "too few calls to repay an encoding";
    return plain;
  }
  Contest contest(a, target, calls);
  const Features features(a);
  for (const Candidate& candidate : shortlist(a, features, target))
    contest.challenge(candidate.spec, candidate.bytes * static_cast<double>(a.nnz()), candidate.lead);
  for (const auto& [key, value] : refinements(a, features, target, Spec::parse(contest.best_spec())))
    contest.challenge(Spec::parse(contest.best_spec()).set(key, value), contest.best_bytes());
  return contest.winner(features.describe());
}

}  // namespace

Variant auto_variant() {
  return {"auto",
          "inspects the matrix, times the encodings that suit it, and keeps the fastest",
          {{"calls", "products to come, which must repay the set-up; 0 for very many", "0", {}, 0, int64_t{1} << 60}},
          tune};
}

}  // namespace spmvlab
