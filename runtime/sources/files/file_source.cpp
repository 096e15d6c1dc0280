#include "runtime/sources/files/file_source.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include "kernels/core/error.hpp"
#include "runtime/sources/files/recognize.hpp"

namespace spmvlab {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 5> kCompressedEndings = {".gz", ".bz2", ".xz", ".zst", ".lz4"};

class FileSource final : public Source {
 public:
  explicit FileSource(const std::string& path)
      : file_(recognize(path)), declared_(file_.open(file_.location)->declared()), identity_(fs::canonical(path)) {}

  std::string name() const override {
    fs::path name = fs::path(file_.location.path).filename();
    if (std::ranges::contains(kCompressedEndings, name.extension().string())) name = name.stem();
    return name.stem().string() + (is_complex() ? kComplexSuffix : "");
  }

  std::string identity() const override { return identity_; }
  Shape shape() const override { return declared_.shape(); }
  bool is_complex() const { return declared_.complex; }

  Csr read(Range rows) const override { return open_unchanged()->read(rows); }

  Rows read_together(const Readers& readers) const override {
    if (readers.size == 1) return {read_all()};
    std::unique_ptr<MatrixReader> reader;
    try {
      reader = open_unchanged();
    } catch (const InputError&) {
      reader = nullptr;  // reading alone will meet the fault again, once no other reader waits for this one
    }
    if (readers.sum(reader && reader->divisible()) == readers.size)
      if (auto rows = reader->read_together(readers)) return {std::move(*rows)};
    return Source::read_together(readers);
  }

 private:
  std::unique_ptr<MatrixReader> open_unchanged() const {
    auto reader = file_.open(file_.location);
    const Declaration& now = reader->declared();
    if (now.rows != declared_.rows || now.cols != declared_.cols || now.complex != declared_.complex)
      throw InputError(file_.location.path + ": the file has changed since it was opened");
    return reader;
  }

  Recognized file_;
  Declaration declared_;
  std::string identity_;
};

}  // namespace

std::unique_ptr<Source> open_file(const std::string& path) {
  if (std::error_code ignored; fs::is_other(path, ignored))
    throw InputError(path + ": a matrix is read more than once, so it must be a file, not a pipe or a device");
  return std::make_unique<FileSource>(path);
}

bool is_complex(const Source& source) {
  const auto* file = dynamic_cast<const FileSource*>(&source);
  return file != nullptr && file->is_complex();
}

}  // namespace spmvlab
