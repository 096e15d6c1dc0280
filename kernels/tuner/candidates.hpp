// The cost model: which encodings are worth building and timing.
#pragma once

#include <vector>

#include "kernels/core/variant.hpp"
#include "kernels/tuner/features.hpp"

namespace spmvlab {

constexpr double kLeastLead = 0.01;
/// Roughly, on any recent core.
constexpr double kSecondLevelBytes = 1 << 20;

struct Candidate {
  Spec spec;
  double cycles;             ///< for an entry, roughly; it only ranks the candidates
  double bytes;              ///< that it will hold for an entry
  double lead = kLeastLead;  ///< the share of the best time so far that it must save
};

/// The most promising first.
std::vector<Candidate> shortlist(const CsrView& a, const Features& features, const Target& target);

/// What `shortlist` gives for several vectors.
std::vector<Candidate> block_candidates(const CsrView& a, const Features& features, const Target& target);

/// Changes of one parameter that may suit this CPU better, to be tried in turn on whatever is best by then.
std::vector<std::pair<std::string, std::string>> refinements(const CsrView& a, const Features& features,
                                                             const Target& target, const Spec& best);

}  // namespace spmvlab
