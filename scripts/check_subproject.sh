#!/usr/bin/env bash
# Builds and runs examples/meson with the committed tree as its subproject, outside the checkout.
set -euo pipefail
cd "$(dirname "$0")/.."
stage=$(mktemp -d)
trap 'rm -r "$stage"' EXIT
cp -r examples/. "$stage"
mkdir -p "$stage/meson/subprojects/spmvlab"
git archive HEAD | tar -x -C "$stage/meson/subprojects/spmvlab"
meson setup --force-fallback-for=spmvlab "$stage/build" "$stage/meson"
ninja -C "$stage/build"
"$stage/build/solver"
