#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "experiments/plugins/plugin.hpp"
#include "kernels/catalog.hpp"

namespace spmvlab {

/// Every kernel that a run can name: the catalog, the peer libraries, and the user's plug-ins.
class KernelSet {
 public:
  struct Entry {
    Variant variant;
    std::string origin;                      ///< builtin, peer or plugin
    std::optional<std::string> unavailable;  ///< why it cannot run here
    const Plugin* plugin = nullptr;

    bool distributed() const { return plugin != nullptr && plugin->distributed != 0; }
  };

  /// Throws InputError if a file is no plug-in, or its name is taken.
  explicit KernelSet(const std::vector<std::string>& plugin_files = {});

  std::vector<std::string> names() const;
  /// What runs if a config names no kernels: all but the peers.
  std::vector<std::string> default_names() const { return default_names_; }

  /// The entry that a spec names. A peer's library is loaded now, as that takes a while. Throws InputError.
  const Entry& find(const std::string& spec);
  Kernel parse(const std::string& spec);

 private:
  std::deque<Entry> entries_;
  std::vector<std::string> default_names_;
};

}  // namespace spmvlab
