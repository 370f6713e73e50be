#!/bin/sh
# Usage: tests/python/run.sh [PYTEST_OPTION...]
#
# Installs the package in a fresh virtual environment by each route, and runs the tests on the last:
# a wheel that carries its own BLAS. ROGSURE_COMMAND may name the command, to exchange files with.
set -eu
root=$(CDPATH='' cd -- "$(dirname -- "$0")/../.." && pwd)
. "$root/prerequisites.sh"
require git python3-venv

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
python3 -m venv venv
export PATH="$work/venv/bin:$PATH" PIP_QUIET=1 PIP_DISABLE_PIP_VERSION_CHECK=1

for source in "$root" "git+file://$root"; do
    echo "pip install $source"
    pip install --no-compile "$source"
    python "$root/examples/cluster.py"
    python -c 'import rogsure; rogsure.features.audio([[0.5, -0.5, 0.1] * 999], 8000, detect="off")'
    pip uninstall --yes rogsure
done

echo "A repaired wheel"
pip install --no-compile auditwheel matplotlib patchelf pytest python_speech_features cca-zoo
pip wheel --no-deps --wheel-dir built "$root"
auditwheel repair --wheel-dir repaired built/*.whl 2>repair.log || { cat repair.log >&2 && exit 1; }
pip install repaired/*.whl
ROGSURE_REPAIRED_WHEEL=1 python -B -m pytest -q -p no:cacheprovider "$root/tests/python" "$@"
