#include "runtime/sources/dense.hpp"

#include <charconv>

#include "kernels/core/error.hpp"
#include "kernels/core/parallel.hpp"
#include "runtime/process/output_file.hpp"
#include "runtime/sources/files/market.hpp"
#include "runtime/sources/memory.hpp"
#include "runtime/sources/writing.hpp"

namespace spmvlab {
namespace {

/// Of the blocks that complex entries are read as, the first columns hold the real and the imaginary parts.
Dense read_values(TextFile& file, const MarketHeader& header, Range rows) {
  require_memory(header.place, 8.0 * rows.size() * header.cols);
  const Csr a = read_market_entries(file, header, rows);
  const int side = header.complex ? 2 : 1;
  Dense dense{a.rows, header.cols, Buffer<double>(a.rows * header.cols, 0.0), header.complex};
  for_each_share(a.rows, [&](Range share) {
    for (int64_t row = share.begin; row < share.end; ++row)
      for (int64_t k = a.start[row]; k < a.start[row + 1]; k += side)
        dense.values[a.col[k] / side * a.rows + row] = a.val[k];
  });
  return dense;
}

/// `rows` of the complex vectors whose real parts the file holds.
Dense read_real_parts(TextFile& file, const MarketHeader& header, Range rows) {
  const Range held{ceil_div(rows.begin, 2), ceil_div(rows.end, 2)};
  const Dense real = read_values(file, header, held);
  Dense dense{rows.size(), real.cols, Buffer<double>(rows.size() * real.cols, 0.0), true};
  for (int64_t col = 0; col < real.cols; ++col)
    for (int64_t row = 0; row < real.rows; ++row)
      dense.values[col * dense.rows + 2 * (held.begin + row) - rows.begin] = real.values[col * real.rows + row];
  return dense;
}

}  // namespace

Dense read_dense(const std::string& path) {
  TextFile file(path);
  const MarketHeader header = read_market_header(file);
  return read_values(file, header, {0, header.shape().rows});
}

Dense read_dense(const std::string& path, Range rows, int64_t length, bool complex) {
  TextFile file(path);
  const MarketHeader header = read_market_header(file);
  if (header.complex && !complex) throw InputError(path + ": is complex, but the matrix is real");
  const int64_t expected = complex ? length / 2 : length;
  if (header.rows != expected)
    throw InputError(path + ": has " + std::to_string(header.rows) + " rows, but the matrix has " +
                     std::to_string(expected) + (complex ? " complex columns" : " columns"));
  return complex == header.complex ? read_values(file, header, rows) : read_real_parts(file, header, rows);
}

Dense read_or_ones(const std::string& path, Range rows, int64_t length, bool complex) {
  if (!path.empty()) return read_dense(path, rows, length, complex);
  Dense x{rows.size(), 1, Buffer<double>(rows.size()), complex};
  for (int64_t k = 0; k < x.rows; ++k) x.values[k] = complex && (rows.begin + k) % 2 == 1 ? 0 : 1;
  return x;
}

std::string dense_header(int64_t rows, int64_t cols, bool complex) {
  return std::string("%%MatrixMarket matrix array ") + (complex ? "complex" : "real") + " general\n" +
         std::to_string(complex ? rows / 2 : rows) + " " + std::to_string(cols) + "\n";
}

void format_lines(const double* values, int64_t count, int64_t first, bool complex, std::string& text) {
  text.resize(count * kLongestValue);
  char* at = text.data();
  for (int64_t k = 0; k < count; ++k) {
    at = std::to_chars(at, at + kLongestValue, values[k]).ptr;
    *at++ = complex && (first + k) % 2 == 0 ? ' ' : '\n';
  }
  text.resize(at - text.data());
}

void write_dense(const std::string& path, const Dense& dense) {
  OutputFile file(path);
  file.write(dense_header(dense.rows, dense.cols, dense.complex));
  write_items(file, dense.rows * dense.cols, [&](Range items, std::string& text) {
    format_lines(dense.values.data() + items.begin, items.size(), items.begin % dense.rows, dense.complex, text);
  });
  file.commit();
}

}  // namespace spmvlab
