#include "analysis/report/provenance.hpp"

#include <fmt/core.h>

#include "analysis/report/text.hpp"
#include "kernels/core/error.hpp"
#include "runtime/machine/number_ranges.hpp"

namespace spmvlab::report {
namespace {

using Row = std::vector<Cell>;
constexpr auto kProse = Cell::Kind::kProse;

/// "node1 [0-3] [4-7] node2 [0-3]"
std::string placement_text(const Record& record) {
  std::vector<std::string> words;
  const std::string* host = nullptr;
  for (const auto& rank : record.placement) {
    if (host == nullptr || *host != rank.host) words.push_back(rank.host);
    host = &rank.host;
    words.push_back("[" + number_ranges(rank.cpus) + "]");
  }
  return join(words, " ");
}

Table numbered(Table table, const char* heading) {
  for (size_t i = 0; i < table.size(); ++i) table[i].insert(table[i].begin(), {heading, std::to_string(i + 1)});
  return table;
}

}  // namespace

void add_provenance(Page& page, const std::vector<Record>& records) {
  Table machines;
  Table builds;
  Table runs;
  Table placements;
  std::vector<std::string> configs;
  for (const Record& record : records) {
    const auto& from = record.provenance;
    const auto machine = std::to_string(1 + add_once(machines, Row{{"host", from.host},
                                                                   {"CPU", from.cpu, kProse},
                                                                   {"topology", from.topology, kProse},
                                                                   {"system", from.system, kProse}}));
    const auto build = std::to_string(1 + add_once(builds, Row{{"spmvlab", from.version},
                                                               {"compiler", from.compiler, kProse},
                                                               {"flags", from.flags, kProse},
                                                               {"MPI", from.mpi, kProse}}));
    const auto config = from.config.empty() ? "" : std::to_string(1 + add_once(configs, from.config));
    add_once(runs, Row{{"run started", from.started}, {"machine", machine}, {"build", build}, {"config", config}});
    if (record.placement.empty()) continue;
    add_once(placements, Row{{"machine", machine},
                             {"layout", marked_layout(record)},
                             {"pinning", record.pinning},
                             {"CPUs on which each rank's threads were seen", placement_text(record), kProse}});
  }

  page.heading(2, "Provenance");
  page.table(numbered(machines, "machine"));
  page.table(numbered(builds, "build"));
  page.table(runs);
  page.begin_detail();
  for (size_t i = 0; i < configs.size(); ++i) {
    page.begin_fold(fmt::format("Config {}", i + 1), configs.size() == 1);
    page.code(configs[i]);
    page.end_fold();
  }
  page.folded_table("Observed placement", placements, "");
  page.end_detail();
}

}  // namespace spmvlab::report
