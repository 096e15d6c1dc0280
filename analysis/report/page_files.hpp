// Where a page goes on the disk, and under what names.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "analysis/report/gnuplot.hpp"

namespace spmvlab::report {

/// What is empty is not written.
struct PageFiles {
  std::filesystem::path html;
  std::filesystem::path figures = {};  ///< a folder, which is made if need be
  std::filesystem::path markdown = {};
};

/// Names for figures' files, such as "stencil7-n-20_roofline-on-1x2". They have only a-z, digits, - and _, which no
/// shell, gnuplot script, URL or LaTeX command reads as anything else.
class FileNames {
 public:
  /// One that was not taken before, with no ending.
  std::string take(const std::string& section, const Figure& figure);

 private:
  std::set<std::string> taken_;
};

/// Throws InputError if one of the paths leads to records, or two lead to the same place.
void require_replaceable(const std::vector<std::filesystem::path>& paths);

}  // namespace spmvlab::report
