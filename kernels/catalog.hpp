#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/core/variant.hpp"

namespace spmvlab {

/// Every built-in kernel.
const std::vector<Variant>& catalog();

/// A variant with all its parameters settled.
struct Kernel {
  const Variant* variant;
  Spec spec;

  /// Throws InputError, with the nearest valid name, if `text` is no spec of a built-in kernel.
  static Kernel parse(std::string_view text);

  /// Throws Unsuitable if the kernel declines this matrix or needs more than the target's instruction set.
  Prepared prepare(const CsrView& a, Target target = {}) const;
};

/// What `a` takes in each format of the catalog, also in those that decline it.
std::vector<Storage> storage_in_each_format(const CsrView& a);

/// Why `variant` cannot run where `isa` is the best usable instruction set, if it cannot.
std::optional<std::string> why_unavailable(const Variant& variant, Isa isa);

}  // namespace spmvlab
