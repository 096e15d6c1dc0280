// What a report says, as plain text in blocks. page_html.cpp and page_markdown.cpp escape it and write all the markup.
#pragma once

#include <filesystem>
#include <limits>
#include <string>
#include <vector>

#include "analysis/report/gnuplot.hpp"
#include "analysis/report/page_files.hpp"
#include "analysis/report/tables.hpp"

namespace spmvlab::report {

class Page {
 public:
  explicit Page(std::string title) : title_(std::move(title)) {}

  /// `anchor` lets a table or a link point here. Level 2 starts a section, which the contents list.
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
  /// `extras` is empty, or has an item for each row. Readers can sort the rows, so each must stand on its own.
  void table(const Table& table, const std::vector<RowExtras>& extras = {});
  /// A table and a note in a fold, which starts closed if the table is long. An empty table adds nothing.
  void folded_table(const std::string& summary, const Table& rows, const std::string& footnote,
                    const std::vector<RowExtras>& extras = {});

  /// What is added between these two calls can be folded away. A fold that starts closed is a detail, as below.
  void begin_fold(const std::string& summary, bool open);
  void end_fold();

  /// Of what is added between these two calls, the Markdown summary has only links to the figures.
  void begin_detail() { detail_ = true; }
  void end_detail() { detail_ = false; }

  /// The HTML shows only the next `count` figures of this section, and says so. A folder of figures gets them all.
  void limit_figures(size_t count) { room_ = count; }
  size_t figures_shown() const { return figures_shown_; }

  /// One HTML file that needs no other. Draws the figures; if that fails, the page says so and has all the rest.
  std::string render() const;
  /// `figures` is the way from the Markdown file to the folder of figures, or empty if there is none.
  std::string markdown(const std::filesystem::path& figures) const;
  /// Throws InputError, before it writes anything, if a file would replace records or another of the files; and
  /// later if one cannot be written. Throws std::runtime_error if gnuplot cannot fill the folder.
  void write(const PageFiles& files) const;

  struct Block {
    enum class Kind { kHeading, kParagraph, kNote, kCode, kLink, kFigure, kTable, kFold, kEndOfFold };

    Kind kind;
    std::string text = {};    ///< of a figure, the name of its files
    std::string anchor = {};  ///< of a heading or a link
    int level = 0;            ///< of a heading
    bool shown = true;        ///< false for a closed fold, and for a figure past the limit
    Figure figure = {};
    Table table = {};
    std::vector<RowExtras> extras = {};  ///< one for each row
    bool detail = false;
  };

 private:
  static constexpr size_t kNoLimit = std::numeric_limits<size_t>::max();

  void add(Block block);

  std::string title_;
  std::vector<Block> blocks_;
  std::string section_;
  size_t sections_ = 0;
  FileNames file_names_;
  std::vector<bool> folds_;  ///< for each that has not ended: is it a detail?
  bool detail_ = false;
  size_t room_ = kNoLimit;
  size_t figures_shown_ = 0;
  bool told_of_limit_ = false;
};

}  // namespace spmvlab::report
