#include <fmt/core.h>

#include <iostream>

#include "analysis/results/json.hpp"
#include "experiments/cli/arguments.hpp"
#include "experiments/plugins/kernel_set.hpp"

namespace spmvlab {
namespace {

Json as_json(const Parameter& parameter) {
  Json json{{"name", parameter.name}, {"help", parameter.help}, {"default", parameter.fallback}};
  json.update(parameter.choices.empty() ? Json{{"min", parameter.min}, {"max", parameter.max}}
                                        : Json{{"choices", parameter.choices}});
  return json;
}

class Kernels final : public Command {
  Usage usage() override {
    return {"kernels",
            "Lists the kernels, their parameters, and which can run here",
            {json_option(json_)},
            "A kernel is written name or name:key=value,key=value, as in sell:c=16,sigma=1024.\n"
            "The gemm workload has two of its own: blas, and the peer scalapack."};
  }

  ExitStatus run() override {
    Json list = Json::array();
    std::string text;
    KernelSet kernels;
    for (const std::string& name : kernels.names()) {
      const auto& [variant, origin, reason, plugin] = kernels.find(name);
      text +=
          fmt::format("{:<14}{}{}\n", variant.name, variant.summary, reason ? " [unavailable: " + *reason + "]" : "");
      Json parameters = Json::array();
      for (const Parameter& parameter : variant.parameters) {
        text += fmt::format("{:<16}{}\n", "", describe(parameter));
        parameters.push_back(as_json(parameter));
      }
      list.push_back({{"name", variant.name},
                      {"summary", variant.summary},
                      {"origin", origin},
                      {"available", !reason},
                      {"reason", or_null(reason)},
                      {"parameters", parameters}});
    }
    std::cout << (json_ ? json_text(list, 2) + "\n" : text);
    return kDone;
  }

  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> kernels_command() { return std::make_unique<Kernels>(); }

}  // namespace spmvlab
