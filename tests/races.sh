#!/bin/sh
# Usage: tests/races.sh
#
# Builds the test of threads and forks in $BUILD_DIR (build-races), and runs it under
# ThreadSanitizer.
set -eu
root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
. "$root/prerequisites.sh"
require libcmocka-dev python3-numpy python3-pytest

out=${BUILD_DIR:-$root/build-races}
[ -f "$out/build.ninja" ] || meson setup "$out" "$root" -Db_sanitize=thread -Doptimization=2 \
    -Dc_args=-g1 -Dsignal=enabled -Dtests=enabled -Dcommand=disabled -Dexamples=disabled >/dev/null
ninja -C "$out" --quiet tests/host/host_process
# OpenBLAS is not instrumented, so the sanitizer cannot see how its own threads take turns.
cd "$out"
OPENBLAS_NUM_THREADS=1 TSAN_OPTIONS=halt_on_error=1 tests/host/host_process
