#include "kernels/formats/bcsr/mirrored.hpp"

#include "kernels/core/chunks.hpp"
#include "kernels/core/error.hpp"
#include "kernels/core/structure.hpp"
#include "kernels/simd/lanes.hpp"

namespace spmvlab {
namespace {

class MirroredPart final : public Part {
 public:
  MirroredPart(const CsrView& a, Range rows, const BlockGrid& grid, Isa isa)
      : kernel_(SPMVLAB_KERNEL_FOR(isa, mirrored_bcsr_kernel)(grid.size)),
        grid_(grid),
        size_(grid.size),
        rows_(rows),
        top_(grid.first_top(rows)),
        order_(grid.block_rows(rows)) {
    if (!symmetric_within(a, rows)) throw Unsuitable("the matrix is not symmetric");
    int64_t blocks = 0;
    for (int64_t i = 0; i < order_.size(); ++i) {
      order_[i] = measure(a, i);
      blocks += order_[i].plain + order_[i].mirrored;
    }
    for (int64_t i = 0; i < order_.size(); i += kSortedBlockRows)
      std::ranges::stable_sort(&order_[i], order_.data() + std::min(i + kSortedBlockRows, order_.size()), {},
                               &MirroredRow::mirrored);
    col_ = Buffer<int32_t>(blocks);
    val_ = padded_blocks(blocks, size_);
    for (int64_t i = 0, first = 0; i < order_.size(); first += order_[i].plain + order_[i].mirrored, ++i)
      fill(a, top_of(i), first, first + order_[i].plain);
  }

  void run(const Call& call) const override {
    MirroredCursor at{rows_, order_.data(), col_.data(), val_.data()};
    run_in_chunks(call, {top_, rows_.end}, kSortedBlockRows * size_, val_.size(),
                  [&](Range chunk) { at = kernel_(at, chunk, call.fetching, call.product); });
  }

  Traffic traffic() const override {
    return Traffic::indices(order_.bytes() + col_.bytes()) + Traffic::values(val_.bytes(), val_.bytes() - 8 * stored_) +
           Traffic::storing(8 * rows_.size());
  }

  void trace(Trace& trace) const override {
    trace.lists_stores();
    for (int64_t i = 0, block = 0; i < order_.size(); ++i) {
      for (const int64_t end = block + order_[i].plain; block < end; ++block) trace.read_x(col_[block], size_);
      for (const int64_t end = block + order_[i].mirrored; block < end; ++block) {
        trace.read_x(col_[block], size_);
        trace.update(Trace::Array::y, col_[block], size_);
      }
      trace.update(Trace::Array::y, std::max<int64_t>(top_of(i), 0), size_);
    }
  }

  ValueArrays value_arrays() override { return std::vector{std::span<double>(val_)}; }

  bool list_entries(const EntryVisitor& visit) const override {
    const EntryVisitor both = [&](int64_t row, int64_t col, double value) {
      visit(row, col, value);
      visit(col, row, value);
    };
    for (int64_t i = 0, block = 0; i < order_.size(); ++i) {
      for (const int64_t end = block + order_[i].plain; block < end; ++block)
        list_block(&val_[block * size_ * size_], size_, top_of(i), col_[block], visit);
      for (const int64_t end = block + order_[i].mirrored; block < end; ++block)
        list_block(&val_[block * size_ * size_], size_, col_[block], top_of(i), both);
    }
    return true;
  }

 private:
  enum class Role { plain, mirrored, implied };

  /// Blocks that the matrix's edge cuts, or whose mirrors belong to another part, are plain.
  Role role_of(int64_t top, int64_t left) const {
    if (top == left || std::min(top, left) < rows_.begin || std::max(top, left) + size_ > rows_.end) return Role::plain;
    return left < top ? Role::mirrored : Role::implied;
  }

  int64_t top_of(int64_t i) const { return top_ + i / kSortedBlockRows * kSortedBlockRows * size_ + order_[i].top; }

  MirroredRow measure(const CsrView& a, int64_t i) const {
    const int64_t top = top_ + i * size_;
    int64_t counts[3] = {};
    for_each_block(
        a, grid_, top, [&](int64_t left) { ++counts[static_cast<int>(role_of(top, left))]; }, [](int, int64_t) {});
    if (std::max(counts[0], counts[1]) > UINT16_MAX) throw Unsuitable("a row has more than 65535 blocks");
    return {static_cast<uint16_t>(i % kSortedBlockRows * size_), static_cast<uint16_t>(counts[0]),
            static_cast<uint16_t>(counts[1])};
  }

  /// Stores a block row's plain and mirrored blocks, from these places on.
  void fill(const CsrView& a, int64_t top, int64_t plain, int64_t mirrored) {
    Role role{};
    int64_t at = 0;
    const auto block = [&](int64_t left) {
      role = role_of(top, left);
      if (role != Role::implied) col_[at = (role == Role::plain ? plain : mirrored)++] = grid_.inside(left, a.cols);
    };
    const auto entry = [&](int r, int64_t k) {
      if (role == Role::implied) return;
      const int64_t c = a.col[k] - col_[at];
      val_[at * size_ * size_ + (role == Role::plain ? c * size_ + r : r * size_ + c)] = stored_value(a.val[k]);
      ++stored_;
    };
    for_each_block(a, grid_, top, block, entry);
  }

  MirroredKernel kernel_;
  BlockGrid grid_;
  int64_t size_;
  Range rows_;
  int64_t top_;
  int64_t stored_ = 0;  ///< entries
  Buffer<MirroredRow> order_;
  Buffer<int32_t> col_;
  Buffer<double> val_;
};

}  // namespace

std::unique_ptr<Part> mirrored_bcsr_part(const CsrView& a, Range rows, const BlockGrid& grid, Isa isa) {
  return std::make_unique<MirroredPart>(a, rows, grid, isa);
}

}  // namespace spmvlab
