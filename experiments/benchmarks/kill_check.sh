#!/usr/bin/env bash
# kill_check.sh SPMVLAB [KILLS [SEED]]
# Stops a sweep at random moments, by SIGKILL, SIGTERM and SIGINT to spmvlab or to its process group, and resumes it.
# Exits 1 if a stored measurement is lost, a process is left, or a finished folder differs from an unbroken run's.
set -euo pipefail
spmvlab=$(realpath "${1:?usage: kill_check.sh SPMVLAB [KILLS [SEED]]}")
kills=${2:-20}
RANDOM=${3:-1}
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"
mkdir tmp
export TMPDIR=$work/tmp # every launcher's and worker's command line names it
set -m                  # a process group for each run, which hears SIGINT

fail() { echo "FAILED: $1" && cat log && exit 1; }
whole_lines() { [[ ! -f $1 ]] || head -n "$(wc -l <"$1")" "$1"; }
outline() { ls -A "$1" && jq -c '[.case_id, .status, .matrix.nnz, (.seconds.samples_per_pass | length)]' "$1/results.jsonl"; }
# Each case's samples, from its record if it has one and from its passes if not.
samples() {
  { whole_lines out/passes.jsonl && whole_lines out/results.jsonl; } | jq -s 'reduce .[] as $r ({};
    .[$r.case_id] = (if $r.seconds.median then [] else .[$r.case_id] end) + $r.seconds.samples)'
}
check_nothing_lost() {
  whole_lines out/results.jsonl >now.jsonl
  cmp -s -n "$(wc -c <kept.jsonl)" kept.jsonl now.jsonl || fail "a record was lost or changed"
  samples >now.json
  jq -e --slurpfile now now.json 'to_entries | all(.value == $now[0][.key][:.value | length])' kept.json >/dev/null ||
    fail "a pass was lost"
  mv now.jsonl kept.jsonl && mv now.json kept.json
}
start_anew() { rm -rf out && : >kept.jsonl && echo '{}' >kept.json; }
check_finished() {
  [[ $(outline out) == "$(outline unbroken)" ]] || fail "the resumed run differs from the unbroken one"
  echo "finished, with the $(wc -l <out/results.jsonl) records of the unbroken run"
}

echo '{"matrices": ["stencil7:n=12", "banded:n=2000"], "kernels": ["csr-scalar", "sell", "auto"], "ranks": [1, 2],
       "threads": 1, "passes": 2, "counters": "off", "stop": {"max_seconds": 0.02}}' >sweep.json
"$spmvlab" run sweep.json -o unbroken >log 2>&1 || fail "the unbroken run failed"
longest_ms=$((1000 * (SECONDS + 1) / 3))
start_anew
signals=(KILL TERM KILL INT)
for ((killed = 0; killed < kills; )); do
  signal=${signals[RANDOM % 4]}
  ms=$(((RANDOM * 32768 + RANDOM) % longest_ms))
  "$spmvlab" run sweep.json -o out --resume >log 2>&1 &
  target=$((RANDOM % 2 ? $! : -$!))
  sleep "${ms}e-3"
  kill -s "$signal" -- "$target" 2>/dev/null || true
  status=0
  wait $! 2>/dev/null || status=$?
  for _ in {1..100}; do if pgrep -f "$TMPDIR/" >/dev/null; then sleep 0.1; else break; fi; done
  ! pgrep -af "$TMPDIR/" || fail "these outlived SIG$signal to $target by 10 s"
  check_nothing_lost
  if ((status == 0)); then
    check_finished && start_anew
  else
    ((status == 128 + $(kill -l "$signal"))) || fail "status $status after SIG$signal"
    echo "$((++killed)): SIG$signal to $target after $ms ms; $(wc -l <kept.jsonl) records"
  fi
done
"$spmvlab" run sweep.json -o out --resume >log 2>&1 || fail "the last resume failed"
check_nothing_lost
check_finished
