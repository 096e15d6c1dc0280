// What the peer plug-ins share. A peer is a class with kName, kSummary, kSettings and kDistributed, a constructor from
// a Matrix and a setting that throws Unsuitable to decline, `multiply(x, y)` and `matrix_bytes()`.
#pragma once

#include <spmvlab/plugin.h>

#include <algorithm>
#include <string>
#include <string_view>

#include "kernels/core/error.hpp"
#include "kernels/core/structure.hpp"

namespace spmvlab::peers {

using Matrix = spmvlab_plugin_matrix;

/// A copy with 32-bit row starts, as most libraries take it, of the entries that `keep(row, col)` accepts.
struct Csr32 {
  template <class Keep>
  Csr32(const Matrix& a, Keep keep) : start(a.rows + 1, 0), col(a.row_start[a.rows]), val(col.size()) {
    if (col.size() > kMaxDimension) throw Unsuitable("too many entries for 32-bit row starts");
    int32_t kept = 0;
    for (int64_t row = 0; row < a.rows; start[++row] = kept) {
      for (int64_t k = a.row_start[row]; k < a.row_start[row + 1]; ++k) {
        if (!keep(row, a.col[k])) continue;
        col[kept] = a.col[k];
        val[kept++] = a.val[k];
      }
    }
    col.truncate(kept);
    val.truncate(kept);
  }
  explicit Csr32(const Matrix& a) : Csr32(a, [](int64_t, int64_t) { return true; }) {}

  int64_t bytes() const { return start.bytes() + col.bytes() + val.bytes(); }

  Buffer<int32_t> start;
  Buffer<int32_t> col;
  Buffer<double> val;
};

inline CsrView view_of(const Matrix& a) { return {a.rows, a.cols, a.row_start, a.col, a.val}; }

inline void require_entries(const Matrix& a) {
  if (a.row_start[a.rows] == 0) throw Unsuitable("the matrix has no entries");
}

inline void require_symmetry(const Matrix& a) {
  if (a.rows != a.cols || !symmetric_within(view_of(a), {0, a.rows})) throw Unsuitable("the matrix is not symmetric");
}

inline void check(int status, const char* call) {
  if (status != 0) throw std::runtime_error(std::string(call) + " failed with status " + std::to_string(status));
}

template <class Peer>
const spmvlab_plugin* describe() {
  static const auto guarded = [](auto work, const char** reason) -> int {
    static std::string message;
    try {
      work();
      return SPMVLAB_PLUGIN_OK;
    } catch (const std::exception& error) {
      *reason = (message = error.what()).c_str();
      return dynamic_cast<const Unsuitable*>(&error) != nullptr ? SPMVLAB_PLUGIN_DECLINED : SPMVLAB_PLUGIN_FAILED;
    }
  };
  static const spmvlab_plugin plugin{
      SPMVLAB_PLUGIN_ABI,
      Peer::kName,
      Peer::kSummary,
      Peer::kDistributed,
      Peer::kSettings,
      [](const Matrix* a, const char* setting, void** state, const char** reason) {
        return guarded([&] { *state = new Peer(*a, setting != nullptr ? setting : ""); }, reason);
      },
      [](void* state, const double* x, double* y) {
        const char* ignored = nullptr;
        return guarded([&] { static_cast<Peer*>(state)->multiply(x, y); }, &ignored);
      },
      [](void* state) { delete static_cast<Peer*>(state); },
      [](const void* state) -> int64_t { return static_cast<const Peer*>(state)->matrix_bytes(); }};
  return &plugin;
}

}  // namespace spmvlab::peers
