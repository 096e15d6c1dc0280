#pragma once

#include <mpi.h>

#include <functional>
#include <memory>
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

/// A group of ranks. All members but `rank`, `size` and `handle` are collective.
class Communicator {
 public:
  /// All ranks.
  Communicator();
  /// Those that share this rank's memory.
  Communicator node() const;

  int rank() const { return rank_; }
  int size() const { return size_; }
  MPI_Comm handle() const { return *handle_; }

  void barrier() const;
  double max(double value) const;
  double sum(double value) const;
  int64_t sum(int64_t value) const;
  std::vector<int64_t> sum(std::vector<int64_t> values) const;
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
    repartition_bytes(reinterpret_cast<const char*>(from), have, reinterpret_cast<char*>(to), want, sizeof(T));
  }

  /// Runs `work`, which must not throw between collectives of its own. If it throws on any rank, all throw the first
  /// such error, as Agreed.
  void agree(const std::function<void()>& work) const;

 private:
  explicit Communicator(std::shared_ptr<const MPI_Comm> handle);
  std::vector<std::string> gather_bytes(const void* mine, size_t bytes) const;
  void repartition_bytes(const char* from, const Partition& have, char* to, const Partition& want, int64_t width) const;

  std::shared_ptr<const MPI_Comm> handle_;
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace spmvlab
