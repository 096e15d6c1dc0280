#!/usr/bin/env bash
# slurm_test.sh SPMVLAB   starts a Slurm cluster of one node on the loopback address, and submits a printed script to it.
set -euo pipefail
spmvlab=$1
if ((EUID != 0)) || ! type slurmctld slurmd sbatch munged mungekey jq >/dev/null || (($(nproc) < 2)); then
  echo "skipped: needs root, two CPUs, Slurm, munge and jq"
  exit 77
fi

work=$(mktemp -d)
daemons=()
finish() {
  local status=$?
  ((status == 0)) || tail -n 20 "$work"/*.log "$work"/*.out
  kill "${daemons[@]}"
  wait
  rm -r "$work"
}
trap finish EXIT
cd "$work"
chmod 755 .
mkdir state spool

export SLURM_CONF=$work/slurm.conf
port=$((20000 + $$ % 5000 * 2))
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=root
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/affinity
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
MailProg=/bin/true
$(slurmd -C | head -n 1) NodeAddr=127.0.0.1
PartitionName=all Nodes=ALL Default=YES State=UP
END

mungekey --create --keyfile munge.key
munged --foreground --force --key-file "$work/munge.key" --socket "$work/munge.socket" --pid-file "$work/munge.pid" \
  --seed-file "$work/munge.seed" 2>munge.log &
daemons+=($!)
for _ in {1..50}; do [[ -S munge.socket ]] || sleep 0.1; done
slurmctld -D >slurmctld.log 2>&1 &
daemons+=($!)
slurmd -D >slurmd.log 2>&1 &
daemons+=($!)
for _ in {1..100}; do [[ $(sinfo -h -o %t) == idle ]] || sleep 0.2; done

config="it's a \`sweep\`.json"
echo '{"matrices": "stencil7:n=12", "kernels": "auto", "passes": 1, "stop": {"max_seconds": 0},
       "sweeps": [{"ranks": 1, "threads": 2}, {"ranks": 2, "threads": 1}]}' >"$config"
"$spmvlab" job "$config" -o both >job.sh
timeout 120 sbatch --wait job.sh
jq -s -e 'length == 2 and all(.status == "ok" and (.oversubscribed | not) and ([.placement[].cpus[]] | unique | length) == 2)' \
  both/results.jsonl

# A smaller allocation is kept to, whatever the config asks for.
"$spmvlab" job "$config" -o one >job.sh
timeout 120 sbatch --wait --cpus-per-task=1 job.sh
jq -s -e 'length == 2 and all(.status == "ok" and ([.placement[].cpus[]] | unique | length) <= (if .oversubscribed then 1 else 2 end))' \
  one/results.jsonl
