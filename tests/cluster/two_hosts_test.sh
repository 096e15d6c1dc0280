#!/usr/bin/env bash
# two_hosts_test.sh SPMVLAB   runs a sweep across two network namespaces, joined by a pair of virtual cables.
set -euo pipefail
spmvlab=$1
if ((EUID != 0)) || ! type ip jq >/dev/null || ! unshare --net --uts true; then
  echo "skipped: needs root, network namespaces, iproute2 and jq"
  exit 77
fi

one=spmvlab-$$-a
two=spmvlab-$$-b
subnet=10.77.0.0/24
work=$(mktemp -d)
trap 'ip netns delete "$one"; ip netns delete "$two"; rm -r "$work"' EXIT
cd "$work"

ip netns add "$one"
ip netns add "$two"
ip -n "$one" link add cable type veth peer name cable netns "$two"
number=0
for host in "$one" "$two"; do
  ip -n "$host" address add "10.77.0.$((++number))/24" dev cable
  ip -n "$host" link set cable up
  ip -n "$host" link set lo up
done

# Stands in for ssh.
cat >agent <<'END'
#!/bin/sh
host=$1
shift
exec ip netns exec "$host" unshare --uts sh -c "hostname $host; $*"
END
chmod +x agent

cat >sweep.json <<END
{
  "matrices": "stencil7:n=12", "kernels": ["csr-scalar", "auto"], "hosts": ["$two", "$one"],
  "ranks": [3, {"per_node": 1}], "threads": 1, "mapping": ["halo", "checkerboard"], "loading": ["parallel", "root"],
  "launcher": {"flags": ["--mca", "plm_rsh_agent", "$work/agent", "--mca", "pml", "ob1", "--mca", "btl", "self,vader,tcp",
                         "--mca", "btl_tcp_if_include", "$subnet", "--mca", "oob_tcp_if_include", "$subnet"]},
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
