#!/bin/sh
# Runs librogsure and its peers in turn, and prints Markdown tables. Installs what it needs.
#
#     bench/run.sh [THREADS] [SECTION...]   speed; one thread and every section by default
#     bench/run.sh accuracy [SET...]        accuracy on real sets
#     bench/run.sh easy [COUNT]             accuracy on generated inputs that are easy
#     bench/run.sh promises [PROMISE...]    what damaged input costs, beside the promised bounds
#     bench/run.sh mismatch [SET...]        which batches without names get a warning
#
# Each takes --help. Real sets are read from
# $ROGSURE_DATA_DIR. The build and the peers go to $BUILD_DIR, or build-bench.
set -eu
root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
. "$root/prerequisites.sh"
out=${BUILD_DIR:-$root/build-bench}

install() {
    "$out/venv/bin/pip" install --quiet --disable-pip-version-check "$@" >&2
}

require libcmocka-dev python3-venv
build "$out/release" --buildtype=release -Dexamples=disabled -Dbenchmarks=enabled
echo "Installing the Python package and the peers in $out/venv" >&2
python3 -m venv "$out/venv"
install --config-settings=build-dir="$out/package" "$root" -r "$root/bench/requirements.txt"
case ${1:-} in
accuracy | easy | mismatch | promises)
    script=$1
    shift
    exec "$out/venv/bin/python" "$root/bench/$script.py" "$@"
    ;;
esac
install --no-deps mvlearn # its bounds on other packages are years old
exec "$out/venv/bin/python" "$root/bench/compare.py" --build "$out/release" "$@"
