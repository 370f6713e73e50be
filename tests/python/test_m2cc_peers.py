"""KMCCA against cca-zoo, on the same kernels and under the same regularisation."""

import numpy as np
import pytest
from cca_zoo.nonparametric import KCCA
from numpy.testing import assert_allclose

import rogsure


@pytest.mark.parametrize("route", ["exact", "low-rank"])
@pytest.mark.parametrize("kernels", [["rbf", "rbf"], ["linear", "rbf", "polynomial"]])
def test_correlations_and_new_features_agree(kernels, route):
    n, kappa, count = 300, 0.01, 5
    random = np.random.default_rng(0)
    signals = random.standard_normal((n + 50, 6))
    views = [np.tanh(signals @ random.standard_normal((6, 8))) / 3 for _ in kernels]
    views = [x + 0.1 * random.standard_normal(x.shape) for x in views]
    views = [x - x[:n].mean(0) for x in views]  # as cca-zoo would, before its polynomial
    train, new = [x[:n] for x in views], [x[n:] for x in views]

    same = {"kappa": kappa, "pairs": "distinct", "scaling": "literal", "width": 1}
    ours = rogsure.KMCCA(count, kernels=",".join(kernels), route=route, **same).fit(train)
    gammas = [0.5 if kernel == "rbf" else 1.0 for kernel in kernels]
    shrinkage = n * kappa / (n * kappa + n - 1)
    theirs = KCCA(count, shrinkage=shrinkage, kernel=kernels, gamma=gammas, degree=2).fit(train)

    scores = np.array(theirs.transform(train))
    expected = [np.corrcoef(scores[:, :, c]) for c in range(count)]
    assert_allclose(ours.correlations_, expected, atol=1e-7 if route == "exact" else 1e-4)
    for view, features in enumerate(theirs.transform(new)):
        mine = ours.transform_view(new[view], view)
        assert_allclose(abs(np.corrcoef(mine.T, features.T).diagonal(count)), 1, atol=1e-6)
