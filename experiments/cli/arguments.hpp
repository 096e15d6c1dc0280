// What several commands say or take alike.
#pragma once

#include <string>

#include "experiments/cli/command.hpp"
#include "experiments/sweep/cluster.hpp"
#include "kernels/core/spec.hpp"
#include "runtime/sources/source.hpp"

namespace spmvlab {

/// --ranks, --threads, --pinning and --cores.
struct LayoutArguments {
  std::string ranks = "1";
  std::string threads = "all";
  std::string pinning = "compact";
  std::string cores = "all";

  /// `others`, followed by these.
  std::vector<Option> after(std::vector<Option> others);
  Layout resolve(const Cluster& cluster) const;
};

/// "sigma=256: rows that are sorted together (1 to 1000)"
std::string describe(const Parameter& parameter);

/// What MATRIX may be, with every generator.
std::string matrix_help();

/// If `source` is complex, says on standard error how it is taken, and what follows from that.
void note_if_complex(const Source& source, const std::string& consequence);

Option json_option(bool& json);

}  // namespace spmvlab
