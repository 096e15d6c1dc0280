// The `halo` mapping: a rank fetches only the entries of x that it needs, and meanwhile multiplies by its own.
#include <map>

#include "kernels/core/error.hpp"
#include "kernels/core/parallel.hpp"
#include "runtime/mpi/mapping.hpp"
#include "runtime/plan/halo_split.hpp"

namespace spmvlab {
namespace {

template <class Index>
bool consecutive(const std::vector<Index>& ascending) {
  return ascending.back() - ascending.front() + 1 == std::ssize(ascending);
}

class HaloMapping final : public Mapping {
 public:
  HaloMapping(const Communicator& world, const RowBlock& block, const Ownership& ownership, int64_t vectors)
      : Mapping(world, ownership, vectors) {
    world.agree([&] {
      if (x_held.size() > kMaxDimension)
        throw Unsuitable("a rank would hold 2^31 or more entries of x; use more ranks");
      split_ = split_halo(block.own, x_held);
      ghost_x_ = Buffer<double>(vectors * std::ssize(split_.ghosts));
      if (split_.remote.rows > 0 && !consecutive(split_.remote_rows))
        remote_y_ = Buffer<double>(vectors * split_.remote.rows);
    });
    std::vector<std::vector<int32_t>> wanted(world.size());
    for_each_owner(std::exchange(split_.ghosts, {}), x_owners, [&](int owner, std::span<const int64_t> ghosts) {
      wanted[owner].reserve(ghosts.size());
      for (const int64_t ghost : ghosts) wanted[owner].push_back(static_cast<int32_t>(ghost - x_owners.edges[owner]));
    });
    plan_messages(wanted, world.exchange(wanted));
    buffer_words = packed_.size() + ghost_x_.size() + remote_y_.size();
    theory_words += static_cast<double>(ghost_x_.size());
    traffic = Traffic::reading(4 * (packed_.size() + remote_y_.size()) / vectors) +
              Traffic::storing(packed_.bytes() + ghost_x_.bytes());
  }

  HaloMapping(const HaloMapping&) = delete;
  HaloMapping& operator=(const HaloMapping&) = delete;
  ~HaloMapping() override { forget_requests(); }

  std::vector<CsrView> parts() const override { return {split_.local.view(), split_.remote.view()}; }

  void multiply(const Operators& operators, double alpha, const double* x, double* y, PhaseClock& clock) override {
    if (packed_.size() > 0) for_each_word(to_pack_, [&](int64_t packed, int64_t own) { packed_[packed] = x[own]; });
    struct {
      std::vector<MPI_Request>& requests;
      PhaseClock& clock;
      int arrived;
    } exchange{requests_for(x), clock, messages_.empty()};
    const auto count = static_cast<int>(messages_.size());
    if (count > 0) MPI_Startall(count, exchange.requests.data());
    clock.exchanged();
    // MPI moves a long message only while it is being called.
    apply(operators[0], split_.local.view(), {alpha, x, 0, y}, [&exchange, count] {
      if (exchange.arrived != 0) return;
      exchange.clock.computed();
      MPI_Testall(count, exchange.requests.data(), &exchange.arrived, MPI_STATUSES_IGNORE);
      exchange.clock.exchanged();
    });
    clock.computed();
    if (exchange.arrived == 0) MPI_Waitall(count, exchange.requests.data(), MPI_STATUSES_IGNORE);
    clock.exchanged();
    if (split_.remote.rows > 0) add_remote(operators[1], alpha, y);
    clock.computed();
  }

 private:
  struct Message {
    enum class Place { ghosts, packed, x } place;
    int peer;
    int64_t first;
    int count;
  };

  /// Calls `use` with each word's place among the listed indices, and in the whole of x or y.
  template <class Use>
  void for_each_word(const std::vector<int32_t>& indices, const Use& use) const {
    for_each_share(std::ssize(indices), [&, k = vectors_](Range share) {
      if (k == 1)
        for (int64_t i = share.begin; i < share.end; ++i) use(i, indices[i]);
      for (int64_t i = share.begin; k > 1 && i < share.end; ++i)
        for (int64_t v = 0; v < k; ++v) use(i * k + v, indices[i] * k + v);
    });
  }

  void plan_messages(const std::vector<std::vector<int32_t>>& wanted, const std::vector<std::vector<int32_t>>& asked) {
    int64_t ghosts = 0;
    for (int peer = 0; peer < world_.size(); ghosts += std::ssize(wanted[peer++]))
      if (!wanted[peer].empty())
        messages_.push_back({Message::Place::ghosts, peer, ghosts * vectors_, words(std::ssize(wanted[peer]))});
    for (int peer = 0; peer < world_.size(); ++peer) {
      const std::vector<int32_t>& entries = asked[peer];
      if (entries.empty()) continue;
      bytes_to[peer] = 8 * vectors_ * std::ssize(entries);
      const bool direct = consecutive(entries);
      messages_.push_back({direct ? Message::Place::x : Message::Place::packed, peer,
                           vectors_ * (direct ? entries.front() : std::ssize(to_pack_)), words(std::ssize(entries))});
      if (!direct) to_pack_.append_range(entries);
    }
    packed_ = Buffer<double>(vectors_ * std::ssize(to_pack_));
  }

  /// Persistent requests are tied to their memory, and callers keep to a few arrays.
  std::vector<MPI_Request>& requests_for(const double* x) {
    constexpr size_t kMostArrays = 64;
    if (const auto known = requests_.find(x); known != requests_.end()) return known->second;
    if (requests_.size() == kMostArrays) forget_requests();
    std::vector<MPI_Request>& requests = requests_[x];
    for (const auto& [place, peer, first, count] : messages_) {
      if (place == Message::Place::ghosts) {
        MPI_Recv_init(ghost_x_.data() + first, count, MPI_DOUBLE, peer, 0, world_.handle(), &requests.emplace_back());
      } else {
        MPI_Send_init((place == Message::Place::x ? x : packed_.data()) + first, count, MPI_DOUBLE, peer, 0,
                      world_.handle(), &requests.emplace_back());
      }
    }
    return requests;
  }

  void forget_requests() {
    for (auto& [x, requests] : requests_)
      for (MPI_Request& request : requests) MPI_Request_free(&request);
    requests_.clear();
  }

  void add_remote(const Prepared& remote, double alpha, double* y) {
    if (remote_y_.size() == 0) {
      apply(remote, split_.remote.view(), {alpha, ghost_x_.data(), 1, y + vectors_ * split_.remote_rows.front()});
      return;
    }
    apply(remote, split_.remote.view(), {alpha, ghost_x_.data(), 0, remote_y_.data()});
    for_each_word(split_.remote_rows, [&](int64_t packed, int64_t own) { y[own] += remote_y_[packed]; });
  }

  HaloSplit split_;
  std::vector<Message> messages_;
  std::vector<int32_t> to_pack_;
  Buffer<double> packed_;
  Buffer<double> ghost_x_;
  Buffer<double> remote_y_;  ///< empty if the remote rows are consecutive
  std::map<const double*, std::vector<MPI_Request>> requests_;
};

}  // namespace

std::unique_ptr<Mapping> make_halo_mapping(const Communicator& world, const RowBlock& block, const Ownership& ownership,
                                           int64_t vectors) {
  return std::make_unique<HaloMapping>(world, block, ownership, vectors);
}

}  // namespace spmvlab
