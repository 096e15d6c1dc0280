#pragma once

#include <complex>
#include <string>

#include "runtime/sources/files/archive_stream.hpp"
#include "runtime/sources/files/binary_reader.hpp"

namespace spmvlab {

/// One NumPy array of an .npz archive, read item by item.
class NpyArray {
 public:
  NpyArray(const std::string& archive, const std::string& name);

  /// The number of items, which is known to fit in the file.
  int64_t size() const { return size_; }
  bool is_complex() const { return kind_ == 'c'; }

  /// The next item, a whole number from `min` to `max`. `what` names it in messages.
  int64_t integer(const char* what, int64_t min, int64_t max);
  std::complex<double> number();
  /// The next item, a short string of ASCII characters.
  std::string text();

  void skip(int64_t items) { file_.skip(items * width_); }
  void finish() { file_.finish(); }
  [[noreturn]] void fail(const std::string& cause) const { file_.fail(cause); }

 private:
  void read_type(std::string_view description);
  void read_shape(std::string_view shape, bool by_columns);
  double real(std::string_view bytes) const;

  BinaryReader file_;
  std::string type_;  ///< as NumPy writes it: "<f8"
  char kind_ = 0;
  bool big_endian_ = false;
  int64_t width_ = 0;
  int64_t size_ = 1;
};

}  // namespace spmvlab
