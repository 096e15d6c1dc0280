#!/usr/bin/env bash
# fuzz.sh [SECONDS [PARSER...]]   fuzzes market, boeing, petsc and npz at once, under ASan and UBSan. Needs clang with
# libFuzzer and libomp. Corpora, logs and findings stay in $SPMVLAB_FUZZ_DIR.
set -euo pipefail
cd "$(dirname "$0")/.."

seconds=${1:-600}
parsers=("${@:2}")
((${#parsers[@]} > 0)) || parsers=(market boeing petsc npz)
out=${SPMVLAB_FUZZ_DIR:-build-fuzz}
samples=${SPMVLAB_TEST_DATA:-../shared}/formats
declare -A endings=([market]='\.mtx' [boeing]='\.(rb|[rcp][sur][ae])$' [petsc]='\.petsc$' [npz]='\.npz$')
compile=("${CLANG:-clang++}" -std=c++20 -O1 -gline-tables-only -I. -fopenmp "-fsanitize=address,undefined,fuzzer-no-link"
  -fno-sanitize-recover=all)

mkdir -p "$out"
sources=(kernels/core/{buffer,csr,error}.cpp runtime/{sources/memory,process/free_memory}.cpp)
for file in runtime/sources/files/*.cpp; do
  [[ $file == */file_source.cpp || $file == */recognize.cpp ]] || sources+=("$file")
done
printf '#include "%s"\n' "${sources[@]}" >"$out/parsers.cpp" # one unit parses the standard headers once
"${compile[@]}" -c "$out/parsers.cpp" -o "$out/parsers.o"

fuzz() {
  "${compile[@]}" -fsanitize=fuzzer -DFUZZED_READER="open_$1" tests/fuzz/fuzz.cpp "$out/parsers.o" -larchive -lz -o "$out/$1"
  mkdir -p "$out/$1-corpus"
  if [[ -d $samples ]]; then
    find "$samples/" -type f -size -16k -regextype egrep -regex ".*${endings[$1]}.*" -exec cp -f -t "$out/$1-corpus" {} +
  fi
  local status=0
  OMP_NUM_THREADS=1 "$out/$1" -max_total_time="$seconds" -timeout=20 -artifact_prefix="$out/$1-" "$out/$1-corpus" \
    2>"$out/$1.log" || status=$?
  echo "$1: $(tail -1 "$out/$1.log")"
  return "$status"
}

running=()
for parser in "${parsers[@]}"; do
  fuzz "$parser" &
  running+=($!)
done
failed=0
for id in "${running[@]}"; do wait "$id" || failed=1; done
exit "$failed"
