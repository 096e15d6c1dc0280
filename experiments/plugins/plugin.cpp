#include "experiments/plugins/plugin.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "kernels/core/block.hpp"
#include "kernels/core/error.hpp"
#include "kernels/core/parallel.hpp"
#include "kernels/core/reference.hpp"
#include "runtime/measure/rounds.hpp"

namespace spmvlab {
namespace {

constexpr const char* kFastest = "fastest";

class PluginOperator final : public Operator {
 public:
  PluginOperator(const Plugin& plugin, const spmvlab_plugin_matrix& a, const char* setting)
      : plugin_(plugin), rows_(a.rows) {
    const char* reason = nullptr;
    const int status = plugin.prepare(&a, setting, &state_, &reason);
    if (status == SPMVLAB_PLUGIN_OK) return;
    const std::string text = reason != nullptr ? reason : "the plug-in gave no reason";
    if (status == SPMVLAB_PLUGIN_DECLINED) throw Unsuitable(text);
    throw std::runtime_error(text);
  }
  PluginOperator(const PluginOperator&) = delete;
  PluginOperator& operator=(const PluginOperator&) = delete;
  ~PluginOperator() override { plugin_.release(state_); }

  void multiply(const Product& p, Workspace& workspace, const Poll& poll) const override {
    multiply_panel(p, {}, workspace, poll);
  }

  int64_t most_vectors() const override { return plugin_.multiply_block != nullptr ? kAnyVectors : 1; }

  void multiply_panel(const Product& p, const Panel& panel, Workspace& workspace, const Poll&) const override {
    const auto [k, ldx, ldy] = panel;
    double* sums = p.beta == 0 ? p.y : workspace.reserve(rows_ * ldy);
    const int status = ldx == 1 && ldy == 1 ? plugin_.multiply(state_, p.x, sums)
                                            : plugin_.multiply_block(state_, k, p.x, ldx, sums, ldy);
    if (status != SPMVLAB_PLUGIN_OK) throw std::runtime_error("the plug-in's product failed");
    if (p.alpha == 1 && p.beta == 0) return;
    for_each_share(rows_, [&](Range share) {
      for (int64_t at = share.begin * panel.ldy; at < share.end * panel.ldy; at += panel.ldy)
        for (int64_t v = at; v < at + panel.vectors; ++v) finish_row(p, p.y + v, sums[v]);
    });
  }

  Traffic traffic() const override {
    const int64_t bytes = plugin_.matrix_bytes != nullptr ? plugin_.matrix_bytes(state_) : -1;
    return bytes < 0 ? Traffic::unknown() : Traffic::reading(bytes) + Traffic::storing(8 * rows_);
  }

 private:
  const Plugin& plugin_;
  int64_t rows_;
  void* state_ = nullptr;
};

std::vector<std::string> settings_of(const spmvlab_plugin& plugin) {
  std::vector<std::string> settings;
  for (const char* const* setting = plugin.settings; setting != nullptr && *setting != nullptr; ++setting)
    settings.emplace_back(*setting);
  return settings;
}

Prepared keep_fastest(std::vector<Prepared> entrants, const spmvlab_plugin_matrix& a,
                      const std::function<double(double)>& slowest) {
  Buffer<double> x(a.communicator != nullptr ? a.own_cols : a.cols * a.vectors);
  for (int64_t j = 0; j < x.size(); ++j) x[j] = test_value(j);
  Buffer<double> y(a.rows * a.vectors);
  Workspace workspace;
  std::vector<Contender> contenders;
  contenders.reserve(entrants.size());
  for (const Prepared& entrant : entrants)
    contenders.push_back(
        {[&] { multiply_block(*entrant.op, {1, x.data(), 0, y.data()}, {a.rows, a.cols, a.vectors}, workspace, {}); }});
  const auto samples = time_in_rounds(contenders, {.max_seconds = 0}, [&](const Step& step, int64_t repeats) {
    return slowest(time_here(step, repeats));
  });
  const auto fastest = std::ranges::min_element(samples, {}, [](const auto& times) { return estimate(times).median; });
  Prepared winner = std::move(entrants[fastest - samples.begin()]);
  winner.why = fmt::format("the fastest of the {} settings that take this matrix", entrants.size());
  return winner;
}

}  // namespace

const Plugin& load_plugin(const std::filesystem::path& file) {
  void* library = dlopen(std::filesystem::absolute(file).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw InputError(dlerror());
  const auto entry = reinterpret_cast<decltype(&spmvlab_plugin_entry)>(dlsym(library, "spmvlab_plugin_entry"));
  const spmvlab_plugin* plugin = entry != nullptr ? entry() : nullptr;
  if (plugin == nullptr) throw InputError(file.string() + ": offers no kernel through spmvlab_plugin_entry");
  if (plugin->abi != SPMVLAB_PLUGIN_ABI)
    throw InputError(fmt::format("{}: made for plug-in version {}, but this is version {}", file.string(), plugin->abi,
                                 SPMVLAB_PLUGIN_ABI));
  if (plugin->name == nullptr || plugin->prepare == nullptr || plugin->multiply == nullptr ||
      plugin->release == nullptr)
    throw InputError(file.string() + ": a plug-in needs a name, prepare, multiply and release");
  std::vector<std::string> words = settings_of(*plugin);
  words.emplace_back(plugin->name);
  for (const std::string& word : words)
    if (word.empty() || word.find_first_of(":,= \t") != std::string::npos)
      throw InputError(file.string() + ": '" + word + "' cannot stand in a spec");
  static std::map<const spmvlab_plugin*, Plugin> loaded;
  const auto block =
      reinterpret_cast<decltype(Plugin::multiply_block)>(dlsym(library, "spmvlab_plugin_multiply_block"));
  return loaded[plugin] = {*plugin, block};
}

Variant plugin_variant(const Plugin& plugin) {
  Variant variant{plugin.name, plugin.summary != nullptr ? plugin.summary : "", {}, {}};
  if (std::vector<std::string> settings = settings_of(plugin); !settings.empty()) {
    settings.insert(settings.begin(), kFastest);
    variant.parameters.push_back({"setting", "how the library is used", kFastest, settings});
  }
  variant.build = [&plugin](const CsrView& a, const Spec& spec, const Target& target) {
    const int64_t vectors = plugin.multiply_block != nullptr ? target.vectors : 1;
    return prepare_plugin(plugin, {a.rows, a.cols, a.start, a.col, a.val, nullptr, 0, 0, 0, vectors}, spec,
                          std::identity());
  };
  return variant;
}

Prepared prepare_plugin(const Plugin& plugin, const spmvlab_plugin_matrix& a, const Spec& spec,
                        const std::function<double(double)>& slowest) {
  const auto prepare = [&](const char* setting) {
    Spec used = spec;
    if (setting != nullptr) used.set("setting", setting);
    return Prepared{std::make_unique<PluginOperator>(plugin, a, setting), used.str()};
  };
  if (!spec.has("setting")) return prepare(nullptr);
  if (spec.text("setting") != kFastest) return prepare(spec.text("setting").c_str());

  std::vector<Prepared> entrants;
  std::string first_reason;
  for (const std::string& setting : settings_of(plugin)) {
    try {
      entrants.push_back(prepare(setting.c_str()));
    } catch (const Unsuitable& reason) {
      if (first_reason.empty()) first_reason = reason.what();
    }
  }
  if (entrants.empty()) throw Unsuitable(first_reason);
  return keep_fastest(std::move(entrants), a, slowest);
}

}  // namespace spmvlab
