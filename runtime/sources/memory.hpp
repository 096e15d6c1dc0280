#pragma once

#include <string>

namespace spmvlab {

/// The size of CSR arrays. Doubles, because what a user asks for may overflow any integer.
inline double csr_bytes(double rows, double nnz) { return 8 * rows + 12 * nnz; }

/// Throws InputError, naming `what`, if this machine has less physical memory than `bytes`.
void require_memory(const std::string& what, double bytes);

}  // namespace spmvlab
