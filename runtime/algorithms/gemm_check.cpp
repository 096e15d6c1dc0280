#include "runtime/algorithms/gemm_check.hpp"

#include <cfloat>
#include <cmath>
#include <sstream>

#include "kernels/core/reference.hpp"

namespace spmvlab {
namespace {

double entry_of_v(size_t vector, int64_t index) { return test_value(index, 1 + vector); }

}  // namespace

GemmCheck::GemmCheck(const Communicator& world, const RowBlock& a, const Entries& b, int64_t b_cols)
    : world_(world), own_rows_(a.rows.of(world.rank())) {
  const int64_t inner = a.cols.total();
  const Range own_inner = even_share(inner, world.rank(), world.size());
  const CsrView rows = a.view();
  for (size_t vector = 0; vector < expected_.size(); ++vector) {
    Sums bv(inner);
    Sums bv_size(inner);  // |B| |v|
    for_each_share(own_inner.size(), [&](Range share) {
      for (int64_t l = own_inner.begin + share.begin; l < own_inner.begin + share.end; ++l) {
        long double sum = 0;
        long double size = 0;
        for (int64_t j = 0; j < b_cols; ++j) {
          const long double term = static_cast<long double>(b(l, j)) * entry_of_v(vector, j);
          sum += term;
          size += std::abs(term);
        }
        bv[l] = sum;
        bv_size[l] = size;
      }
    });
    bv = world.sum(std::move(bv));
    bv_size = world.sum(std::move(bv_size));

    Expected& expected = expected_[vector] = {Sums(rows.rows), Sums(rows.rows), Sums(rows.rows)};
    for_each_share(rows.rows, [&](Range share) {
      for (int64_t i = share.begin; i < share.end; ++i) {
        long double sum = 0;
        long double size = 0;
        for (int64_t k = rows.start[i]; k < rows.start[i + 1]; ++k) {
          sum += rows.val[k] * bv[rows.col[k]];
          size += std::abs(rows.val[k]) * bv_size[rows.col[k]];
        }
        const long double terms = rows.length(i) + 4;  // zeros add no error
        expected.values[i] = sum;
        expected.sizes[i] = size;
        expected.tolerances[i] =
            terms * (DBL_EPSILON * size + b_cols * DBL_MIN) + (terms + 2 * b_cols) * LDBL_EPSILON * size;
      }
    });
  }
}

std::optional<std::string> GemmCheck::first_mismatch(const Tile& c) const {
  std::ostringstream text;
  for (size_t vector = 0; vector < expected_.size(); ++vector) {
    std::vector<double> v(c.width);
    for (int64_t j = 0; j < c.width; ++j) v[j] = entry_of_v(vector, c.col(j));
    Sums cv(c.rows.count);
    for_each_share(c.height, [&](Range share) {
      for (int64_t i = share.begin; i < share.end; ++i) {
        long double sum = 0;
        for (int64_t j = 0; j < c.width; ++j) sum += static_cast<long double>(c.values[i * c.width + j]) * v[j];
        cv[c.row(i)] = sum;
      }
    });
    cv = world_.sum(std::move(cv));

    for (int64_t i = 0; i < own_rows_.size() && text.view().empty(); ++i) {
      const long double found = cv[own_rows_.begin + i];
      const long double value = expected_[vector].values[i];
      const long double tolerance = expected_[vector].tolerances[i];
      const bool may_overflow = !std::isfinite(value) || expected_[vector].sizes[i] > DBL_MAX / 4;
      if (std::isfinite(found) ? std::isfinite(value) && std::abs(found - value) <= tolerance : may_overflow) continue;
      text.precision(17);
      text << "row " << own_rows_.begin + i << " (counted from 0) of C times a test vector is " << found
           << ", but should be " << value;
      text.precision(2);
      text << " within " << tolerance;
    }
  }
  for (const std::string& mismatch : world_.gather_all(text.str()))
    if (!mismatch.empty()) return mismatch;
  return std::nullopt;
}

}  // namespace spmvlab
