// The power method: y = A x, x = y / |y|, until x stops turning.
#pragma once

#include <cmath>
#include <functional>

#include "runtime/algorithms/sums_kernel.hpp"
#include "runtime/mpi/mapping.hpp"

namespace spmvlab {

/// All members are collective. An iteration is one product, one pass over x and y, and one all-reduce: the scaling goes
/// into the next product, and the residual is found along with the norm.
class PowerMethod {
 public:
  /// y = alpha A x, on arrays that hold what `vectors` says.
  using Multiply = std::function<void(double alpha, const double* x, double* y)>;
  using Start = std::function<double(int64_t index)>;

  /// `largest` is about the size of the matrix's largest entry, by which squares are kept in range.
  PowerMethod(const Communicator& world, const VectorLayout& vectors, Multiply multiply, Start start, double largest);

  void restart();
  void iterate();

  /// The Rayleigh quotient of the x that the last iteration began with, and |A x - lambda x| for that x of length 1.
  double eigenvalue() const { return scale_ * quotient_; }
  double residual() const { return scale_ * residual_; }
  /// Whether the residual is within `tolerance` of |lambda|. A near one is confirmed by a pass of its own.
  bool converged(double tolerance);
  /// That x, as this rank holds it.
  Buffer<double> eigenvector() const;
  /// A x was 0, or out of range, so that there is no next x.
  bool ended() const { return norm_ == 0 || !std::isfinite(norm_); }
  int64_t iterations() const { return iterations_; }

 private:
  /// Over all ranks, with r = y - shift x.
  IterationSums sums(const Buffer<double>& x, const Buffer<double>& y, double shift) const;

  const Communicator& world_;
  const VectorLayout& vectors_;
  Multiply multiply_;
  Start start_;
  Isa isa_ = usable_isa();
  double scale_;  ///< the iteration runs on A over this power of two
  Buffer<double> x_;
  Buffer<double> last_x_;
  Buffer<double> moved_y_;  ///< only if y and x have different owners
  double norm_ = 0;
  double last_norm_ = 0;
  double quotient_ = 0;
  double residual_ = 0;
  int64_t iterations_ = 0;
};

}  // namespace spmvlab
