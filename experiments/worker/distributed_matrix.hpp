#pragma once

#include <map>

#include "experiments/plugins/kernel_set.hpp"
#include "experiments/worker/arrangement.hpp"
#include "experiments/worker/crew.hpp"

namespace spmvlab {

/// A kernel's operators on an arrangement.
struct Multiplier {
  std::shared_ptr<Arrangement> arrangement;
  Operators operators = {};
  std::vector<double> thread_weights = {};  ///< empty if they are alike
  double setup_seconds = 0;                 ///< on this rank

  void multiply(double alpha, const double* x, double* y) const {
    PhaseClock off;
    arrangement->mapping->multiply(operators, alpha, x, y, off);
  }
  /// This rank's time in each phase of a product on the arrangement's own vectors, which takes about `product_seconds`.
  /// Collective.
  Record::Phases time_phases(const Crew& crew, double product_seconds) const;
};

/// A matrix loaded in one way and for one partition, under any mappings and kernels. All members are collective.
class DistributedMatrix {
 public:
  DistributedMatrix(const Crew& crew, const Source& source, const std::string& loading, const std::string& partition);

  /// In the matrix's own numbering.
  const RowBlock& block() const { return block_; }
  /// Builds the record's kernel under its mapping, or what the record says was chosen before.
  /// Notes the set-up time and any choice there.
  Multiplier prepare(KernelSet& kernels, Record& record);
  /// Frees the arrangements that no kernel uses.
  void release() { arrangements_.clear(); }

  double load_seconds;
  double distribute_seconds;

 private:
  std::shared_ptr<Arrangement> arrange(const Record& record, const std::vector<double>& weights) const;
  void build(Multiplier& multiplier, KernelSet& kernels, Record& record) const;
  Prepared prepare_part(KernelSet& kernels, const std::string& spec, const CsrView& part, const Target& target,
                        bool is_main) const;
  void rebalance(Multiplier& multiplier, KernelSet& kernels, Record& record) const;

  const Crew& crew_;
  const Communicator& world_;
  std::string partition_;
  RowBlock block_;
  /// By mapping and vectors, with ranks taken to be alike.
  std::map<std::pair<std::string, int64_t>, std::shared_ptr<Arrangement>> arrangements_;
};

}  // namespace spmvlab
