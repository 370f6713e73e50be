#!/bin/sh
# Usage: tests/coverage.sh
#
# Runs the tests with counters, prints the line coverage of the C in lib/, and fails below 90%.
set -eu
root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
. "$root/prerequisites.sh"
require gcovr

export BUILD_DIR="$root/build-coverage"
rm -rf "$BUILD_DIR"
env -u ROGSURE_DATA_DIR "$root/tests/run.sh" -Db_coverage=true -Dc_args=-fprofile-update=atomic \
    -Doptimization=1 -Dbenchmarks=disabled
cd "$BUILD_DIR"
gcovr --root "$root" --filter "$root/lib/" --fail-under-line 90 .
