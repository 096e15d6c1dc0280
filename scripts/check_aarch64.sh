#!/usr/bin/env bash
# check_aarch64.sh [TEST...]   cross-builds the kernels in build-aarch64, and runs their tests under qemu. Needs Debian
# and micromamba. Debian 12's cross g++ is too old, so clang builds them, with GCC 16's libraries from conda-forge.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/clang_build.sh
source scripts/clang_build.sh
install_packages {clang,lld,llvm}-"$llvm" "libomp-$llvm-dev" qemu-user meson ninja-build pkg-config

build=$PWD/build-aarch64
sysroot=$build/sysroot

# The arm64 libraries are unpacked, not installed, and apt keeps its state for them apart from the host's.
if [[ ! -d $sysroot ]]; then
  mkdir -p "$build"/apt/{lists,archives}/partial
  touch "$build/apt/status"
  apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::State="$build/apt"
    -o Dir::State::status="$build/apt/status" -o Dir::Cache="$build/apt")
  "${apt[@]}" update
  "${apt[@]}" install --download-only --no-install-recommends "${test_packages[@]}" \
    libarchive-dev zlib1g-dev libc6-dev "libomp-$llvm-dev"
  for package in "$build"/apt/archives/*.deb; do dpkg-deb -x "$package" "$sysroot.part"; done
  # Debian's absolute links would lead out of the folder.
  find "$sysroot.part" -lname '/*' | while read -r link; do ln -sfn "$sysroot$(readlink "$link")" "$link"; done
  mv "$sysroot.part" "$sysroot"
fi

[[ -d $build/gcc ]] ||
  micromamba create -q -y -p "$build/gcc" --override-channels -c conda-forge lib{gcc,stdcxx}-devel_linux-aarch64=16

if [[ ! -f $build/build.ninja ]]; then
  gcc=$(echo "$build"/gcc/lib/gcc/aarch64-*/16*)
  openmp=$sysroot/usr/lib/llvm-$llvm/lib
  cat >"$build/cross.ini" <<END
[constants]
target = ['--target=aarch64-linux-gnu', '--sysroot=$sysroot', '--gcc-install-dir=$gcc']

[built-in options]
cpp_link_args = ['-L$openmp']

[binaries]
c = ['clang-$llvm'] + target
cpp = ['clang++-$llvm'] + target
c_ld = 'lld-$llvm'
cpp_ld = 'lld-$llvm'
ar = 'llvm-ar-$llvm'
strip = 'llvm-strip-$llvm'
pkgconfig = 'pkg-config'
exe_wrapper = ['qemu-aarch64', '-L', '$sysroot', '-E', 'LD_PRELOAD=$gcc/libstdc++.so.6']

[properties]
sys_root = '$sysroot'
pkg_config_libdir = '$sysroot/usr/lib/aarch64-linux-gnu/pkgconfig'

[host_machine]
system = 'linux'
cpu_family = 'aarch64'
cpu = 'aarch64'
endian = 'little'
END
  meson setup "$build" --cross-file "$build/cross.ini" -Dkernels_only=true -Dtests=enabled -Dwerror=true
fi
ninja -C "$build" -j "$(nproc)" meson-test-prereq
meson test -C "$build" --no-rebuild --print-errorlogs --timeout-multiplier 5 "$@"
