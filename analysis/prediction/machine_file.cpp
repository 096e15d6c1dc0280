#include "analysis/prediction/machine_file.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "kernels/core/error.hpp"

namespace spmvlab::prediction {
namespace {

using Json = nlohmann::json;

constexpr int kNewestSchema = 1;

/// A value of the file that knows its own name, for the errors.
struct Field {
  const Json& json;
  std::string name;

  void expect(bool holds, const char* kind) const {
    if (!holds) throw InputError(fmt::format("{} must be {}", name.empty() ? "the file" : name, kind));
  }
  Field operator[](const std::string& key) const {
    expect(json.is_object(), "an object");
    const std::string path = name.empty() ? key : name + "." + key;
    if (!json.contains(key)) throw InputError(path + " is missing");
    return {json[key], path};
  }
  std::vector<Field> items() const {
    expect(json.is_array() && !json.empty(), "a list that is not empty");
    std::vector<Field> fields;
    fields.reserve(json.size());
    for (const Json& item : json) fields.push_back({item, fmt::format("{}[{}]", name, fields.size())});
    return fields;
  }
  std::string text() const {
    expect(json.is_string(), "text");
    return json;
  }
  int64_t count(int64_t most = INT32_MAX) const {
    expect(json.is_number_unsigned() && json.get<uint64_t>() <= static_cast<uint64_t>(most),
           "a whole number of a likely size");
    return json;
  }
  /// The file counts rates in units of 10^9.
  double rate() const {
    expect(json.is_number() && json >= 1e-6 && json <= 1e9, "a number from 1e-6 to 1e9");
    return 1e9 * json.get<double>();
  }
  std::vector<int> cpus() const {
    std::vector<int> numbers;
    numbers.reserve(json.size());
    for (const Field& cpu : items()) numbers.push_back(static_cast<int>(cpu.count()));
    return numbers;
  }
};

Ceilings ceilings_of(const Field& field) {
  const Field levels = field["gbytes_per_second"];
  Ceilings ceilings{field["peak_gflops"].rate(), {{"memory", levels["memory"].rate()}}};
  for (const auto& level : levels.json.items()) ceilings.bytes_per_second[level.key()] = levels[level.key()].rate();
  return ceilings;
}

MachineFile decode(const Field& file) {
  MachineFile machine;
  machine.node.host = file["host"].text();
  machine.node.cpu_model = file["cpu"].text();
  const std::map<std::string, int> lanes{{"avx512", 8}, {"avx2", 4}, {"portable", 2}};
  machine.lanes = lanes.at(known_name("isa", file["isa"].text(), {"avx512", "avx2", "portable"}));

  const std::vector<Field> kinds = file["core_kinds"].items();
  for (int kind = 0; kind < std::ssize(kinds); ++kind)
    for (const Field& core : kinds[kind]["cores"].items())
      machine.node.cores.push_back({.cpus = core.cpus(), .kind = kind});
  if (file.json.contains("caches")) {  // some firmware lists none
    for (const Field& cache : file["caches"].items())
      machine.node.caches.push_back({.level = static_cast<int>(cache["level"].count()),
                                     .bytes = cache["bytes"].count(int64_t{1} << 40),
                                     .cpus = cache["cpus"].cpus()});
  }

  const std::vector<Field> ceilings = file["ceilings"].items();
  file["ceilings"].expect(ceilings.size() == kinds.size() + (machine.node.cores.size() > 1 ? 1 : 0),
                          "those of one core of each kind, and then those of all cores");
  machine.one_core.reserve(kinds.size());
  for (size_t kind = 0; kind < kinds.size(); ++kind) machine.one_core.push_back(ceilings_of(ceilings[kind]));
  machine.all_cores = ceilings_of(ceilings.back());
  return machine;
}

}  // namespace

MachineFile MachineFile::read(const std::string& path) {
  std::ifstream in(path);
  if (!in || std::filesystem::is_directory(path))
    throw InputError(path + ": cannot read this machine file; `spmvlab machine --json > FILE` makes one");
  const Json json = Json::parse(in, nullptr, false);
  int64_t schema = 0;
  try {
    if (json.is_discarded()) throw InputError("not valid JSON");
    const Field file{json, ""};
    // Checked first, since a newer schema may have changed any other field.
    schema = file["schema"].count();
    file["schema"].expect(schema > 0, "positive");
    if (schema <= kNewestSchema) return decode(file);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}; expected what `spmvlab machine --json` writes", path, error.what()));
  }
  throw InputError(fmt::format("{}: the machine file has schema {}, and this spmvlab reads up to {}; use a newer one",
                               path, schema, kNewestSchema));
}

}  // namespace spmvlab::prediction
