#include "kernels/core/isa.hpp"

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "kernels/core/error.hpp"

namespace spmvlab {
namespace {

std::vector<std::string> isa_names() { return {"portable", "avx2", "avx512"}; }

}  // namespace

std::string to_string(Isa isa) { return isa_names()[static_cast<size_t>(isa)]; }

Isa cpu_isa() {
#ifdef __x86_64__
  // These are the features that meson.build turns on for each set.
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2")) {
    const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
    return avx512 ? Isa::avx512 : Isa::avx2;
  }
#endif
  return Isa::portable;
}

Isa usable_isa() {
  const char* cap = std::getenv("SPMVLAB_ISA");
  if (cap == nullptr || *cap == '\0') return cpu_isa();
  const auto names = isa_names();
  const auto found = std::ranges::find(names, cap);
  if (found == names.end()) throw InputError("SPMVLAB_ISA: " + unknown_name("instruction set", cap, names));
  return std::min(cpu_isa(), static_cast<Isa>(found - names.begin()));
}

}  // namespace spmvlab
