#include <fmt/core.h>

#include <charconv>
#include <filesystem>
#include <iostream>
#include <set>
#include <sstream>

#include "analysis/prediction/output.hpp"
#include "analysis/report/text.hpp"
#include "experiments/cli/arguments.hpp"
#include "kernels/core/error.hpp"
#include "runtime/plan/scheme.hpp"
#include "runtime/process/output_file.hpp"

namespace spmvlab {
namespace {

/// What an option's number may be followed by, and the bounds of the result.
struct Quantity {
  std::vector<report::Unit> units;
  double least, most;
  const char* expected;

  double parse(const std::string& option, const std::string& text) const {
    double number = 0;
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    const std::string_view name = *stop == ' ' ? stop + 1 : stop;
    for (const report::Unit& unit : units)
      if (error == std::errc() && name == unit.name && number * unit.size >= least && number * unit.size <= most)
        return number * unit.size;
    throw InputError(fmt::format("{} must be {}, not '{}'", option, expected, text));
  }
};

prediction::Network parse_network(const std::string& latency, const std::string& bandwidth) {
  const Quantity time{{{1e-9, "ns"}, {1e-6, "us"}, {1e-6, "µs"}, {1e-3, "ms"}, {1, "s"}},
                      0,
                      100,
                      "a time of up to 100s, with one of the units ns, us, ms and s"};
  const Quantity rate{{{1e6 / 8, "Mbit/s"}, {1e9 / 8, "Gbit/s"}, {1e6, "MB/s"}, {1e9, "GB/s"}},
                      1,
                      1e18,
                      "a positive rate, with one of the units Mbit/s, Gbit/s, MB/s and GB/s"};
  return {time.parse("--latency", latency), rate.parse("--bandwidth", bandwidth)};
}

int parse_count(const std::string& option, const std::string& text) {
  const auto count = to_integer(text);
  if (!count || *count < 1 || *count > kMostRanksOrThreads)
    throw InputError(fmt::format("{} takes numbers from 1 to {}, not '{}'", option, kMostRanksOrThreads, text));
  return static_cast<int>(*count);
}

/// Never empty, so that an empty list is refused as its item would be.
std::vector<std::string> items_of(const std::string& list) {
  std::vector<std::string> items;
  std::istringstream in(list + ',');
  for (std::string item; std::getline(in, item, ',');) items.push_back(item);
  return items;
}

class Predict final : public Command {
  Usage usage() override {
    return {"predict",
            "Counts each mapping's messages and bytes, and predicts its time on up to thousands of ranks",
            {{"MATRIX", "", "a file or a generator", &matrix_, true},
             {"--machine", "FILE", "a node, as `spmvlab machine --json` describes it", &machine_, true},
             {"--latency", "TIME", "of a message between nodes, in ns, us, ms or s", &latency_},
             {"--bandwidth", "RATE", "of a node's link, each way, in Mbit/s, Gbit/s, MB/s or GB/s", &bandwidth_},
             {"--ranks", "LIST", "the counts of ranks", &ranks_},
             {"--threads", "T", "threads of each rank", &threads_},
             {"--ranks-per-node", "R", "ranks that share a node and its link; all fills its cores", &ranks_per_node_},
             {"--mapping", "LIST", "the mappings", &mappings_},
             {"--partition", "NAME", "nnz, rows or graph", &partition_},
             {"--gflops", "G", "one rank's measured GFLOP/s on this matrix, in place of the ceilings", &gflops_},
             {"-o,--output", "FILE", "also write an HTML page with plots", &page_},
             json_option(json_)},
            matrix_help() +
                "\nNo product is run: the times come from a model.\n\nExample:\n  spmvlab machine --json > node.json\n"
                "  spmvlab predict rmat:scale=20 --machine node.json --bandwidth 25Gbit/s -o prediction.html"};
  }

  prediction::Scenario scenario() const {
    prediction::Scenario made;
    made.network = parse_network(latency_, bandwidth_);
    std::set<int> ranks;
    for (const std::string& item : items_of(ranks_)) ranks.insert(parse_count("--ranks", item));
    made.ranks.assign(ranks.begin(), ranks.end());
    made.threads = parse_count("--threads", threads_);
    for (const std::string& item : items_of(mappings_))
      report::add_once(made.mappings, known_name("mapping", item, mapping_names()));
    made.partition = known_name("partition", partition_, partition_names());
    if (partition_ == "weighted")
      throw InputError("the weighted partition follows timings, so it cannot be predicted; on equal nodes it is nnz");
    if (!gflops_.empty())
      made.gflops = Quantity{{{1, ""}}, 1e-6, 1e9, "a number from 1e-6 to 1e9"}.parse("--gflops", gflops_);
    made.machine = prediction::MachineFile::read(machine_);
    made.ranks_per_node = ranks_per_node_ == "all"
                              ? std::max(1, static_cast<int>(made.machine.node.cores.size()) / made.threads)
                              : parse_count("--ranks-per-node", ranks_per_node_);
    return made;
  }

  ExitStatus run() override {
    const prediction::Scenario asked = scenario();
    const auto source = open_source(matrix_);
    for (std::error_code absent; const std::string& input : {matrix_, machine_})
      if (std::filesystem::equivalent(page_, input, absent))
        throw InputError("-o " + page_ + ": the page must not replace an input");
    std::optional<OutputFile> page;
    if (!page_.empty()) page.emplace(page_);  // a bad path is refused before the counting
    const prediction::Prediction result = prediction::predict(*source, asked);
    if (page) {
      page->write(as_page(result));
      page->commit();
    }
    std::cout << (json_ ? as_json(result) : as_text(result));
    if (page && !json_) std::cout << "\nPage: " << page_ << '\n';
    return kDone;
  }

  std::string matrix_;
  std::string machine_;
  std::string latency_ = "2us";
  std::string bandwidth_ = "100Gbit/s";
  std::string ranks_ = "1,2,4,8,9,16,32,64,128,256,512,1024,2048,4096";
  std::string threads_ = "1";
  std::string ranks_per_node_ = "all";
  std::string mappings_ = join(mapping_names(), ",");
  std::string partition_ = "nnz";
  std::string gflops_;
  std::string page_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> predict_command() { return std::make_unique<Predict>(); }

}  // namespace spmvlab
