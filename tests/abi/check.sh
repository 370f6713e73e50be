#!/bin/sh
# Usage: tests/abi/check.sh [--update]
#
# Fails if a program that was built against the baselines in this folder could break: see Stability
# in docs/api.md. --update writes new baselines instead.
set -eu
root=$(CDPATH='' cd -- "$(dirname -- "$0")/../.." && pwd)
. "$root/prerequisites.sh"
case $* in
'' | --update) mode=$* ;;
*) echo "Usage: $0 [--update]" >&2 && exit 2 ;;
esac
require abigail-tools
cd "$root"
out=build-abi

# abidw tells public headers from private ones by file name alone, and lib/ has a data.h too. So
# the debug information calls that one private-data.h.
flags=
for module in lib/*/; do
    flags="$flags -fdebug-prefix-map=../$module=private-"
done
build $out -Dbuildtype=debug -Dauto_features=disabled -Dsignal=enabled -Dc_args="$flags"

# check NAME LIBRARY PREFIX, where PREFIX begins the names of the library's option calls.
check() {
    baseline=tests/abi/$1
    # Without it abidiff compares names only, and passes.
    readelf --sections "$2" | grep -q '\.debug_info' ||
        { echo "$2 has no debug information" >&2 && exit 1; }
    abidw --headers-dir include/rogsure --drop-private-types --exported-interfaces-only \
        --no-architecture --no-comp-dir-path --no-corpus-path --no-elf-needed --no-show-locs \
        --short-locs --type-id-style hash --out-file "$out/$1.abi" "$2"
    if [ "$mode" = --update ]; then
        cp "$out/$1.abi" "$baseline.abi"
        python3 tests/abi/options.py "$2" "$3" >"$baseline.options"
        return
    fi
    # Any status but 0 fails: a widened parameter sets only the bit for "changed".
    abidiff --no-added-syms --no-default-suppression "$baseline.abi" "$out/$1.abi"
    python3 tests/abi/options.py "$2" "$3" "$baseline.options"
    echo "$1 keeps its ABI and its options"
}

check librogsure $out/lib/librogsure.so rogsure
check librogsure-signal $out/lib/signal/librogsure-signal.so rogsure_signal
