import numpy as np
import pytest

import rogsure

CLUSTERS = 4


def draw(samples, seed):
    """Two views of a union of 3-dimensional subspaces, which every seed shares."""
    bases, random = np.random.default_rng(0), np.random.default_rng(seed)
    truth = random.permutation(samples) % CLUSTERS
    views = []
    for width in (20, 30):
        basis = bases.standard_normal((CLUSTERS, 3, width))
        view = np.einsum("nd,ndm->nm", random.standard_normal((samples, 3)), basis[truth])
        views.append(view + 0.01 * random.standard_normal(view.shape))
    return views, truth


@pytest.fixture(scope="session")
def views():
    return draw(240, seed=1)[0]


@pytest.fixture(scope="session")
def truth():
    return draw(240, seed=1)[1]


@pytest.fixture(scope="session")
def unseen():
    return draw(100, seed=2)


@pytest.fixture(scope="session")
def model(views):
    return rogsure.RoGSuRe(n_clusters=CLUSTERS).fit(views)
