// PETSc's binary format, all big-endian: a class id, the numbers of rows, columns and entries, each row's length, the
// columns from 0, and the values. Other objects may follow. The file does not say how wide its numbers are.
#include <bit>

#include "runtime/sources/files/binary_reader.hpp"
#include "runtime/sources/files/float_pairs.hpp"
#include "runtime/sources/files/formats.hpp"

namespace spmvlab {
namespace {

constexpr Range kClassIds{1211211, 1211226};  ///< of all that PETSc stores: vectors, index sets and so on
constexpr int64_t kDenseMark = -1;            ///< in place of the number of entries
constexpr int64_t kValueBytes = sizeof(double);
constexpr int64_t kValuesJudged = 1 << 16;

bool begins_object(std::string_view bytes, size_t width) {
  return bytes.size() >= width && kClassIds.contains(signed_of(bytes.substr(0, width), true));
}

std::vector<uint64_t> peek_values(BinaryReader& file, int64_t count) {
  const std::string_view bytes = file.peek(count * kValueBytes);
  std::vector<uint64_t> values(bytes.size() / kValueBytes);
  for (size_t k = 0; k < values.size(); ++k) values[k] = unsigned_of(bytes.substr(k * kValueBytes, kValueBytes), true);
  return values;
}

class PetscReader final : public MatrixReader {
 public:
  explicit PetscReader(const Location& location)
      : location_(location), file_(location.open()), width_(begins_object(file_.peek(4), 4) ? 4 : 8) {
    if (integer("header") != kPetscMatrixId)
      file_.fail("this PETSc file begins with a vector or another object, not with a matrix");
    declared_.place = file_.bytes().path();
    declared_.rows = integer("header");
    declared_.cols = integer("header");
    declared_.entries = integer("header");
    if (declared_.entries == kDenseMark) file_.fail("PETSc's native dense format is not supported; save it as AIJ");
    declared_.check_sizes();
    declared_.check_fits(values_offset() + 4 * declared_.entries, file_.bytes().capacity());
  }

  const Declaration& declared() const override { return declared_; }

  Csr read(Range rows) override {
    declared_.check_memory(rows, 0);
    require_doubles();
    Csr a(rows.size(), declared_.cols, 0);
    const int64_t before = read_lengths(rows, a);
    a.col = Buffer<int32_t>(a.nnz());
    a.val = Buffer<double>(a.nnz());
    file_.skip(before * width_);
    for (int32_t& col : a.col) {
      const int64_t index = integer("column indices");
      if (index < 0 || index >= a.cols)
        file_.fail("the column index " + std::to_string(index) + " is outside the range from 0 to " +
                   std::to_string(a.cols - 1));
      col = static_cast<int32_t>(index);
    }
    file_.skip((declared_.entries - before - a.nnz()) * width_ + before * kValueBytes);
    for (double& value : a.val) value = std::bit_cast<double>(unsigned_of(file_.take(kValueBytes, "values"), true));
    sort_and_merge(a);
    return a;
  }

 private:
  int64_t integer(const char* what) { return signed_of(file_.take(width_, what), true); }
  int64_t values_offset() const { return width_ * (4 + declared_.rows + declared_.entries); }

  /// Sets the starts of `a`, and returns the number of entries before its rows.
  int64_t read_lengths(Range rows, Csr& a) {
    const std::string fault =
        "the rows' lengths do not add up to the " + std::to_string(declared_.entries) + " entries";
    int64_t total = 0;
    int64_t before = 0;
    for (int64_t row = 0; row < declared_.rows; ++row) {
      const int64_t length = integer("row lengths");
      if (length < 0 || length > declared_.entries - total) file_.fail(fault);
      total += length;
      if (row < rows.begin) before = total;
      if (rows.contains(row)) a.start[row - rows.begin + 1] = total - before;
    }
    if (total != declared_.entries) file_.fail(fault);
    return before;
  }

  /// The values are as wide as makes them end where the file ends or another object begins. This pass also shows that
  /// the entries exist, before room is taken for them.
  void require_doubles() const {
    BinaryReader file(location_.open());
    const auto ends_after = [&](int64_t bytes) {
      if (!file.skip(bytes)) file.fail("the file ends before the last of its values");
      const std::string_view next = file.peek(width_);
      return next.empty() || begins_object(next, width_);
    };
    const int64_t count = declared_.entries;
    file.skip(values_offset());
    const std::vector<uint64_t> first_values = peek_values(file, std::min(count, kValuesJudged));
    if (ends_after(4 * count) && count > 0)
      file.fail("single-precision PETSc files are not supported, only real double-precision ones");
    if (ends_after(4 * count)) {
      if (may_be_float_pairs(first_values))
        file.fail(
            "the values look single-precision complex, and such PETSc files are not supported, only real "
            "double-precision ones; if these are real after all, save the matrix as Matrix Market");
      if (file.bytes().compressed()) file.finish();
      return;
    }
    if (file.skip(8 * count) && ends_after(0))
      file.fail("complex (or quadruple-precision) PETSc files are not supported, only real double-precision ones");
    file.fail("the matrix is followed by bytes that are no PETSc object");
  }

  Location location_;
  BinaryReader file_;
  int64_t width_;  ///< of an integer
  Declaration declared_;
};

}  // namespace

bool looks_like_petsc(std::string_view start) { return begins_object(start, 4) || begins_object(start, 8); }

std::unique_ptr<MatrixReader> open_petsc(const Location& location) { return std::make_unique<PetscReader>(location); }

}  // namespace spmvlab
