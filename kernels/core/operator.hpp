#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "kernels/core/buffer.hpp"
#include "kernels/core/fetching.hpp"
#include "kernels/core/product.hpp"
#include "kernels/core/trace.hpp"

namespace spmvlab {

/// Scratch memory for one product at a time.
class Workspace {
 public:
  double* reserve(int64_t words) { return grow(words_, words); }
  /// Apart from that, room for vectors that an operator needs laid out in another way.
  double* reserve_copies(int64_t words) { return grow(copies_, words); }

 private:
  static double* grow(Buffer<double>& buffer, int64_t words) {
    if (words > buffer.size()) buffer = Buffer<double>(words);
    return buffer.data();
  }

  Buffer<double> words_;
  Buffer<double> copies_;
};

/// Called now and then during a product, on the calling thread: a chance to make MPI progress.
using Poll = std::function<void()>;

/// Arrays that hold an operator's values as doubles, and else only padding; nothing if some are kept in another way.
using ValueArrays = std::optional<std::vector<std::span<double>>>;

using EntryVisitor = std::function<void(int64_t row, int64_t col, double value)>;

constexpr int64_t kAnyVectors = INT32_MAX;

/// A prepared matrix. It is immutable, so any number of threads may multiply by it, each with its own Workspace.
class Operator {
 public:
  virtual ~Operator() = default;

  /// Runs on the caller's OpenMP team, of any size, and gives the same bits every time.
  virtual void multiply(const Product& product, Workspace& workspace, const Poll& poll) const = 0;
  virtual Traffic traffic() const = 0;
  /// How many `multiply_panel` takes; 1 if it has none. `multiply_block` serves any operator.
  virtual int64_t most_vectors() const { return 1; }
  /// The product for several vectors, with A read once.
  virtual void multiply_panel(const Product&, const Panel&, Workspace&, const Poll&) const {}
  /// Gives back the matrix, in any order; false if this operator cannot.
  virtual bool list_entries(const EntryVisitor&) const { return false; }
  /// One product's accesses, each part's in a copy of `blank`; none if this operator cannot tell.
  virtual StageTraces trace(const Trace& /*blank*/) const { return {}; }
  /// For the owner, who may overwrite the values while nobody multiplies.
  virtual ValueArrays value_arrays() { return std::nullopt; }
  /// For the owner too.
  virtual void set_fetching(const Fetching&) {}
};

/// An operator, with the spec that builds it again.
struct Prepared {
  std::unique_ptr<Operator> op;
  std::string spec = {};
  std::string why = {};  ///< empty unless the kernel chose `spec` itself
};

}  // namespace spmvlab
