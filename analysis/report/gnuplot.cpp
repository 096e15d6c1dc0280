#include "analysis/report/gnuplot.hpp"

#include <fmt/core.h>

#include <stdexcept>

#include "analysis/report/figure_data.hpp"
#include "analysis/report/text.hpp"
#include "runtime/process/files.hpp"
#include "runtime/process/process.hpp"

namespace spmvlab::report {
namespace {

constexpr double kTimeoutSeconds = 300;

/// Every file from gnuplot uses the same ids, and has titles that a browser would show as tooltips ("gnuplot_plot_1").
/// Only tags are edited, so a label that looks like an attribute stays as it is. Empty groups and default
/// attributes go, to keep a report of many figures small.
std::string for_inlining(const std::string& svg, const std::string& prefix) {
  std::string result;
  for (size_t open = svg.find("<svg"), next = 0; open != std::string::npos; open = next) {
    next = svg.find('<', open + 1);
    const std::string piece = svg.substr(open, next - open);  // a tag and the text after it
    std::string tag = piece.substr(0, piece.find('>'));
    if (tag == "<title" || tag == "</title") continue;
    if (tag.starts_with("<g ") && next != std::string::npos && svg.compare(next, 4, "</g>") == 0) {
      next = svg.find('<', next + 1);
      continue;
    }
    const size_t tag_size = tag.size();
    for (const char* mark : {" id='", " id=\"", "href='#", "href=\"#", "url(#"}) {
      tag = replace_all(std::move(tag), mark, fmt::format("{}{}", mark, prefix));
    }
    tag = replace_all(std::move(tag), R"( stroke-linecap="butt" stroke-linejoin="miter")", "");
    result.append(tag).append(piece, tag_size);
  }
  return result;
}

}  // namespace

std::string quote(const std::string& text) {
  // Single quotes cannot hold a leading apostrophe. Within double quotes, backticks would run a command.
  // gnuplot escapes text for SVG, except that it passes "&#x" on as a character reference, and "]]>", which XML
  // forbids.
  const std::pair<const char*, const char*> escapes[] = {{"\\", "\\134"},
                                                         {"\"", "\\\""},
                                                         {"`", "\\140"},
                                                         {"@", "\\100"},
                                                         {"&#x", R"(".(GPVAL_TERM eq "svg" ? "&#x26;" : "&")."#x)"},
                                                         {"]]>", R"(]]".(GPVAL_TERM eq "svg" ? "&#x3e;" : ">").")"}};
  std::string quoted = one_line(text);
  for (const auto& [from, to] : escapes) quoted = replace_all(std::move(quoted), from, to);
  return '"' + quoted + '"';
}

std::string svg_terminal(int height) {
  return fmt::format("set terminal svg size {},{} noenhanced font 'Arial,13'", kFigureWidth, height);
}

void run_gnuplot(const std::string& script, const std::filesystem::path& dir) {
  const TemporaryDir scratch;
  const auto file = scratch.path() / "figures.gp";
  const auto log = scratch.path() / "log";
  write_file(file, script);
  Process gnuplot({"gnuplot", "--default-settings", file}, {.stdout_file = log, .stderr_file = log, .directory = dir});
  const auto status = gnuplot.wait(kTimeoutSeconds);
  if (!status) throw std::runtime_error(fmt::format("gnuplot did not finish in {} s", kTimeoutSeconds));
  if (*status != 0) {
    throw std::runtime_error(fmt::format("gnuplot ended with status {}: {}", *status, shorten(read_text(log), 600)));
  }
}

std::vector<std::string> draw_svgs(const std::vector<Figure>& figures) {
  if (figures.empty()) return {};
  std::string script = "set encoding utf8\ndata = '$tables'\n";
  for (size_t i = 0; i < figures.size(); ++i) {
    const auto [commands, data] = split_figure(figures[i].commands);
    script += fmt::format("$tables << END_OF_TABLES\n{}END_OF_TABLES\nreset\n{}\nset output '{}.svg'\n{}unset output\n",
                          data, svg_terminal(figures[i].height), i, commands);
  }
  const TemporaryDir dir;
  run_gnuplot(script, dir.path());
  std::vector<std::string> svgs(figures.size());
  for (size_t i = 0; i < figures.size(); ++i) {
    svgs[i] = for_inlining(read_text(dir.path() / fmt::format("{}.svg", i)), fmt::format("f{}-", i));
  }
  return svgs;
}

}  // namespace spmvlab::report
