#!/usr/bin/env bash
# Prints problems for skipfft_sample.
#
#   tools/calibration/suite.sh SKIPFFT SEED            for compiled kernels
#   tools/calibration/suite.sh SKIPFFT SEED long       the same, but only long transforms and primes
#   tools/calibration/suite.sh SKIPFFT SEED everyday   the same, but only smooth shapes of 1 to 48 MiB
#   tools/calibration/suite.sh SKIPFFT SEED tiles      the same, but only large tiles and large radices
#   tools/calibration/suite.sh SKIPFFT SEED fused      the same, but only fused work
#   tools/calibration/suite.sh SKIPFFT SEED generic    for the generic ones: problems that fit the L2
#
# The powers of two are too few to draw at random, and too common to leave out. Rows run so close to
# a copy that a few percent decide them, which takes many samples.
set -euo pipefail

# 512 MiB hold 2^bits elements of a type.
bits_of() {
    case $1 in
    r2c | c2r) echo 27 ;;
    z2z) echo 25 ;;
    *) echo 26 ;;
    esac
}

print_case() {
    local elements=$((1 << $(bits_of "$1")))
    printf 'calibration\t%s\t%s\t%s\n' "$1" "$2" $(((elements - 1) / (${2//x/*}) + 1))
}

print_rows() {
    local n rest p smooth count=0 others=0 types=(c2c r2c c2c c2r r2c z2z c2c d2z r2c z2d)
    for ((n = 96; n <= 9000; n++)); do
        rest=$n
        for p in 2 3 5 7; do while ((rest % p == 0)); do ((rest /= p)); done; done
        smooth=$((rest == 1))
        for p in 11 13 17 19 23 29 31; do while ((rest % p == 0)); do ((rest /= p)); done; done
        if ((smooth || (rest == 1 && others++ % 12 == 0))); then
            print_case "${types[count++ % 10]}" "$n"
        fi
    done
    for type in c2c r2c c2r z2z d2z z2d; do
        for ((n = 256; n <= 16384; n *= 2)); do print_case $type $n; done
    done
}

print_singles() {
    local type k x y
    for type in c2c r2c c2r z2z; do
        for ((k = 19; k <= 25; k++)); do
            x=$(((k + 2) / 3)) y=$(((k + 1) / 3))
            printf 'calibration\t%s\t%s\t1\n' $type $((1 << k)) $type "$((1 << k / 2))x$((1 << (k + 1) / 2))" \
                $type "$((1 << k / 3))x$((1 << y))x$((1 << x))"
        done
    done
}

print_small() {
    local type k types=(c2c r2c c2r z2z d2z z2d) n
    for ((k = 0; k < 60; k++)); do
        type=${types[k % 6]} n=$((k % 7 ? (2 + k % 11) * (2 + k % 9) : 17 + k))
        printf 'latency\t%s\t%s\t%s\n' "$type" $((n * n * (1 + k % 3 * 4) * 5)) 1 c2c $(((8 + k % 13) * (9 + k % 8) * (20 + k % 5 * 10))) $((k % 3 * 40 + 1)) \
            "$type" $((n * 12)) $((1 << k % 12)) \
            "$type" "$((n * 6))x$((n * 5))" 1 "$type" "$((n / 2 * 2))x${n}x$n" 1
    done | "$1" bench --device sim /dev/stdin --random 400 --seed "$2" --list
}

print_powers_of_two() {
    local type bits k n
    for type in c2c r2c c2r z2z d2z z2d; do
        bits=$(bits_of $type)
        for ((k = 3; k <= bits; k++)); do
            n=$((1 << k))
            print_case $type $n
            ((k < 4 || 2 * k > bits)) || print_case $type "${n}x$n"
            ((3 * k > bits + 1)) || print_case $type "${n}x${n}x$n"
        done
    done
}

# Convolutions, cosine and short-time transforms, at lengths of 2^k times 1, 3/2, 5/4 or 25/16.
print_fused() {
    local k n m batch frames hop mantissas=(16 16 24 20 25) modes=(causal circular full)
    for ((k = 0; k < 40; k++)); do
        n=$((mantissas[RANDOM % 5] << (4 + RANDOM % 12))) batch=$(((1 << (k % 4 ? 27 : 22)) / n + 1))
        printf 'causal\tconv\t%s\t%s\tmode=causal filter_shape=1,%s\n' $n $batch $n
        n=$((mantissas[RANDOM % 5] << (4 + RANDOM % 6))) m=$((mantissas[RANDOM % 5] << (1 + RANDOM % 4)))
        case $((k % 8)) in
        0 | 1) printf 'dct\tr2r\t%s\t%s\tr2r=dct%s\n' $((n << k / 4)) $(((1 << 27 - k / 4) / n)) $((2 + RANDOM % 3)) ;;
        2 | 3) printf 'dct\tr2r\t%s\t%s\tr2r=dct%s,dct2\n' "$((m * 2))x$((m * 2))" $(((1 << 25) / m / m)) $((2 + k % 2)) ;;
        4 | 5) printf 'volume\tconv\t%s\t%s\tmode=%s filter_shape=1,15,15,15\n' "${m}x${m}x$m" $(((1 << 27) / m ** 3)) "${modes[k % 3]}" ;;
        *) printf 'image\tconv\t%s\t%s\tmode=%s filter_shape=1,25,25\n' "$((m * 4))x$((m * 4))" $(((1 << 23) / m / m)) "${modes[k % 3]}" ;;
        esac
        n=$((mantissas[RANDOM % 5] << (4 + RANDOM % 4))) frames=$((200 + RANDOM % 800))
        hop=$((n / (2 + RANDOM % 3))) batch=$(((1 << (k % 2 ? 26 : 23)) / frames / hop))
        printf '%s\t%s\t%s\t%s\taxes=1 hop=%s margin=%s signal_length=%s ' "frames$((k % 3))" \
            "$( ((k % 3)) && echo r2c || echo c2r)" "${frames}x$n" $batch $hop $((n / 2)) $((hop * (frames - 1)))
        case $((k % 3)) in
        0) echo overlap_add divide_by_envelope out_factor_strides=0,0,1 ;;
        1) echo frame_input pad=reflect in_factor_strides=0,0,1 ;;
        2) echo frame_input pad=reflect in_factor_strides=0,0,1 output=power ;;
        esac
    done
}

# Cosine transforms of planes, whose two passes may be pipelined.
print_planes() {
    local k x y mantissas=(16 16 24 20 25 18)
    for ((k = 0; k < 24; k++)); do
        x=$((mantissas[RANDOM % 6] << (2 + RANDOM % 5))) y=$((mantissas[RANDOM % 6] << (2 + RANDOM % 5)))
        printf 'planes\tr2r\t%s\t%s\tr2r=dct%s,dct%s\n' "${y}x$x" $(((1 << 27) / x / y)) $((2 + k % 5 / 2)) $((2 + k % 5 / 2))
    done
}

# Sets n to a random length from $1 to 2 * $1, with the prime factor $2 and others up to 13.
draw_length() {
    local factors=(2 2 2 2 2 3 3 3 5 5 7 7 11 13)
    while ((n = $2)); do
        while ((n < $1)); do ((n *= factors[RANDOM % 14])); done
        ((n > 2 * $1)) || return 0
    done
}

# One pass that arithmetic limits: long rows, large prime radices, and Rader's or Bluestein's method.
print_tiles() {
    local k n m types=(c2c r2c c2c c2r z2z r2c c2c) primes=(17 19 23 29 31 37 41 43 47)
    for ((k = 0; k < 70; k++)); do
        draw_length $((5000 << k % 4)) 1
        print_case "${types[k % 7]}" "$n"
        draw_length $((600 << k % 5)) $((primes[RANDOM % 9] * (k % 3 ? 1 : primes[RANDOM % 3])))
        print_case "${types[k % 7]}" "$n"
        draw_length 60 "${primes[RANDOM % 9]}"
        m=$n
        ((k % 2)) || draw_length 60 "${primes[RANDOM % 9]}"
        print_case "${types[k % 4]}" "${m}x$n"
        for m in 1 2; do
            n=$(((600 + RANDOM % 600) << k % 4))
            until [[ $(factor $n) =~ ^$n:\ $n$ ]]; do ((n++)); done
            print_case "${types[m == 1 ? 0 : k % 7]}" "$n"
        done
    done
}

if [[ ${3-} == generic ]]; then
    print_small "$1" "$2"
    "$1" bench --device sim --class everyday --random 150 --seed "$2" --list | tail -n +2
    exit
fi

if [[ ${3-} == everyday ]]; then
    "$1" bench --device sim --class everyday --random 1200 --seed "$2" --list | awk '$1 !~ /any|pow2/'
    exit
fi

RANDOM=$2
printf 'class\ttype\tshape\tbatch\toptions\n'
if [[ ${3-} == tiles ]]; then
    print_tiles
    exit
fi
if [[ ${3-} == fused ]]; then
    for _ in 1 2 3; do print_fused; done
    exit
fi
if [[ ${3-} == long ]]; then
    {
        "$1" bench --device sim --class batched --random 720 --seed "$2" --list | tail -n +2
        print_powers_of_two | awk -v seed="$2" '(NR + seed) % 2'
    } | awk '{ points = 1; for (i = split($3, sides, "x"); i > 0; i--) points *= sides[i] }
             points * $4 > 2 ^ 23 && (points > 12000 || $1 == "prime")'
    print_fused | sed -n 1,60p
    print_planes
    exit
fi
"$1" bench --device sim --class batched --random 720 --seed "$2" --list | awk 'NR > 1 && $1 != "headline"'
"$1" bench --device sim --class everyday --random 240 --seed "$2" --list | tail -n +2
print_fused
# An odd and an even seed share these out between them.
{
    print_powers_of_two
    print_rows
    print_singles
} | awk -v seed="$2" '(NR + seed) % 2'
