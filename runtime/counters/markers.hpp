// likwid's marker API, for a process that likwid-perfctr -m has started.
#pragma once

#include <functional>
#include <string>

namespace spmvlab {

/// One for a process, made once its OpenMP team is pinned. likwid gets the regions when it ends.
class Markers {
 public:
  Markers();
  ~Markers();
  Markers(const Markers&) = delete;
  Markers& operator=(const Markers&) = delete;

  /// Calls `work` inside the region, once for each of likwid's groups. False if a thread of the team was not counted.
  bool mark(const std::string& region, const std::function<void()>& work) const;

 private:
  int groups_ = 0;
};

}  // namespace spmvlab
