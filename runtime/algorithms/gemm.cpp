#include "runtime/algorithms/gemm.hpp"

#include <array>

namespace spmvlab {
namespace {

enum Dimension { kUp, kLeft };

/// The blocks of A, or of B, that pass through a rank. One is in use while the next arrives in the other buffer.
struct Passage {
  double* own;
  int64_t breadth;  ///< the words of a block for each inner index
  std::array<Buffer<double>, 2> buffers = {};
  std::array<int64_t, 2> touched_bytes = {};
  std::span<const double> now = {};
  std::span<const double> next = {};
};

class GridProduct final : public DenseProduct {
 public:
  GridProduct(const Communicator& world, bool is_fox, Operands& operands)
      : is_fox_(is_fox),
        c_(operands.c),
        inner_(operands.a.cols),
        side_(inner_.parts),
        grid_(world.periodic_grid(side_)),
        grid_row_(grid_.split(c_.grid_row)),
        a_{operands.a.values.data(), c_.height},
        b_{operands.b.values.data(), c_.width} {
    world.agree([&] {
      load_blas();
      for (Passage* passage : {&a_, &b_})
        for (Buffer<double>& buffer : passage->buffers)
          if (side_ > 1) buffer = Buffer<double>(passage->breadth * inner_.run);
    });
  }

  void multiply(PhaseClock& clock) override {
    sent.clear(grid_.size());
    traffic = {};
    a_.now = {a_.own, words(a_, c_.grid_col)};
    b_.now = {b_.own, words(b_, c_.grid_row)};
    const auto own_bytes = static_cast<int64_t>(a_.now.size_bytes() + b_.now.size_bytes());
    Transfers transfers(grid_.handle());
    fetch(0, transfers);
    for (int step = 0; step < side_; ++step) {
      transfers.wait();
      a_.now = a_.next;
      b_.now = b_.next;
      const bool last = step + 1 == side_;
      if (!last) fetch(step + 1, transfers);
      clock.exchanged();
      add_product(step, last ? nullptr : &transfers, clock);
      if (!last) clock.meet();
    }
    traffic.resident_bytes = own_bytes + c_.bytes();
    for (const Passage* passage : {&a_, &b_})
      traffic.resident_bytes += passage->touched_bytes[0] + passage->touched_bytes[1];
  }

 private:
  int inner_block(int step) const { return (c_.grid_row + (is_fox_ ? 0 : c_.grid_col) + step) % side_; }
  size_t words(const Passage& passage, int block) const { return passage.breadth * inner_.size(block); }

  /// Starts to bring in the blocks of a step.
  void fetch(int step, Transfers& transfers) {
    if (is_fox_) {
      broadcast_a(step, transfers);
      shift(b_, kUp, step == 0 ? 0 : 1, step, transfers);
    } else {
      shift(a_, kLeft, step == 0 ? c_.grid_row : 1, step, transfers);
      shift(b_, kUp, step == 0 ? c_.grid_col : 1, step, transfers);
    }
  }

  void shift(Passage& passage, Dimension along, int by, int step, Transfers& transfers) {
    passage.next = passage.now;
    if (by == 0) return;
    const auto [source, destination] = grid_.shift(along, -by);
    transfers.receive(landing(passage, step), source);
    transfers.send(std::as_bytes(passage.now), destination);
    note_sent(passage.now, destination);
  }

  void broadcast_a(int step, Transfers& transfers) {
    const int root = inner_block(step);
    if (root != c_.grid_col) {
      transfers.broadcast(landing(a_, step), root, grid_row_.handle());
      return;
    }
    const std::span own(a_.own, words(a_, root));
    a_.next = own;
    if (side_ > 1) transfers.broadcast(std::as_writable_bytes(own), root, grid_row_.handle());
    for (int col = 0; col < side_; ++col)
      if (col != root) note_sent(a_.next, c_.grid.rank(c_.grid_row, col));
  }

  /// Where the block of a step arrives.
  std::span<std::byte> landing(Passage& passage, int step) {
    const std::span block(passage.buffers[step % 2].data(), words(passage, inner_block(step)));
    const auto bytes = static_cast<int64_t>(block.size_bytes());
    passage.next = block;
    passage.touched_bytes[step % 2] = std::max(passage.touched_bytes[step % 2], bytes);
    traffic += Traffic::storing(bytes);
    return std::as_writable_bytes(block);
  }

  void note_sent(std::span<const double> block, int destination) {
    const auto bytes = static_cast<int64_t>(block.size_bytes());
    sent.add(destination, bytes);
    traffic += Traffic::reading(bytes);
  }

  /// Messages move only inside MPI's calls, so while some are `under_way` the product goes in a few panels of inner
  /// indices, with a call before each. BLAS cuts a product into such panels anyway.
  void add_product(int step, Transfers* under_way, PhaseClock& clock) {
    constexpr int64_t kPanels = 4;
    constexpr int64_t kLeastDepth = 256;
    const int64_t depth = inner_.size(inner_block(step));
    const int64_t panels = under_way != nullptr ? std::clamp<int64_t>(depth / kLeastDepth, 1, kPanels) : 1;
    for (int64_t panel = 0; panel < panels; ++panel) {
      if (under_way != nullptr) {
        under_way->progress();
        clock.exchanged();
      }
      const Range inner = even_share(depth, panel, panels);
      multiply_blocks({c_.height, inner.size(), c_.width}, a_.now.data() + inner.begin, depth,
                      b_.now.data() + inner.begin * c_.width, step > 0 || panel > 0, c_.values.data());
      clock.computed();
    }
    traffic += Traffic::reading(8 * depth * (c_.height + c_.width)) + Traffic::storing(c_.bytes());
  }

  bool is_fox_;
  Tile& c_;
  Dealing inner_;
  int side_;
  Communicator grid_;
  Communicator grid_row_;
  Passage a_;
  Passage b_;
};

}  // namespace

std::unique_ptr<DenseProduct> make_grid_product(const Communicator& world, const std::string& mapping,
                                                Operands& operands) {
  return std::make_unique<GridProduct>(world, mapping == "fox", operands);
}

}  // namespace spmvlab
