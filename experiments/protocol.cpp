#include "experiments/protocol.hpp"

#include "analysis/results/json.hpp"
#include "analysis/results/record_json.hpp"

namespace spmvlab {

// NOLINTBEGIN(misc-use-internal-linkage): the JSON library finds these by their arguments' namespace
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Core, cpus, package, numa, kind)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Cache, level, bytes, line_bytes, ways, cpus)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Topology, host, cpu_model, packages, numa_domains, cores, caches, memory_bytes)
// NOLINTEND(misc-use-internal-linkage)

namespace {

/// Paths are bytes, which JSON text cannot hold unless they are UTF-8.
std::vector<char> as_bytes(const std::string& text) { return {text.begin(), text.end()}; }

std::string as_text(const Json& bytes) {
  const auto letters = bytes.get<std::vector<char>>();
  return {letters.begin(), letters.end()};
}

std::string line_of(const Json& json) { return json_text(json) + "\n"; }

}  // namespace

std::string encode(const Job& job) {
  Json paths{as_bytes(job.matrix), as_bytes(job.x_file), as_bytes(job.y_file)};
  for (const std::string& plugin : job.plugins) paths.push_back(as_bytes(plugin));
  return line_of({{"task", job.task},
                  {"layout", {job.layout.ranks, job.layout.threads, job.layout.pinning, job.layout.cores}},
                  {"power", {job.power.tolerance, job.power.max_iterations}},
                  {"permutations", {job.permutations.items, job.permutations.seed, job.permutations.count}},
                  {"first_pass", job.first_pass},
                  {"paths", paths},
                  {"cases", job.cases},
                  {"stop", {job.stop.precision, job.stop.max_seconds, job.stop.least_rounds}},
                  {"counters", job.counters},
                  {"counter_groups", job.counter_groups},
                  {"simulation", job.simulation}});
}

Job decode_job(const std::string& text) {
  const Json json = Json::parse(text);
  const Json& layout = json["layout"];
  const Json& stop = json["stop"];
  std::vector<std::string> paths;
  for (const Json& path : json["paths"]) paths.push_back(as_text(path));
  return {.task = json["task"],
          .layout = {layout[0], layout[1], layout[2], layout[3]},
          .matrix = paths[0],
          .cases = json["cases"],
          .stop = {stop[0], stop[1], stop[2]},
          .power = {json["power"][0], json["power"][1]},
          .permutations = {json["permutations"][0], json["permutations"][1], json["permutations"][2]},
          .first_pass = json["first_pass"],
          .counters = json["counters"],
          .counter_groups = json["counter_groups"],
          .simulation = json["simulation"],
          .x_file = paths[1],
          .y_file = paths[2],
          .plugins = {paths.begin() + 3, paths.end()}};
}

std::string encode(const Topology& node) { return json_text(nlohmann::json(node)); }

Topology decode_topology(const std::string& text) { return nlohmann::json::parse(text); }

std::string encode(const Event& event) {
  return line_of({event.kind, event.index, event.text, event.record ? Json(*event.record) : Json()});
}

Event decode_event(const std::string& line) {
  const Json json = Json::parse(line);
  Event event{json[0], json[1], json[2]};
  if (!json[3].is_null()) event.record = json[3].get<Record>();
  return event;
}

}  // namespace spmvlab
