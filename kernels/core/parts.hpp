// The framework that built-in formats share: it owns the threads, and a format supplies serial parts.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "kernels/core/variant.hpp"

namespace spmvlab {

/// Parts work through their entries in chunks of about this many, and poll between chunks.
constexpr int64_t kChunkEntries = 1 << 16;

/// What a part is given for one product.
struct Call {
  Product product;
  double* scratch = nullptr;
  const Poll* polling = nullptr;
  Panel panel = {};  ///< of one vector, unless the part takes panels
  Fetching fetching = {};

  void poll() const {
    if (polling != nullptr) (*polling)();
  }
};

/// One thread's share of a stage. It never allocates, and writes nothing that another part of its stage uses.
class Part {
 public:
  virtual ~Part() = default;
  virtual void run(const Call& call) const = 0;
  virtual Traffic traffic() const = 0;
  /// Lists its reads of x in the order of a product, and any other accesses that are not streams. `trace.streamed`
  /// comes set to `traffic()`.
  virtual void trace(Trace& trace) const = 0;
  virtual ValueArrays value_arrays() { return std::nullopt; }
  virtual int64_t most_vectors() const { return 1; }
  virtual bool list_entries(const EntryVisitor&) const { return false; }
};

/// A part's members as data.
struct PartFunctions {
  Traffic traffic;
  std::function<void(const Call&)> run;
  std::function<void(Trace&)> trace;
  ValueArrays values{std::in_place};
  std::function<void(const EntryVisitor&)> list_entries = {};  ///< empty if it holds none
  int64_t most_vectors = 1;
};

std::unique_ptr<Part> part_of(PartFunctions functions);

using Stage = std::vector<std::unique_ptr<Part>>;

/// An operator that runs `stages` in turn, with a barrier between them.
std::unique_ptr<Operator> staged_operator(std::vector<Stage> stages, int64_t scratch_words = 0);

/// Cuts `rows` into `pieces` ranges of work, counting entries and rows, that is equal or in proportion to `weights`.
std::vector<Range> split_by_entries(const CsrView& a, Range rows, int64_t pieces,
                                    const std::vector<double>& weights = {});

/// The rows of each of the target's parts.
std::vector<Range> split_for(const CsrView& a, const Target& target);

/// Cuts `rows` into ranges of about kChunkEntries.
std::vector<Range> split_into_chunks(const CsrView& a, Range rows);

using PartBuilder = std::function<std::unique_ptr<Part>(Range rows)>;

/// One part for each range, built by the thread that will run it.
Stage build_stage(const std::vector<Range>& ranges, const PartBuilder& build);

/// The usual operator: one stage, in which each part owns a range of rows.
std::unique_ptr<Operator> operator_by_rows(const CsrView& a, const Target& target, const PartBuilder& build);

}  // namespace spmvlab
