#include "experiments/sweep/fingerprint.hpp"

#include <fmt/core.h>

#include <fstream>
#include <set>

#include "analysis/results/json.hpp"
#include "experiments/config/document.hpp"
#include "experiments/peer_file.hpp"
#include "experiments/sweep/launcher.hpp"
#include "kernels/catalog.hpp"

namespace spmvlab {
namespace {

namespace fs = std::filesystem;

constexpr const char* kCases = "the list of cases";

/// The standard hash will do, since only the same program ever accepts a digest.
std::string digest(std::string_view bytes) { return fmt::format("{:016x}", std::hash<std::string_view>()(bytes)); }

std::string digest_of_file(const fs::path& file) {
  std::ifstream in(file, std::ios::binary);
  std::string block(1 << 18, '\0');
  std::string digests;
  while (in.read(block.data(), std::ssize(block)).gcount() > 0)
    digests += digest({block.data(), static_cast<size_t>(in.gcount())});
  if (!in.eof()) throw InputError("cannot read " + file.string());
  return digest(digests);
}

}  // namespace

Fingerprint fingerprint_of(const Config& config, const std::vector<MatrixPlan>& plans, const Cluster& cluster) {
  Fingerprint print;
  const auto add_file = [&](const std::string& kind, const fs::path& file) {
    std::string& digests = print[fmt::format("the {} {}", kind, as_stored(file.filename().string()))];
    digests += digest_of_file(file);  // files in several folders may share a name
  };
  const Json document = Json::parse(config.text);
  for (const auto& [key, value] : document.items()) print["the config's key '" + key + "'"] = digest(value.dump());
  print["the program spmvlab"] = digest_of_file("/proc/self/exe");
  add_file("program", worker_program());
  for (const std::string& plugin : config.plugins) add_file("plug-in", plugin);

  std::string cases;
  std::set<std::string> peers;
  for (const MatrixPlan& plan : plans) {
    if (plan.source && !names_generator(plan.source->identity())) add_file("matrix file", plan.source->identity());
    for (const Group& group : plan.groups) {
      for (const Record& record : group.cases) {
        cases += record.case_id + '\n';
        if (record.origin == "peer" && record.ok()) peers.insert(Spec::parse(record.kernel).name);
      }
    }
  }
  print[kCases] = digest(cases);
  for (const std::string& peer : peers) {
    try {
      add_file("peer", peer_file(peer));
    } catch (const Unsuitable&) {
      print["the peer " + peer + ".so"] = "absent";
    }
  }
  for (const Topology& node : cluster.nodes)
    print["the hardware, or the share of it that the run may use"] += node.cpu_model + ", " + node.summary() + "; ";
  print["the instruction set (SPMVLAB_ISA)"] = to_string(usable_isa());
  return print;
}

std::vector<std::string> differences(const Fingerprint& before, const Fingerprint& now) {
  std::set<std::string> things;
  for (const auto& [one, other] : {std::pair{&before, &now}, {&now, &before}})
    for (const auto& [thing, value] : *one)
      if (!other->contains(thing) || other->at(thing) != value) things.insert(thing);
  if (things.size() > 1) things.erase(kCases);  // it follows from the others
  return {things.begin(), things.end()};
}

}  // namespace spmvlab
