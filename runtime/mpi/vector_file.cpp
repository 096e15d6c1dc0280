#include "runtime/mpi/vector_file.hpp"

#include <optional>

#include "kernels/core/error.hpp"
#include "runtime/process/output_file.hpp"

namespace spmvlab {
namespace {

void write_on_root(const Communicator& world, const std::string& path, const Dense& mine, const Partition& rows) {
  Dense all{world.rank() == 0 ? rows.total() : 0, mine.cols, {}, mine.complex};
  world.agree([&] { all.values = Buffer<double>(all.rows * all.cols); });
  const Partition on_root = world.partition(all.rows);
  for (int64_t k = 0; k < mine.cols; ++k)
    world.repartition(mine.values.data() + k * mine.rows, rows, all.values.data() + k * all.rows, on_root);
  world.agree([&] {
    if (world.rank() == 0) write_dense(path, all);
  });
}

/// Returns whether all went well on this rank.
bool write_lines(const Communicator& world, const std::string& file, const Dense& mine, const Partition& rows) {
  constexpr size_t kPieceBytes = 1 << 30;
  MPI_File handle = MPI_FILE_NULL;
  if (MPI_File_open(world.handle(), file.c_str(), MPI_MODE_WRONLY, MPI_INFO_NULL, &handle) != MPI_SUCCESS) return false;
  bool good = true;
  int64_t end = 0;
  const auto append = [&](const std::string& text) {
    const Partition bytes = world.partition(std::ssize(text));
    for (size_t at = 0; at < text.size(); at += kPieceBytes) {
      const auto count = static_cast<int>(std::min(kPieceBytes, text.size() - at));
      MPI_Status status;
      int written = 0;
      good = good &&
             MPI_File_write_at(handle, end + bytes.of(world.rank()).begin + at, text.data() + at, count, MPI_CHAR,
                               &status) == MPI_SUCCESS &&
             MPI_Get_count(&status, MPI_CHAR, &written) == MPI_SUCCESS && written == count;
    }
    end += bytes.total();
  };
  std::string text = world.rank() == 0 ? dense_header(rows.total(), mine.cols, mine.complex) : "";
  append(text);
  for (int64_t k = 0; k < mine.cols; ++k) {
    format_lines(mine.values.data() + k * mine.rows, mine.rows, rows.of(world.rank()).begin, mine.complex, text);
    append(text);
  }
  return MPI_File_close(&handle) == MPI_SUCCESS && good;
}

}  // namespace

void write_vectors(const Communicator& world, const std::string& path, const Dense& mine, const Partition& rows,
                   const std::string& loading) {
  if (world.size() == 1) {
    world.agree([&] { write_dense(path, mine); });
    return;
  }
  std::optional<OutputFile> file;
  world.agree([&] {
    if (world.rank() == 0 && loading != "root") file.emplace(path);
  });
  const std::string draft = world.gather_all(file ? file->draft() : "").front();
  if (draft.empty()) {
    write_on_root(world, path, mine, rows);
    return;
  }
  const bool failed = world.any(!write_lines(world, draft, mine, rows));
  world.agree([&] {
    if (failed) throw InputError(path + ": cannot write; is the disk full, or the folder not shared by all nodes?");
    if (file) file->commit();
  });
}

}  // namespace spmvlab
