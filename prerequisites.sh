# shellcheck shell=sh
# Set-up shared by examples/quickstart.sh, tests/run.sh and .ci/run, which set $root and source it.
# It writes only to standard error.

has_header() {
    echo "#include <$1>" | "${CC:-cc}" -E -x c -
}

# Whether what a Debian package provides is there, however it was installed.
provided() {
    case $1 in
    gcc) command -v "${CC:-cc}" ;;
    g++) command -v "${CXX:-c++}" ;;
    libc6-dev) has_header stdio.h ;;
    ninja-build) command -v ninja ;;
    libopenblas-dev) pkg-config --exists openblas || pkg-config --exists cblas ;;
    liblapacke-dev) pkg-config --exists lapacke || has_header lapacke.h ;;
    libarchive-dev) pkg-config --exists libarchive ;;
    libcsv-dev) has_header csv.h ;;
    libkissfft-dev) pkg-config --exists kissfft-float ;;
    libmatio-dev) pkg-config --exists matio ;;
    libmpg123-dev) pkg-config --exists libmpg123 ;;
    libpng-dev) pkg-config --exists libpng ;;
    libsndfile1-dev) pkg-config --exists sndfile ;;
    libopenmpi-dev) pkg-config --exists ompi-c ;;
    openmpi-bin) command -v mpirun ;;
    libcmocka-dev) pkg-config --exists cmocka ;;
    python3-numpy | python3-pytest) # the tests need both in one interpreter
        python3 -c 'import numpy, pytest' || /usr/bin/python3 -c 'import numpy, pytest'
        ;;
    python3-venv) python3 -c 'import ensurepip' ;;
    xz-utils) command -v xz ;;
    abigail-tools) command -v abidiff ;;
    libblas-dev) pkg-config --exists blas-netlib ;;
    liblapack-dev) pkg-config --exists lapack-netlib ;;
    libclang-rt-dev) test -f "$(clang -print-file-name="libclang_rt.fuzzer-$(uname -m).a")" ;;
    llvm) command -v llvm-symbolizer ;;
    locales) test -f /usr/share/i18n/locales/de_DE ;;
    *) command -v "$1" ;;
    esac >/dev/null 2>&1
}

apt_get() {
    set -- env DEBIAN_FRONTEND=noninteractive apt-get -qq "$@"
    [ "$(id -u)" -eq 0 ] || set -- sudo "$@"
    "$@" </dev/null >&2
}

# require [PACKAGE...]: installs what is missing of these and of the build's own needs.
require() {
    missing=
    for package in gcc libc6-dev meson ninja-build pkg-config libopenblas-dev liblapacke-dev \
        libkissfft-dev libarchive-dev libcsv-dev libmatio-dev libmpg123-dev libpng-dev \
        libsndfile1-dev "$@"; do
        provided "$package" || missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    if command -v apt-get >/dev/null; then
        echo "Installing:$missing" >&2
        # One unreachable source fails the update, yet need not stop the installation.
        apt_get update || true
        # shellcheck disable=SC2086
        apt_get install -y --no-install-recommends $missing && return 0
    fi
    echo "Install these packages (Debian's names), then run this again:$missing" >&2
    exit 1
}

# build FOLDER [MESON_OPTION...]: configures and compiles, quietly unless that fails.
build() {
    folder=$1
    shift
    echo "Building in $folder" >&2
    [ ! -f "$folder/build.ninja" ] || set -- --reconfigure "$@"
    if ! log=$(meson setup "$@" "$folder" "${root:?}" 2>&1 && ninja -C "$folder" 2>&1); then
        printf '%s\n' "$log" >&2
        exit 1
    fi
}
