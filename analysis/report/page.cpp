#include "analysis/report/page.hpp"

#include <fmt/core.h>

#include <stdexcept>

#include "analysis/report/text.hpp"

namespace spmvlab::report {
namespace {

constexpr size_t kLongestOpenTable = 32;

constexpr const char* kStyle = R"(
body { font: 15px/1.45 Arial, Helvetica, sans-serif; color: #1b1b1b; background: #fff; max-width: 1120px;
       margin: 0 auto; padding: 8px 24px 48px; overflow-wrap: break-word }
h1 { font-size: 26px; margin-bottom: 4px }
h2 { font-size: 20px; margin: 36px 0 6px; padding-top: 14px; border-top: 1px solid #ccc }
h3 { font-size: 16px; margin: 20px 0 6px }
p { margin: 6px 0 }
a { color: #0072B2 }
.note, figcaption, .remark { color: #555; font-size: 13px }
.warning { background: #fdf1d8; border-left: 4px solid #E69F00; padding: 8px 12px; white-space: pre-wrap }
.scroll { overflow-x: auto; margin: 10px 0 }
table { border-collapse: collapse; font-size: 13.5px; font-variant-numeric: tabular-nums }
th, td { padding: 3px 7px; text-align: left; vertical-align: top }
th { border-bottom: 1px solid #555; vertical-align: bottom }
td { border-top: 1px solid #e8e8e8 }
td.name, td.number { white-space: nowrap }
td.prose { min-width: 9em; max-width: 48em }
.number { text-align: right }
td.remark { border-top: 0; padding: 0 7px 5px 24px }
figure { margin: 20px 0 }
svg { display: block; max-width: 100%; height: auto }
svg image { image-rendering: pixelated }
summary { cursor: pointer; font-weight: 600; margin: 8px 0 }
pre { background: #f5f5f5; padding: 10px; font-size: 13px; white-space: pre-wrap }
)";

std::string escape(std::string text) {
  const std::pair<const char*, const char*> entities[] = {
      {"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}};
  for (const auto& [from, to] : entities) text = replace_all(std::move(text), from, to);
  return text;
}

std::string element(const char* tag, const char* style, const std::string& text) {
  return text.empty() ? "" : fmt::format("<{0} class=\"{1}\">{2}</{0}>\n", tag, style, escape(text));
}

const char* class_of(const Cell& cell) {
  if (cell.kind == Cell::Kind::kNumber) return "number";
  return cell.kind == Cell::Kind::kName ? "name" : "prose";
}

std::string link_markup(const std::string& text, const std::string& anchor) {
  return fmt::format("<a href=\"#{}\">{}</a>", escape(anchor), escape(text));
}

std::string row_markup(const std::vector<Cell>& row, const Page::RowExtras& extras) {
  std::string html = "<tr>";
  for (const Cell& cell : row) {
    const bool linked = &cell == row.data() && !extras.anchor.empty();
    const std::string text = linked ? link_markup(cell.text, extras.anchor) : escape(cell.text);
    html += fmt::format("<td class=\"{}\">{}</td>", class_of(cell), text);
  }
  html += "</tr>\n";
  if (extras.remark.empty()) return html;
  return fmt::format("{}<tr><td class=\"remark\" colspan=\"{}\">{}</td></tr>\n", html, row.size(),
                     escape(extras.remark));
}

}  // namespace

void Page::heading(int level, const std::string& text, const std::string& anchor) {
  const std::string id = anchor.empty() ? "" : fmt::format(" id=\"{}\"", escape(anchor));
  pieces_.back() += fmt::format("<h{0}{1}>{2}</h{0}>\n", level, id, escape(text));
}

void Page::paragraph(const std::string& text) { pieces_.back() += element("p", "text", text); }

void Page::note(const std::string& text) { pieces_.back() += element("p", "note", text); }

void Page::code(const std::string& text) { pieces_.back() += element("pre", "code", text); }

void Page::link(const std::string& text, const std::string& anchor) {
  pieces_.back() += fmt::format("<p class=\"note\">{}</p>\n", link_markup(text, anchor));
}

void Page::figure(Figure figure) {
  if (figure.commands.empty()) {
    note(figure.caption);
    return;
  }
  figures_.push_back(std::move(figure));
  pieces_.emplace_back();
}

void Page::table(const Table& table, const std::vector<RowExtras>& extras) {
  if (table.empty()) return;
  std::string& html = pieces_.back();
  html += "<div class=\"scroll\"><table>\n<thead><tr>";
  for (const Cell& cell : table[0])
    html += fmt::format("<th class=\"{}\">{}</th>", class_of(cell), escape(cell.heading));
  html += "</tr></thead>\n<tbody>\n";
  for (size_t i = 0; i < table.size(); ++i) html += row_markup(table[i], extras.empty() ? RowExtras{} : extras[i]);
  html += "</tbody></table></div>\n";
}

void Page::folded_table(const std::string& summary, const Table& rows, const std::string& footnote,
                        const std::vector<RowExtras>& extras) {
  if (rows.empty()) return;
  begin_fold(summary, rows.size() <= kLongestOpenTable);
  table(rows, extras);
  note(footnote);
  end_fold();
}

void Page::begin_fold(const std::string& summary, bool open) {
  pieces_.back() += fmt::format("<details{}><summary>{}</summary>\n", open ? " open" : "", escape(summary));
}

void Page::end_fold() { pieces_.back() += "</details>\n"; }

std::string Page::render() const {
  std::string html = fmt::format(
      "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "<title>{0}</title>\n<style>{1}</style>\n</head>\n<body>\n<h1>{0}</h1>\n",
      escape(title_), kStyle);
  std::vector<std::string> svgs;
  try {
    svgs = draw_svgs(figures_);
  } catch (const std::runtime_error& error) {
    html += element("p", "warning",
                    fmt::format("The figures are missing: {}\nOnce gnuplot works, spmvlab report draws them from "
                                "results.jsonl.",
                                error.what()));
  }
  for (size_t i = 0; i < pieces_.size(); ++i) {
    html += pieces_[i];
    if (i >= svgs.size()) continue;
    html += fmt::format("<figure>\n{}{}</figure>\n", svgs[i], element("figcaption", "note", figures_[i].caption));
  }
  return html + "</body>\n</html>\n";
}

}  // namespace spmvlab::report
