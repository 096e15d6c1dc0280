#pragma once

#include "kernels/core/parts.hpp"
#include "kernels/formats/packed/rows.hpp"

namespace spmvlab::packed {

/// A square matrix with its rows and columns in breadth-first order, which brings the neighbours in a mesh together.
/// Rows are renumbered as they are asked for, since a whole copy would double the memory that set-up needs.
class Renumbering {
 public:
  explicit Renumbering(const CsrView& a);

  /// The new matrix's shape and row starts; it has no columns or values.
  CsrView outline() const { return {a_.rows, a_.cols, start_.data(), nullptr, nullptr}; }
  /// Sets `rows` to the new rows from `first` on, with their entries in `room`.
  void fetch(int64_t first, std::span<Row> rows, Leftovers& room) const;
  /// An operator in the caller's numbering, around parts that work in the new one. Leaves this object empty.
  std::unique_ptr<Operator> surround(Stage parts, Isa isa);

 private:
  CsrView a_;
  Buffer<int32_t> old_of_new_;
  Buffer<int32_t> new_of_old_;
  Buffer<int64_t> start_;
};

}  // namespace spmvlab::packed
