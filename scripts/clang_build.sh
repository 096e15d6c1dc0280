# shellcheck shell=bash
# Builds with clang and a sanitizer, for sanitize.sh and fuzz.sh. g++ takes several times as long over the kernels, and
# its TSan does not understand OpenMP.

# shellcheck source=scripts/packages.sh
source scripts/packages.sh

llvm=22
# Left alone, clang takes the libstdc++ under /usr, which may be older than that of g++.
gcc_flag=--gcc-install-dir=$(dirname "$(g++ -print-libgcc-file-name)")
sanitizer_flags=("$gcc_flag" -gline-tables-only -fno-sanitize-recover=all)
clang_packages=("${build_packages[@]}" "${test_packages[@]}" {clang,clang-tools,llvm}-"$llvm" {libclang-rt,libomp}-"$llvm"-dev)
cache=$(type -P ccache || true)

# configure_sanitized BUILD SANITIZERS [MESON_OPTION...]
configure_sanitized() {
  install_packages "${clang_packages[@]}"
  [[ ! -f $1/build.ninja ]] || return 0
  mkdir -p "$1"
  CC="$cache clang-$llvm" CXX="$cache clang++-$llvm" CFLAGS=${sanitizer_flags[*]} CXXFLAGS=${sanitizer_flags[*]} \
    meson setup "$1" -Db_sanitize="$2" -Db_lundef=false -Doptimization=1 -Dwerror=true -Dtests=enabled "${@:3}" \
    >"$1/setup.log" 2>&1 ||
    { tail -n 12 "$1/setup.log" && return 1; }
}
