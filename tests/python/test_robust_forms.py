"""The forms for missing entries against SciPy's linprog, and the examples on stand-in data."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.preprocessing import normalize

import rogsure

EXAMPLES = Path(__file__).parents[2] / "examples" / "robust_ssc"
READS = {
    "motion": ["mocap86_01"],
    "missing": ["cancer_leukemia", "cancer_novartis", "cancer_stjude"],
    "affine": ["hopkins_1R2RC", "hopkins_cars10", "hopkins_oc1R2RC", "yaleb_48x42", "coil20_32x32"],
}


@pytest.mark.parametrize("gaps", ["shared", "per-sample"])
def test_gaps_reach_the_program_unfilled(views, gaps):
    x = views[1][:60]
    seen = np.random.default_rng(0).random(x.shape) > 0.3
    (w,), report = rogsure.coefficients(
        np.where(seen, x, np.nan), method="robust-ssc", robust_gaps=gaps
    )
    for i in range(5):
        y = normalize(x * seen * (seen[i] if gaps == "per-sample" else 1))
        others = np.delete(y, i, axis=0)
        gram = others @ others.T / seen.mean()
        np.fill_diagonal(gram, 1)
        g = others @ y[i] / seen.mean() ** (0.5 if gaps == "per-sample" else 1)
        bounds = np.concatenate([g, -g]) + report["robust_lambda"]
        exact = linprog(np.ones(2 * len(g)), np.block([[gram, -gram], [-gram, gram]]), bounds)
        assert abs(w.toarray()[i]).sum() == pytest.approx(exact.fun, rel=1e-5)


def run(example, folder):
    return subprocess.run(
        [sys.executable, "-B", EXAMPLES / f"{example}.py", folder / "picture.png"],
        env=os.environ | {"ROGSURE_DATA_DIR": str(folder)},
        capture_output=True,
        text=True,
        check=False,
    )


@pytest.mark.parametrize("example", READS)
def test_an_example_draws_its_picture(example, views, truth, tmp_path):
    count = 240 if example == "motion" else 40
    for name in READS[example]:
        (tmp_path / name).mkdir()
        x = views[1][:count]
        for part, values in {"view0": x, "labels": truth[:count], "mask": abs(x) > 0.1}.items():
            np.save(tmp_path / name / part, values)
    result = run(example, tmp_path)
    assert result.returncode == 0, result.stderr
    assert (tmp_path / "picture.png").read_bytes().startswith(b"\x89PNG")


def test_an_example_names_the_data_it_lacks(tmp_path):
    result = run("motion", tmp_path)
    assert result.returncode == 1
    assert "Set ROGSURE_DATA_DIR to a folder that holds mocap86_01/view0.npy" in result.stderr
