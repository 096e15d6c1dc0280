#!/usr/bin/env bash
# sanitize.sh [asan|tsan [TEST...]]   builds with clang, with warnings as errors, and runs the tests under ASan and UBSan,
# then those of the threaded code under TSan. It builds in build-asan and build-tsan.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/clang_build.sh
source scripts/clang_build.sh

# run_tests BUILD [TEST...]
run_tests() {
  local build=$1 reports=$PWD/$1/reports status=0
  rm -rf "$reports" "$build"/meson-logs/testlog*
  mkdir "$reports"
  ninja -C "$build" -j "$(nproc)" meson-test-prereq >"$build/ninja.log" || { cat "$build/ninja.log" && return 1; }

  # Reports go to files, since a test may expect a program to fail, and may keep what it prints. Signals are left to kill,
  # as some tests raise them on purpose. ASan's symbols are found afterwards, or each worker would seek them for MPI's leaks.
  local common="log_path='$reports/report':handle_segv=0:allocator_may_return_null=1"
  [[ $build != build-asan ]] || common+=:symbolize=0
  export SPMVLAB_SANITIZED=yes
  local addresses="suppressions='$PWD/tests/addresses.supp':malloc_context_size=2:quarantine_size_mb=32"
  export ASAN_OPTIONS=$common:$addresses:${ASAN_OPTIONS:-}
  export UBSAN_OPTIONS=$common:print_stacktrace=1
  export LSAN_OPTIONS="suppressions='$PWD/tests/leaks.supp':print_suppressions=0"
  # Archer, which libomp loads, tells TSan how OpenMP orders its threads.
  export TSAN_OPTIONS=$common:ignore_noninstrumented_modules=1:halt_on_error=1
  [[ $build != build-tsan ]] || local -x OMP_TOOL_LIBRARIES=/usr/lib/llvm-$llvm/lib/libarcher.so
  meson test -C "$build" --no-rebuild --print-errorlogs --timeout-multiplier 2 "${@:2}" || status=1

  # meson gives no reasons, and does not look inside a GoogleTest program.
  sed -n -e '/^skipped: /p' -e '/: Skipped$/{n;s/^/skipped: /p}' "$build"/meson-logs/testlog*.txt | sort | uniq -c
  if [[ -n $(ls "$reports") ]]; then
    head -n 60 "$reports"/* | LLVM_SYMBOLIZER_PATH=llvm-symbolizer-$llvm "asan_symbolize-$llvm" --demangle
    status=1
  fi
  return "$status"
}

case ${1:-} in
  asan)
    configure_sanitized build-asan address,undefined
    run_tests build-asan "${@:2}"
    ;;
  tsan)
    configure_sanitized build-tsan thread -Dkernels_only=true
    run_tests build-tsan "${@:2}"
    ;;
  '')
    scripts/sanitize.sh asan
    scripts/sanitize.sh tsan
    ;;
  *)
    echo "usage: sanitize.sh [asan|tsan [TEST...]]" >&2
    exit 2
    ;;
esac
