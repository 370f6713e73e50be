#!/bin/sh
# Usage: tests/python/run.sh [PYTEST_OPTION...]
#
# Builds a wheel and tries it in a fresh virtual environment. Then repairs it, so that it carries
# its own BLAS, and runs the tests on that. ROGSURE_COMMAND may name the command, to exchange files
# with.
set -eu
root=$(CDPATH='' cd -- "$(dirname -- "$0")/../.." && pwd)
. "$root/prerequisites.sh"
require git python3-venv

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
python3 -m venv venv
export PATH="$work/venv/bin:$PATH" PIP_QUIET=1 PIP_DISABLE_PIP_VERSION_CHECK=1

echo "A wheel, with only its own dependencies"
pip wheel --no-deps --wheel-dir built "$root"
pip install --no-compile built/*.whl
python "$root/examples/cluster.py"
python -c 'import rogsure; rogsure.features.audio([[0.5, -0.5, 0.1] * 999], 8000, detect="off")'

echo "The same wheel, repaired"
pip install --no-compile auditwheel matplotlib patchelf pytest python_speech_features cca-zoo
auditwheel repair --wheel-dir repaired built/*.whl 2>repair.log || { cat repair.log >&2 && exit 1; }
pip install --no-deps --force-reinstall repaired/*.whl
ROGSURE_REPAIRED_WHEEL=1 python -B -m pytest -q -p no:cacheprovider "$root/tests/python" "$@"
