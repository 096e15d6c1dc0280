// A page as a summary in GitHub's Markdown.
#include <fmt/core.h>

#include "analysis/report/figure_files.hpp"
#include "analysis/report/page.hpp"
#include "analysis/report/text.hpp"
#include "kernels/core/error.hpp"

namespace spmvlab::report {
namespace {

namespace fs = std::filesystem;
using Block = Page::Block;

constexpr size_t kMostFoldedRows = 10;

/// For the inside of a line. The last three would make a link of an address.
std::string escape(const std::string& text) {
  std::string escaped;
  for (const char c : one_line(text)) {
    if (std::string_view("\\`*_[]|#~${}").contains(c)) escaped += '\\';
    escaped += c;
  }
  const std::pair<const char*, const char*> others[] = {{"&", "&amp;"},   {"<", "&lt;"},      {">", "&gt;"},
                                                        {"://", "\\://"}, {"www.", "www\\."}, {"@", "\\@"}};
  for (const auto& [from, to] : others) escaped = replace_all(std::move(escaped), from, to);
  return escaped;
}

/// At the start of a line, more has a meaning: indentation, bullets, rules and a list's numbers.
std::string paragraph_of(const std::string& text) {
  std::string line = escape(text);
  line.erase(0, line.find_first_not_of(' '));
  const size_t mark = line.find_first_not_of("0123456789");
  if (mark != std::string::npos && line.find_first_of(mark == 0 ? "-+=" : ".)") == mark) line.insert(mark, "\\");
  return line + "\n\n";
}

std::string url_of(const fs::path& file) {
  std::string url;
  for (const unsigned char c : file.lexically_normal().string()) {
    const bool plain = (c < 0x80 && std::isalnum(c) != 0) || std::string_view("/.-_").contains(c);
    url += plain ? std::string(1, c) : fmt::format("%{:02X}", c);
  }
  return url;
}

std::string table_of(const Block& block, bool folded) {
  const size_t rows = std::min(block.table.size(), folded ? kMostFoldedRows : block.table.size());
  const bool remarks =
      std::any_of(block.extras.begin(), block.extras.begin() + rows, [](auto& row) { return !row.remark.empty(); });
  const auto line = [&](size_t row, std::string (*show)(const Cell&)) {
    std::string text = "|";
    for (const Cell& cell : block.table[row]) text += fmt::format(" {} |", show(cell));
    if (remarks) text += fmt::format(" {} |", show({"remark", block.extras[row].remark}));
    return text + '\n';
  };
  std::string text = line(0, [](const Cell& cell) { return escape(cell.heading); });
  text += line(0, [](const Cell& cell) -> std::string { return cell.kind == Cell::Kind::kNumber ? "---:" : "---"; });
  for (size_t row = 0; row < rows; ++row) text += line(row, [](const Cell& cell) { return escape(cell.text); });
  if (rows == block.table.size()) return text + '\n';
  return fmt::format("{}\nThe first {} of {} rows. The HTML report has them all.\n\n", text, rows,
                     with_commas(std::ssize(block.table)));
}

std::string figure_of(const Block& block, const fs::path& folder) {
  const std::string url = url_of(folder / block.text);
  std::vector<std::string> links;
  links.reserve(kFigureFiles.size());
  for (const auto& [ending, label] : kFigureFiles) links.push_back(fmt::format("[{}]({}{})", label, url, ending));
  std::string files = fmt::format("{}: {}\n\n", escape(block.text), join(links, ", "));
  if (block.detail || !block.shown) return files;
  return fmt::format("![{}]({}.svg)\n\n{}{}", escape(block.text), url,
                     block.figure.caption.empty() ? "" : paragraph_of(block.figure.caption), files);
}

}  // namespace

std::string Page::markdown(const fs::path& figures) const {
  std::string text = fmt::format("# {}\n\n", escape(title_));
  int folds = 0;
  for (const Block& block : blocks_) {
    if (block.detail && block.kind != Block::Kind::kFigure) continue;
    switch (block.kind) {
      case Block::Kind::kHeading:
        text += fmt::format("{} {}\n\n", std::string(block.level, '#'), escape(block.text));
        break;
      case Block::Kind::kParagraph:
      case Block::Kind::kNote:
      case Block::Kind::kLink:
        text += paragraph_of(block.text);
        break;
      case Block::Kind::kCode:
        text += fmt::format("    {}\n\n", replace_all(replace_all(block.text, "\r", "\n"), "\n", "\n    "));
        break;
      case Block::Kind::kFigure:
        if (!figures.empty()) text += figure_of(block, figures);
        break;
      case Block::Kind::kTable:
        text += table_of(block, folds > 0);
        break;
      case Block::Kind::kFold:
        ++folds;
        text += fmt::format("**{}**\n\n", escape(block.text));
        break;
      case Block::Kind::kEndOfFold:
        --folds;
        break;
    }
  }
  text.pop_back();
  return text;
}

}  // namespace spmvlab::report
