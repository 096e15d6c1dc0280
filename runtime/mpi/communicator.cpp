#include "runtime/mpi/communicator.hpp"

#include <algorithm>
#include <array>

#include "kernels/core/error.hpp"

namespace spmvlab {
namespace {

std::shared_ptr<MPI_Comm> owned_handle() {
  return {new MPI_Comm, [](MPI_Comm* comm) {
            if (std::uncaught_exceptions() == 0) MPI_Comm_free(comm);
            delete comm;
          }};
}

}  // namespace

MpiSession::MpiSession() {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  if (provided < MPI_THREAD_FUNNELED) throw std::runtime_error("this MPI library does not allow threads");
}

MpiSession::~MpiSession() {
  // During an exception other ranks may sit in a collective; leaving without MPI_Finalize has the launcher end them.
  if (std::uncaught_exceptions() == 0) MPI_Finalize();
}

std::string MpiSession::library_version() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  const std::string version = text.data();
  return version.substr(0, version.find_first_of(",\n"));
}

Communicator::Communicator() : Communicator(std::make_shared<MPI_Comm>(MPI_COMM_WORLD)) {}

Communicator::Communicator(std::shared_ptr<const MPI_Comm> handle) : handle_(std::move(handle)) {
  MPI_Comm_rank(*handle_, &rank_);
  MPI_Comm_size(*handle_, &size_);
}

Communicator Communicator::node() const {
  const auto made = owned_handle();
  MPI_Comm_split_type(handle(), MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, made.get());
  return Communicator(made);
}

Communicator Communicator::split(int colour) const {
  const auto made = owned_handle();
  MPI_Comm_split(handle(), colour, rank_, made.get());
  return Communicator(made);
}

Communicator Communicator::periodic_grid(int side) const {
  const auto made = owned_handle();
  MPI_Cart_create(handle(), 2, std::array{side, side}.data(), std::array{1, 1}.data(), 0, made.get());
  return Communicator(made);
}

std::pair<int, int> Communicator::shift(int dimension, int steps) const {
  std::pair<int, int> peers;
  MPI_Cart_shift(handle(), dimension, steps, &peers.first, &peers.second);
  return peers;
}

void Communicator::barrier() const { MPI_Barrier(handle()); }

double Communicator::max(double value) const {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, handle());
  return value;
}

double Communicator::sum(double value) const {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, handle());
  return value;
}

int64_t Communicator::sum(int64_t value) const { return sum(std::vector{value}).front(); }

std::vector<int64_t> Communicator::sum(std::vector<int64_t> values) const {
  MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_INT64_T, MPI_SUM, handle());
  return values;
}

std::vector<double> Communicator::sum(std::vector<double> values) const {
  MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_DOUBLE, MPI_SUM, handle());
  return values;
}

std::vector<long double> Communicator::sum(std::vector<long double> values) const {
  MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_LONG_DOUBLE, MPI_SUM, handle());
  return values;
}

Partition Communicator::partition(int64_t size) const {
  std::vector<int64_t> sizes(size_);
  MPI_Allgather(&size, 1, MPI_INT64_T, sizes.data(), 1, MPI_INT64_T, handle());
  return Partition::of_sizes(sizes);
}

std::vector<std::string> Communicator::gather_bytes(const void* mine, size_t bytes) const {
  const Partition shares = partition(static_cast<int64_t>(bytes));
  const MessageLayout layout(shares);
  std::string all(shares.total(), '\0');
  MPI_Allgatherv(mine, static_cast<int>(bytes), MPI_CHAR, all.data(), layout.counts.data(), layout.starts.data(),
                 MPI_CHAR, handle());
  std::vector<std::string> each(size_);
  for (int rank = 0; rank < size_; ++rank) each[rank] = all.substr(layout.starts[rank], layout.counts[rank]);
  return each;
}

void Communicator::agree(const std::function<void()>& work) const {
  std::string outcome;  // empty, or a letter for the kind of error and then its message
  try {
    work();
  } catch (const InputError& error) {
    outcome = std::string("I") + error.what();
  } catch (const Unsuitable& error) {
    outcome = std::string("U") + error.what();
  } catch (const std::bad_alloc&) {
    outcome = "Eout of memory on rank " + std::to_string(rank_);
  } catch (const std::exception& error) {
    outcome = std::string("E") + error.what();
  }
  for (const std::string& failure : gather_all(outcome)) {
    if (failure.starts_with('I')) throw Agreed<InputError>(failure.substr(1));
    if (failure.starts_with('U')) throw Agreed<Unsuitable>(failure.substr(1));
    if (failure.starts_with('E')) throw Agreed<std::runtime_error>(failure.substr(1));
  }
}

MessageLayout::MessageLayout(const Partition& shares) : starts(shares.edges.begin(), shares.edges.end() - 1) {
  for (int rank = 0; rank < shares.ranks(); ++rank) counts.push_back(static_cast<int>(shares.of(rank).size()));
}

}  // namespace spmvlab
