#!/usr/bin/env bash
# tidy.sh BUILD [FILE...]   runs clang-tidy on the files, or on every source file that BUILD compiles.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/clang_build.sh
source scripts/clang_build.sh
build=$1
shift

# clang cannot read g++'s omp.h, and needs nothing else from the folder that holds LLVM's.
include=$(mktemp -d)
trap 'rm -r "$include"' EXIT
ln -s "$(find /usr/lib/llvm-* -name omp.h -print -quit)" "$include"

if (($# > 0)); then printf '%s\n' "$@"; else git ls-files '*.cpp' '*.c'; fi |
  while read -r file; do
    if grep -q -F "/$file\"" "$build/compile_commands.json"; then echo "$file"; fi
  done |
  xargs -P "$(nproc)" -n 1 "clang-tidy-$llvm" --quiet -p "$build" --extra-arg="-isystem$include" \
    --extra-arg="$gcc_flag" --extra-arg=-Wno-unused-command-line-argument \
    --extra-arg=-Wno-unknown-warning-option --extra-arg=-Wno-ignored-optimization-argument 2>&1 |
  { grep -v -e ' warnings\? generated' -e 'Processing file' || true; }
