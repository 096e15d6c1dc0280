#pragma once

#include <filesystem>
#include <string>

#include "experiments/build_info.hpp"
#include "kernels/core/error.hpp"

namespace spmvlab {

/// A peer's shared object, in a build tree or installed. Throws Unsuitable if it was not built.
inline std::filesystem::path peer_file(const std::string& name) {
  const std::filesystem::path programs = std::filesystem::canonical("/proc/self/exe").parent_path();
  for (const auto& folder : {programs / "peers", programs / kInstalledPeers})
    if (std::filesystem::exists(folder / (name + ".so"))) return folder / (name + ".so");
  throw Unsuitable(name + " was not found when spmvlab was built; `./lab peers` installs the peers");
}

}  // namespace spmvlab
