// The formats of matrix files. Opening one reads and checks its header. All failures are InputErrors.
#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "runtime/sources/files/archive_stream.hpp"
#include "runtime/sources/files/collector.hpp"

namespace spmvlab {

/// An open file, whose entries can be read once.
class MatrixReader {
 public:
  virtual ~MatrixReader() = default;
  virtual const Declaration& declared() const = 0;
  /// These rows of the real matrix.
  virtual Csr read(Range rows) = 0;

  /// Whether `read_together` can share out the parsing.
  virtual bool divisible() const { return false; }
  /// This reader's even share of the rows. Empty, for all, if each has to read alone after all.
  virtual std::optional<Csr> read_together(const Readers&) { return std::nullopt; }
};

using OpenReader = std::unique_ptr<MatrixReader> (*)(const Location&);

std::unique_ptr<MatrixReader> open_market(const Location& location);
/// Harwell-Boeing and Rutherford-Boeing.
std::unique_ptr<MatrixReader> open_boeing(const Location& location);
std::unique_ptr<MatrixReader> open_petsc(const Location& location);
std::unique_ptr<MatrixReader> open_npz(const Location& location);

/// These judge by a file's first bytes.
bool looks_like_boeing(std::string_view start);
bool looks_like_petsc(std::string_view start);

/// The number with which a matrix begins in a PETSc file.
constexpr int64_t kPetscMatrixId = 1211216;

}  // namespace spmvlab
