# shellcheck shell=bash
# To be sourced. Makes two network namespaces, $one and $two, joined by a pair of virtual cables, and moves to a
# scratch folder; all are removed on exit. `./agent HOST COMMAND` runs a command on either, and $launcher is the
# config's value that lets mpirun do so.
if ((EUID != 0)) || ! type ip jq >/dev/null || ! unshare --net --uts true; then
  echo "skipped: needs root, network namespaces, iproute2 and jq"
  exit 77
fi

one=spmvlab-$$-a
two=spmvlab-$$-b
subnet=10.77.0.0/24
work=$(mktemp -d)
made=()
trap 'for host in "${made[@]}"; do ip netns delete "$host"; done; rm -r "$work"' EXIT
cd "$work" || exit

for host in "$one" "$two"; do
  ip netns add "$host"
  made+=("$host")
done
ip -n "$one" link add cable type veth peer name cable netns "$two"
number=0
for host in "$one" "$two"; do
  ip -n "$host" address add "10.77.0.$((++number))/24" dev cable
  ip -n "$host" link set cable up
  ip -n "$host" link set lo up
done

# Stands in for ssh. A file HOST.cpus confines that host to the CPUs that it lists.
cat >agent <<'END'
#!/bin/sh
host=$1
shift
cpus=$(dirname "$0")/$host.cpus
if [ -f "$cpus" ]; then taskset -cp "$(cat "$cpus")" $$ >/dev/null; fi
exec ip netns exec "$host" unshare --uts sh -c "hostname $host; $*"
END
chmod +x agent

# shellcheck disable=SC2034
launcher=$(
  cat <<END
{"flags": ["--mca", "plm_rsh_agent", "$work/agent", "--mca", "pml", "ob1", "--mca", "btl", "self,vader,tcp",
           "--mca", "btl_tcp_if_include", "$subnet", "--mca", "oob_tcp_if_include", "$subnet"]}
END
)
