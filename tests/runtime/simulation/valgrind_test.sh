#!/usr/bin/env bash
# valgrind_test.sh CACHE_CHECK [BYTES MATRIX...]   holds the simulated last-level misses of csr-scalar against those of
# cachegrind with the same caches, and the sampled ones against the full ones. Each must be within 5%.
set -euo pipefail
[[ -z ${SPMVLAB_SANITIZED:-} ]] || { echo "skipped: valgrind cannot run a program that was built with a sanitizer" && exit 77; }
command -v valgrind >/dev/null || exit 77
check=$1
shift
(($# > 0)) || set -- $((1 << 20)) stencil27:n=30 mesh:n=150000,order=shuffled banded:n=100000,row=9,width=30000 \
  rmat:scale=18,row=4 uniform:n=100000,row=6
bytes=$1
shift

misses() {
  OMP_NUM_THREADS=1 valgrind --tool=cachegrind --cache-sim=yes --cachegrind-out-file=/dev/null --D1=32768,8,64 \
    --LL="$bytes,16,64" "$check" "$1" "$bytes" "$2" 2>&1 | awk '/LLd misses/ { gsub(",", ""); print $4 }'
}

within() { ((100 * $1 <= 105 * $2 && 100 * $1 >= 95 * $2 && $2 > 0)); }

status=0
for matrix in "$@"; do
  # What two more products add leaves out the loading, and the first product's cold caches.
  seen=$((($(misses "$matrix" 3) - $(misses "$matrix" 1)) / 2))
  read -r full sampled < <("$check" "$matrix" "$bytes" 0)
  echo "$matrix: valgrind $seen, simulated $full, sampled $sampled"
  within "$full" "$seen" && within "$sampled" "$full" || status=1
done
exit $status
