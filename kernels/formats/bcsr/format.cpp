#include "kernels/core/chunks.hpp"
#include "kernels/core/error.hpp"
#include "kernels/formats/bcsr/mirrored.hpp"
#include "kernels/simd/lanes.hpp"

namespace spmvlab {
namespace {

class BcsrPart final : public Part {
 public:
  /// `rows` are whole block rows, as far as those lie in the matrix.
  BcsrPart(const CsrView& a, Range rows, const BlockGrid& grid, Isa isa)
      : kernel_(SPMVLAB_KERNEL_FOR(isa, bcsr_kernel)(grid.size)),
        rows_(rows),
        entries_(a.start[rows.end] - a.start[rows.begin]),
        top_(grid.first_top(rows)),
        cols_(a.cols),
        size_(grid.size),
        blocks_(grid.block_rows(rows), 0),
        col_(count_blocks(a, grid, rows)),
        val_(padded_blocks(col_.size(), size_)) {
    for (int64_t i = 0, at = -1; i < blocks_.size(); ++i) {
      const auto block = [&](int64_t left) {
        ++blocks_[i];
        col_[++at] = grid.inside(left, cols_);
      };
      const auto entry = [&](int r, int64_t k) {
        val_[(at * size_ + a.col[k] - col_[at]) * size_ + r] = stored_value(a.val[k]);
      };
      for_each_block(a, grid, top_ + i * size_, block, entry);
    }
  }

  void run(const Call& call) const override {
    Product p = call.product;
    double widened_x[kLargestBlock] = {};
    if (cols_ < size_) {
      std::copy_n(p.x, cols_, widened_x);
      p.x = widened_x;
    }
    BcsrCursor at{rows_, blocks_.data(), col_.data(), val_.data()};
    run_in_chunks(call, {top_, rows_.end}, size_, val_.size(),
                  [&](Range chunk) { at = kernel_(at, chunk, call.fetching, p); });
  }

  Traffic traffic() const override {
    return Traffic::indices(blocks_.bytes() + col_.bytes()) +
           Traffic::values(val_.bytes(), val_.bytes() - 8 * entries_) + Traffic::storing(8 * rows_.size());
  }

  void trace(Trace& trace) const override {
    for (const int32_t col : col_) trace.read_x(col, std::min(size_, cols_));
  }

  ValueArrays value_arrays() override { return std::vector{std::span<double>(val_)}; }

  bool list_entries(const EntryVisitor& visit) const override {
    for (int64_t i = 0, block = 0; i < blocks_.size(); ++i)
      for (const int64_t end = block + blocks_[i]; block < end; ++block)
        list_block(&val_[block * size_ * size_], size_, top_ + i * size_, col_[block], visit);
    return true;
  }

 private:
  BcsrKernel kernel_;
  Range rows_;
  int64_t entries_;
  int64_t top_;
  int64_t cols_;
  int64_t size_;
  Buffer<uint32_t> blocks_;
  Buffer<int32_t> col_;
  Buffer<double> val_;
};

TextbookArrays arrays(const CsrView& a, int size) {
  TextbookArray::Indices start{0};
  TextbookArray::Indices col;
  TextbookArray::Values val;
  for (int64_t top = 0; top < a.rows; top += size) {
    const auto block = [&](int64_t left) {
      col.push_back(left / size);
      for (int k = 0; k < size * size; ++k) val.push_back(value_at(a, top + k / size, left + k % size));
    };
    for_each_block(a, {size}, top, block, [](int, int64_t) {});
    start.push_back(std::ssize(col));
  }
  return {{"start", start}, {"col", col}, {"val", val}};
}

Storage storage(const CsrView& a, const BlockGrid& grid) {
  const Range all{0, a.rows};
  const int size = grid.size;
  const int64_t blocks = count_blocks(a, grid, all);
  const int64_t textbook_blocks = grid.rows_above + grid.cols_left == 0 ? blocks : count_blocks(a, {size}, all);
  const std::string side = std::to_string(size);
  return {"bcsr",
          "bcsr:block=" + side,
          (size * size + 1.0) * textbook_blocks + ceil_div(a.rows, size) + 1,
          grid.bytes(blocks, grid.block_rows(all)),
          std::to_string(blocks) + " blocks of " + side + " x " + side,
          [a, size] { return arrays(a, size); }};
}

Prepared build(const CsrView& a, const Spec& spec, const Target& target) {
  const auto size = static_cast<int>(spec.integer("block"));
  const bool mirrors = spec.text("triangles") == "one";
  if (mirrors && a.rows != a.cols) throw Unsuitable("the matrix is not square");
  BlockGrid grid = detect_grid(a, size);
  if (mirrors) grid.cols_left = grid.rows_above;
  const Storage stored = storage(a, grid);
  require_modest_fill(a, stored);
  const auto on_grid = [&](int64_t row) { return row == a.rows ? row : std::max<int64_t>(grid.top_of(row), 0); };
  const auto part = [&](Range share) -> std::unique_ptr<Part> {
    const Range rows{on_grid(share.begin), on_grid(share.end)};
    if (mirrors && a.rows >= grid.size) return mirrored_bcsr_part(a, rows, grid, target.isa);
    return std::make_unique<BcsrPart>(a, rows, grid, target.isa);
  };
  return {operator_by_rows(a, target, part), Spec(spec).set("block", std::to_string(grid.size)).str(),
          size == 0 ? stored.fill + " take the fewest bytes" : ""};
}

}  // namespace

Variant bcsr_variant() {
  return {.name = "bcsr",
          .summary = "CSR of small dense blocks",
          .parameters = with_fetching(
              {{"block", "rows and columns of a block; 0 detects them", "0", {}, 0, kLargestBlock},
               {"triangles", "one: a symmetric matrix stores each pair of blocks once", "both", {"both", "one"}}}),
          .build = build,
          .storage = [](const CsrView& a) { return std::vector{storage(a, detect_grid(a, 0))}; }};
}

}  // namespace spmvlab
