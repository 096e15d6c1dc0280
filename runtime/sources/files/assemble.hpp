// From the entries that a file stores to CSR. Nothing here depends on the file's format.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "kernels/core/csr.hpp"

namespace spmvlab {

enum class Symmetry { kGeneral, kSymmetric, kSkew };

struct Entry {
  int32_t row;
  int32_t col;
  double value;
};

/// The stored entries that bear on a range of rows, in the file's order. Room is taken as entries arrive, never on
/// the word of a header.
class EntryList {
 public:
  /// A run of entries, with what lets later passes skip it.
  struct Batch {
    std::vector<Entry> entries;
    Range rows;          ///< covers all rows that the entries or their mirror images lie in
    bool above = false;  ///< whether any entry lies above the diagonal
    bool below = false;
  };

  EntryList(Range rows, int64_t cols, Symmetry symmetry) : rows_(rows), cols_(cols), symmetry_(symmetry) {}

  /// Copies those of `entries` that are wanted. Many threads may call it at once.
  Batch select(const std::vector<Entry>& entries) const;
  void append(Batch batch);
  std::vector<Batch> batches() && { return std::move(batches_); }

  /// An entry whose mirror image is stored as well as implied, so that expanding would count it twice.
  std::optional<Entry> stored_on_both_sides() const;

  /// Mirrors, sorts and merges. Repeated entries are summed in the file's order.
  Csr to_csr() &&;

 private:
  bool mirrored() const { return symmetry_ != Symmetry::kGeneral; }

  template <class Visit>
  void for_each_entry(const Visit& visit) const;

  Range rows_;
  int64_t cols_;
  Symmetry symmetry_;
  std::vector<Batch> batches_;
};

}  // namespace spmvlab
