#include <fmt/core.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "analysis/models/traffic.hpp"
#include "experiments/cli/arguments.hpp"
#include "kernels/catalog.hpp"
#include "kernels/core/error.hpp"
#include "kernels/core/structure.hpp"
#include "runtime/sources/source.hpp"

namespace spmvlab {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kMostValuesCounted = 1 << 16;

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

/// The memory that each format takes, by building it for one thread.
Json formats_of(const CsrView& a) {
  Json formats = Json::array();
  for (const Variant& variant : catalog()) {
    if (variant.format.empty()) continue;
    try {
      const Traffic traffic = Kernel::parse(variant.name).prepare(a, {.parts = 1}).op->traffic();
      formats.push_back(
          {{"name", variant.format}, {"bytes", traffic.resident_bytes - 8 * a.rows}, {"reason", nullptr}});
    } catch (const Unsuitable& reason) {
      formats.push_back({{"name", variant.format}, {"bytes", nullptr}, {"reason", reason.what()}});
    }
  }
  return formats;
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
  if (info["nnz"] == 0) return text;
  const double mu = info["mu_min"];
  text += fmt::format("  mu_min     {:.3f} words a flop ({:.3f} flops a byte)\n\n", mu, 1 / (kWordBytes * mu));
  text += fmt::format("  {:<10} {:>14} {:>15}\n", "format", "bytes", "bytes an entry");
  for (const Json& format : info["formats"]) {
    text += fmt::format("  {:<10} ", format["name"].get<std::string>());
    text += format["bytes"].is_null() ? format["reason"].get<std::string>() + "\n"
                                      : fmt::format("{:>14} {:>15.2f}\n", of(format["bytes"]),
                                                    format["bytes"].get<double>() / info["nnz"].get<double>());
  }
  return text;
}

class Info final : public Command {
  Usage usage() override {
    return {"info",
            "Describes a matrix: size, structure, mu_min, and its size in each format",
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
                    {"mu_min", mu ? Json(*mu) : Json()},
                    {"structure", structure_of(a.view())},
                    {"formats", formats_of(a.view())}};
    std::cout << (json_ ? info.dump(2, ' ', false, Json::error_handler_t::replace) + "\n" : as_text(info));
    return kDone;
  }

  std::string matrix_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> info_command() { return std::make_unique<Info>(); }

}  // namespace spmvlab
