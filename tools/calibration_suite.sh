#!/usr/bin/env bash
# Prints problems for skipfft_sample: random ones like the benchmark's, and the powers of two, which
# are too few to draw at random and too common to leave out.
#
#   tools/calibration_suite.sh SKIPFFT COUNT SEED
set -euo pipefail

"$1" bench --random "$2" --seed "$3" --list | awk '$1 != "headline" || NR % 3 == 0'

for type in c2c r2c c2r z2z d2z z2d; do
    case $type in
    r2c | c2r) bits=27 ;;
    z2z) bits=25 ;;
    *) bits=26 ;;
    esac
    for ((k = 3; k <= bits; k++)); do
        n=$((1 << k))
        printf 'pow2\t%s\t%s\t%s\n' "$type" "$n" $((1 << (bits - k)))
        ((k < 4 || 2 * k > bits)) || printf 'pow2\t%s\t%s\t%s\n' "$type" "${n}x$n" $((1 << (bits - 2 * k)))
        ((3 * k > bits + 1)) || printf 'pow2\t%s\t%s\t%s\n' "$type" "${n}x${n}x$n" $((((1 << bits) - 1 >> 3 * k) + 1))
    done
done
