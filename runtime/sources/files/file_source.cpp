#include "runtime/sources/files/file_source.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include "kernels/core/error.hpp"
#include "runtime/sources/files/market.hpp"

namespace spmvlab {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 5> kCompressedEndings = {".gz", ".bz2", ".xz", ".zst", ".lz4"};

class MarketSource final : public Source {
 public:
  explicit MarketSource(const std::string& path) : path_(path) {
    TextFile file(path);
    shape_ = read_market_header(file).shape();
    identity_ = fs::canonical(path);
  }

  std::string name() const override {
    fs::path name = fs::path(path_).filename();
    if (std::ranges::count(kCompressedEndings, name.extension().string()) > 0) name = name.stem();
    return name.stem();
  }

  std::string identity() const override { return identity_; }
  Shape shape() const override { return shape_; }

  Csr read(Range rows) const override {
    TextFile file(path_);
    return read_market_entries(file, unchanged_header(file), rows);
  }

  Rows read_together(const Readers& readers) const override {
    std::optional<TextFile> file;
    MarketHeader header;
    bool divisible = false;
    try {
      header = unchanged_header(file.emplace(path_));
      divisible = readers.size > 1 && !header.array && !file->compressed();
    } catch (const InputError&) {
      divisible = false;  // reading alone will meet the fault again, once no other reader waits for this one
    }
    if (readers.sum(divisible) == readers.size)
      if (auto rows = read_market_together(*file, header, readers)) return {std::move(*rows)};
    return Source::read_together(readers);
  }

 private:
  MarketHeader unchanged_header(TextFile& file) const {
    const MarketHeader header = read_market_header(file);
    if (header.rows != shape_.rows || header.cols != shape_.cols)
      throw InputError(path_ + ": the file has changed since it was opened");
    return header;
  }

  std::string path_;
  std::string identity_;
  Shape shape_;
};

}  // namespace

std::unique_ptr<Source> open_file(const std::string& path) {
  if (std::error_code ignored; fs::is_other(path, ignored))
    throw InputError(path + ": a matrix is read more than once, so it must be a file, not a pipe or a device");
  return std::make_unique<MarketSource>(path);
}

}  // namespace spmvlab
