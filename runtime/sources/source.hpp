// Where matrices come from: files and generators. Each yields any range of rows.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "runtime/sources/files/assemble.hpp"
#include "runtime/sources/rows.hpp"

namespace spmvlab {

struct Shape {
  int64_t rows = 0;
  int64_t cols = 0;
  int64_t estimated_nnz = 0;  ///< known before any entry is read; good enough to plan memory
};

/// The most rows or columns of a generated matrix.
constexpr int64_t kMaxGlobalDimension = int64_t{1} << 40;

/// Processes that read one source together. Both functions are collective.
struct Readers {
  int rank;
  int size;
  std::function<int64_t(int64_t)> sum;
  /// Sends each its list, and returns the lists that they sent here.
  std::function<std::vector<std::vector<Entry>>(std::vector<std::vector<Entry>>)> exchange;
};

class Source {
 public:
  virtual ~Source() = default;

  /// What records call the matrix: a generator's spec, or a file's name without its folder and endings.
  virtual std::string name() const = 0;
  /// Equal for two sources exactly if they are the same matrix: a spec with all its defaults, or a canonical path.
  /// `open_source` accepts it.
  virtual std::string identity() const = 0;
  virtual Shape shape() const = 0;
  /// These rows, sorted and merged, with the matrix's own column numbers. Throws InputError for a bad file.
  virtual Csr read(Range rows) const = 0;

  /// The same for a matrix of any width.
  virtual Rows read_wide(Range rows) const { return {read(rows)}; }
  /// This reader's even share of the rows. It throws only after its last collective.
  virtual Rows read_together(const Readers& readers) const {
    return read_wide(even_share(shape().rows, readers.rank, readers.size));
  }

  Csr read_all() const { return read({0, shape().rows}); }
};

/// Whether `text` is meant as a generator's spec rather than as a path.
bool names_generator(const std::string& text);

/// Checks a spec, or a file's header, without reading any entries. Throws InputError.
std::unique_ptr<Source> open_source(const std::string& spec_or_path);

}  // namespace spmvlab
