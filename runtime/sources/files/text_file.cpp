#include "runtime/sources/files/text_file.hpp"

#include <fstream>
#include <limits>

#include "kernels/core/error.hpp"

namespace spmvlab {
namespace {

constexpr size_t kChunkBytes = size_t{256} << 10;  // stays in a core's cache from being read to being parsed
constexpr size_t kMaxLineBytes = size_t{4} << 20;

int64_t next_line_start(const std::string& path, int64_t position, int64_t first) {
  if (position == first) return first;
  std::ifstream in(path, std::ios::binary);
  in.seekg(position - 1).ignore(std::numeric_limits<std::streamsize>::max(), '\n');
  return position - 1 + in.gcount();
}

}  // namespace

TextFile::TextFile(const std::string& path, Range bytes, int64_t first)
    : TextFile(std::make_unique<ByteStream>(
          path, Range{next_line_start(path, bytes.begin, first), next_line_start(path, bytes.end, first)})) {}

bool TextFile::next(std::string& chunk) {
  chunk = pending_;
  pending_.clear();
  while (!ended_) {
    if (chunk.size() > kMaxLineBytes) throw InputError(path() + ": a line is longer than 4 MiB; is this a text file?");
    const size_t held = chunk.size();
    chunk.resize(held + kChunkBytes);
    const size_t count = bytes_->read(chunk.data() + held, kChunkBytes);
    chunk.resize(held + count);
    read_ += static_cast<int64_t>(count);
    ended_ = count < kChunkBytes;
    if (ended_) break;
    // A final CR may be half of a CR LF.
    const size_t last = chunk.find_last_of("\r\n", chunk.size() - (chunk.back() == '\r' ? 2 : 1));
    if (last == std::string::npos) continue;
    pending_.assign(chunk, last + 1);
    chunk.resize(last + 1);
    return true;
  }
  if (!chunk.empty() && chunk.back() != '\n') {
    chunk += '\n';
    ++read_;
  }
  return !chunk.empty();
}

}  // namespace spmvlab
