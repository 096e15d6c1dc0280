#!/usr/bin/env bash
# check_aarch64.sh [TEST...]   cross-builds the kernels in build-aarch64, and runs their tests under qemu. Needs Debian.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/packages.sh
source scripts/packages.sh
install_packages g++ g++-aarch64-linux-gnu qemu-user meson ninja-build pkg-config

build=$PWD/build-aarch64
sysroot=$build/sysroot

# The arm64 libraries are unpacked, not installed, and apt keeps its state for them apart from the host's.
if [[ ! -d $sysroot ]]; then
  mkdir -p "$build"/apt/{lists,archives}/partial
  touch "$build/apt/status"
  apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::State="$build/apt"
    -o Dir::State::status="$build/apt/status" -o Dir::Cache="$build/apt")
  "${apt[@]}" update
  "${apt[@]}" install --download-only --no-install-recommends "${test_packages[@]}" libarchive-dev zlib1g-dev libgomp1 libstdc++6
  for package in "$build"/apt/archives/*.deb; do dpkg-deb -x "$package" "$sysroot.part"; done
  # Debian's absolute links would lead out of the folder.
  find "$sysroot.part" -lname '/*' | while read -r link; do ln -sfn "$sysroot$(readlink "$link")" "$link"; done
  mv "$sysroot.part" "$sysroot"
fi

if [[ ! -f $build/build.ninja ]]; then
  cat >"$build/cross.ini" <<END
[binaries]
c = ['aarch64-linux-gnu-gcc', '--sysroot=$sysroot']
cpp = ['aarch64-linux-gnu-g++', '--sysroot=$sysroot']
ar = 'aarch64-linux-gnu-ar'
strip = 'aarch64-linux-gnu-strip'
pkgconfig = 'pkg-config'
exe_wrapper = ['qemu-aarch64', '-L', '$sysroot']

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
