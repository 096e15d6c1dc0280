#include "experiments/config/config.hpp"

#include <ranges>
#include <set>

#include "experiments/config/values.hpp"
#include "experiments/config/workloads.hpp"
#include "experiments/plugins/kernel_set.hpp"
#include "kernels/core/error.hpp"
#include "runtime/plan/scheme.hpp"
#include "runtime/process/files.hpp"
#include "runtime/sources/source.hpp"

namespace spmvlab {
namespace {

namespace fs = std::filesystem;

constexpr uintmax_t kLargestConfigBytes = 16 << 20;

std::vector<std::string> axis_keys() {
  return {"workload", "matrices", "kernels", "ranks",    "threads", "mapping", "partition",
          "pinning",  "cores",    "loading", "ordering", "vectors", "items"};
}

template <class Read>
auto each(const Json& value, Read read) {
  std::vector<decltype(read(value))> results;
  for (const Json& item : items_of(value)) results.push_back(read(item));
  return results;
}

std::vector<std::string> each_name(const Json& value, const std::string& what, const std::vector<std::string>& valid) {
  return each(value, [&](const Json& item) { return name_of(item, what, valid); });
}

std::vector<std::string> flattened(const std::vector<std::vector<std::string>>& lists) {
  return {std::from_range, lists | std::views::join};
}

void read_axis(Axes& axes, const std::string& key, const Json& value, const fs::path& folder, KernelSet& kernels) {
  if (key == "workload") axes.workloads = each_name(value, key, workload_names());
  if (key == "ordering") axes.orderings = each_name(value, key, ordering_names());
  if (key == "vectors")
    axes.vectors = each(value, [](const Json& item) { return whole_number_of(item, 1, kMostVectors); });
  if (key == "items") axes.items = each(value, item_count_of);
  if (key == "cores") axes.cores = each(value, cores_of);
  if (key == "loading") axes.loadings = each_name(value, key, loading_names());
  if (key == "ranks") axes.ranks = each(value, ranks_of);
  if (key == "threads") axes.threads = each(value, count_of);
  if (key == "mapping") axes.mappings = each_name(value, key, all_mapping_names());
  if (key == "partition") axes.partitions = each_name(value, key, partition_names());
  if (key == "pinning") axes.pinnings = each(value, pinning_of);
  if (key == "kernels") {
    axes.kernels = flattened(each(value, specs_of));
    for (const std::string& spec : axes.kernels)
      if (!is_gemm_kernel(spec)) kernels.parse(spec);
  }
  if (key == "matrices") {
    axes.matrices = flattened(each(value, [&](const Json& item) { return matrices_of(item, folder); }));
    for (const std::string& matrix : axes.matrices) open_source(matrix);
  }
}

/// Calls `read` for each member of an object, and puts the key in front of any complaint.
template <class Read>
void for_each_key(const Json& object, const std::vector<std::string>& valid, Read read) {
  if (!object.is_object()) throw InputError("expected an object with keys among " + join(valid, ", "));
  for (const auto& [key, value] : object.items()) {
    name_of(key, "key", valid);
    try {
      read(key, value);
    } catch (const InputError& error) {
      throw InputError(key + ": " + error.what());
    }
  }
}

void read_stop(StopRule& stop, const Json& object) {
  for_each_key(object, {"precision", "max_seconds"}, [&](const std::string& key, const Json& value) {
    if (key == "precision") stop.precision = number_of(value, 0, 1);
    if (key == "max_seconds") stop.max_seconds = number_of(value, 0, 86400);
  });
}

void read_power(PowerRule& rule, const Json& object) {
  for_each_key(object, {"tolerance", "max_iterations"}, [&](const std::string& key, const Json& value) {
    if (key == "tolerance") rule.tolerance = number_of(value, 0, 1);
    if (key == "max_iterations") rule.max_iterations = whole_number_of(value, 1, INT32_MAX);
  });
}

/// Paths count from `folder`, but for the keys in `overridden`, which were typed where the user stands.
Config interpret(const Json& document, const fs::path& folder, const std::set<std::string>& overridden) {
  Config config;
  const auto folder_of = [&](const std::string& key) { return overridden.contains(key) ? "" : folder; };
  KernelSet kernels;
  for_each_key(document, config_keys(), [&](const std::string& key, const Json& value) {
    if (key != "plugins" || value == Json::array()) return;
    config.plugins =
        each(value, [&](const Json& item) { return fs::absolute(folder_of(key) / text_of(item)).string(); });
    kernels = KernelSet(config.plugins);
  });
  Axes common;
  for_each_key(document, config_keys(), [&](const std::string& key, const Json& value) {
    read_axis(common, key, value, folder_of(key), kernels);
    if (key == "counters") config.counters = name_of(value, "setting", {"auto", "off", "required"});
    if (key == "counter_groups" && value != Json::array()) config.counter_groups = each(value, text_of);
    if (key == "simulation") config.simulation = name_of(value, "setting", {"sampled", "full", "off"});
    if (key == "hosts") config.hosts = each(value, host_of);
    if (key == "launcher") config.launcher = launcher_of(value);
    if (key == "power") read_power(config.power, value);
    if (key == "stop") read_stop(config.stop, value);
    if (key == "passes") config.passes = whole_number_of(value, 1, 100);
    if (key == "timeout_seconds") config.timeout_seconds = number_of(value, 0, 1e7);
  });
  for (const Json& sweep : items_of(document.value("sweeps", Json::object()))) {
    Axes& axes = config.sweeps.emplace_back(common);
    try {
      for_each_key(sweep, axis_keys(), [&](const std::string& key, const Json& value) {
        if (!overridden.contains(key)) read_axis(axes, key, value, folder_of("sweeps"), kernels);
      });
    } catch (const InputError& error) {
      throw InputError(std::string("sweeps: ") + error.what());
    }
    for (const std::string& workload : axes.workloads) {
      if (const Axes own = axes_of(workload, axes, {}); own.matrices.empty() && own.items.empty())
        throw InputError(workload == "shuffle" ? "the key 'items' is required for shuffle"
                                               : "the key 'matrices' is required");
    }
  }
  config.text = json_text(document, 2);
  return config;
}

Config settle(Json document, const fs::path& file, const std::vector<std::string>& settings) {
  if (!document.is_object()) throw InputError(file.string() + R"(: expected an object, such as {"matrices": [...]})");
  std::set<std::string> overridden;
  for (const std::string& setting : settings) overridden.insert(apply_setting(document, setting));
  try {
    Config config = interpret(document, file.parent_path(), overridden);
    config.name = file.stem();
    return config;
  } catch (const InputError& error) {
    throw InputError(file.string() + (settings.empty() ? ": " : " with --set: ") + error.what());
  }
}

}  // namespace

std::vector<std::string> config_keys() {
  return flattened({axis_keys(),
                    {"sweeps", "plugins", "hosts", "launcher", "power", "counters", "counter_groups", "simulation",
                     "stop", "passes", "timeout_seconds", "$schema"}});
}

Config load_config(const fs::path& file, const std::vector<std::string>& settings) {
  std::string text;
  try {
    if (fs::is_regular_file(file) && fs::file_size(file) > kLargestConfigBytes)
      throw InputError(file.string() + ": a config may have at most 16 MiB");
    text = read_text(file);
  } catch (const std::system_error& error) {
    throw InputError(error.what());
  }
  return settle(parse_document(text, file), file, settings);
}

Config bench_config(const std::vector<std::string>& matrices, const std::vector<std::string>& settings) {
  Json document = Json::parse(R"({"sweeps": [{"ranks": 1, "threads": [1, "all"]}, {"ranks": "all", "threads": 1}]})");
  document["matrices"] = matrices;
  document["stop"]["max_seconds"] = 0.25;  // there are over fifty cases for each matrix
  return settle(document, "bench", settings);
}

}  // namespace spmvlab
