// A plug-in that goes wrong in the way that its setting names.
#include <spmvlab/plugin.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <string>

namespace {

struct State {
  spmvlab_plugin_matrix a;
  std::string fault;
  int calls = 0;
};

bool on_rank_1() {
  static const char* const rank = std::getenv("OMPI_COMM_WORLD_RANK");
  return rank != nullptr && std::string(rank) == "1";
}

int prepare(const spmvlab_plugin_matrix* a, const char* setting, void** state, const char** reason) {
  const std::string fault = setting;
  *reason = "as asked";
  if (fault == "declines") return SPMVLAB_PLUGIN_DECLINED;
  if (fault == "fails") return SPMVLAB_PLUGIN_FAILED;
  *state = new State{*a, fault};
  return SPMVLAB_PLUGIN_OK;
}

int multiply(void* opaque, const double* x, double* y) {
  auto& [a, fault, calls] = *static_cast<State*>(opaque);
  if (fault == "crashes-when-timed" && on_rank_1() && ++calls > 10) raise(SIGSEGV);
  if (fault == "hangs" && on_rank_1()) pause();
  const int rounds = fault == "slow-on-rank-1" && on_rank_1() ? 3 : 1;
  for (int round = 0; round < rounds; ++round)
    for (int64_t row = 0; row < a.rows; ++row) {
      y[row] = fault == "is-wrong" && row >= 7 ? 1e-9 : 0;
      for (int64_t k = a.row_start[row]; k < a.row_start[row + 1]; ++k) y[row] += a.val[k] * x[a.col[k]];
    }
  return SPMVLAB_PLUGIN_OK;
}

}  // namespace

const spmvlab_plugin* spmvlab_plugin_entry() {
  static const char* const settings[] = {"none",  "declines",       "fails", "is-wrong", "crashes-when-timed",
                                         "hangs", "slow-on-rank-1", nullptr};
  static const spmvlab_plugin plugin{SPMVLAB_PLUGIN_ABI,
                                     "faulty",
                                     "",
                                     0,
                                     settings,
                                     prepare,
                                     multiply,
                                     [](void* state) { delete static_cast<State*>(state); },
                                     nullptr};
  return &plugin;
}
