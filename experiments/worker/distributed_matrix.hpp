#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "analysis/results/record.hpp"
#include "experiments/plugins/kernel_set.hpp"
#include "runtime/mpi/mapping.hpp"

namespace spmvlab {

/// A matrix dealt to the ranks by one partition, under any mappings and kernels. All members are collective.
class DistributedMatrix {
 public:
  /// A kernel's operators under a mapping.
  struct Multiplier {
    Mapping* mapping;
    std::vector<Prepared> operators;
    Traffic traffic;  ///< on this rank

    void multiply(const double* x, double* y) const { mapping->multiply(operators, x, y); }
  };

  DistributedMatrix(const Communicator& world, const Source& source, const std::string& partition);

  const RowBlock& block() const { return block_; }
  Range own_rows() const { return block_.rows.of(world_.rank()); }
  Range own_cols() const { return block_.cols.of(world_.rank()); }

  /// Builds the record's kernel under its mapping, or what the record says was chosen before.
  /// Notes the set-up time and any choice there.
  Multiplier prepare(KernelSet& kernels, Record& record);

 private:
  struct Mapped {
    std::unique_ptr<Mapping> mapping;
    Traffic traffic;  ///< of the exchange and of x, which no kernel changes
  };

  Mapped& mapped(const std::string& name);
  Prepared prepare_part(KernelSet& kernels, const std::string& spec, const CsrView& part, bool is_main) const;

  const Communicator& world_;
  RowBlock block_;
  std::map<std::string, Mapped> mappings_;
};

}  // namespace spmvlab
