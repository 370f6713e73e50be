#!/bin/sh
# Usage: tests/other_blas.sh [BLAS...]
#
# Runs the tests of products, factorisations, threads and forks on other libraries that provide
# BLAS, each asked for two threads. BLAS is one of the names below; the default is all of them.
# They are unpacked in $BUILD_DIR (build-tests), so the system's own BLAS stays as it is.
set -eu
[ $# -gt 0 ] || set -- openblas-openmp openblas-serial blis-openmp blis-pthread mkl
root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
. "$root/prerequisites.sh"
require libcmocka-dev liblapack-dev python3-numpy python3-pytest python3-venv

out=${BUILD_DIR:-$root/build-tests}
programs="tests/linalg_blas tests/linalg_lapack tests/linalg_gate"
[ -f "$out/build.ninja" ] || meson setup "$out" "$root" -Dtests=enabled >/dev/null
cd "$out"
# shellcheck disable=SC2086
ninja --quiet $programs
system=$(pkg-config --variable=libdir lapack-netlib)

# unpack PACKAGE FOLDER
unpack() (
    cd "$2"
    apt-get -qq download "$1" 2>/dev/null || { apt_get update && apt-get -qq download "$1"; }
    dpkg -x "$1"_*.deb .
)

# provide BLAS FOLDER: puts that library in the folder, under the names that the programs load.
provide() {
    mkdir -p "$2"
    case $1 in
    openblas-*)
        unpack "libopenblas0-${1#*-}" "$2"
        ln -sf "$2$system/$1"/* "$2"
        ;;
    blis-*)
        unpack "libblis4-${1#*-}" "$2"
        ln -sf "$2$system/$1/libblas.so.3" "$system/lapack/liblapack.so.3" "$2"
        ln -sf libblas.so.3 "$2/libopenblas.so.0"
        ;;
    mkl)
        python3 -m venv "$2/venv"
        "$2/venv/bin/pip" install --quiet --disable-pip-version-check --no-deps mkl intel-openmp
        ln -sf "$2"/venv/lib/lib*.so* "$2"
        for name in libblas.so.3 liblapack.so.3 liblapacke.so.3 libopenblas.so.0; do
            ln -sf "$2"/venv/lib/libmkl_rt.so.* "$2/$name"
        done
        ;;
    *) echo "Unknown BLAS: $1" >&2 && exit 2 ;;
    esac
}

for blas; do
    folder=$PWD/other-blas/$blas
    [ -e "$folder/libopenblas.so.0" ] || provide "$blas" "$folder"
    for program in $programs; do
        echo "$program on $blas"
        log=$(LD_LIBRARY_PATH=$folder OMP_NUM_THREADS=2 timeout 300 "$program" 2>&1) ||
            { printf '%s\n' "$log" >&2 && exit 1; }
    done
    if LD_LIBRARY_PATH=$folder ldd "$program" | grep blas | grep -vF "$folder/"; then
        echo "The tests ran on the system's BLAS instead" >&2
        exit 1
    fi
done
