#!/usr/bin/env bash
# check_install.sh [GIT_URL]   builds and installs from a `meson dist` tarball of the committed tree, or from a clone,
# deletes the sources and the build, and runs the quickstart. It uses the compiler and libraries that it finds, such as
# those of environment.yml.
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "$0")")")
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
cd "$stage"
mkdir -p gone/source

if (($# > 0)); then
  git clone -q -- "$1" gone/source
else
  meson setup gone/dist "$root" -Dtests=disabled >/dev/null
  meson dist -C gone/dist --no-tests --allow-dirty --formats gztar
  tar -x -f gone/dist/meson-dist/spmvlab-*.tar.gz -C gone/source --strip-components 1
fi
meson setup gone/build gone/source --prefix "$stage/prefix"
ninja -C gone/build -j "$(nproc)"
meson install -C gone/build --quiet
rm -rf gone

prefix/bin/spmvlab run prefix/share/spmvlab/configs/quickstart.json -o out
grep -q '"status":"ok"' out/results.jsonl
grep -q '<svg' out/report.html
echo "The installed program ran the quickstart."
