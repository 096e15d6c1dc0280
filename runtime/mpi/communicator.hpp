#pragma once

#include <mpi.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "runtime/plan/partition.hpp"

namespace spmvlab {

/// Keeps MPI initialised, for calls from the main thread.
class MpiSession {
 public:
  MpiSession();
  ~MpiSession();
  MpiSession(const MpiSession&) = delete;
  MpiSession& operator=(const MpiSession&) = delete;

  static std::string library_version();
};

/// An error that every rank has thrown at the same point, so that all can catch it and go on together.
struct AgreedFailure {
  virtual ~AgreedFailure() = default;
  virtual const std::exception& error() const = 0;
};

template <class Error>
struct Agreed final : Error, AgreedFailure {
  using Error::Error;
  const std::exception& error() const override { return *this; }
};

/// A partition of fewer than 2^31 items, as MPI's vector collectives take it.
struct MessageLayout {
  explicit MessageLayout(const Partition& shares);

  std::vector<int> starts;
  std::vector<int> counts;
};

/// A tally of what one rank sends.
struct Messages {
  std::vector<int64_t> bytes_to;  ///< for each rank
  int64_t count = 0;

  void clear(int ranks) {
    bytes_to.assign(ranks, 0);
    count = 0;
  }
  void add(int destination, int64_t bytes) {
    bytes_to[destination] += bytes;
    count += bytes > 0 ? 1 : 0;
  }
};

/// Messages of any size. MPI's counts are ints, so long ones go in pieces.
class Transfers {
 public:
  explicit Transfers(MPI_Comm ranks) : ranks_(ranks) {}

  void send(std::span<const std::byte> bytes, int peer) { post(MPI_Isend, bytes, peer); }
  void receive(std::span<std::byte> bytes, int peer) { post(MPI_Irecv, bytes, peer); }
  /// Every rank of `group` takes part. MPI only reads the root's bytes.
  void broadcast(std::span<std::byte> bytes, int root, MPI_Comm group) {
    in_pieces(bytes, [&](std::byte* piece, int count, MPI_Request* request) {
      MPI_Ibcast(piece, count, MPI_BYTE, root, group, request);
    });
  }
  /// Lets MPI move what it can now.
  void progress() {
    int done = 0;
    MPI_Testall(static_cast<int>(requests_.size()), requests_.data(), &done, MPI_STATUSES_IGNORE);
  }
  void wait() {
    if (!requests_.empty()) MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
    requests_.clear();
  }

 private:
  template <class Operation, class Bytes>
  void post(Operation operation, Bytes bytes, int peer) {
    constexpr int kTag = 1;
    in_pieces(bytes, [&](auto* piece, int count, MPI_Request* request) {
      operation(piece, count, MPI_BYTE, peer, kTag, ranks_, request);
    });
  }

  template <class Bytes, class Start>
  void in_pieces(Bytes bytes, const Start& start) {
    constexpr int64_t kPieceBytes = 1 << 30;
    for (int64_t at = 0; at < std::ssize(bytes); at += kPieceBytes)
      start(bytes.data() + at, static_cast<int>(std::min(kPieceBytes, std::ssize(bytes) - at)),
            &requests_.emplace_back());
  }

  MPI_Comm ranks_;
  std::vector<MPI_Request> requests_;
};

/// A group of ranks. All members but `rank`, `size`, `handle` and `shift` are collective.
class Communicator {
 public:
  /// All ranks.
  Communicator();
  /// Those that share this rank's memory.
  Communicator node() const;
  /// Those that give the same `colour`, in their order.
  Communicator split(int colour) const;
  /// The same ranks, row by row on a side x side grid whose edges wrap around.
  Communicator periodic_grid(int side) const;

  /// On such a grid: who sends here and who receives from here, when all move by `steps` along a dimension.
  std::pair<int, int> shift(int dimension, int steps) const;
  int rank() const { return rank_; }
  int size() const { return size_; }
  MPI_Comm handle() const { return *handle_; }

  void barrier() const;
  double max(double value) const;
  double sum(double value) const;
  int64_t sum(int64_t value) const;
  std::vector<int64_t> sum(std::vector<int64_t> values) const;
  std::vector<double> sum(std::vector<double> values) const;
  std::vector<long double> sum(std::vector<long double> values) const;
  bool any(bool value) const { return max(value ? 1 : 0) > 0; }

  /// Every rank's list, in rank order.
  template <class List>
  std::vector<List> gather_all(const List& mine) const {
    using Item = typename List::value_type;
    std::vector<List> lists;
    for (const std::string& bytes : gather_bytes(mine.data(), mine.size() * sizeof(Item))) {
      lists.emplace_back(bytes.size() / sizeof(Item), Item{});
      bytes.copy(reinterpret_cast<char*>(lists.back().data()), bytes.size());
    }
    return lists;
  }
  /// The partition in which each rank has the `size` that it gives.
  Partition partition(int64_t size) const;

  /// Moves an array that is spread as `have` so that it is spread as `want`.
  template <class T>
  void repartition(const T* from, const Partition& have, T* to, const Partition& want) const {
    const auto common = [](auto* data, Range mine, Range theirs) {
      const int64_t first = std::clamp(theirs.begin, mine.begin, mine.end);
      return std::span(data + (first - mine.begin), std::clamp(theirs.end, first, mine.end) - first);
    };
    Transfers transfers(handle());
    for (int peer = 0; peer < size_; ++peer) {
      transfers.receive(std::as_writable_bytes(common(to, want.of(rank_), have.of(peer))), peer);
      transfers.send(std::as_bytes(common(from, have.of(rank_), want.of(peer))), peer);
    }
    transfers.wait();
  }

  /// Sends each rank its list, and returns those that they sent here.
  template <class T>
  std::vector<std::vector<T>> exchange(const std::vector<std::vector<T>>& outgoing) const {
    std::vector<int64_t> sizes(size_);
    for (int peer = 0; peer < size_; ++peer) sizes[peer] = std::ssize(outgoing[peer]);
    MPI_Alltoall(MPI_IN_PLACE, 1, MPI_INT64_T, sizes.data(), 1, MPI_INT64_T, handle());
    std::vector<std::vector<T>> incoming(size_);
    agree([&] {
      for (int peer = 0; peer < size_; ++peer) incoming[peer].resize(sizes[peer]);
    });
    Transfers transfers(handle());
    for (int peer = 0; peer < size_; ++peer) {
      transfers.receive(std::as_writable_bytes(std::span(incoming[peer])), peer);
      transfers.send(std::as_bytes(std::span(outgoing[peer])), peer);
    }
    transfers.wait();
    return incoming;
  }

  /// Runs `work`, which must not throw between collectives of its own. If it throws on any rank, all throw the first
  /// such error, as Agreed.
  void agree(const std::function<void()>& work) const;

 private:
  explicit Communicator(std::shared_ptr<const MPI_Comm> handle);
  std::vector<std::string> gather_bytes(const void* mine, size_t bytes) const;

  std::shared_ptr<const MPI_Comm> handle_;
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace spmvlab
