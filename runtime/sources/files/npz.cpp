// What scipy.sparse.save_npz writes: a zip archive of the arrays `format`, `shape` and `data`, and of the format's own.
// Each array has a stream to itself, so that none has to be held in memory.
#include "runtime/sources/files/formats.hpp"
#include "runtime/sources/files/npy.hpp"

namespace spmvlab {
namespace {

std::string format_of(const std::string& path) {
  if (!ArchiveStream(path).find("format.npy"))
    throw InputError(path + ": holds NumPy arrays, but no sparse matrix as scipy.sparse.save_npz writes it");
  std::string format = NpyArray(path, "format").text();
  if (format != "csr" && format != "csc" && format != "coo")
    throw InputError(path + ": SciPy's format '" + format +
                     "' is not supported, only csr, csc and coo; save the result of .tocsr()");
  return format;
}

void require_size(const NpyArray& array, int64_t size) {
  if (array.size() != size) array.fail("has " + std::to_string(array.size()) + " items, not " + std::to_string(size));
}

class NpzReader final : public MatrixReader {
 public:
  explicit NpzReader(const std::string& path) : path_(path), format_(format_of(path)), data_(path, "data") {
    NpyArray shape(path, "shape");
    if (shape.size() != 2) shape.fail("the array has " + std::to_string(shape.size()) + " dimensions; a matrix has 2");
    declared_.place = path;
    declared_.rows = shape.integer("number of rows", 0, kMaxDimension);
    declared_.cols = shape.integer("number of columns", 0, kMaxDimension);
    shape.finish();
    declared_.entries = data_.size();
    declared_.complex = data_.is_complex();
    declared_.check_sizes();
  }

  const Declaration& declared() const override { return declared_; }

  Csr read(Range rows) override {
    declared_.check_memory(rows, sizeof(Entry));
    Collector collector(declared_, rows);
    if (format_ == "coo") {
      read_coordinates(collector);
    } else {
      read_compressed(collector, format_ == "csr");
    }
    data_.finish();
    return std::move(collector).to_csr(path_);
  }

 private:
  void read_coordinates(Collector& collector) {
    const bool joined = !ArchiveStream(path_).find("row.npy");  // all rows and then all columns, in one array
    NpyArray rows(path_, joined ? "coords" : "row");
    NpyArray cols(path_, joined ? "coords" : "col");
    for (const NpyArray* array : {&rows, &cols}) require_size(*array, (joined ? 2 : 1) * declared_.entries);
    if (joined) cols.skip(declared_.entries);
    for (int64_t k = 0; k < declared_.entries; ++k) {
      const int64_t row = rows.integer("row index", 0, declared_.rows - 1);
      const int64_t col = cols.integer("column index", 0, declared_.cols - 1);
      collector.add(row, col, data_.number());
    }
    rows.finish();
    cols.finish();
  }

  /// As in SciPy, items after the last pointer are spare room.
  void read_compressed(Collector& collector, bool by_rows) {
    const int64_t lines = by_rows ? declared_.rows : declared_.cols;
    const int64_t length = by_rows ? declared_.cols : declared_.rows;
    NpyArray pointers(path_, "indptr");
    NpyArray indices(path_, "indices");
    require_size(pointers, lines + 1);
    require_size(indices, declared_.entries);
    int64_t k = pointers.integer("first pointer", 0, 0);
    for (int64_t line = 0; line < lines; ++line) {
      for (const int64_t end = pointers.integer("pointer", k, declared_.entries); k < end; ++k) {
        const int64_t index = indices.integer("index", 0, length - 1);
        collector.add(by_rows ? line : index, by_rows ? index : line, data_.number());
      }
    }
    pointers.finish();
    indices.finish();
  }

  std::string path_;
  std::string format_;
  NpyArray data_;
  Declaration declared_;
};

}  // namespace

std::unique_ptr<MatrixReader> open_npz(const Location& location) { return std::make_unique<NpzReader>(location.path); }

}  // namespace spmvlab
