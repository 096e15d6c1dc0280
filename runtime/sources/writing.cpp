#include "runtime/sources/writing.hpp"

#include <zlib.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <filesystem>
#include <vector>

#include "kernels/core/error.hpp"
#include "kernels/core/parallel.hpp"
#include "runtime/sources/files/formats.hpp"
#include "runtime/sources/files/scanner.hpp"

namespace spmvlab {
namespace {

constexpr int64_t kItemsPerPart = 1 << 15;
constexpr int64_t kLongestIndex = sizeof "2147483647";

/// A gzip file may be a chain of such pieces, so threads can compress apart.
std::string gzip_piece(std::string text) {
  constexpr int kGzipWindowBits = MAX_WBITS + 16;
  constexpr int kMemoryLevel = 8;
  z_stream stream{};
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, kGzipWindowBits, kMemoryLevel, Z_DEFAULT_STRATEGY) != Z_OK)
    throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> end(&stream, deflateEnd);
  std::string piece(deflateBound(&stream, text.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(text.data());
  stream.avail_in = text.size();
  stream.next_out = reinterpret_cast<Bytef*>(piece.data());
  stream.avail_out = piece.size();
  if (deflate(&stream, Z_FINISH) != Z_STREAM_END) throw std::runtime_error("zlib could not compress");
  piece.resize(stream.total_out);
  return piece;
}

void format_entries(const CsrView& a, Range entries, std::string& text) {
  text.resize(entries.size() * (2 * kLongestIndex + kLongestValue));
  char* at = text.data();
  const auto put = [&](auto number, char after) {
    at = std::to_chars(at, text.data() + text.size(), number).ptr;
    *at++ = after;
  };
  int64_t row = std::upper_bound(a.start, a.start + a.rows, entries.begin) - a.start;  // counted from 1
  for (int64_t k = entries.begin; k < entries.end; ++k) {
    while (a.start[row] <= k) ++row;
    put(row, ' ');
    put(a.col[k] + 1, ' ');
    put(a.val[k], '\n');
  }
  text.resize(at - text.data());
}

void write_market(OutputFile& file, const CsrView& a, const std::string& comment, bool gzip) {
  const std::string header = "%%MatrixMarket matrix coordinate real general\n" +
                             (comment.empty() ? "" : "% " + comment + "\n") + std::to_string(a.rows) + " " +
                             std::to_string(a.cols) + " " + std::to_string(a.nnz()) + "\n";
  file.write(gzip ? gzip_piece(header) : header);
  write_items(file, a.nnz(), [&](Range entries, std::string& text) {
    format_entries(a, entries, text);
    if (gzip) text = gzip_piece(std::move(text));
  });
}

template <class Item>
void write_big_endian(OutputFile& file, int64_t count, int width, const Item& item) {
  write_items(file, count, [&](Range items, std::string& bytes) {
    bytes.resize(items.size() * width);
    char* at = bytes.data();
    for (int64_t k = items.begin; k < items.end; ++k) {
      const uint64_t bits = item(k);
      for (int shift = 8 * (width - 1); shift >= 0; shift -= 8) *at++ = static_cast<char>(bits >> shift);
    }
  });
}

void write_petsc(OutputFile& file, const CsrView& a) {
  const int width = a.nnz() <= kMaxDimension ? 4 : 8;  // PETSc is built for one width, by default the narrow one
  const int64_t header[] = {kPetscMatrixId, a.rows, a.cols, a.nnz()};
  write_big_endian(file, std::ssize(header), width, [&](int64_t k) { return header[k]; });
  write_big_endian(file, a.rows, width, [&](int64_t row) { return a.length(row); });
  write_big_endian(file, a.nnz(), width, [&](int64_t k) { return a.col[k]; });
  write_big_endian(file, a.nnz(), sizeof(double), [&](int64_t k) { return std::bit_cast<uint64_t>(a.val[k]); });
}

}  // namespace

void write_items(OutputFile& file, int64_t count, const std::function<void(Range, std::string&)>& format) {
  std::vector<std::string> texts(omp_get_max_threads());
  for (int64_t done = 0; done < count; done += std::ssize(texts) * kItemsPerPart) {
    const auto parts = static_cast<int>(std::min<int64_t>(std::ssize(texts), ceil_div(count - done, kItemsPerPart)));
    for_each_part(parts, [&](int part) {
      const int64_t first = done + part * kItemsPerPart;
      format({first, std::min(first + kItemsPerPart, count)}, texts[part]);
    });
    for (int part = 0; part < parts; ++part) file.write(texts[part]);
  }
}

MatrixWriter::MatrixWriter(const std::string& path) : format_(format_of(path)), file_(path) {}

MatrixWriter::Format MatrixWriter::format_of(const std::string& path) {
  const auto ending = [](const std::filesystem::path& name) { return lower_case(name.extension().string()); };
  if (ending(path) == ".mtx") return Format::kMarket;
  if (ending(path) == ".gz" && ending(std::filesystem::path(path).stem()) == ".mtx") return Format::kMarketGzip;
  if (ending(path) == ".petsc" || ending(path) == ".bin" || ending(path) == ".dat") return Format::kPetsc;
  throw InputError(path + ": the ending names no format that can be written: .mtx or .mtx.gz for Matrix Market, and " +
                   ".petsc, .bin or .dat for PETSc binary");
}

void MatrixWriter::write(const CsrView& a, const std::string& comment) {
  if (format_ == Format::kPetsc) {
    write_petsc(file_, a);
  } else {
    write_market(file_, a, comment, format_ == Format::kMarketGzip);
  }
  file_.commit();
}

}  // namespace spmvlab
