#include "runtime/mpi/row_block.hpp"

#include <numeric>

#include "kernels/core/error.hpp"
#include "runtime/plan/graph_partition.hpp"

namespace spmvlab {
namespace {

Partition all_on_root(int64_t count, int ranks) {
  Partition partition{std::vector<int64_t>(ranks + 1, count)};
  partition.edges[0] = 0;
  return partition;
}

}  // namespace

RowBlock load_rows(const Communicator& world, const Source& source, const std::string& loading) {
  const Shape shape = source.shape();
  RowBlock block;
  block.rows = (loading == "root" ? all_on_root : Partition::even)(shape.rows, world.size());
  block.cols = owners_beside(block.rows, shape.cols);
  const Readers readers{world.rank(), world.size(), [&](int64_t value) { return world.sum(value); },
                        [&](const std::vector<std::vector<Entry>>& lists) { return world.exchange(lists); }};
  world.agree([&] {
    if (loading != "root") block.own = source.read_together(readers);
    if (loading == "root" && world.rank() == 0) block.own = source.read_wide({0, shape.rows});
  });
  block.total_nnz = world.sum(block.own.csr.nnz());
  return block;
}

Cutter make_cutter(const Communicator& world, const RowBlock& block) {
  return {block.own,
          {block.rows.total(), block.cols.total(), block.total_nnz},
          world.partition(block.own.csr.nnz()).of(world.rank()).begin,
          [&world](std::vector<int64_t> values) { return world.sum(std::move(values)); }};
}

Partition balance_rows(const Communicator& world, const RowBlock& block, const std::vector<double>& weights) {
  return make_cutter(world, block).rows({true, weights});
}

RowBlock move_rows(const Communicator& world, const RowBlock& block, const Partition& rows) {
  const Csr& old = block.own.csr;
  RowBlock moved{{}, rows, owners_beside(rows, block.cols.total()), block.total_nnz};
  Csr& csr = moved.own.csr;
  Buffer<int64_t> lengths;
  world.agree([&] {
    if (rows.largest() > kMaxDimension) throw Unsuitable("a rank would hold 2^31 or more rows; use more ranks");
    csr = Csr(rows.of(world.rank()).size(), block.cols.total(), 0);
    lengths = Buffer<int64_t>(old.rows);
  });
  for (int64_t row = 0; row < old.rows; ++row) lengths[row] = old.view().length(row);
  world.repartition(lengths.data(), block.rows, csr.start.data() + 1, rows);
  std::partial_sum(csr.start.begin(), csr.start.end(), csr.start.begin());

  const Partition have = world.partition(old.nnz());
  const Partition want = world.partition(csr.nnz());
  const auto move = [&]<class T>(const T* from, Buffer<T>& to) {
    world.agree([&] { to = Buffer<T>(csr.nnz()); });
    world.repartition(from, have, to.data(), want);
  };
  move(old.val.data(), csr.val);
  if (block.cols.total() <= kMaxDimension) {
    move(old.col.data(), csr.col);
  } else {
    Buffer<int64_t> sent;
    Buffer<int64_t> received;
    world.agree([&] { sent = Buffer<int64_t>(old.nnz()); });
    for (int64_t k = 0; k < old.nnz(); ++k) sent[k] = block.own.column(old.col[k]);
    move(sent.data(), received);
    world.agree([&] { moved.own.set_columns(received, block.cols.total()); });
  }
  return moved;
}

RowBlock cut_graph(const Communicator& world, const RowBlock& block) {
  const int64_t n = block.rows.total();
  std::vector<int32_t> part(n);
  {
    const RowBlock whole = move_rows(world, block, all_on_root(n, world.size()));
    world.agree([&] {
      if (world.rank() == 0) part = partition_graph(whole.view(), world.size());
    });
  }
  MPI_Bcast(part.data(), static_cast<int>(n), MPI_INT32_T, 0, world.handle());

  const PartNumbering numbering(part, world.size());
  RowBlock cut;
  for (int64_t row = 0; row < n; ++row)
    if (part[row] == world.rank()) cut.original.push_back(row);
  cut.rows = cut.cols = numbering.shares;
  cut.renumbered = true;
  cut.total_nnz = block.total_nnz;
  cut.own.csr = deal_entries(world, block, std::ssize(cut.original), n, [&](int64_t row, int64_t col) {
    return Destination{part[row], numbering.number[row] - cut.rows.edges[part[row]], numbering.number[col]};
  });
  return cut;
}

Csr deal_entries(const Communicator& world, const RowBlock& block, int64_t rows, int64_t cols,
                 const std::function<Destination(int64_t row, int64_t col)>& route) {
  std::vector<std::vector<Entry>> lists(world.size());
  world.agree([&] {
    if (std::max(rows, cols) > kMaxDimension)
      throw Unsuitable("a rank's block would have 2^31 or more rows or columns; use more ranks");
    const CsrView a = block.view();
    for (int64_t row = 0; row < a.rows; ++row) {
      for (int64_t k = a.start[row]; k < a.start[row + 1]; ++k) {
        const Destination to = route(block.rows.of(world.rank()).begin + row, block.own.column(a.col[k]));
        lists[to.rank].push_back({static_cast<int32_t>(to.row), static_cast<int32_t>(to.col), a.val[k]});
      }
    }
  });
  lists = world.exchange(lists);
  Csr mine;
  world.agree([&] {
    EntryList all({0, rows}, cols, Symmetry::kGeneral);
    for (std::vector<Entry>& entries : lists) all.append({std::move(entries), {0, rows}});
    mine = std::move(all).to_csr();
  });
  return mine;
}

}  // namespace spmvlab
