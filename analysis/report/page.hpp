// An HTML page that needs no other file. All text is escaped here, so no other file writes markup.
#pragma once

#include <string>
#include <vector>

#include "analysis/report/gnuplot.hpp"
#include "analysis/report/tables.hpp"

namespace spmvlab::report {

class Page {
 public:
  explicit Page(std::string title) : title_(std::move(title)) {}

  /// `anchor` lets a table or a link point here.
  void heading(int level, const std::string& text, const std::string& anchor = "");
  /// Empty text adds nothing, here and in a note.
  void paragraph(const std::string& text);
  void note(const std::string& text);
  void code(const std::string& text);
  void link(const std::string& text, const std::string& anchor);
  void figure(Figure figure);

  struct RowExtras {
    std::string anchor;  ///< where the first cell links to
    std::string remark;  ///< a line below the row
  };
  /// `extras` is empty, or has an item for each row.
  void table(const Table& table, const std::vector<RowExtras>& extras = {});
  /// A table and a note in a fold, which starts closed if the table is long. An empty table adds nothing.
  void folded_table(const std::string& summary, const Table& rows, const std::string& footnote,
                    const std::vector<RowExtras>& extras = {});

  /// What is added between these two calls can be folded away.
  void begin_fold(const std::string& summary, bool open);
  void end_fold();

  /// Draws the figures. If that fails, the page says so and has all the rest.
  std::string render() const;

 private:
  std::string title_;
  std::vector<std::string> pieces_ = {""};  ///< the markup before each figure, and after the last
  std::vector<Figure> figures_;
};

}  // namespace spmvlab::report
