#include "runtime/sources/dense.hpp"

#include <algorithm>
#include <charconv>
#include <vector>

#include "kernels/core/error.hpp"
#include "kernels/core/parallel.hpp"
#include "runtime/process/output_file.hpp"
#include "runtime/sources/files/market.hpp"
#include "runtime/sources/memory.hpp"

namespace spmvlab {
namespace {

constexpr int64_t kValuesPerPart = 1 << 15;
constexpr int64_t kLongestLine = sizeof "-1.2345678901234567e-308";

Dense read_values(TextFile& file, const MarketHeader& header, Range rows) {
  require_memory(file.path() + ":" + std::to_string(header.size_line), 8.0 * rows.size() * header.cols);
  const Csr a = read_market_entries(file, header, rows);
  Dense dense{a.rows, a.cols, Buffer<double>(a.rows * a.cols, 0.0)};
  for_each_share(a.rows, [&](Range share) {
    for (int64_t row = share.begin; row < share.end; ++row)
      for (int64_t k = a.start[row]; k < a.start[row + 1]; ++k) dense.values[a.col[k] * a.rows + row] = a.val[k];
  });
  return dense;
}

}  // namespace

Dense read_dense(const std::string& path) {
  TextFile file(path);
  const MarketHeader header = read_market_header(file);
  return read_values(file, header, {0, header.rows});
}

Dense read_dense(const std::string& path, Range rows, int64_t length) {
  TextFile file(path);
  const MarketHeader header = read_market_header(file);
  if (header.rows != length)
    throw InputError(path + ": has " + std::to_string(header.rows) + " rows, but the matrix has " +
                     std::to_string(length) + " columns");
  return read_values(file, header, rows);
}

std::string dense_header(int64_t rows, int64_t cols) {
  return "%%MatrixMarket matrix array real general\n" + std::to_string(rows) + " " + std::to_string(cols) + "\n";
}

void format_lines(const double* values, int64_t count, std::string& text) {
  text.resize(count * kLongestLine);
  char* at = text.data();
  for (int64_t k = 0; k < count; ++k) {
    at = std::to_chars(at, at + kLongestLine, values[k]).ptr;
    *at++ = '\n';
  }
  text.resize(at - text.data());
}

void write_dense(const std::string& path, const Dense& dense) {
  OutputFile file(path);
  file.write(dense_header(dense.rows, dense.cols));
  const int64_t count = dense.rows * dense.cols;
  std::vector<std::string> texts(omp_get_max_threads());
  for (int64_t done = 0; done < count; done += std::ssize(texts) * kValuesPerPart) {
    const auto parts = static_cast<int>(std::min<int64_t>(std::ssize(texts), ceil_div(count - done, kValuesPerPart)));
    for_each_part(parts, [&](int part) {
      const int64_t first = done + part * kValuesPerPart;
      format_lines(dense.values.data() + first, std::min(kValuesPerPart, count - first), texts[part]);
    });
    for (int part = 0; part < parts; ++part) file.write(texts[part]);
  }
  file.commit();
}

}  // namespace spmvlab
