// Numbers as Fortran lays them out: so many on a line, each in so many columns, with or without blanks between.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/sources/files/scanner.hpp"
#include "runtime/sources/files/text_file.hpp"

namespace spmvlab {

/// The lines of a file that are not blank, one at a time.
class Lines {
 public:
  explicit Lines(std::unique_ptr<Bytes> bytes) : file_(std::move(bytes)) {}

  /// Returns false at the end of the file.
  bool next();
  /// Makes `next` stay at this line once.
  void keep() { kept_ = true; }
  /// Reads to the end, where any checksum is.
  void finish();

  /// Without its ending.
  std::string_view text() const { return text_; }
  Scanner scanner() const { return {file_.path(), {text_.data(), text_.size() + 1}, number_}; }
  int64_t number() const { return number_; }
  const TextFile& file() const { return file_; }
  [[noreturn]] void fail(const std::string& cause) const { fail_at(file_.path(), number_, cause); }

 private:
  TextFile file_;
  std::string chunk_;
  std::string_view rest_;
  std::string_view text_;
  int64_t number_ = 0;
  bool kept_ = false;
};

struct FortranFormat {
  int64_t count = 1;           ///< fields on a line
  int64_t width = 0;           ///< of a field, with the columns that are skipped before it
  int64_t indent = 0;          ///< columns before the first
  int64_t lead = 0;            ///< more of those, on the first line only
  bool implies_point = false;  ///< Fw.d with d above 0
  int scale = 0;               ///< a number that has no exponent was multiplied by 10 to this power

  /// Understands one kind of field, repeated: (16I5), (1P3D24.15), (3(1P,E24.16)), (4(1X,F12.4)).
  static std::optional<FortranFormat> parse(std::string_view text);
};

/// A run of `total` numbers that starts on the next line. `what` names one of them in messages.
class FortranFields {
 public:
  FortranFields(Lines& lines, const FortranFormat& format, int64_t total, const char* what)
      : lines_(lines), format_(format), left_(total), what_(what) {}

  int64_t integer(int64_t min, int64_t max);
  double real();

 private:
  std::string_view next();
  bool split_at_blanks(size_t count);
  void split_by_width(size_t count);
  Scanner scan_number();

  Lines& lines_;
  FortranFormat format_;
  int64_t left_;  ///< on later lines
  const char* what_;
  std::vector<std::string_view> fields_;
  size_t used_ = 0;
  std::string number_;
};

}  // namespace spmvlab
