#include "experiments/worker/distributed_matrix.hpp"

#include "experiments/plugins/plugin.hpp"
#include "kernels/core/error.hpp"
#include "kernels/core/structure.hpp"

namespace spmvlab {
DistributedMatrix::DistributedMatrix(const Communicator& world, const Source& source, const std::string& partition)
    : world_(world), block_(load_rows(world, source, partition)) {}

DistributedMatrix::Mapped& DistributedMatrix::mapped(const std::string& name) {
  if (!mappings_.contains(name)) {
    Mapped made{make_mapping(name, world_, block_), {}};
    made.traffic = made.mapping->traffic();
    for (const CsrView& part : made.mapping->parts()) made.traffic += Traffic::reading(x_bytes(part));
    mappings_[name] = std::move(made);
  }
  return mappings_[name];
}

Prepared DistributedMatrix::prepare_part(KernelSet& kernels, const std::string& spec, const CsrView& part,
                                         bool is_main) const {
  const KernelSet::Entry& entry = kernels.find(spec);
  if (entry.unavailable) throw Unsuitable(*entry.unavailable);
  const Kernel kernel = kernels.parse(spec);
  if (entry.distributed()) {
    MPI_Comm ranks = world_.handle();
    return prepare_plugin(*entry.plugin,
                          {part.rows, part.cols, part.start, part.col, part.val, &ranks, own_rows().begin,
                           own_cols().begin, own_cols().size()},
                          kernel.spec, [&](double seconds) { return world_.max(seconds); });
  }
  try {
    return kernel.prepare(part);
  } catch (const Unsuitable&) {
    // The entries that a mapping splits off need not have the structure that a kernel asks of the matrix.
    if (is_main && (part.nnz() > 0 || world_.size() == 1)) throw;
    return Kernel::parse("csr-scalar").prepare(part);
  }
}

DistributedMatrix::Multiplier DistributedMatrix::prepare(KernelSet& kernels, Record& record) {
  const Mapped& shared = mapped(record.mapping);
  Multiplier multiplier{shared.mapping.get(), {}, shared.traffic};
  const std::vector<CsrView> parts = shared.mapping->parts();
  world_.agree([&] { kernels.find(record.kernel); });  // loading a library is no part of the set-up
  const double begin = MPI_Wtime();
  world_.agree([&] {
    for (size_t part = 0; part < parts.size(); ++part) {
      const std::string& spec =
          record.chosen.empty() ? record.kernel : record.chosen.at(world_.rank() * parts.size() + part);
      multiplier.operators.push_back(prepare_part(kernels, spec, parts[part], part == 0));
    }
  });
  record.setup_seconds = world_.max(MPI_Wtime() - begin);
  if (const KernelSet::Entry& entry = kernels.find(multiplier.operators[0].spec); entry.plugin == nullptr)
    record.isa = to_string(std::min(usable_isa(), entry.variant.best_isa));

  for (const Prepared& prepared : multiplier.operators) multiplier.traffic += prepared.op->traffic();
  if (world_.any(!multiplier.operators[0].why.empty())) {
    record.why = multiplier.operators[0].why;
    record.chosen.resize(world_.size() * parts.size());
    for (size_t part = 0; part < parts.size(); ++part) {
      const auto specs = world_.gather_all(multiplier.operators[part].spec);
      for (size_t rank = 0; rank < specs.size(); ++rank) record.chosen[rank * parts.size() + part] = specs[rank];
    }
  }
  return multiplier;
}

}  // namespace spmvlab
