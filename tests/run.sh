#!/bin/sh
# Usage: tests/run.sh [MESON_OPTION...]
#
# Installs what is missing, builds in $BUILD_DIR (build-tests) and runs every test.
# Tests on real data are skipped unless ROGSURE_DATA_DIR names their folder.
# The Rust example is skipped unless rustc is there already.
# So is the MPI example without Open MPI.
set -eu
root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
. "$root/prerequisites.sh"

# The tests run in another folder.
case ${ROGSURE_DATA_DIR:-/} in
/*) ;;
*) ROGSURE_DATA_DIR=$PWD/$ROGSURE_DATA_DIR ;;
esac

out=${BUILD_DIR:-$root/build-tests}
require cmake g++ gfortran help2man libcmocka-dev python3-numpy python3-pytest
build "$out" -Dcommand=enabled -Dexamples=enabled -Dsignal=enabled -Dtests=enabled "$@"

status=0
rm -f "$out/meson-logs/testlog.json"
meson test -C "$out" --no-rebuild --print-errorlogs || status=1
python3 "$root/tests/count.py" "$out/meson-logs/testlog.json"
exit $status
