#!/bin/sh
# Usage: tests/install/from_source.sh [MESON_OPTION...]
#
# Takes the last commit through a git URL and a `meson dist` archive, and installs that to a prefix.
# The examples are then built and run with nothing but pkg-config to find the libraries.
set -eu
root=$(CDPATH='' cd -- "$(dirname -- "$0")/../.." && pwd)
. "$root/prerequisites.sh"
require git xz-utils

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# run_example SOURCE...: the sources are named relative to the examples folder.
run_example() {
    # shellcheck disable=SC2046
    (cd "$root/examples" &&
        "${CC:-cc}" -std=c11 -O1 "$@" -o "$work/example" $(pkg-config --cflags --libs rogsure) -lm)
    LD_LIBRARY_PATH=$prefix/lib "$work/example"
}

git clone --quiet "file://$root" clone
meson setup -Dauto_features=disabled clone/build clone >/dev/null
meson dist -C clone/build --no-tests >/dev/null
mkdir archive
tar -xf clone/build/meson-dist/*.tar.xz -C archive --strip-components 1

root=$work/archive prefix=$work/prefix
build "$root/build" --prefix "$prefix" --libdir lib -Dtests=disabled -Dexamples=disabled "$@"
meson install -C "$root/build" --no-rebuild --quiet
export PKG_CONFIG_PATH="$prefix/lib/pkgconfig"
"$prefix/bin/rogsure" --version
pkg-config --exists rogsure-signal
run_example cluster.c
run_example correlate.c
run_example events/toy.c
run_example events/orbit.c events/sky.c events/trial.c
