#!/usr/bin/env bash
# fuzz.sh [SECONDS [PARSER...]]   fuzzes the parsers, all at once, with libFuzzer under ASan and UBSan.
# Corpora, logs and findings stay in build-fuzz/PARSER. $SPMVLAB_FUZZ_FLAGS go to libFuzzer.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/clang_build.sh
source scripts/clang_build.sh

seconds=${1:-600}
parsers=("${@:2}")
((${#parsers[@]} > 0)) || parsers=(market boeing petsc npz recognize spec config)
read -r -a more_flags <<<"${SPMVLAB_FUZZ_FLAGS:-}"
root=$PWD
out=$root/build-fuzz
samples=$(realpath -m "${SPMVLAB_TEST_DATA:-../shared}/formats")

# Only the parsers are compiled to report their coverage. What they call comes from sanitize.sh's build.
libraries=(experiments/libexperiments.a)
for layer in measure plan machine sources process; do libraries+=("runtime/$layer/lib$layer.a"); done
libraries+=(kernels/libkernels.a)
configure_sanitized build-asan address,undefined
ninja -C build-asan -j "$(nproc)" "${libraries[@]}" >build-asan/ninja.log || { cat build-asan/ninja.log && exit 1; }

clang=("clang++-$llvm" -O1 -fopenmp "-fsanitize=address,undefined,fuzzer" "${sanitizer_flags[@]}")
# compile UNIT FILE...   as one unit, which parses the standard headers once
compile() {
  printf '#include "%s"\n' "${@:2}" >"$out/$1.cpp"
  ${cache:+"$cache"} "${clang[@]}" -std=c++23 -I. -Ikernels/include -c "$out/$1.cpp" -o "$out/$1.o"
}
mkdir -p "$out"
compile files runtime/sources/files/*.cpp
compile specs kernels/core/spec.cpp runtime/machine/pinning.cpp
compile config experiments/config/*.cpp
compile entry tests/fuzz/fuzz.cpp
"${clang[@]}" "$out"/{entry,files,specs,config}.o "${libraries[@]/#/build-asan/}" -larchive -lz -lfmt -lhwloc -lmetis \
  -o "$out/fuzz"

copy_samples() {
  [[ ! -d $samples ]] || find "$samples/" -type f -size "-$1" -regextype egrep -regex ".*$2.*" -exec cp -f -t corpus {} +
}

# seed PARSER   fills corpus/ with inputs to start from
seed() {
  local line text tool
  mkdir -p corpus work/m
  printf '%%%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 1.5\n2 1 -2\n' >work/m/m.mtx
  case $1 in
    market) copy_samples 16k '\.mtx' && cp work/m/m.mtx corpus ;;
    boeing) copy_samples 16k '\.(rb|[rcp][sur][ae])$' ;;
    petsc | npz) copy_samples 16k "\\.$1\$" ;;
    recognize)
      copy_samples 4k '\.(rb|petsc|npz|gz|bz2)$'
      tar -b 1 -C work -cf corpus/collection.tar m
      tar -b 1 -C work/m --format=pax -cf corpus/single.tar m.mtx
      gzip -kf corpus/collection.tar
      for tool in gzip bzip2 xz zstd lz4; do
        ! command -v "$tool" >/dev/null || "$tool" <work/m/m.mtx >"corpus/m.$tool"
      done
      ;;
    spec | config)
      grep -n '' "$root/tests/fuzz/$1.seeds" | while IFS=: read -r line text; do printf '%b' "$text" >"corpus/$line"; done
      [[ $1 == spec ]] || cp "$root"/configs/*.json corpus
      ;;
  esac
  cp work/m/m.mtx work
}

fuzz() {
  local status=0 TIMEFORMAT="$1: %0U s user, %0S s system"
  mkdir -p "$out/$1"
  cd "$out/$1"
  seed "$1"
  cd work
  time FUZZED_PARSER=$1 "$out/fuzz" -max_total_time="$seconds" -timeout=20 -max_len=16384 -purge_allocator_interval=-1 \
    -print_final_stats=1 -artifact_prefix=../ "${more_flags[@]}" ../corpus 2>../log || status=$?
  echo "$1: $(grep -m 1 -e '^Done' -e '^SUMMARY' ../log || tail -n 1 ../log)"
  return "$status"
}

# Giving each run's buffers back to the system would take most of the time.
export ASAN_OPTIONS=quarantine_size_mb=32:allocator_release_to_os_interval_ms=-1 OMP_NUM_THREADS=1
running=()
for parser in "${parsers[@]}"; do
  fuzz "$parser" &
  running+=($!)
done
failed=0
for id in "${running[@]}"; do wait "$id" || failed=1; done
exit "$failed"
