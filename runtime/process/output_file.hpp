#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

namespace spmvlab {

/// A file that appears whole or not at all: it is written under another name, and `commit` renames it. Devices and
/// pipes cannot be replaced, so they are written directly. Failures are InputErrors that name the path and the cause.
class OutputFile {
 public:
  explicit OutputFile(std::string path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(std::string_view bytes);
  void commit();
  /// Where others may write the file's bytes before `commit`; empty for a device or a pipe.
  const std::string& draft() const { return temporary_; }

  /// Removes the drafts that killed programs have left in a folder.
  static void remove_drafts(const std::string& folder);

 private:
  void check(bool succeeded) const;

  std::string path_;
  std::string target_;     ///< `path_` with its links followed, so that they survive
  std::string temporary_;  ///< empty if writing directly
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

}  // namespace spmvlab
