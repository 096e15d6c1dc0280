#include "runtime/algorithms/power.hpp"

#include <cmath>

#include "kernels/core/parallel.hpp"

namespace spmvlab {
namespace {

double power_of_two_near(double size) {
  return size > 0 && std::isfinite(size) ? std::ldexp(1, std::clamp(std::ilogb(size), -1000, 1000)) : 1;
}

}  // namespace

PowerMethod::PowerMethod(const Communicator& world, const VectorLayout& vectors, Multiply multiply, Start start,
                         double largest)
    : world_(world),
      vectors_(vectors),
      multiply_(std::move(multiply)),
      start_(std::move(start)),
      scale_(power_of_two_near(largest)) {
  world.agree([&] {
    x_ = Buffer<double>(vectors.x_held.size());
    last_x_ = Buffer<double>(x_.size());
    if (vectors.x_owners != vectors.y_owners) moved_y_ = Buffer<double>(vectors.y_held.size());
  });
  restart();
}

void PowerMethod::restart() {
  for_each_share(x_.size(), [&](Range share) {
    for (int64_t j = share.begin; j < share.end; ++j) x_[j] = start_(vectors_.x_held.begin + j);
  });
  norm_ = std::sqrt(sums(x_, x_, 0).yy);
  quotient_ = 0;
  iterations_ = 0;
}

IterationSums PowerMethod::sums(const Buffer<double>& x, const Buffer<double>& y, double shift) const {
  const Range own = vectors_.x_owners.of(world_.rank());
  const int64_t first = own.begin - vectors_.x_held.begin;
  const auto kernel = SPMVLAB_KERNEL_FOR(isa_, iteration_sums);
  // Each thread's sums are kept apart and added in order, so that the result is the same every time.
  std::vector<IterationSums> parts(own.size() < 2048 ? 1 : omp_get_max_threads());
  for_each_part(static_cast<int>(parts.size()), [&](int part) {
    const Range share = even_share(own.size(), part, std::ssize(parts));
    parts[part] = kernel(x.data() + first + share.begin, y.data() + first + share.begin, share.size(), shift);
  });
  IterationSums total{};
  for (const IterationSums& part : parts) total = {total.xy + part.xy, total.yy + part.yy, total.rr + part.rr};
  if (world_.size() > 1) MPI_Allreduce(MPI_IN_PLACE, &total, 3, MPI_DOUBLE, MPI_SUM, world_.handle());
  return total;
}

void PowerMethod::iterate() {
  ++iterations_;
  if (ended()) return;
  Buffer<double>& y = last_x_;
  if (vectors_.x_owners == vectors_.y_owners) {
    multiply_(1 / norm_ / scale_, x_.data(), y.data());
  } else {
    multiply_(1 / norm_ / scale_, x_.data(), moved_y_.data());
    world_.repartition(moved_y_.data(), vectors_.y_owners, y.data(), vectors_.x_owners);
  }
  // The residual is summed for the last quotient, and then corrected to the new one by Pythagoras. Both terms shrink
  // together, unlike those of |y|^2 - lambda^2.
  const IterationSums found = sums(x_, y, quotient_ / norm_);
  const double change = found.xy / norm_ - quotient_;
  quotient_ = found.xy / norm_;
  residual_ = std::sqrt(std::max(found.rr - change * change, 0.0));
  last_norm_ = std::exchange(norm_, std::sqrt(found.yy));
  if (norm_ == 0) residual_ = 0;
  std::swap(x_, last_x_);
}

bool PowerMethod::converged(double tolerance) {
  if (!(residual_ <= tolerance * std::abs(quotient_))) return false;
  residual_ = std::sqrt(sums(last_x_, x_, quotient_ / last_norm_).rr);
  return residual_ <= tolerance * std::abs(quotient_) && std::isfinite(quotient_);
}

Buffer<double> PowerMethod::eigenvector() const {
  Buffer<double> unit(last_x_.size());
  std::ranges::transform(last_x_, unit.begin(), [&](double value) { return value / last_norm_; });
  return unit;
}

}  // namespace spmvlab
