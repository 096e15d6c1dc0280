#include <fmt/core.h>

#include <cmath>
#include <iostream>

#include "analysis/models/traffic.hpp"
#include "analysis/results/json.hpp"
#include "experiments/cli/arguments.hpp"
#include "kernels/catalog.hpp"
#include "kernels/core/structure.hpp"
#include "runtime/sources/source.hpp"

namespace spmvlab {
namespace {

constexpr int kMostValuesCounted = 1 << 16;
constexpr int64_t kMostRowsShown = 16;  ///< and columns, of a matrix whose arrays are printed

Json structure_of(const CsrView& a) {
  int64_t shortest = a.rows > 0 ? a.length(0) : 0;
  int64_t longest = 0;
  int64_t empty = 0;
  int64_t bandwidth = 0;
  for (int64_t row = 0; row < a.rows; ++row) {
    shortest = std::min(shortest, a.length(row));
    longest = std::max(longest, a.length(row));
    empty += a.length(row) == 0;
    if (a.length(row) > 0)
      bandwidth = std::max({bandwidth, row - a.col[a.start[row]], a.col[a.start[row + 1] - 1] - row});
  }
  Dictionary values(kMostValuesCounted);
  return {{"symmetric", a.rows == a.cols && symmetric_within(a, {0, a.rows})},
          {"shortest_row", shortest},
          {"mean_row", static_cast<double>(a.nnz()) / static_cast<double>(std::max<int64_t>(a.rows, 1))},
          {"longest_row", longest},
          {"empty_rows", empty},
          {"bandwidth", bandwidth},
          {"distinct_values", values.add(a.val, a.nnz()) ? Json(values.values().size()) : Json()}};
}

/// A whole number wherever an integer can hold it.
Json count_as_json(double count) { return count < 0x1p63 ? Json(static_cast<int64_t>(count)) : Json(count); }

Json arrays_as_json(const TextbookArrays& arrays) {
  Json json = Json::object();
  for (const TextbookArray& array : arrays) {
    Json& items = json[array.name] = std::visit([](const auto& numbers) { return Json(numbers); }, array.items);
    for (Json& item : items)  // JSON has no numbers for these
      if (!std::isfinite(item.get<double>())) item = fmt::format("{}", item.get<double>());
  }
  return json;
}

Json formats_of(const CsrView& a) {
  const auto dense_words = static_cast<double>(a.rows * a.cols);
  const auto of_dense = [&](double words) { return dense_words > 0 ? Json(words / dense_words) : Json(); };
  const bool small = a.rows <= kMostRowsShown && a.cols <= kMostRowsShown;
  Json formats = Json::array();
  for (const Storage& storage : storage_in_each_format(a)) {
    const auto reason = why_declined(a, storage);
    formats.push_back({{"name", storage.name},
                       {"kernel", storage.kernel},
                       {"words", storage.words ? count_as_json(*storage.words) : Json()},
                       {"words_over_dense", storage.words ? of_dense(*storage.words) : Json()},
                       {"bytes", count_as_json(storage.bytes)},
                       {"bytes_over_dense", of_dense(storage.bytes / kWordBytes)},
                       {"reason", or_null(reason)},
                       {"arrays", small && storage.arrays ? arrays_as_json(storage.arrays()) : Json()}});
  }
  return formats;
}

std::string sizes_as_text(const Json& formats, double nnz) {
  const auto line = [](const auto&... cells) {
    return fmt::format("  {:<10} {:>14} {:>9} {:>14} {:>9} {:>15}  {}\n", cells...);
  };
  const auto count = [](const Json& json) { return json.is_null() ? "-" : json.dump(); };
  const auto ratio = [](const Json& json) { return json.is_null() ? "-" : fmt::format("{:.3g}", json.get<double>()); };
  std::string table = line("format", "words", "/ dense", "bytes", "/ dense", "bytes an entry", "kernel");
  std::string reasons;
  for (const Json& format : formats) {
    const bool declines = !format["reason"].is_null();
    table += line(format["name"].get<std::string>(), count(format["words"]), ratio(format["words_over_dense"]),
                  count(format["bytes"]), ratio(format["bytes_over_dense"]),
                  nnz > 0 ? fmt::format("{:.2f}", format["bytes"].get<double>() / nnz) : "-",
                  format["kernel"].get<std::string>() + (declines ? " (declines)" : ""));
    if (declines) reasons += "  " + format["reason"].get<std::string>() + "\n";
  }
  return reasons.empty() ? table : table + "\n" + reasons;
}

std::string arrays_as_text(const Json& format) {
  constexpr size_t kWidth = 100;
  std::string text = "\n  " + format["name"].get<std::string>() + "\n";
  for (const auto& [name, items] : format["arrays"].items()) {
    std::string line = fmt::format("    {:<10}", name);
    const size_t indent = line.size();
    for (const Json& item : items) {
      const std::string word = item.is_string() ? item.get<std::string>() : fmt::format("{}", item.get<double>());
      if (line.size() + word.size() >= kWidth) text += std::exchange(line, std::string(indent, ' ')) + "\n";
      line += " " + word;
    }
    text += line + (items.empty() ? " (empty)\n" : "\n");
  }
  return text;
}

std::string as_text(const Json& info) {
  const Json& shape = info["structure"];
  const auto of = [](const Json& json) { return json.dump(); };
  std::string text =
      fmt::format("{}\n  size       {} x {}, {} entries{}\n", info["name"].get<std::string>(), of(info["rows"]),
                  of(info["cols"]), of(info["nnz"]), shape["symmetric"] ? ", symmetric" : "");
  text += fmt::format("  rows       {} to {} entries, {:.1f} on average, {} empty\n", of(shape["shortest_row"]),
                      of(shape["longest_row"]), shape["mean_row"].get<double>(), of(shape["empty_rows"]));
  text += fmt::format("  bandwidth  {}\n  values     {} distinct\n", of(shape["bandwidth"]),
                      shape["distinct_values"].is_null() ? fmt::format("more than {}", kMostValuesCounted)
                                                         : of(shape["distinct_values"]));
  if (!info["mu_min"].is_null()) {
    const double mu = info["mu_min"];
    text += fmt::format("  mu_min     {:.3f} words a flop ({:.3f} flops a byte)\n", mu, 1 / (kWordBytes * mu));
  }
  text += "\n" + sizes_as_text(info["formats"], info["nnz"]);
  for (const Json& format : info["formats"])
    if (!format["arrays"].is_null()) text += arrays_as_text(format);
  return text;
}

class Info final : public Command {
  Usage usage() override {
    return {"info",
            "Describes a matrix: size, structure, mu_min, its size in each format and, if it is small, their arrays",
            {{"MATRIX", "", "a file or a generator", &matrix_, true}, json_option(json_)},
            matrix_help()};
  }

  ExitStatus run() override {
    const auto source = open_source(matrix_);
    const Csr a = source->read_all();
    const Measured mu = mu_min(a.rows, a.cols, a.nnz());
    const Json info{{"name", source->name()},
                    {"rows", a.rows},
                    {"cols", a.cols},
                    {"nnz", a.nnz()},
                    {"mu_min", or_null(mu)},
                    {"structure", structure_of(a.view())},
                    {"formats", formats_of(a.view())}};
    std::cout << (json_ ? json_text(info, 2) + "\n" : as_text(info));
    return kDone;
  }

  std::string matrix_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> info_command() { return std::make_unique<Info>(); }

}  // namespace spmvlab
