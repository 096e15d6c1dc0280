#include <algorithm>

#include "kernels/core/arena.hpp"
#include "kernels/core/breadth_first.hpp"
#include "kernels/core/error.hpp"
#include "kernels/core/parts.hpp"
#include "kernels/core/structure.hpp"
#include "kernels/formats/panels/panels.hpp"

namespace spmvlab {
namespace {

class PanelPart final : public Part {
 public:
  /// Row i of `outline` is row `order[i]` of `a`, or row i if there is no order.
  PanelPart(const CsrView& a, const CsrView& outline, const int32_t* order, Range rows, const Spec& spec, Isa isa)
      : kernel_(SPMVLAB_KERNEL_FOR(isa, multiply_panel_chunk)),
        rows_(rows.size()),
        from_memory_(spec.text("from") == "memory"),
        ahead_(static_cast<int>(spec.integer("ahead"))),
        indices_(4 * (outline.start[rows.end] - outline.start[rows.begin] + 3 * rows_) + 4096),
        values_(8 * (outline.start[rows.end] - outline.start[rows.begin]) + 4096) {
    for (const Range chunk : split_into_chunks(outline, rows)) {
      PanelChunk& made = chunks_.emplace_back(
          PanelChunk{chunk, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, ahead_, from_memory_});
      if (order != nullptr) made.order = indices_.copy(std::vector(order + chunk.begin, order + chunk.end));
      gather(a, made);
      write_columns(made);
      write_values(made, spec.text("values") == "short");
    }
    columns_ = {};
    entries_ = {};
  }

  void run(const Call& call) const override {
    for (const PanelChunk& chunk : chunks_) {
      kernel_(chunk, call.product, call.panel);
      call.poll();
    }
  }

  Traffic traffic() const override {
    return Traffic::reading(indices_.bytes() + values_.bytes()) +
           (from_memory_ ? Traffic::streaming : Traffic::storing)(8 * rows_);
  }

  ValueArrays value_arrays() override { return value_arrays_; }
  bool takes_panels() const override { return true; }

  bool list_entries(const EntryVisitor& visit) const override {
    for (const PanelChunk& a : chunks_)
      for (int64_t i = 0; i < a.rows.size(); ++i)
        for (int64_t k = a.start[i], row = row_of(a, i); k < a.start[i + 1]; ++k)
          visit(row, a.offset != nullptr ? row + a.offset[k] : a.col[k], a.val[a.code != nullptr ? a.code[k] : k]);
    return true;
  }

 private:
  static int64_t row_of(const PanelChunk& a, int64_t i) { return a.order != nullptr ? a.order[i] : a.rows.begin + i; }

  void gather(const CsrView& a, PanelChunk& chunk) {
    auto* start = indices_.take<uint32_t>(chunk.rows.size() + 1);
    chunk.start = start;
    columns_.clear();
    entries_.clear();
    *start = 0;
    for (int64_t i = 0; i < chunk.rows.size(); ++i) {
      if (chunk.order != nullptr) prefetch_rows(a, chunk.order + i, chunk.rows.size() - i, true);
      const int64_t row = row_of(chunk, i);
      columns_.insert(columns_.end(), a.col + a.start[row], a.col + a.start[row + 1]);
      entries_.insert(entries_.end(), a.val + a.start[row], a.val + a.start[row + 1]);
      *++start = static_cast<uint32_t>(columns_.size());
    }
  }

  void write_columns(PanelChunk& chunk) {
    columns_.resize(columns_.size() + ahead_);
    std::vector<int16_t> offsets(columns_.size());
    // An offset that is read ahead belongs to a later row, which is near only in the natural order.
    bool fits = chunk.order == nullptr;
    for (int64_t i = 0; i < chunk.rows.size() && fits; ++i) {
      for (int64_t k = chunk.start[i]; k < chunk.start[i + 1]; ++k) {
        const int64_t offset = columns_[k] - (chunk.rows.begin + i);
        offsets[k] = static_cast<int16_t>(offset);
        fits &= offsets[k] == offset;
      }
    }
    if (fits && !offsets.empty()) {
      chunk.offset = indices_.copy(offsets);
    } else {
      chunk.col = indices_.copy(columns_);
    }
  }

  void write_values(PanelChunk& chunk, bool may_shorten) {
    Dictionary table(256);
    if (may_shorten && table.add(entries_.data(), std::ssize(entries_)) &&
        entries_.size() > 8 * table.values().size()) {
      auto* codes = values_.take<uint8_t>(std::ssize(entries_));
      std::ranges::transform(entries_, codes, [&](double value) { return table.code(value); });
      chunk.code = codes;
      chunk.val = values_.copy(table.values());
      value_arrays_.reset();
      return;
    }
    auto* values = values_.take<double>(std::ssize(entries_));
    std::ranges::copy(entries_, values);
    chunk.val = values;
    if (value_arrays_) value_arrays_->emplace_back(values, entries_.size());
  }

  void (*kernel_)(const PanelChunk&, Product, Panel);
  int64_t rows_;
  bool from_memory_;
  int ahead_;
  Arena indices_;
  Arena values_;
  std::vector<PanelChunk> chunks_;
  ValueArrays value_arrays_{std::in_place};
  std::vector<int32_t> columns_;  ///< of the chunk that is being built
  std::vector<double> entries_;
};

Prepared build(const CsrView& a, const Spec& spec, const Target& target) {
  Buffer<int32_t> order;
  Buffer<int64_t> start;
  CsrView outline = a;
  if (spec.text("order") == "bfs") {
    if (a.rows != a.cols) throw Unsuitable("the matrix is not square");
    order = breadth_first_order(a);
    start = starts_in_order(a, order);
    outline = {a.rows, a.cols, start.data(), nullptr, nullptr};
  }
  return {operator_by_rows(outline, target, [&](Range rows) {
    return std::make_unique<PanelPart>(a, outline, order.size() > 0 ? order.data() : nullptr, rows, spec, target.isa);
  })};
}

}  // namespace

Variant panels_variant() {
  return {"panels",
          "rows with short indices and values, for several vectors at once",
          {{"order", "bfs: take a square matrix's rows in breadth-first order", "natural", {"natural", "bfs"}},
           {"from", "memory: prefetch the matrix, and stream y", "cache", {"cache", "memory"}},
           {"ahead", "entries by which to prefetch rows of x; 0 for not at all", "0", {}, 0, 256},
           {"values", "short: as table codes, where they are few", "short", {"short", "double"}}},
          build};
}

}  // namespace spmvlab
