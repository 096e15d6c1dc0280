#pragma once

#include <spmvlab/plugin.h>

#include <filesystem>
#include <functional>

#include "kernels/core/variant.hpp"

namespace spmvlab {

struct Plugin : spmvlab_plugin {
  decltype(&spmvlab_plugin_multiply_block) multiply_block;  ///< null if it has none
};

/// Loads a shared object, for the life of the process. Throws InputError if it is no plug-in of this version.
const Plugin& load_plugin(const std::filesystem::path& file);

/// The plug-in as a catalog row. Its builder serves local plug-ins.
Variant plugin_variant(const Plugin& plugin);

/// Prepares the setting that `spec` names, or else times them all and keeps the fastest. `slowest` turns this rank's
/// time into the one that all ranks go by.
Prepared prepare_plugin(const Plugin& plugin, const spmvlab_plugin_matrix& a, const Spec& spec,
                        const std::function<double(double)>& slowest);

}  // namespace spmvlab
