#include "runtime/counters/metrics.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>
#include <string_view>

namespace spmvlab {
namespace {

class Parser {
 public:
  Parser(std::string_view text, const Variables& variables) : rest_(text), variables_(variables) {}

  std::optional<double> whole() {
    const double value = sum();
    return understood_ && rest_.empty() ? std::optional(value) : std::nullopt;
  }

 private:
  bool take(char sign) {
    if (!rest_.starts_with(sign)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  double sum() {
    double value = product();
    while (rest_.starts_with('+') || rest_.starts_with('-')) value += product();  // the sign goes with the term
    return value;
  }

  double product() {
    double value = factor();
    for (;;) {
      if (take('*')) {
        value *= factor();
      } else if (take('/')) {
        value /= factor();
      } else {
        return value;
      }
    }
  }

  double factor() {
    if (take('+')) return factor();
    if (take('-')) return -factor();
    double value = 0;
    if (take('(')) {
      value = sum();
      understood_ &= take(')');
      return value;
    }
    const std::string_view word = rest_.substr(0, rest_.find_first_of("+-*/()"));
    if (const auto variable = variables_.find(word); variable != variables_.end()) {
      rest_.remove_prefix(word.size());
      return variable->second;
    }
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    understood_ &= error == std::errc();
    rest_.remove_prefix(end - rest_.data());
    return value;
  }

  std::string_view rest_;
  const Variables& variables_;
  bool understood_ = true;
};

/// Clocks, temperatures and voltages grow neither with the CPUs nor with the products.
bool is_level(const std::string& name) {
  constexpr std::array units{"[MHz]", "[GHz]", "[C]", "[V]"};
  return std::ranges::any_of(units, [&](const char* unit) { return name.ends_with(unit); });
}

}  // namespace

std::optional<double> evaluate_formula(const std::string& formula, const Variables& variables) {
  std::string text = formula;
  std::erase_if(text, [](unsigned char letter) { return std::isspace(letter) != 0; });
  return Parser(text, variables).whole();
}

std::optional<MetricValue> metric_of(const std::string& group, const MetricFormula& metric, const EventCounts& counts,
                                     int64_t repeats) {
  const bool level = is_level(metric.name);
  const double products = level ? 1 : static_cast<double>(repeats);
  const auto value_for = [&](double nodes) {
    Variables variables = counts.constants;
    variables["time"] = counts.seconds / products;
    for (const auto& [counter, values] : counts.of_cpus) {
      const double sum = std::accumulate(values.begin(), values.end(), 0.0);
      const auto counting = std::max<int64_t>(std::ssize(values) - std::ranges::count(values, 0.0), 1);
      variables[counter] = level ? sum / static_cast<double>(counting) : nodes * sum / products;
    }
    return evaluate_formula(metric.formula, variables);
  };
  const auto value = value_for(1);
  if (!value) return {};
  return MetricValue{group, metric.name, *value, *value != 0 && value_for(2) == 2 * *value};  // doubling is exact
}

std::vector<MetricValue> over_nodes(const std::vector<MetricValue>& values) {
  std::vector<MetricValue> metrics;
  std::vector<int> nodes;
  for (const MetricValue& value : values) {
    const auto same = [&](const MetricValue& other) { return other.group == value.group && other.name == value.name; };
    const auto index = std::ranges::find_if(metrics, same) - metrics.begin();
    if (index == std::ssize(metrics)) {
      metrics.push_back({value.group, value.name});
      nodes.push_back(0);
    }
    metrics[index].value += value.value;
    metrics[index].adds_up |= value.adds_up;
    ++nodes[index];
  }
  for (size_t i = 0; i < metrics.size(); ++i)
    if (!metrics[i].adds_up) metrics[i].value /= nodes[i];
  std::erase_if(metrics, [](const MetricValue& metric) { return !std::isfinite(metric.value); });
  return metrics;
}

}  // namespace spmvlab
