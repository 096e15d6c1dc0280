#include "kernels/core/fetching.hpp"

#include <array>

namespace spmvlab {
namespace {

constexpr int kLineWords = 8;
constexpr int kPageLines = 64;
constexpr int kPages = kLeadLines / kPageLines;

using Leads = std::array<uint16_t, kLeadLines + kMostLinesAtOnce>;

constexpr Leads straight() {
  Leads leads{};
  leads.fill(kLookaheadBytes / 8);
  return leads;
}

/// A CPU's own prefetcher keeps only a few lines of each page in flight, so one stream can leave a core at two thirds
/// of its bandwidth. These leads ask for the same lines as kPages strands that take turns, each on a page of its own.
/// The strands start their pages at even intervals, so that all but one are always up to speed.
constexpr Leads braided() {
  Leads leads{};
  for (int line = 0; line < std::ssize(leads); ++line) {
    const int strand = line % kPages;
    const int along = line / kPages + (kPages - 1 - strand) * kPageLines / kPages;
    const int wanted = along / kPageLines * kLeadLines + (strand + 1) * kPageLines + along % kPageLines;
    leads[line] = static_cast<uint16_t>((wanted - line) * kLineWords);
  }
  return leads;
}

constexpr Leads kStraight = straight();
constexpr Leads kBraided = braided();

}  // namespace

Fetching::Fetching() : leads(kBraided.data()), into_l1(false) {}

Fetching::Fetching(const Spec& spec)
    : leads((spec.text("ahead") == "braided" ? kBraided : kStraight).data()), into_l1(spec.text("into") == "l1") {}

std::vector<Parameter> with_fetching(std::vector<Parameter> own) {
  own.push_back({"into", "the cache into which streams from memory are prefetched", "l2", {"l1", "l2"}});
  own.push_back({"ahead", "braided: prefetch eight pages of a stream by turns", "braided", {"braided", "straight"}});
  return own;
}

bool has_fetching(const Spec& spec) { return spec.has("ahead"); }

std::vector<Spec> each_fetching(const Spec& spec) {
  std::vector<Spec> all{spec};
  for (const Parameter& parameter : with_fetching({}))
    for (Spec other : std::vector(all))
      for (const std::string& choice : parameter.choices)
        if (choice != spec.text(parameter.name)) all.push_back(other.set(parameter.name, choice));
  return all;
}

}  // namespace spmvlab
