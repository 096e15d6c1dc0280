// The same matrix with its rows and columns numbered in another order.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runtime/sources/source.hpp"

namespace spmvlab {

const std::vector<std::string>& ordering_names();

/// Why the ordering cannot take a matrix of this shape, if it cannot.
std::optional<std::string> why_unorderable(const std::string& ordering, const Shape& shape);

/// `natural` is the source itself. `random` and `rcm` give P A Pᵀ; `random` shuffles the rows and the columns of a
/// rectangular matrix apart. The result does not depend on the number of ranks or threads, and keeps the name and
/// the identity of the source. Every read orders afresh, so that load times can be compared.
///
/// `read` holds the whole matrix for a while. Of those who read together, each holds only its share under `random`,
/// and the first holds all under `rcm`.
///
/// Reads nothing. Throws InputError for an unknown name, and Unsuitable for a shape that the ordering cannot take.
std::unique_ptr<Source> with_ordering(std::unique_ptr<Source> source, const std::string& ordering);

}  // namespace spmvlab
