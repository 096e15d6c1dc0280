// A prediction for the terminal, as JSON and as a page. Each says that it is a prediction.
#pragma once

#include "analysis/prediction/prediction.hpp"
#include "analysis/report/tables.hpp"

namespace spmvlab::prediction {

std::string as_text(const Prediction& prediction);
std::string as_json(const Prediction& prediction);
std::string as_page(const Prediction& prediction);

/// The rest is what the text and the page share.
constexpr const char* kDisclaimer =
    "Times and efficiencies are predicted by a model, not measured. Messages and bytes are counted exactly.";
constexpr const char* kColumnsNote =
    "Exchange is what computing does not hide. The last two columns are the most that any one rank sends.";

/// A sentence each: the matrix, the nodes, the network and the speed of a rank.
std::vector<std::string> assumptions(const Prediction& prediction);
/// A sentence for each crossover and each mapping that was left out.
std::vector<std::string> findings(const Prediction& prediction);
report::Table curve_table(const Curve& curve);

}  // namespace spmvlab::prediction
