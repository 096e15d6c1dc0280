// Files that another program, or a later run, will read. Failures are std::system_error and name the path.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace spmvlab {

/// A fresh private folder, removed with the object.
class TemporaryDir {
 public:
  explicit TemporaryDir(const std::filesystem::path& parent = std::filesystem::temp_directory_path());
  ~TemporaryDir();
  TemporaryDir(const TemporaryDir&) = delete;
  TemporaryDir& operator=(const TemporaryDir&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

/// An open file, closed with the object and not inherited by programs that this one starts.
class Descriptor {
 public:
  /// `flags` are those of open(2).
  Descriptor(const std::filesystem::path& file, int flags);
  explicit Descriptor(int number) : number_(number) {}
  ~Descriptor();
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  int number() const { return number_; }

 private:
  int number_;
};

/// Whether a path is a pipe, a device or the like. /dev/stdin and /dev/stdout always are, since they stand for a stream
/// that is already open, even when the shell has pointed it at a file.
bool is_stream(const std::string& path);

std::string read_text(const std::filesystem::path& file);

/// Writes an OutputFile in one piece, and throws as that does.
void write_file(const std::filesystem::path& file, std::string_view text);

/// Adds all of `text` to the file, or nothing if that fails. On return it is on the disk.
void append_file(const std::filesystem::path& file, std::string_view text);

}  // namespace spmvlab
