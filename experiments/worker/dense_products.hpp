// The product that a `gemm` record names: Cannon's, Fox's or ScaLAPACK's. Everything here is collective.
#pragma once

#include "experiments/worker/crew.hpp"
#include "runtime/algorithms/gemm.hpp"

namespace spmvlab {

/// The tiles that the record's product takes, with no values yet.
Operands plan_operands(const Communicator& world, const Record& record, GemmSize size);

/// About the most that a rank holds while A is loaded, dealt out and multiplied. Not collective.
double gemm_bytes(const Communicator& world, const Record& record, const Shape& a, int64_t cols);

/// Throws an AgreedFailure if the product cannot run: for want of a library or of memory, or past BLAS's sizes.
/// Notes the instruction set in the record.
void require_means(const Crew& crew, Record& record, const Shape& a, int64_t cols);

std::unique_ptr<DenseProduct> make_dense_product(const Communicator& world, const Record& record, Operands& operands);

}  // namespace spmvlab
