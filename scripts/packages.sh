# shellcheck shell=bash disable=SC2034  # the variables are for the caller
# Installs Debian packages, for ./lab, the other scripts and CI.

build_packages=(meson ninja-build pkg-config libopenmpi-dev openmpi-bin libhwloc-dev nlohmann-json3-dev
  libcli11-dev libfmt-dev libarchive-dev zlib1g-dev libmetis-dev libopenblas-openmp-dev)
test_packages=(libgtest-dev libgmock-dev librapidcheck-dev)
peer_packages=(libeigen3-dev librsb-dev libgraphblas-dev libpetsc-real-dev libscalapack-openmpi-dev)
command -v c++ >/dev/null || build_packages+=(g++)
command -v gnuplot >/dev/null || build_packages+=(gnuplot-nox)
[[ $(uname -m) != x86_64 ]] || build_packages+=(likwid)

newly_installed=no

# install_packages NAME...   installs those that are missing, with sudo unless run by root. Where that cannot be done it
# names them and goes on, since they may have come from elsewhere.
install_packages() {
  local name missing=() as_root=()
  command -v apt-get >/dev/null || return 0
  for name in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$name" 2>/dev/null) == installed* ]] || missing+=("$name")
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}"
  if "${as_root[@]}" apt-get update -qq &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"; then
    newly_installed=yes
  else
    echo "Could not install them. An administrator can: apt-get install ${missing[*]}"
  fi
}
