#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iostream>

#include "experiments/cli/arguments.hpp"
#include "kernels/core/error.hpp"
#include "runtime/machine/placement.hpp"

namespace spmvlab {
namespace {

class Place final : public Command {
  Usage usage() override {
    return {"place", "Shows which CPU each thread of each rank would get on one node",
            layout_.after({{"--topology", "XML", "another machine, as `lstopo FILE.xml` saved it", &topology_},
                           json_option(json_)}),
            "CPUs are the operating system's numbers.\n\n"
            "Example:\n  spmvlab place --ranks 4 --threads 6 --pinning scatter --topology node.xml"};
  }

  ExitStatus run() override {
    const Topology node = topology_.empty() ? Topology::local() : Topology::from_xml(topology_);
    const Layout layout = layout_.resolve({{node}});
    const Placement plan =
        plan_placement(node.with_cores(layout.cores), layout.ranks, layout.threads, Pinning::parse(layout.pinning));
    std::vector<std::string> ranks;
    for (const auto& cpus : plan.cpus) {
      const std::string list = fmt::to_string(fmt::join(cpus, ", "));
      ranks.push_back(json_ ? R"({"cpus": [)" + list + "]}"
                            : fmt::format("rank {}: {}\n", ranks.size(), cpus.empty() ? "not pinned" : list));
    }
    if (json_) {
      std::cout << fmt::format("{{\"ranks\": [{}], \"oversubscribed\": {}}}\n", join(ranks, ", "), plan.oversubscribed);
    } else {
      std::cout << node.summary() << '\n'
                << join(ranks, "") << (plan.oversubscribed ? "Oversubscribed: some threads share a CPU.\n" : "");
    }
    return kDone;
  }

  LayoutArguments layout_;
  std::string topology_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> place_command() { return std::make_unique<Place>(); }

}  // namespace spmvlab
