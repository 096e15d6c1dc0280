#pragma once

#include <omp.h>

#include <cstdint>
#include <exception>

#include "kernels/core/range.hpp"

namespace spmvlab {

/// Calls `work(part)` for each part on the caller's OpenMP team, dealt as products deal them, so that the thread that
/// builds a part is the one that will read it. An exception is passed on once all parts have ended.
template <class Work>
void for_each_part(int parts, const Work& work) {
  std::exception_ptr failure;
#pragma omp parallel for schedule(static, 1) if (parts > 1)
  for (int part = 0; part < parts; ++part) {
    try {
      work(part);
    } catch (...) {
#pragma omp critical(spmvlab_failure)
      failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

/// Calls `work(range)` for one even share of `count` items on each thread.
template <class Work>
void for_each_share(int64_t count, const Work& work) {
  const int parts = count < 2048 ? 1 : omp_get_max_threads();
  for_each_part(parts, [&](int part) { work(even_share(count, part, parts)); });
}

}  // namespace spmvlab
