#!/bin/sh
# Usage: examples/quickstart.sh [VIEW...] [FLAGS]
#
# Installs what is missing, builds, and runs `rogsure fit` with these arguments.
# Without a VIEW it clusters generated data from two sensors.
set -eu
root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
. "$root/prerequisites.sh"

# A view is any argument that is neither a flag nor a flag's value.
names_a_view() {
    while [ $# -gt 0 ]; do
        case $1 in
        --json | --help | -h | --*=* | -k?* | --) ;;
        -*) [ $# -eq 1 ] || shift ;;
        *) return 0 ;;
        esac
        shift
    done
    return 1
}

out=${BUILD_DIR:-$root/build-quickstart}
# shellcheck disable=SC2119
require
build "$out" -Dcommand=enabled -Dexamples=enabled -Dtests=disabled

if ! names_a_view "$@"; then
    echo "No view given: generating four kinds of vehicle, seen by two sensors" >&2
    (cd "$out" && examples/write_sensors)
    set -- "$out/audio.csv" "$out/magnetic.csv" --truth "$out/truth.csv" "$@"
fi
exec "$out/lib/cli/rogsure" fit "$@"
