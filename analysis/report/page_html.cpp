// A page as one HTML file.
#include <fmt/core.h>

#include <stdexcept>

#include "analysis/report/page.hpp"
#include "analysis/report/text.hpp"

namespace spmvlab::report {
namespace {

using Block = Page::Block;

constexpr size_t kLongestUnscrolledTable = 64;
constexpr size_t kFewestSectionsForContents = 3;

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
nav ul { display: grid; grid-template-columns: repeat(auto-fill, minmax(19em, 1fr)); gap: 1px 20px; max-height: 15em;
         overflow-y: auto; margin: 6px 0; padding: 0; list-style: none; font-size: 13.5px; overflow-wrap: anywhere }
nav p { font-weight: 600 }
.up { position: fixed; right: 12px; bottom: 8px; padding: 2px 8px; background: #fff; border: 1px solid #ccc }
th button { padding: 0; border: 0; background: none; color: inherit; font: inherit; text-align: inherit;
            cursor: pointer; text-decoration: underline dotted #999 }
th[aria-sort=ascending] button::after { content: "\a0▲" }
th[aria-sort=descending] button::after { content: "\a0▼" }
@media screen { .long { max-height: 80vh; overflow-y: auto } .long th { position: sticky; top: 0; background: #fff } }
@media print { .up { display: none } nav ul { max-height: none } }
)";

// The script makes the buttons, so that a page without scripts has none that do nothing. A third click restores the
// first order. Cells with no value stay last, whichever way the rest runs.
constexpr const char* kScript = R"js(
const collator = new Intl.Collator('en', {numeric: true});
for (const table of document.querySelectorAll('table')) {
  const body = table.tBodies[0], heads = [...table.tHead.rows[0].cells], items = [];
  for (const row of body.rows) row.cells[0].className == 'remark' ? items.at(-1).push(row) : items.push([row]);
  if (items.length > 1) heads.forEach((head, column) => {
    if (!head.textContent) return;
    const button = document.createElement('button');
    button.append(...head.childNodes);
    head.append(button);
    button.onclick = () => {
      const sign = {ascending: -1, descending: 0}[head.getAttribute('aria-sort')] ?? 1;
      for (const other of heads) other.removeAttribute('aria-sort');
      if (sign) head.setAttribute('aria-sort', sign > 0 ? 'ascending' : 'descending');
      const cell = rows => rows[0].cells[column];
      const keyed = items.map(rows => ({rows, text: cell(rows).textContent, value: +cell(rows).dataset.v}));
      if (sign) keyed.sort((a, b) => isNaN(a.value) - isNaN(b.value) || !a.text - !b.text ||
                                     sign * (isNaN(a.value) ? collator.compare(a.text, b.text) : a.value - b.value));
      body.replaceChildren(...keyed.flatMap(item => item.rows));
    };
  });
}
)js";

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
    const Measured value = cell.kind == Cell::Kind::kNumber ? value_of(cell.text) : std::nullopt;
    html += fmt::format("<td{} class=\"{}\">{}</td>", value ? fmt::format(" data-v=\"{:.12g}\"", *value) : "",
                        class_of(cell), linked ? link_markup(cell.text, extras.anchor) : escape(cell.text));
  }
  html += "</tr>\n";
  if (extras.remark.empty()) return html;
  return fmt::format("{}<tr><td class=\"remark\" colspan=\"{}\">{}</td></tr>\n", html, row.size(),
                     escape(extras.remark));
}

std::string table_markup(const Block& block) {
  const Table& table = block.table;
  std::string html = fmt::format("<div class=\"scroll{}\"><table>\n<thead><tr>",
                                 table.size() > kLongestUnscrolledTable ? " long" : "");
  for (const Cell& cell : table[0])
    html += fmt::format("<th class=\"{}\">{}</th>", class_of(cell), escape(cell.heading));
  html += "</tr></thead>\n<tbody>\n";
  for (size_t i = 0; i < table.size(); ++i) html += row_markup(table[i], block.extras[i]);
  return html + "</tbody></table></div>\n";
}

/// `svg` is empty unless the block is a figure that was drawn.
std::string markup(const Block& block, const std::string& svg) {
  switch (block.kind) {
    case Block::Kind::kHeading:
      return fmt::format("<h{0}{1}>{2}</h{0}>\n", block.level,
                         block.anchor.empty() ? "" : fmt::format(" id=\"{}\"", escape(block.anchor)),
                         escape(block.text));
    case Block::Kind::kParagraph:
      return element("p", "text", block.text);
    case Block::Kind::kNote:
      return element("p", "note", block.text);
    case Block::Kind::kCode:
      return element("pre", "code", block.text);
    case Block::Kind::kLink:
      return fmt::format("<p class=\"note\">{}</p>\n", link_markup(block.text, block.anchor));
    case Block::Kind::kFigure:
      if (svg.empty()) return "";
      return fmt::format("<figure>\n{}{}</figure>\n", svg, element("figcaption", "note", block.figure.caption));
    case Block::Kind::kTable:
      return table_markup(block);
    case Block::Kind::kFold:
      return fmt::format("<details{}><summary>{}</summary>\n", block.shown ? " open" : "", escape(block.text));
    case Block::Kind::kEndOfFold:
      break;
  }
  return "</details>\n";
}

std::string contents(const std::vector<Block>& blocks) {
  std::string items;
  for (const Block& block : blocks) {
    if (block.level == 2) items += fmt::format("<li>{}</li>\n", link_markup(shorten(block.text, 100), block.anchor));
  }
  return fmt::format(
      "<nav id=\"contents\" aria-label=\"Contents\"><p>Contents</p><ul>\n{}</ul></nav>\n"
      "<a class=\"up note\" href=\"#contents\">Contents</a>\n",
      items);
}

bool is_drawn(const Block& block) { return block.kind == Block::Kind::kFigure && block.shown; }

}  // namespace

std::string Page::render() const {
  std::string html = fmt::format(
      "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "<title>{0}</title>\n<style>{1}</style>\n</head>\n<body>\n<h1>{0}</h1>\n",
      escape(title_), kStyle);
  std::vector<Figure> figures;
  for (const Block& block : blocks_) {
    if (is_drawn(block)) figures.push_back(block.figure);
  }
  std::vector<std::string> svgs(figures.size());
  try {
    svgs = draw_svgs(figures);
  } catch (const std::runtime_error& error) {
    html += element("p", "warning",
                    fmt::format("The figures are missing: {}\nOnce gnuplot works, make this page again: for a run, "
                                "spmvlab report draws them from results.jsonl.",
                                error.what()));
  }
  std::string before_section = sections_ >= kFewestSectionsForContents ? contents(blocks_) : "";
  for (auto svg = svgs.begin(); const Block& block : blocks_) {
    if (block.level == 2) {
      html += before_section + "<section>\n";
      before_section = "</section>\n";
    }
    html += markup(block, is_drawn(block) ? *svg++ : "");
  }
  return html + fmt::format("{}<script>{}</script>\n</body>\n</html>\n", before_section, kScript);
}

}  // namespace spmvlab::report
