// An array is a magic string, a version, the length of a header, the header as a Python dictionary, and the items.
#include "runtime/sources/files/npy.hpp"

#include <bit>
#include <charconv>

#include "runtime/sources/files/scanner.hpp"

namespace spmvlab {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr uint64_t kLongestHeader = 1 << 16;
constexpr int64_t kLongestText = 64;

/// What follows `key` and its colon; empty if the key is absent.
std::string_view after_key(std::string_view header, std::string_view key) {
  const size_t found = header.find(key);
  if (found == std::string_view::npos) return {};
  return header.substr(std::min(header.find_first_not_of("'\": ", found + key.size()), header.size()));
}

bool is_known(char kind, int64_t width) {
  if (kind == 'b' || kind == 'i' || kind == 'u') return width == 1 || width == 2 || width == 4 || width == 8;
  if (kind == 'f') return width == 4 || width == 8;
  if (kind == 'c') return width == 8 || width == 16;
  return (kind == 'S' || kind == 'U') && width > 0 && width <= kLongestText;
}

}  // namespace

NpyArray::NpyArray(const std::string& archive, const std::string& name)
    : file_(Location{archive, name + ".npy"}.open()) {
  if (file_.take(kMagic.size(), "header") != kMagic) fail("not a NumPy array");
  const char version = file_.take(2, "header")[0];
  if (version < 1 || version > 3) fail("version " + std::to_string(version) + " of NumPy's format is not supported");
  const uint64_t length = unsigned_of(file_.take(version == 1 ? 2 : 4, "header"), false);
  if (length > kLongestHeader) fail("the header is longer than 64 KiB");
  const std::string_view header = file_.take(length, "header");
  read_type(after_key(header, "descr"));
  read_shape(after_key(header, "shape"), after_key(header, "fortran_order").starts_with("True"));
}

void NpyArray::read_type(std::string_view description) {
  type_ = printable(description.substr(0, description.find_first_of("'\"")));
  if (type_.size() >= 3) {
    big_endian_ = type_[0] == '>';
    kind_ = type_[1];
    std::from_chars(type_.data() + 2, type_.data() + type_.size(), width_);
  }
  if (!is_known(kind_, width_)) fail("the NumPy type '" + type_ + "' is not supported; save the matrix as float64");
  if (kind_ == 'U') width_ *= 4;
}

void NpyArray::read_shape(std::string_view shape, bool by_columns) {
  const size_t end = shape.find(')');
  if (!shape.starts_with('(') || end == std::string_view::npos) fail("the header lacks the array's shape");
  const int64_t most = file_.bytes().capacity() / width_;
  int axes = 0;
  // Python 2 may write an L after a number.
  for (size_t at = 1; (at = shape.find_first_not_of(", L", at)) < end; ++axes) {
    int64_t extent = 0;
    const auto [stop, error] = std::from_chars(shape.data() + at, shape.data() + end, extent);
    const std::string shown = printable(shape.substr(0, end + 1));
    if (error != std::errc() || extent < 0) fail("the shape " + shown + " is not valid");
    if (extent > 0 && size_ > most / extent) fail("declares the shape " + shown + ", which the file cannot hold");
    size_ *= extent;
    at = stop - shape.data();
  }
  if (axes > 1 && by_columns) fail("arrays in Fortran order are not supported");
}

int64_t NpyArray::integer(const char* what, int64_t min, int64_t max) {
  if (kind_ != 'i' && kind_ != 'u') fail("should hold whole numbers, not '" + type_ + "'");
  const std::string_view bytes = file_.take(width_, "items");
  const int64_t value =
      kind_ == 'i' ? signed_of(bytes, big_endian_) : static_cast<int64_t>(unsigned_of(bytes, big_endian_));
  if (value < min || value > max)
    fail("the " + std::string(what) + " " + std::to_string(value) + " is outside the range from " +
         std::to_string(min) + " to " + std::to_string(max));
  return value;
}

double NpyArray::real(std::string_view bytes) const {
  const uint64_t bits = unsigned_of(bytes, big_endian_);
  return bytes.size() == 4 ? std::bit_cast<float>(static_cast<uint32_t>(bits)) : std::bit_cast<double>(bits);
}

std::complex<double> NpyArray::number() {
  const std::string_view bytes = file_.take(width_, "items");
  if (kind_ == 'f') return real(bytes);
  if (kind_ == 'c') return {real(bytes.substr(0, width_ / 2)), real(bytes.substr(width_ / 2))};
  if (kind_ == 'i') return static_cast<double>(signed_of(bytes, big_endian_));
  if (kind_ != 'u' && kind_ != 'b') fail("should hold numbers, not '" + type_ + "'");
  return static_cast<double>(unsigned_of(bytes, big_endian_));
}

std::string NpyArray::text() {
  if (kind_ != 'S' && kind_ != 'U') fail("should hold text, not '" + type_ + "'");
  std::string letters(file_.take(width_, "items"));
  std::erase(letters, '\0');
  return printable(letters);
}

}  // namespace spmvlab
