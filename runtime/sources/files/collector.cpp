#include "runtime/sources/files/collector.hpp"

#include <algorithm>

#include "kernels/core/error.hpp"
#include "kernels/core/parallel.hpp"
#include "runtime/sources/memory.hpp"

namespace spmvlab {
namespace {

constexpr size_t kEntriesOfABatch = 1 << 15;

Range stored_rows(Range rows, bool complex) { return complex ? Range{rows.begin / 2, ceil_div(rows.end, 2)} : rows; }

/// `rows` of the matrix of blocks, from the parts of the complex rows that they lie in.
Csr as_blocks(const Csr& real, const Csr& imaginary, Range rows) {
  const auto stored = [&](int64_t row) { return (rows.begin + row) / 2 - rows.begin / 2; };
  Csr a(rows.size(), 2 * real.cols, 0);
  for (int64_t row = 0; row < a.rows; ++row) a.start[row + 1] = a.start[row] + 2 * real.view().length(stored(row));
  a.col = Buffer<int32_t>(a.nnz());
  a.val = Buffer<double>(a.nnz());
  for_each_share(a.rows, [&](Range share) {
    for (int64_t row = share.begin; row < share.end; ++row) {
      const bool upper = (rows.begin + row) % 2 == 0;
      for (int64_t at = a.start[row], k = real.start[stored(row)]; at < a.start[row + 1]; at += 2, ++k) {
        a.col[at] = 2 * real.col[k];
        a.col[at + 1] = 2 * real.col[k] + 1;
        // Both sums turn -0 into 0, so that a Hermitian matrix is symmetric bit for bit.
        a.val[at] = upper ? real.val[k] : 0 + imaginary.val[k];
        a.val[at + 1] = upper ? 0 - imaginary.val[k] : real.val[k];
      }
    }
  });
  return a;
}

}  // namespace

Shape Declaration::shape() const {
  const int64_t side = complex ? 2 : 1;
  const int64_t nnz = std::min(symmetry == Symmetry::kGeneral ? entries : 2 * entries, rows * cols);
  return {side * rows, side * cols, side * side * nnz};
}

void Declaration::check_sizes() const {
  const std::string size = std::to_string(rows) + " x " + std::to_string(cols);
  if (symmetry != Symmetry::kGeneral && rows != cols)
    throw InputError(place + ": a matrix with a symmetry must be square, not " + size);
  const int64_t most = complex ? kMaxDimension / 2 : kMaxDimension;
  if (std::min(rows, cols) < 0 || std::max(rows, cols) > most)
    throw InputError(place + ": the matrix is " + size + ", but a " + (complex ? "complex " : "") +
                     "file may have from 0 to " + std::to_string(most) + " rows and columns");
  if (entries < 0 || entries > kMaxFileEntries)
    throw InputError(place + ": declares " + std::to_string(entries) + " entries, but a file may have from 0 to 2^56");
}

void Declaration::check_fits(double needed, int64_t capacity) const {
  if (needed > static_cast<double>(capacity))
    throw InputError(place + ": declares " + std::to_string(entries) + " entries in " + std::to_string(rows) + " x " +
                     std::to_string(cols) + ", but the file can hold only " + std::to_string(capacity) +
                     " bytes; is it truncated?");
}

void Declaration::check_memory(Range wanted, double staged) const {
  const Shape whole = shape();
  const double share = whole.rows == 0 ? 0 : static_cast<double>(wanted.size()) / whole.rows;
  // The two parts of a complex matrix are together half as large as its blocks.
  require_memory(
      place, (complex ? 1.5 : 1) * csr_bytes(wanted.size(), share * whole.estimated_nnz) + share * entries * staged);
}

Collector::Collector(const Declaration& declared, Range rows)
    : complex_(declared.complex),
      rows_(rows),
      real_(stored_rows(rows, complex_), declared.cols, declared.symmetry),
      imaginary_(stored_rows(rows, complex_), declared.cols, declared.hermitian ? Symmetry::kSkew : declared.symmetry) {
}

Collector::Batch Collector::select(const std::vector<Entry>& entries, const std::vector<double>& imaginary) const {
  if (!complex_) return {real_.select(entries), {}};
  std::vector<Entry> parts = entries;
  for (size_t k = 0; k < parts.size(); ++k) parts[k].value = imaginary[k];
  return {real_.select(entries), imaginary_.select(parts)};
}

void Collector::append(Batch batch) {
  real_.append(std::move(batch.real));
  imaginary_.append(std::move(batch.imaginary));
}

void Collector::add(int64_t row, int64_t col, std::complex<double> value) {
  added_.push_back({static_cast<int32_t>(row), static_cast<int32_t>(col), value.real()});
  if (complex_) added_imaginary_.push_back(value.imag());
  if (added_.size() == kEntriesOfABatch) flush();
}

void Collector::flush() {
  append(select(added_, added_imaginary_));
  added_.clear();
  added_imaginary_.clear();
}

Csr Collector::to_csr(const std::string& symmetry_place) && {
  flush();
  if (const auto twice = real_.stored_on_both_sides()) {
    const std::string row = std::to_string(twice->row + 1);
    const std::string col = std::to_string(twice->col + 1);
    throw InputError(symmetry_place + ": the file declares a symmetry, but both (" + row + ", " + col + ") and (" +
                     col + ", " + row + ") are stored; keep one triangle, or declare no symmetry");
  }
  Csr real = std::move(real_).to_csr();
  if (!complex_) return real;
  return as_blocks(real, std::move(imaginary_).to_csr(), rows_);
}

}  // namespace spmvlab
