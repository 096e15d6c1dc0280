#include <fmt/core.h>

#include <charconv>
#include <system_error>

#include "experiments/cli/arguments.hpp"
#include "experiments/cli/output_relay.hpp"
#include "experiments/sweep/launcher.hpp"
#include "kernels/core/error.hpp"

namespace spmvlab {
namespace {

template <class Number>
Number whole_number(const std::string& option, const std::string& text, Number most) {
  uint64_t number = 0;
  const char* end = text.data() + text.size();
  if (const auto [stop, error] = std::from_chars(text.data(), end, number);
      error != std::errc() || stop != end || number > static_cast<uint64_t>(most))
    throw InputError(fmt::format("{} must be a whole number from 0 to {}, not '{}'", option, most, text));
  return static_cast<Number>(number);
}

class ShuffleCommand final : public Command {
  Usage usage() override {
    return {"shuffle", "Prints random permutations of 0...N-1, drawn in parallel",
            layout_.after({{"N", "", "how many items", &items_, true},
                           {"--seed", "S", "the same seed and ranks give the same permutations", &seed_},
                           {"--count", "K", "how many permutations, one a line", &count_}}),
            "Example:\n  spmvlab shuffle 10 --count 3 --ranks 2"};
  }

  ExitStatus run() override {
    Job job;
    job.task = Job::Task::shuffle;
    job.permutations = {whole_number("N", items_, kMostItems), whole_number("--seed", seed_, UINT64_MAX),
                        whole_number("--count", count_, INT64_MAX)};
    const Cluster cluster = Cluster::find({});
    job.layout = layout_.resolve(cluster);
    std::optional<OutputRelay> relay;
    if (cluster.addresses.empty()) relay.emplace();  // a pipe does not reach other nodes
    job.y_file = relay ? relay->path() : "/dev/stdout";
    const auto failure = run_workers(cluster, job, {cluster.oversubscribed(job.layout)});
    const int error = relay ? relay->finish() : 0;
    if (error == EPIPE) return kFailed;  // as with `| head`: nobody wants to hear of it
    if (error != 0) throw std::system_error(error, std::generic_category(), "cannot write to standard output");
    if (failure) throw std::runtime_error(*failure);
    return kDone;
  }

  std::string items_;
  std::string seed_ = "1";
  std::string count_ = "1";
  LayoutArguments layout_;
};

}  // namespace

std::unique_ptr<Command> shuffle_command() { return std::make_unique<ShuffleCommand>(); }

}  // namespace spmvlab
