#pragma once

#include <string>

namespace spmvlab {

/// Instruction sets, each including those before it.
enum class Isa { portable, avx2, avx512 };

std::string to_string(Isa isa);

/// The best that this CPU and its operating system can run.
Isa cpu_isa();

/// The same, capped by $SPMVLAB_ISA. Throws InputError if that names no instruction set.
Isa usable_isa();

/// Returns `pick.operator()<isa>()`. Kernels are function templates over Isa, each specialised in a file that is
/// compiled for that instruction set; this is how baseline code takes the address of one.
template <class Pick>
auto for_isa([[maybe_unused]] Isa isa, Pick pick) {
#ifdef __x86_64__
  if (isa == Isa::avx512) return pick.template operator()<Isa::avx512>();
  if (isa == Isa::avx2) return pick.template operator()<Isa::avx2>();
#endif
  return pick.template operator()<Isa::portable>();
}

}  // namespace spmvlab

// NOLINTNEXTLINE(bugprone-macro-parentheses): a template's name cannot stand in parentheses
#define SPMVLAB_KERNEL_FOR(isa, function) for_isa(isa, []<Isa kChosen>() { return &function<kChosen>; })
