#!/bin/sh
# Usage: tests/fuzz/run.sh [SECONDS] [TARGET]
#
# Installs what is missing, builds in $BUILD_DIR (build-fuzz) and fuzzes TARGET, or each target in
# turn, for SECONDS (600). It stops at a finding: a crash, a leak, ten seconds for one input or
# 128 MB in one allocation. The input is saved beside the corpus, which later runs go on from.
set -eu
root=$(CDPATH='' cd -- "$(dirname -- "$0")/../.." && pwd)
. "$root/prerequisites.sh"

here=$root/tests/fuzz
out=${BUILD_DIR:-$root/build-fuzz}
require clang libclang-rt-dev llvm libcmocka-dev python3-numpy python3-pytest
python=python3
$python -c 'import numpy' 2>/dev/null || python=/usr/bin/python3

# Tracing comparisons would take two thirds of the time in numerical code.
[ -f "$out/build.ninja" ] || CC=clang meson setup "$out" "$root" \
    -Dcommand=enabled -Dsignal=enabled -Dtests=enabled \
    -Db_sanitize=address,undefined -Db_lundef=false -Ddebug=true -Doptimization=1 \
    -Dc_args='-fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp -fno-sanitize-recover=all' \
    -Dc_link_args=-fsanitize=fuzzer-no-link

for target in ${2:-saved npy table options scenario}; do
    ninja -C "$out" "tests/fuzz/fuzz_$target" tests/fuzz/seed_models
    corpus=$out/corpus/$target
    mkdir -p "$corpus"
    if [ "$target" = saved ]; then
        "$out/tests/fuzz/seed_models" "$corpus"
        cp "$root"/tests/models/format1/*.model "$corpus"
    else
        $python "$here/seeds.py" "$target" "$corpus"
    fi
    OPENBLAS_NUM_THREADS=1 UBSAN_OPTIONS=print_stacktrace=1 "$out/tests/fuzz/fuzz_$target" \
        -max_total_time="${1:-600}" -max_len=3000 -timeout=10 -malloc_limit_mb=128 \
        -dict="$here/words/$target.dict" -artifact_prefix="$corpus-" -print_final_stats=1 "$corpus"
done
