"""Seeing what the command read."""

import numpy as np


def assert_reads_as(rogsure, line, *expected, **options):
    """The cleaned views show every value that was read; float64 in C order is the yardstick."""
    for t, view in enumerate(expected):
        np.save(f"expected{t}", np.ascontiguousarray(view, dtype=float))
    files = " ".join(f"expected{t}.npy" for t in range(len(expected)))
    rogsure(f"fit {files} -k 2 --threads 1 --clean wanted")
    done = rogsure(f"fit {line} -k 2 --threads 1 --clean got", **options)
    assert f"view {len(expected)}:" not in done.stderr
    for t in range(len(expected)):
        np.testing.assert_array_equal(np.load(f"got/view{t}.npy"), np.load(f"wanted/view{t}.npy"))
    return done
