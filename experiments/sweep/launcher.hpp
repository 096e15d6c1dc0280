#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "experiments/sweep/cluster.hpp"

namespace spmvlab {

struct Launch {
  bool oversubscribed = false;
  double silent_seconds = 0;  ///< how long the workers may go without an event; 0 for no limit
  std::function<void(const Event&)> on_event = {};
  std::function<void()> on_wait = {};  ///< called a few times a second
};

std::filesystem::path worker_program();

/// The command that starts `program`, with its environment, once for each rank of the layout.
std::vector<std::string> launch_command(const Cluster& cluster, const Layout& layout, bool oversubscribed,
                                        const std::vector<std::string>& program);

/// Starts the job's ranks and waits for them. Returns why they did not finish the job, if they did not.
/// Throws InputError if they found the input at fault, std::system_error if the disk is full, and Interrupted.
std::optional<std::string> run_workers(const Cluster& cluster, const Job& job, const Launch& launch);

}  // namespace spmvlab
