#include "experiments/worker/distributed_matrix.hpp"

#include "experiments/plugins/plugin.hpp"
#include "experiments/worker/rank_figures.hpp"
#include "kernels/core/error.hpp"
#include "runtime/measure/probes.hpp"

namespace spmvlab {
namespace {

/// Speeds that differ by less than this are noise.
constexpr double kAlike = 1.06;

std::vector<double> measured_thread_weights() {
  std::vector<double> speeds = thread_speeds(0.03);
  if (std::ranges::max(speeds) < kAlike * std::ranges::min(speeds)) speeds.clear();
  return speeds;
}

}  // namespace

Record::Phases Multiplier::time_phases(const Crew& crew, double product_seconds) const {
  const auto step = [&](PhaseClock& clock) {
    arrangement->mapping->multiply(operators, 1, arrangement->x.data(), arrangement->y.data(), clock);
  };
  return spmvlab::time_phases(crew, step, product_seconds);
}

DistributedMatrix::DistributedMatrix(const Crew& crew, const Source& source, const std::string& loading,
                                     const std::string& partition)
    : crew_(crew), world_(crew.world), partition_(partition) {
  world_.barrier();
  load_seconds = time_here([&] { block_ = load_rows(world_, source, loading); }, 1);
  distribute_seconds = time_here(
      [&] {
        const Partition rows =
            make_cutter(world_, block_).rows({partition != "rows", std::vector<double>(world_.size(), 1)});
        if (rows != block_.rows) block_ = move_rows(world_, block_, rows);
      },
      1);
}

std::shared_ptr<Arrangement> DistributedMatrix::arrange(const Record& record,
                                                        const std::vector<double>& weights) const {
  return std::make_shared<Arrangement>(world_, block_, record.mapping, partition_, weights, record.vectors);
}

Prepared DistributedMatrix::prepare_part(KernelSet& kernels, const std::string& spec, const CsrView& part,
                                         const Target& target, bool is_main) const {
  const KernelSet::Entry& entry = kernels.find(spec);
  if (entry.unavailable) throw Unsuitable(*entry.unavailable);
  const Kernel kernel = kernels.parse(spec);
  try {
    return kernel.prepare(part, target);
  } catch (const Unsuitable&) {
    // The entries that a mapping splits off need not have the structure that a kernel asks of the matrix.
    if (is_main && (part.nnz() > 0 || world_.size() == 1)) throw;
    return Kernel::parse("csr-scalar").prepare(part, target);
  }
}

void DistributedMatrix::build(Multiplier& multiplier, KernelSet& kernels, Record& record) const {
  const Mapping& mapping = *multiplier.arrangement->mapping;
  const std::vector<CsrView> parts = mapping.parts();
  const KernelSet::Entry* entry = nullptr;
  world_.agree([&] { entry = &kernels.find(record.kernel); });  // loading a library is no part of the set-up
  world_.agree([&] {
    const double begin = MPI_Wtime();
    for (size_t part = 0; part < parts.size(); ++part) {
      const std::string& spec =
          record.chosen.empty() ? record.kernel : record.chosen.at(world_.rank() * parts.size() + part);
      const CsrView& a = parts[part];
      if (entry->distributed()) {
        MPI_Comm ranks = world_.handle();
        const spmvlab_plugin_matrix rows{a.rows,
                                         a.cols,
                                         a.start,
                                         a.col,
                                         a.val,
                                         static_cast<const void*>(&ranks),
                                         mapping.y_held.begin,
                                         mapping.x_held.begin,
                                         mapping.x_held.size(),
                                         1};
        multiplier.operators.push_back(prepare_plugin(*entry->plugin, rows, kernels.parse(spec).spec,
                                                      [&](double seconds) { return world_.max(seconds); }));
      } else {
        multiplier.operators.push_back(prepare_part(
            kernels, spec, a, {.weights = multiplier.thread_weights, .vectors = record.vectors}, part == 0));
      }
    }
    multiplier.setup_seconds += MPI_Wtime() - begin;
  });
  const Prepared& main = multiplier.operators[0];
  if (const KernelSet::Entry& used = kernels.find(main.spec); used.plugin == nullptr)
    record.isa = to_string(std::min(usable_isa(), used.variant.best_isa));
  if (!world_.any(!main.why.empty())) return;
  record.why = main.why;
  record.chosen.resize(world_.size() * parts.size());
  for (size_t part = 0; part < parts.size(); ++part) {
    const auto specs = world_.gather_all(multiplier.operators[part].spec);
    for (size_t rank = 0; rank < specs.size(); ++rank) record.chosen[rank * parts.size() + part] = specs[rank];
  }
}

/// A rank's speed is what it shows with this very kernel. It depends a little on its share, so there are two tries.
void DistributedMatrix::rebalance(Multiplier& multiplier, KernelSet& kernels, Record& record) const {
  for (int attempt = 0; attempt < 2; ++attempt) {
    const double begin = MPI_Wtime();
    std::vector<double> times(world_.size());
    std::vector<double> speeds(world_.size());
    const auto product = [&] {
      multiplier.multiply(1, multiplier.arrangement->x.data(), multiplier.arrangement->y.data());
    };
    product();  // to warm the caches
    times[world_.rank()] = *multiplier.time_phases(crew_, crew_.stopwatch()(product, 1)).compute;
    speeds[world_.rank()] = static_cast<double>(multiplier.arrangement->nnz() + 1) / times[world_.rank()];
    times = world_.sum(times);
    if (std::ranges::max(times) < kAlike * std::ranges::min(times)) return;
    multiplier.operators.clear();
    const double earlier = multiplier.arrangement->distribute_seconds;
    multiplier.arrangement.reset();
    multiplier.arrangement = arrange(record, world_.sum(speeds));
    multiplier.arrangement->distribute_seconds = earlier + MPI_Wtime() - begin;
    record.chosen.clear();  // what suited the old shares may not suit the new
    build(multiplier, kernels, record);
  }
}

Multiplier DistributedMatrix::prepare(KernelSet& kernels, Record& record) {
  std::shared_ptr<Arrangement>& shared = arrangements_[{record.mapping, record.vectors}];
  if (!shared) shared = arrange(record, std::vector<double>(world_.size(), 1));
  Multiplier multiplier{shared};
  const bool weighted = partition_ == "weighted";
  if (weighted) multiplier.thread_weights = measured_thread_weights();
  build(multiplier, kernels, record);
  if (weighted) rebalance(multiplier, kernels, record);
  record.setup_seconds = world_.max(multiplier.setup_seconds);
  return multiplier;
}

}  // namespace spmvlab
