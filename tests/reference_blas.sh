#!/bin/sh
# Usage: tests/reference_blas.sh [MESON_OPTION...]
#
# Runs the tests on Debian's reference BLAS and LAPACK, which end the process at a bad argument.
set -eu
root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
. "$root/prerequisites.sh"
require libblas-dev liblapack-dev

# Linking to -lblas leaves the choice to the loader, whose default is the fastest one installed.
libraries=$(pkg-config --variable=libdir blas-netlib)
export LD_LIBRARY_PATH="$libraries/blas:$libraries/lapack"
export BUILD_DIR="${BUILD_DIR:-$root/build-reference}"
"$root/tests/run.sh" -Dblas=blas "$@"
if ldd "$BUILD_DIR/lib/librogsure.so" | grep openblas; then
    echo "The tests ran on OpenBLAS instead" >&2
    exit 1
fi
