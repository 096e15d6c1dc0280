#include "runtime/mpi/row_block.hpp"

namespace spmvlab {
namespace {

void move_rows(const Communicator& world, RowBlock& block, const Partition& entries, const Partition& rows) {
  // Each row's end travels as a position in the whole matrix.
  Csr& old = block.csr;
  for (int64_t& start : old.start) start += entries.of(world.rank()).begin;
  Csr moved;
  world.agree([&] { moved = Csr(rows.of(world.rank()).size(), old.cols, 0); });
  world.repartition(old.start.data() + 1, block.rows, moved.start.data() + 1, rows);

  Partition new_entries{{0}};
  for (const auto& end : world.gather_all(std::vector{moved.nnz()}))
    new_entries.edges.push_back(std::max(end.front(), new_entries.total()));
  const Range mine = new_entries.of(world.rank());
  for (int64_t row = 1; row <= moved.rows; ++row) moved.start[row] -= mine.begin;

  world.agree([&] {
    moved.col = Buffer<int32_t>(mine.size());
    moved.val = Buffer<double>(mine.size());
  });
  world.repartition(old.col.data(), entries, moved.col.data(), new_entries);
  world.repartition(old.val.data(), entries, moved.val.data(), new_entries);
  block.csr = std::move(moved);
  block.rows = rows;
}

}  // namespace

RowBlock load_rows(const Communicator& world, const Source& source, const std::string& partition) {
  const Shape shape = source.shape();
  RowBlock block;
  block.rows = Partition::even(shape.rows, world.size());
  world.agree([&] { block.csr = source.read(block.rows.of(world.rank())); });
  const Partition entries = world.partition(block.csr.nnz());
  block.total_nnz = entries.total();
  if (partition == "nnz") {
    const Partition balanced{world.sum(rows_before_edges(block.csr.view(), entries.of(world.rank()).begin,
                                                         Partition::even(entries.total(), world.size())))};
    if (balanced != block.rows) move_rows(world, block, entries, balanced);
  }
  block.cols = shape.rows == shape.cols ? block.rows : Partition::even(shape.cols, world.size());
  return block;
}

}  // namespace spmvlab
