#include "runtime/sources/files/text_file.hpp"

#include "kernels/core/error.hpp"

namespace spmvlab {
namespace {

constexpr size_t kChunkBytes = size_t{256} << 10;  // stays in a core's cache from being read to being parsed
constexpr size_t kMaxLineBytes = size_t{4} << 20;

}  // namespace

bool TextFile::next(std::string& chunk) {
  chunk = pending_;
  pending_.clear();
  while (!ended_) {
    if (chunk.size() > kMaxLineBytes) throw InputError(path() + ": a line is longer than 4 MiB; is this a text file?");
    const size_t held = chunk.size();
    chunk.resize(held + kChunkBytes);
    const size_t count = bytes_.read(chunk.data() + held, kChunkBytes);
    chunk.resize(held + count);
    ended_ = count < kChunkBytes;
    if (ended_) break;
    // A final CR may be half of a CR LF.
    const size_t last = chunk.find_last_of("\r\n", chunk.size() - (chunk.back() == '\r' ? 2 : 1));
    if (last == std::string::npos) continue;
    pending_.assign(chunk, last + 1);
    chunk.resize(last + 1);
    return true;
  }
  if (!chunk.empty() && chunk.back() != '\n') chunk += '\n';
  return !chunk.empty();
}

}  // namespace spmvlab
