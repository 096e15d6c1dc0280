// The libFuzzer entry for the parser that $FUZZED_PARSER names. Each must give a sound result or an InputError.
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <map>
#include <sstream>

#include "experiments/config/config.hpp"
#include "experiments/config/document.hpp"
#include "kernels/catalog.hpp"
#include "kernels/core/error.hpp"
#include "runtime/machine/placement.hpp"
#include "runtime/sources/files/formats.hpp"
#include "runtime/sources/files/recognize.hpp"
#include "runtime/sources/generators/generated_source.hpp"

namespace spmvlab {
namespace {

void require(bool sound) {
  if (!sound) std::abort();
}

void require_valid(const Csr& a) {
  try {
    require(validate(a.view()));
  } catch (const InputError&) {
    std::abort();
  }
}

std::string file_of(const std::string& bytes) {
  static const int file = memfd_create("input", 0);
  require(ftruncate(file, 0) == 0 && pwrite(file, bytes.data(), bytes.size(), 0) == std::ssize(bytes));
  return "/proc/self/fd/" + std::to_string(file);
}

void read_matrix(const Recognized& file, bool whole) {
  constexpr int64_t kMostRows = 1 << 16;  // a tiny file may rightly declare gigabytes of empty rows
  const auto reader = file.open(file.location);
  const int64_t rows = reader->declared().shape().rows;
  if (rows > kMostRows) return;
  require_valid(reader->read({whole ? 0 : rows / 3, rows}));
}

template <OpenReader kOpen>
void fuzz_format(const std::string& input) {
  read_matrix({{file_of(input)}, kOpen}, input.size() % 2 == 0);
}

void fuzz_recognition(const std::string& input) { read_matrix(recognize(file_of(input)), true); }

/// What is printed must read back as itself.
template <class Parse>
void round_trip(const std::string& input, const Parse& parse) {
  std::string text;
  try {
    text = parse(input);
  } catch (const InputError&) {
    return;
  }
  try {
    require(parse(text) == text);
  } catch (const InputError&) {
    std::abort();
  }
}

void fuzz_spec(const std::string& input) {
  constexpr int64_t kMostItems = 2000;
  round_trip(input, [](const std::string& text) { return Spec::parse(text).str(); });
  round_trip(input, [](const std::string& text) { return Kernel::parse(text).spec.str(); });
  round_trip(input, [](const std::string& text) { return Pinning::parse(text).str(); });
  const auto source = open_generator(Spec::parse(input));
  const Shape shape = source->shape();
  if (shape.rows <= kMostItems && shape.estimated_nnz <= kMostItems) require_valid(source->read_all());
}

/// The input is a config, then any number of --set values, each after a NUL.
void fuzz_config(const std::string& input) {
  std::istringstream in(input);
  std::string text;
  std::getline(in, text, '\0');
  std::vector<std::string> settings;
  for (std::string setting; std::getline(in, setting, '\0');) settings.push_back(setting);

  Json document = parse_document(text, "input");
  if (document.is_object())
    for (const std::string& setting : settings) apply_setting(document, setting);
  // A config names files to read and plug-ins to load. With no slash they are all in the working folder.
  if (document.dump(-1, ' ', false, Json::error_handler_t::replace).contains('/')) return;
  std::ofstream("config.json", std::ios::binary) << text;
  require(!load_config("config.json", settings).sweeps.empty());
}

}  // namespace
}  // namespace spmvlab

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace spmvlab;
  static const char* const name = std::getenv("FUZZED_PARSER");
  static const auto fuzz = std::map<std::string, void (*)(const std::string&)>{
      {"market", fuzz_format<open_market>},
      {"boeing", fuzz_format<open_boeing>},
      {"petsc", fuzz_format<open_petsc>},
      {"npz", fuzz_format<open_npz>},
      {"recognize", fuzz_recognition},
      {"spec", fuzz_spec},
      {"config", fuzz_config}}.at(name != nullptr ? name : "");
  try {
    fuzz(std::string(data, data + size));
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}
