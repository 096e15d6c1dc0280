#include "experiments/worker/arrangement.hpp"

#include <cmath>

#include "kernels/core/parallel.hpp"
#include "kernels/core/reference.hpp"
#include "kernels/core/structure.hpp"
#include "runtime/plan/scheme.hpp"

namespace spmvlab {
namespace {

/// Test vectors differ by a sign or a power of two. That is exact, so one reference serves them all, and a kernel that
/// mixes them up still fails.
double scale_of(int64_t vector) { return (vector % 2 == 0 ? 1.0 : -1.0) / static_cast<double>(1 << (vector / 2 % 17)); }

}  // namespace

Arrangement::Arrangement(const Communicator& world, const RowBlock& loaded, const std::string& mapping_name,
                         const std::string& partition, const std::vector<double>& weights, int64_t vectors)
    : world(world), loaded(loaded), vectors(vectors) {
  const double begin = MPI_Wtime();
  if (world.size() > 1 && partition == "graph") moved = cut_graph(world, loaded);
  if (world.size() > 1 && partition == "weighted" && keeps_rows(mapping_name))
    if (const Partition rows = balance_rows(world, loaded, weights); rows != loaded.rows)
      moved = move_rows(world, loaded, rows);
  mapping = make_mapping(mapping_name, world, moved ? *moved : loaded, {partition != "rows", weights, vectors});
  distribute_seconds = MPI_Wtime() - begin;

  traffic = mapping->traffic;
  world.agree([&] {
    for (const CsrView& part : mapping->parts()) traffic += Traffic::x(vectors * x_bytes(part));
    x = Buffer<double>(vectors * mapping->x_held.size());
    y = Buffer<double>(vectors * mapping->y_held.size());
  });
  reset_vectors();
}

int64_t Arrangement::original(int64_t index) const {
  return moved && moved->renumbered ? moved->original[index - mapping->x_held.begin] : index;
}

Dense Arrangement::in_order(const double* values, const Partition& owners, Range held) const {
  const Range own = owners.of(world.rank());
  Dense ordered{loaded.own.csr.rows, 1, {}};
  world.agree([&] { ordered.values = Buffer<double>(ordered.rows); });
  if (!moved || !moved->renumbered) {
    world.repartition(values + (own.begin - held.begin), owners, ordered.values.data(), loaded.rows);
    return ordered;
  }
  std::vector<std::vector<Entry>> outgoing(world.size());
  for (int64_t i = 0; i < own.size(); ++i) {
    const int owner = loaded.rows.owner(moved->original[i]);
    outgoing[owner].push_back({static_cast<int32_t>(moved->original[i] - loaded.rows.edges[owner]), 0, values[i]});
  }
  for (const auto& entries : world.exchange(outgoing))
    for (const Entry& entry : entries) ordered.values[entry.row] = entry.value;
  return ordered;
}

Dense Arrangement::unscaled_y(int64_t vector) const {
  Buffer<double> one;
  world.agree([&] { one = Buffer<double>(mapping->y_held.size()); });
  for_each_share(one.size(), [&](Range share) {
    for (int64_t i = share.begin; i < share.end; ++i) one[i] = y[i * vectors + vector] / scale_of(vector);
  });
  return in_order(one.data());
}

void Arrangement::reset_vectors() {
  std::vector<double> scales(vectors);
  for (int64_t v = 0; v < vectors; ++v) scales[v] = scale_of(v);
  for_each_share(mapping->x_held.size(), [&](Range share) {
    for (int64_t j = share.begin; j < share.end; ++j) {
      const double value = test_value(original(mapping->x_held.begin + j));
      for (int64_t v = 0; v < vectors; ++v) x[j * vectors + v] = value * scales[v];
    }
  });
  for_each_share(y.size(), [&](Range share) { std::fill_n(y.data() + share.begin, share.size(), NAN); });
}

int64_t Arrangement::nnz() const {
  int64_t total = 0;
  for (const CsrView& part : mapping->parts()) total += part.nnz();
  return total;
}

}  // namespace spmvlab
