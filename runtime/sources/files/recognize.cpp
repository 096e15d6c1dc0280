#include "runtime/sources/files/recognize.hpp"

#include <filesystem>

#include "kernels/core/error.hpp"
#include "runtime/sources/files/scanner.hpp"

namespace spmvlab {
namespace {

constexpr size_t kBytesJudged = 4096;

std::string start_of(Bytes& bytes) {
  std::string start(kBytesJudged, '\0');
  start.resize(bytes.read(start.data(), start.size()));
  return start;
}

bool looks_like_archive(std::string_view start) {
  constexpr size_t kTarMagicAt = 257;
  const bool tar = start.size() > kTarMagicAt && start.substr(kTarMagicAt).starts_with("ustar") &&
                   start.substr(0, kTarMagicAt).contains('\0');
  return tar || start.starts_with("PK\3\4");
}

OpenReader reader_for(const std::string& path, const std::string& start) {
  if (looks_like_petsc(start)) return open_petsc;
  const std::string text = std::string(without_byte_order_mark(start)) + '\n';
  Scanner scanner(path, text, 1);
  const std::string_view first = scanner.first_word();
  if (lower_case(first).contains("%matrixmarket")) return open_market;
  if (looks_like_boeing(start)) return open_boeing;
  if (first.empty() || first.starts_with('%')) return open_market;  // which says what is wrong with the banner
  scanner.fail("not a Matrix Market file, nor Harwell-Boeing, PETSc binary, SciPy .npz or tar: it begins with '" +
               printable(first) + "', not a line like " + kExampleBanner);
}

/// The SuiteSparse collection keeps the matrix in NAME/NAME.mtx or NAME/NAME.rb, and such things as right-hand sides
/// in NAME/NAME_b.mtx. Any other archive must hold just one matrix.
Recognized recognize_archive(const std::string& path) {
  std::string only;
  int64_t count = 0;
  for (ArchiveStream archive(path); archive.next();) {
    const std::filesystem::path member = archive.member();
    const std::string ending = lower_case(member.extension().string());
    if (ending == ".npy") return {{path}, open_npz};
    if ((ending != ".mtx" && ending != ".rb") || member.filename().string().starts_with('.')) continue;
    if (member.stem() == member.parent_path().filename())
      return {{path, member}, reader_for(archive.path(), start_of(archive))};
    only = member;
    ++count;
  }
  if (count != 1)
    throw InputError(path + ": the archive holds " + std::to_string(count) +
                     " .mtx or .rb files, and none is NAME/NAME.mtx or NAME/NAME.rb; unpack it and name one");
  const auto bytes = Location{path, only}.open();
  return {{path, only}, reader_for(bytes->path(), start_of(*bytes))};
}

}  // namespace

Recognized recognize(const std::string& path) {
  ByteStream bytes(path);
  const std::string start = start_of(bytes);
  if (looks_like_archive(start)) return recognize_archive(path);
  return {{path}, reader_for(path, start)};
}

}  // namespace spmvlab
