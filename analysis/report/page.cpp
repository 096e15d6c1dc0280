#include "analysis/report/page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "analysis/report/figure_files.hpp"
#include "kernels/core/error.hpp"
#include "runtime/process/files.hpp"

namespace spmvlab::report {
namespace {

namespace fs = std::filesystem;
using Kind = Page::Block::Kind;

constexpr size_t kLongestOpenTable = 32;

}  // namespace

void Page::add(Block block) {
  block.detail |= detail_ || std::ranges::contains(folds_, true);
  blocks_.push_back(std::move(block));
}

void Page::heading(int level, const std::string& text, const std::string& anchor) {
  Block block{.kind = Kind::kHeading, .text = text, .anchor = anchor, .level = level};
  if (level == 2) {
    section_ = text;
    room_ = kNoLimit;
    told_of_limit_ = false;
    ++sections_;
    if (anchor.empty()) block.anchor = fmt::format("section-{}", sections_);
  }
  add(std::move(block));
}

void Page::paragraph(const std::string& text) {
  if (!text.empty()) add({Kind::kParagraph, text});
}

void Page::note(const std::string& text) {
  if (!text.empty()) add({Kind::kNote, text});
}

void Page::code(const std::string& text) {
  if (!text.empty()) add({Kind::kCode, text});
}

void Page::link(const std::string& text, const std::string& anchor) { add({Kind::kLink, text, anchor}); }

void Page::figure(Figure figure) {
  if (figure.commands.empty()) {
    note(figure.caption);
    return;
  }
  const bool shown = room_ > 0;
  if (shown) {
    --room_;
    ++figures_shown_;
  } else if (!std::exchange(told_of_limit_, true)) {
    add({.kind = Kind::kNote,
         .text = "To keep the page small, this section shows no further figures. spmvlab report --figures FOLDER "
                 "writes them all.",
         .detail = true});
  }
  const std::string name = file_names_.take(section_, figure);
  add({.kind = Kind::kFigure, .text = name, .shown = shown, .figure = std::move(figure)});
}

void Page::table(const Table& table, const std::vector<RowExtras>& extras) {
  if (table.empty()) return;
  add({.kind = Kind::kTable, .table = table, .extras = extras.empty() ? std::vector<RowExtras>(table.size()) : extras});
}

void Page::folded_table(const std::string& summary, const Table& rows, const std::string& footnote,
                        const std::vector<RowExtras>& extras) {
  if (rows.empty()) return;
  folds_.push_back(false);
  add({.kind = Kind::kFold, .text = summary, .shown = rows.size() <= kLongestOpenTable});
  table(rows, extras);
  note(footnote);
  end_fold();
}

void Page::begin_fold(const std::string& summary, bool open) {
  folds_.push_back(!open);
  add({.kind = Kind::kFold, .text = summary, .shown = open});
}

void Page::end_fold() {
  add({Kind::kEndOfFold});
  folds_.pop_back();
}

void Page::write(const PageFiles& files) const {
  std::vector<fs::path> paths = {files.html, files.markdown, files.figures};
  std::vector<NamedFigure> figures;
  std::string section;
  for (const Block& block : blocks_) {
    if (block.level == 2) section = block.text;
    if (block.kind != Kind::kFigure || files.figures.empty()) continue;
    figures.push_back({block.text, section, &block.figure});
    for (const auto& [ending, label] : kFigureFiles) paths.push_back(files.figures / (block.text + ending));
  }
  std::erase(paths, fs::path());
  require_replaceable(paths);

  std::error_code error;
  if (!files.figures.empty()) fs::create_directories(files.figures, error);
  if (error) throw InputError(fmt::format("{}: cannot make the folder: {}", files.figures.string(), error.message()));
  if (!files.html.empty()) write_file(files.html, render());
  if (!files.figures.empty()) write_figures(figures, files.figures);
  if (files.markdown.empty()) return;
  const fs::path beside = fs::absolute(files.markdown).parent_path();
  write_file(files.markdown, markdown(files.figures.empty() ? "" : fs::relative(files.figures, beside)));
}

}  // namespace spmvlab::report
