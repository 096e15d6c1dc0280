// What the crew's cores can do, in all and by kind. Everything here is collective.
#pragma once

#include "experiments/worker/crew.hpp"
#include "runtime/measure/probes.hpp"

namespace spmvlab {

Probes make_probes(const Crew& crew);

/// The rate of each round, over all threads of all ranks.
std::vector<double> total_rates(const Crew& crew, const Probe& probe);

/// The rate of each round's slowest thread, for which a product would wait.
std::vector<double> slowest_rates(const Crew& crew, const Probe& probe);

/// The read bandwidth of each level and the peak flop rate, with all of the crew's cores at work.
Record::Roofline measure_ceilings(const Crew& crew, Probes& probes);

/// Notes how much of the matrix each of the record's kinds had, if each of this rank's threads had `entries`.
void share_among_kinds(const Crew& crew, const std::vector<double>& entries, Record& record);

}  // namespace spmvlab
