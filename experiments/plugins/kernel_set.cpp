#include "experiments/plugins/kernel_set.hpp"

#include <algorithm>
#include <array>

#include "experiments/peer_file.hpp"
#include "kernels/core/error.hpp"

namespace spmvlab {
namespace {

constexpr std::array kPeers{"mkl", "eigen", "librsb", "graphblas", "petsc", "openmp"};

void load_peer(KernelSet::Entry& entry) {
  try {
    entry.plugin = &load_plugin(peer_file(entry.variant.name));
    entry.variant = plugin_variant(*entry.plugin);
  } catch (const std::runtime_error& error) {
    entry.unavailable = error.what();
  }
}

}  // namespace

KernelSet::KernelSet(const std::vector<std::string>& plugin_files) {
  for (const Variant& variant : catalog())
    entries_.push_back({variant, "builtin", why_unavailable(variant, usable_isa())});
  default_names_ = names();
  for (const char* name : kPeers) entries_.push_back({{name, "a peer library", {}, {}}, "peer", std::nullopt});
  for (const std::string& file : plugin_files) {
    const std::filesystem::path path = file;  // g++ fears that the result refers to a temporary
    const Plugin& plugin = load_plugin(path);
    if (std::ranges::contains(entries_, &plugin, &Entry::plugin)) continue;
    if (std::ranges::contains(names(), plugin.name))
      throw InputError(file + ": there is already a kernel named '" + plugin.name + "'");
    entries_.push_back({plugin_variant(plugin), "plugin", std::nullopt, &plugin});
    default_names_.emplace_back(plugin.name);
  }
}

std::vector<std::string> KernelSet::names() const {
  std::vector<std::string> all(entries_.size());
  std::ranges::transform(entries_, all.begin(), [](const Entry& entry) { return entry.variant.name; });
  return all;
}

const KernelSet::Entry& KernelSet::find(const std::string& spec) {
  const std::vector<std::string> all = names();
  Entry& entry = entries_[std::ranges::find(all, known_name("kernel", Spec::parse(spec).name, all)) - all.begin()];
  if (entry.origin == "peer" && entry.plugin == nullptr && !entry.unavailable) load_peer(entry);
  return entry;
}

Kernel KernelSet::parse(const std::string& spec) {
  const Entry& entry = find(spec);
  // A peer that is missing cannot say which parameters it has.
  const bool known = static_cast<bool>(entry.variant.build);
  return {&entry.variant, known ? with_defaults(Spec::parse(spec), entry.variant.parameters) : Spec::parse(spec)};
}

}  // namespace spmvlab
