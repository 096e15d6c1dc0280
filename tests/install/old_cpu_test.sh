#!/usr/bin/env bash
# old_cpu_test.sh SPMVLAB TEST_KERNELS   runs the x86 programs on an emulated CPU with no AVX. That also catches an inline
# function whose one linked copy was compiled for a newer instruction set.
set -euo pipefail
[[ -z ${SPMVLAB_SANITIZED:-} ]] || { echo "skipped: qemu cannot map a sanitizer's shadow memory" && exit 77; }
[[ $(uname -m) == x86_64 ]] && command -v qemu-x86_64 >/dev/null || exit 77
old=(qemu-x86_64 -cpu Nehalem)

"${old[@]}" "$1" kernels | grep 'needs avx2, which this CPU lacks'
"${old[@]}" "$1" info mesh:n=300,dof=3 >/dev/null
RC_PARAMS='seed=1 max_success=10' OMP_WAIT_POLICY=passive "${old[@]}" "$2" --gtest_brief=1 \
  --gtest_filter='*MatchesTheReference/*_portable' >/dev/null
