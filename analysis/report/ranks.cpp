#include "analysis/report/ranks.hpp"

#include <fmt/core.h>

#include <map>
#include <tuple>

#include "analysis/report/balance.hpp"
#include "analysis/report/figures.hpp"
#include "analysis/report/text.hpp"

namespace spmvlab::report {
namespace {

constexpr auto kNumber = Cell::Kind::kNumber;

/// Over the ranks that have the value; empty if none has.
struct Spread {
  Measured sum, most;

  void add(Measured value) {
    if (value) sum = sum.value_or(0) + *value;
    most = std::max(most, value);
  }
};

template <class T>
Spread over_ranks(const Record& record, std::optional<T> Record::Rank::* field) {
  Spread spread;
  for (const Record::Rank& rank : record.per_rank) spread.add(rank.*field);
  return spread;
}

std::string whole(Measured count) { return count ? with_commas(static_cast<int64_t>(*count)) : ""; }

Table phase_table(const Group& group, const Cases& cases) {
  using Phases = Record::Phases;
  const std::pair<const char*, Measured Phases::*> phases[] = {
      {"load", &Phases::load},         {"distribute", &Phases::distribute}, {"set-up", &Phases::setup},
      {"exchange", &Phases::exchange}, {"compute", &Phases::compute},       {"wait", &Phases::wait},
      {"collect", &Phases::collect}};
  Table table;
  for (const Record* record : cases) {
    auto& row = table.emplace_back(naming_cells(group, *record));
    for (const auto& [name, phase] : phases) {
      Spread spread;
      for (const Record::Rank& rank : record->per_rank) spread.add(rank.seconds.*phase);
      row.push_back({name, duration(spread.most), kNumber});
    }
    row.insert(row.end(),
               {{"imbalance", factor(record->balance.imbalance), kNumber}, {"straggler", straggler_name(*record)}});
  }
  return without_empty_columns(table);
}

/// Kernels share these figures, so a row stands for all that agree.
Table volume_table(const Group& group, Cases cases) {
  using Rank = Record::Rank;
  const auto order = [](const Record* r) {
    return std::tie(r->ranks, r->mapping, r->partition, r->ordering, r->threads);
  };
  std::sort(cases.begin(), cases.end(),
            [&](auto* a, auto* b) { return std::pair(order(a), a) < std::pair(order(b), b); });
  const bool reordered = group.orderings().size() > 1;
  Table table;
  for (const Record* record : cases) {
    const Spread bytes = over_ranks(*record, &Rank::bytes_sent);
    const Measured words = over_ranks(*record, &Rank::vector_words).most;
    if (!bytes.sum && !words) continue;
    add_once(table, {{"ranks", std::to_string(record->ranks), kNumber},
                     {"mapping", record->mapping},
                     {"partition", record->partition},
                     {"ordering", reordered ? record->ordering : ""},
                     {"sent by all", byte_size(bytes.sum), kNumber},
                     {"most by one", byte_size(bytes.most), kNumber},
                     {"messages", whole(over_ranks(*record, &Rank::messages_sent).sum), kNumber},
                     {"vector words", whole(words), kNumber},
                     {"in theory", whole(over_ranks(*record, &Rank::theory_vector_words).most), kNumber}});
  }
  return without_empty_columns(table);
}

void add_bars(Page& page, const Group& group, const Cases& cases) {
  for (const Record* record : cases) {
    page.paragraph(balance_note(group, *record));
    Figure figure = ranks_figure(*record);
    figure.name = "ranks of " + group.name(*record);
    page.figure(std::move(figure));
  }
}

void add_placements(Page& page, const Group& group, const Cases& cases, DrawnPlacements& drawn) {
  const size_t drawn_before = drawn.size();
  std::map<size_t, std::pair<Figure, std::vector<std::string>>> pictures;  // each with the cases that it shows
  for (const Record* record : cases) {
    if (record->placement.empty()) continue;
    const Figure figure = placement_figure(*record);
    auto& picture = pictures[add_once(drawn, figure.commands + figure.caption)];
    picture.first = figure;
    picture.first.name = "placement on " + Layout::of(*record).str();
    add_once(picture.second, group.where(*record));
  }
  for (const auto& [index, picture] : pictures) {
    const std::string anchor = fmt::format("placement-{}", index + 1);
    const std::string title =
        fmt::format("Placement {}: {}{}", index + 1, picture.second[0],
                    picture.second.size() > 1 ? fmt::format(" and {} more", picture.second.size() - 1) : "");
    if (index < drawn_before) {
      page.link(title + " (drawn above)", anchor);
    } else {
      page.heading(3, title, anchor);
      page.figure(picture.first);
    }
  }
}

}  // namespace

void add_ranks(Page& page, const Group& group, DrawnPlacements& drawn) {
  Cases cases = group.timed;
  std::erase_if(cases, [](const Record* r) { return r->ranks < 2 || (r->per_rank.empty() && !r->balance.imbalance); });
  if (cases.empty()) return;

  page.heading(3, "Rank by rank");
  auto [leading, others] = featured_cases(group);
  if (!leading.empty()) {
    page.note(
        fmt::format("One {} of the fastest case on several ranks, and of the most imbalanced one if that is another.",
                    group.step()));
  }
  add_bars(page, group, leading);
  if (!others.empty()) {
    page.begin_fold(fmt::format("The fastest of each other mapping and partition ({})", others.size()), false);
    add_bars(page, group, others);
    page.end_fold();
  }
  page.folded_table(
      "Phases", phase_table(group, cases),
      fmt::format(
          "Each phase on the rank where it takes longest, so they do not add up. Exchange, compute and wait are those "
          "of one {}; the others happen once. The imbalance is the longest compute time over the mean.",
          group.step()));
  page.folded_table(
      "Messages and vector memory", volume_table(group, cases),
      fmt::format("Bytes and messages are those of one {}. Vector words are the 8-byte words of {} and the mapping's "
                  "buffers on the rank that has most.",
                  group.step(), group.shuffles() ? "the items" : "x, y"));
  leading.append_range(others);
  add_placements(page, group, leading.empty() ? Cases{cases[0]} : leading, drawn);
}

}  // namespace spmvlab::report
