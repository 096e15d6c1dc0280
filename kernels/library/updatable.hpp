#pragma once

#include <string>
#include <vector>

#include "kernels/catalog.hpp"

namespace spmvlab {

/// An operator made from a caller's unchecked arrays, whose values can be replaced.
///
/// The first update finds out where each value went, by encoding the matrix once more with each entry's number as its
/// value. Later updates only copy. That needs an encoding that stores plain doubles; others are built again each time.
class Updatable {
 public:
  Updatable(const CsrView& a, const std::string& kernel);

  /// `a` must have the pattern that was first given. After an exception the old values still hold.
  void update(const CsrView& a);
  const Prepared& prepared() const { return prepared_; }
  const Kernel& kernel() const { return kernel_; }
  const Target& target() const { return target_; }
  bool is_tuned() const { return kernel_.spec.name == "auto"; }
  int64_t nnz() const { return nnz_; }

 private:
  struct Block {
    std::span<double> values;
    const uint32_t* sources;
    uint32_t last_source;
  };

  void encode_again(const CsrView& a);
  bool trace_values(const CsrView& a);
  bool keeps_symmetry(const CsrView& a) const;
  void copy_values(const double* val);

  Kernel kernel_;
  Target target_;
  int64_t nnz_;
  uint64_t pattern_;
  Prepared prepared_;
  bool traced_ = false;
  Buffer<uint32_t> sources_;   ///< for each stored value, its entry's number from 1; 0 for padding
  std::vector<Block> blocks_;  ///< in the order of their entries, so that those are read once
  Buffer<uint32_t> mirrors_;   ///< if the encoding relies on symmetry: the entry that stands for each
};

}  // namespace spmvlab
