#!/usr/bin/env bash
# install_test.sh SOURCE BUILD   installs into a scratch folder, and uses what was installed as its users would.
set -euo pipefail
[[ -z ${SPMVLAB_SANITIZED:-} ]] || { echo "skipped: plain programs cannot link a library that was built with a sanitizer" && exit 77; }
source=$1
stage=$(mktemp -d)
trap 'rm -r "$stage"' EXIT
meson install -C "$2" --no-rebuild --quiet --destdir "$stage"
cd "$stage"

fail() {
  echo "$*" >&2
  exit 1
}

library=$(find "$stage" -name libspmvlab.so)
exported=$(nm -D --defined-only --format=just-symbols "$library")
! grep -v '^spmvlab_' <<<"$exported" || fail "the library exports more than its API"
needed=$(objdump -p "$library" | awk '$1 == "NEEDED" {print $2}')
! grep -v -E '^(lib(g?omp|stdc\+\+|c\+\+|gcc_s|m|c|[a-z]+san)\.|ld-)' <<<"$needed" || fail "the library needs more than OpenMP and C++"

prefix=$(dirname "$(dirname "$(find "$stage" -type f -name spmvlab)")")
read -r -a flags < <(PKG_CONFIG_PATH=$(dirname "$library")/pkgconfig pkg-config --define-variable=prefix="$prefix" --cflags --libs spmvlab)
cc "$source/examples/multiply.c" "${flags[@]}" -o multiply
[[ $(./multiply) == "y = 0 18 21 24"* ]] || fail "the C example gives a wrong product"

if command -v cmake >/dev/null; then
  cmake -S "$source/examples/cmake" -B solver -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
  cmake --build solver >/dev/null
  solver/solver || fail "conjugate gradients, built by CMake, did not converge"
fi

cc -fopenmp -shared -fPIC "$source/examples/plugin.c" "${flags[0]}" -o my-csr.so
"$prefix/bin/spmvlab" run "$prefix/share/spmvlab/configs/quickstart.json" -o out --set matrices=stencil7:n=5 \
  --set plugins=my-csr.so --set 'kernels=["my-csr", "openmp"]' --set passes=1 --set stop.max_seconds=0
! grep -v '"status":"ok"' out/results.jsonl || fail "the installed program skipped or failed a case"
