#!/usr/bin/env bash
# Fits both cost models to the samples that are kept here, and writes their fitted.c.
#
#   tools/calibration/fit.sh BUILD_FOLDER          about five minutes on two cores
#   tools/calibration/fit.sh BUILD_FOLDER judge    only prints how well fits choose on held-out shapes
set -euo pipefail

fit=$(realpath "$1/bin/skipfft_fit")
here=$(realpath "$(dirname "$0")")
planner=$here/../../src/gpu/planner
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

mkdir compiled generic
for file in "$here"/samples/*.xz; do
    name=$(basename "$file" .xz)
    xz --decompress --stdout "$file" >"${name#*-}/${name%-*}"
done

if [[ ${2-} == judge ]]; then
    cd compiled
    "$fit" judge ./*
    exit
fi

"$fit" fit compiled/* >compiled.c
"$fit" fit generic/* >generic.c
cp compiled.c "$planner/fitted.c"
cp generic.c "$planner/generic/fitted.c"
