// The one list of a record's fields, behind writing JSON, reading JSON and the CSV columns.
#pragma once

#include <concepts>
#include <type_traits>

#include "analysis/results/record.hpp"

namespace spmvlab {

template <class T, class Struct>
concept MaybeConst = std::same_as<std::remove_const_t<T>, Struct>;

// Each overload calls visit(name, member) for every member, in the order in which they are written.

void for_each_field(MaybeConst<Record::Matrix> auto& matrix, auto&& visit) {
  visit("name", matrix.name);
  visit("rows", matrix.rows);
  visit("cols", matrix.cols);
  visit("nnz", matrix.nnz);
  visit("few_values", matrix.few_values);
}

void for_each_field(MaybeConst<Record::Portrait> auto& portrait, auto&& visit) {
  visit("grid_rows", portrait.grid_rows);
  visit("grid_cols", portrait.grid_cols);
  visit("cells", portrait.cells);
  visit("lengths", portrait.lengths);
  visit("rows_of_length", portrait.rows_of_length);
}

void for_each_field(MaybeConst<Record::Seconds> auto& seconds, auto&& visit) {
  visit("median", seconds.median);
  visit("low", seconds.low);
  visit("high", seconds.high);
  visit("samples", seconds.samples);
  visit("samples_per_pass", seconds.samples_per_pass);
}

void for_each_field(MaybeConst<Record::Split> auto& split, auto&& visit) {
  visit("values", split.values);
  visit("padding", split.padding);
  visit("indices", split.indices);
  visit("x", split.x);
  visit("y", split.y);
  visit("write_allocate", split.write_allocate);
  visit("buffers", split.buffers);
}

void for_each_field(MaybeConst<Record::Level> auto& level, auto&& visit) {
  visit("level", level.level);
  visit("read_bytes", level.read_bytes);
  visit("written_bytes", level.written_bytes);
  visit("x_bytes", level.x_bytes);
}

void for_each_field(MaybeConst<Record::Traffic> auto& traffic, auto&& visit) {
  visit("mu_min", traffic.mu_min);
  visit("mu_measured", traffic.mu_measured);
  visit("format_bytes", traffic.format_bytes);
  visit("simulated_bytes", traffic.simulated_bytes);
  visit("measured_bytes", traffic.measured_bytes);
  visit("working_set_bytes", traffic.working_set_bytes);
  visit("level", traffic.level);
  visit("split", traffic.split);
  visit("levels", traffic.levels);
  visit("alpha", traffic.alpha);
  visit("simulated_one_in", traffic.simulated_one_in);
}

void for_each_field(MaybeConst<Record::Intensity> auto& intensity, auto&& visit) {
  visit("model", intensity.model);
  visit("format", intensity.format);
  visit("simulated", intensity.simulated);
  visit("measured", intensity.measured);
}

void for_each_field(MaybeConst<Record::Metric> auto& metric, auto&& visit) {
  visit("group", metric.group);
  visit("name", metric.name);
  visit("value", metric.value);
}

void for_each_field(MaybeConst<Record::Disturbance> auto& disturbance, auto&& visit) {
  visit("steal_share", disturbance.steal_share);
  visit("migrations", disturbance.migrations);
  visit("drift", disturbance.drift);
}

void for_each_field(MaybeConst<Record::Counters> auto& counters, auto&& visit) {
  visit("status", counters.status);
  visit("reason", counters.reason);
  visit("flops", counters.flops);
  visit("calibration", counters.calibration);
  visit("metrics", counters.metrics);
}

void for_each_field(MaybeConst<Record::Ceiling> auto& ceiling, auto&& visit) {
  visit("level", ceiling.level);
  visit("gbytes_per_second", ceiling.gbytes_per_second);
}

void for_each_field(MaybeConst<Record::Kind> auto& kind, auto&& visit) {
  visit("name", kind.name);
  visit("cores", kind.cores);
  visit("work_share", kind.work_share);
  visit("peak_gflops", kind.peak_gflops);
  visit("ceilings", kind.ceilings);
}

void for_each_field(MaybeConst<Record::Roofline> auto& roofline, auto&& visit) {
  visit("bound_gflops", roofline.bound_gflops);
  visit("efficiency", roofline.efficiency);
  visit("basis", roofline.basis);
  visit("level", roofline.level);
  visit("intensity", roofline.intensity);
  visit("gbytes_per_second", roofline.gbytes_per_second);
  visit("probe_samples", roofline.probe_samples);
  visit("core_samples", roofline.core_samples);
  visit("team_samples", roofline.team_samples);
  visit("peak_gflops", roofline.peak_gflops);
  visit("ceilings", roofline.ceilings);
  visit("kinds", roofline.kinds);
  visit("capability_gflops", roofline.capability_gflops);
}

void for_each_field(MaybeConst<Record::RankPlacement> auto& rank, auto&& visit) {
  visit("host", rank.host);
  visit("cpus", rank.cpus);
  visit("numa", rank.numa);
  visit("core_kind", rank.core_kind);
}

void for_each_field(MaybeConst<Record::Phases> auto& phases, auto&& visit) {
  visit("load", phases.load);
  visit("distribute", phases.distribute);
  visit("setup", phases.setup);
  visit("exchange", phases.exchange);
  visit("compute", phases.compute);
  visit("wait", phases.wait);
  visit("collect", phases.collect);
}

void for_each_field(MaybeConst<Record::Rank> auto& rank, auto&& visit) {
  visit("nnz", rank.nnz);
  visit("seconds", rank.seconds);
  visit("bytes_sent", rank.bytes_sent);
  visit("messages_sent", rank.messages_sent);
  visit("bytes_to", rank.bytes_to);
  visit("vector_words", rank.vector_words);
  visit("theory_vector_words", rank.theory_vector_words);
  visit("peak_memory_bytes", rank.peak_memory_bytes);
}

void for_each_field(MaybeConst<Record::Balance> auto& balance, auto&& visit) {
  visit("imbalance", balance.imbalance);
  visit("straggler", balance.straggler);
}

void for_each_field(MaybeConst<Record::Power> auto& power, auto&& visit) {
  visit("eigenvalue", power.eigenvalue);
  visit("residual", power.residual);
  visit("iterations", power.iterations);
  visit("converged", power.converged);
  visit("history_iterations", power.history_iterations);
  visit("history_residuals", power.history_residuals);
}

void for_each_field(MaybeConst<Record::Provenance> auto& provenance, auto&& visit) {
  visit("version", provenance.version);
  visit("compiler", provenance.compiler);
  visit("flags", provenance.flags);
  visit("mpi", provenance.mpi);
  visit("host", provenance.host);
  visit("cpu", provenance.cpu);
  visit("system", provenance.system);
  visit("topology", provenance.topology);
  visit("started", provenance.started);
  visit("config", provenance.config);
}

void for_each_field(MaybeConst<Record> auto& record, auto&& visit) {
  visit("schema", record.schema);
  visit("status", record.status);
  visit("reason", record.reason);
  visit("case_id", record.case_id);
  visit("workload", record.workload);
  visit("kernel", record.kernel);
  visit("mapping", record.mapping);
  visit("partition", record.partition);
  visit("pinning", record.pinning);
  visit("loading", record.loading);
  visit("ordering", record.ordering);
  visit("vectors", record.vectors);
  visit("cores", record.cores);
  visit("ranks", record.ranks);
  visit("threads", record.threads);
  visit("oversubscribed", record.oversubscribed);
  visit("origin", record.origin);
  visit("isa", record.isa);
  visit("chosen", record.chosen);
  visit("why", record.why);
  visit("matrix", record.matrix);
  visit("portrait", record.portrait);
  visit("seconds", record.seconds);
  visit("gflops", record.gflops);
  visit("setup_seconds", record.setup_seconds);
  visit("total_seconds", record.total_seconds);
  visit("compute_seconds", record.compute_seconds);
  visit("traffic", record.traffic);
  visit("intensity", record.intensity);
  visit("counters", record.counters);
  visit("roofline", record.roofline);
  visit("placement", record.placement);
  visit("per_rank", record.per_rank);
  visit("balance", record.balance);
  visit("disturbance", record.disturbance);
  visit("power", record.power);
  visit("provenance", record.provenance);
}

}  // namespace spmvlab
