#!/usr/bin/env bash
# predict_check.sh SPMVLAB [MBIT [RANKS_PER_HOST [MATRIX...]]]
# Prints each mapping's predicted time beside that of csr-scalar across two network namespaces, whose link carries
# MBIT Mbit/s each way. Each host gets half of the cores. Needs root. Exits 1 if a prediction is more than 30% off.
set -euo pipefail
spmvlab=$(realpath "${1:?usage: predict_check.sh SPMVLAB [MBIT [RANKS_PER_HOST [MATRIX...]]]}")
mbit=${2:-500}
per_host=${3:-1}
matrices=("${@:4}")
((${#matrices[@]} > 0)) || matrices=("stencil27:n=64" "uniform:n=200000,row=10")
for i in "${!matrices[@]}"; do
  if [[ -f ${matrices[i]} ]]; then matrices[i]=$(realpath "${matrices[i]}"); fi
done
# shellcheck source=tests/cluster/two_hosts.sh
source "$(dirname "$0")/../../tests/cluster/two_hosts.sh"

# A small bucket, since what it saves up while the ranks compute passes at full speed.
for host in "$one" "$two"; do
  tc -n "$host" qdisc add dev cable root tbf rate "${mbit}mbit" burst 16kb latency 500ms
done

"$spmvlab" place --json | jq -c '.ranks[0].cpus' >cpus.json
half=$(jq 'length / 2 | floor' cpus.json)
((half > 0)) || { echo "skipped: needs two cores" && exit 77; }
jq -r ".[:$half] | join(\",\")" cpus.json >"$one.cpus"
jq -r ".[$half:2 * $half] | join(\",\")" cpus.json >"$two.cpus"
./agent "$one" "'$spmvlab' machine --json" >machine.json

echo "$((2 * per_host)) ranks on two hosts, $mbit Mbit/s; times in ms"
status=0
for matrix in "${matrices[@]}"; do
  "$spmvlab" predict "$matrix" --machine machine.json --ranks $((2 * per_host)) --ranks-per-node "$per_host" \
    --bandwidth "${mbit}Mbit/s" --latency 20us --json >predicted.json
  jq --arg matrix "$matrix" --argjson launcher "$launcher" --arg one "$one" --arg two "$two" '{
    matrices: $matrix, kernels: "csr-scalar", mapping: [.cases[].mapping], hosts: [$one, $two], launcher: $launcher,
    ranks: {per_node: .ranks_per_node}, threads: 1, passes: 1, stop: {max_seconds: 0.5}, timeout_seconds: 120
  }' predicted.json >sweep.json
  rm -rf out
  ./agent "$one" "'$spmvlab' run sweep.json -o out" >run.log 2>&1 || { cat run.log >&2 && exit 1; }

  printf '\n%s\n%-14s %10s %10s %8s %18s %18s\n' "$matrix" \
    mapping predicted measured error "predicted compute" "measured compute"
  jq -r --slurpfile predicted predicted.json '
    . as $run | $predicted[0].cases[] | select(.mapping == $run.mapping) |
    [.mapping, .predicted.seconds, $run.seconds.median, .predicted.compute_seconds, $run.compute_seconds] | @tsv
  ' out/results.jsonl | awk '
    { error = 100 * ($2 / $3 - 1); missed += error > 30 || error < -30
      printf "%-14s %10.3f %10.3f %+7.0f%% %18.3f %18.3f\n", $1, 1e3 * $2, 1e3 * $3, error, 1e3 * $4, 1e3 * $5 }
    END { exit missed > 0 || NR == 0 }' || status=1
done
exit $status
