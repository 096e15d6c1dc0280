// The `halo` mapping: a rank fetches only the entries of x that it needs, and meanwhile multiplies by its own.
#include <algorithm>

#include "kernels/core/parallel.hpp"
#include "runtime/mpi/mapping.hpp"
#include "runtime/plan/halo_split.hpp"

namespace spmvlab {
namespace {

class HaloMapping final : public Mapping {
 public:
  HaloMapping(const Communicator& world, const RowBlock& block) {
    const Range own = block.cols.of(world.rank());
    world.agree([&] { split_ = split_halo(block.csr.view(), own); });

    Partition incoming;
    for (const int64_t edge : block.cols.edges)
      incoming.edges.push_back(std::ranges::lower_bound(split_.ghosts, edge) - split_.ghosts.begin());
    const MessageLayout in(incoming);
    std::vector<int> asked(world.size());
    MPI_Alltoall(in.counts.data(), 1, MPI_INT, asked.data(), 1, MPI_INT, world.handle());
    const Partition outgoing = Partition::of_sizes({asked.begin(), asked.end()});
    world.agree([&] {
      if (outgoing.total() > kMaxDimension) throw std::length_error("a rank would send 2^31 or more entries of x");
    });
    const MessageLayout out(outgoing);
    std::vector<int64_t> wanted(outgoing.total());
    MPI_Alltoallv(split_.ghosts.data(), in.counts.data(), in.starts.data(), MPI_INT64_T, wanted.data(),
                  out.counts.data(), out.starts.data(), MPI_INT64_T, world.handle());
    for (const int64_t column : wanted) sent_.push_back(static_cast<int32_t>(column - own.begin));

    packed_ = Buffer<double>(outgoing.total());
    ghost_x_ = Buffer<double>(incoming.total());
    remote_y_ = Buffer<double>(split_.remote.rows);
    const auto connect = [&](auto initialise, double* data, const MessageLayout& layout) {
      for (int peer = 0; peer < world.size(); ++peer)
        if (layout.counts[peer] > 0)
          initialise(data + layout.starts[peer], layout.counts[peer], MPI_DOUBLE, peer, 0, world.handle(),
                     &requests_.emplace_back());
    };
    connect(MPI_Recv_init, ghost_x_.data(), in);
    connect(MPI_Send_init, packed_.data(), out);
  }

  HaloMapping(const HaloMapping&) = delete;
  HaloMapping& operator=(const HaloMapping&) = delete;
  ~HaloMapping() override {
    for (MPI_Request& request : requests_) MPI_Request_free(&request);
  }

  std::vector<CsrView> parts() const override { return {split_.local.view(), split_.remote.view()}; }

  void multiply(const std::vector<Prepared>& operators, const double* x, double* y) override {
    for_each_share(packed_.size(), [&](Range share) {
      for (int64_t k = share.begin; k < share.end; ++k) packed_[k] = x[sent_[k]];
    });
    const int count = static_cast<int>(requests_.size());
    if (count > 0) MPI_Startall(count, requests_.data());
    // MPI moves a long message only while it is being called.
    int arrived = 0;
    operators[0].op->multiply({1, x, 0, y}, workspace_, [this, &arrived] {
      if (arrived == 0)
        MPI_Testall(static_cast<int>(requests_.size()), requests_.data(), &arrived, MPI_STATUSES_IGNORE);
    });
    if (arrived == 0) MPI_Waitall(count, requests_.data(), MPI_STATUSES_IGNORE);
    if (remote_y_.size() == 0) return;
    operators[1].op->multiply({1, ghost_x_.data(), 0, remote_y_.data()}, workspace_, {});
    for_each_share(remote_y_.size(), [&](Range share) {
      for (int64_t k = share.begin; k < share.end; ++k) y[split_.remote_rows[k]] += remote_y_[k];
    });
  }

  Traffic traffic() const override {
    return Traffic::reading(4 * (packed_.size() + remote_y_.size())) +
           Traffic::storing(packed_.bytes() + ghost_x_.bytes());
  }

 private:
  HaloSplit split_;
  std::vector<int32_t> sent_;  ///< which of this rank's entries of x to pack, peer by peer
  Buffer<double> packed_;
  Buffer<double> ghost_x_;
  Buffer<double> remote_y_;
  std::vector<MPI_Request> requests_;
  Workspace workspace_;
};

}  // namespace

std::unique_ptr<Mapping> make_halo_mapping(const Communicator& world, const RowBlock& block) {
  return std::make_unique<HaloMapping>(world, block);
}

}  // namespace spmvlab
