// What all formats share: a header's claims, and the way from real or complex entries to real rows.
#pragma once

#include <complex>
#include <string>
#include <vector>

#include "runtime/sources/files/assemble.hpp"
#include "runtime/sources/source.hpp"

namespace spmvlab {

constexpr int64_t kMaxFileEntries = int64_t{1} << 56;

/// What a header says of a matrix, in the file's own terms: a complex entry counts once.
struct Declaration {
  int64_t rows = 0;
  int64_t cols = 0;
  int64_t entries = 0;  ///< that the file stores
  Symmetry symmetry = Symmetry::kGeneral;
  bool complex = false;
  bool hermitian = false;  ///< the symmetry holds for the real parts; the imaginary ones are skew
  std::string place;       ///< of the sizes, for messages: "path:line", or a path

  /// Of the real matrix, in which a + bi is the block [a -b; b a].
  Shape shape() const;
  /// Throws InputError if the sizes contradict the symmetry, or pass a limit.
  void check_sizes() const;
  /// Throws InputError if the matrix takes at least `needed` bytes of a file that has at most `capacity`.
  void check_fits(double needed, int64_t capacity) const;
  /// Throws InputError unless `wanted` rows fit in memory, with `staged` more bytes for each stored entry among them.
  void check_memory(Range wanted, double staged) const;
};

/// Gathers the entries that bear on some rows of the real matrix. Real and imaginary parts are assembled as two
/// matrices of one pattern.
class Collector {
 public:
  struct Batch {
    EntryList::Batch real;
    EntryList::Batch imaginary;
  };

  Collector(const Declaration& declared, Range rows);

  /// `imaginary` has a value for each entry of a complex matrix. Many threads may call it at once.
  Batch select(const std::vector<Entry>& entries, const std::vector<double>& imaginary) const;
  void append(Batch batch);
  /// For readers that come by their entries one at a time.
  void add(int64_t row, int64_t col, std::complex<double> value);

  /// Of a real matrix.
  std::vector<EntryList::Batch> batches() && { return std::move(real_).batches(); }
  /// `symmetry_place` is where the file declares its symmetry, in case the entries contradict it.
  Csr to_csr(const std::string& symmetry_place) &&;

 private:
  void flush();

  bool complex_;
  Range rows_;
  EntryList real_;
  EntryList imaginary_;
  std::vector<Entry> added_;
  std::vector<double> added_imaginary_;
};

}  // namespace spmvlab
