"""Every test runs the built command, in a folder of its own."""

import os
import subprocess

import numpy as np
import pytest


@pytest.fixture
def rogsure(tmp_path, monkeypatch):
    """Runs a command line, and checks its exit status. One that fails rarely `prints`."""
    monkeypatch.chdir(tmp_path)

    def run(line, status=0, *, prints=False, **options):
        done = subprocess.run(
            [os.environ["ROGSURE_COMMAND"], *line.split()],
            **{"stdout": subprocess.PIPE, **options},
            stderr=subprocess.PIPE,
            text=True,
            check=False,
        )
        assert done.returncode == status, done.stderr
        assert status == 0 or prints or not done.stdout
        return done

    return run


@pytest.fixture
def sensors(rogsure):
    """Three planes in two views: a.npy, b.npy and truth.npy, and the same with the prefix new_."""
    random = np.random.default_rng(0)
    truth = random.integers(3, size=180)
    arrays = {"truth": truth}
    for name, features in [("a", 30), ("b", 20)]:
        bases = random.normal(size=(3, 2, features))
        arrays[name] = np.einsum("id,idf->if", random.normal(size=(180, 2)), bases[truth])
    for name, array in arrays.items():
        np.save(name, array[:150])
        np.save(f"new_{name}", array[150:])
