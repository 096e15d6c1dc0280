#!/usr/bin/env bash
# two_hosts_test.sh SPMVLAB   runs a sweep across two network namespaces, joined by a pair of virtual cables.
set -euo pipefail
spmvlab=$1
# shellcheck source=tests/cluster/two_hosts.sh
source "$(dirname "$0")/two_hosts.sh"

cat >sweep.json <<END
{
  "matrices": "stencil7:n=12", "kernels": ["csr-scalar", "auto"], "hosts": ["$two", "$one"],
  "ranks": [3, {"per_node": 1}], "threads": 1, "mapping": ["halo", "checkerboard"], "loading": ["parallel", "root"],
  "launcher": $launcher,
  "passes": 1, "stop": {"max_seconds": 0}, "timeout_seconds": 60
}
END
# The two hosts cannot know that they share their CPUs.
export OMPI_MCA_mpi_yield_when_idle=1
./agent "$one" "SPMVLAB_ISA=portable '$spmvlab' run sweep.json -o out"

jq -s -e --arg one "$one" --arg two "$two" '
  length == 16 and all(.status == "ok" and .isa == "portable" and .per_rank[0].seconds.collect > 0 and
                       [.placement[].host] == if .ranks == 2 then [$two, $one] else [$two, $two, $one] end)
' out/results.jsonl
