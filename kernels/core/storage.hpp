// What a matrix takes in a format, found by counting, and the rule by which padded formats decline.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "kernels/core/csr.hpp"

namespace spmvlab {

/// One array of a format as textbooks give it, with indices from 0 and zeros for padding.
struct TextbookArray {
  using Indices = std::vector<int64_t>;
  using Values = std::vector<double>;

  std::string name;
  std::variant<Indices, Values> items;
};
using TextbookArrays = std::vector<TextbookArray>;

/// Sizes are doubles, because a format that declines may overflow any integer.
struct Storage {
  std::string name;
  std::string kernel;           ///< the spec that builds it
  std::optional<double> words;  ///< one for each value and index of the textbook arrays, if there are any
  double bytes = 0;             ///< as built for one thread
  std::string fill = {};        ///< what is stored whole, as in "7 diagonals"; empty if the format never declines
  std::function<TextbookArrays()> arrays = {};  ///< borrows the matrix, which must be small
};

/// A padded format may take this many times the bytes of CSR...
constexpr int kMostFill = 4;
/// ...or this many bytes, a little more than 1,024 x 1,024 values.
constexpr double kAlwaysTakenBytes = 9e6;

/// Why the format declines `a`, with the figures, if it does.
std::optional<std::string> why_declined(const CsrView& a, const Storage& storage);

/// Throws that reason as Unsuitable.
void require_modest_fill(const CsrView& a, const Storage& storage);

/// The value at a place, or 0 if it has no entry or lies outside the matrix.
double value_at(const CsrView& a, int64_t row, int64_t col);

}  // namespace spmvlab
