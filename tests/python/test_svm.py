"""The Crammer-Singer SVM, against scikit-learn's."""

import numpy as np
import pytest
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.datasets import load_digits, load_wine, make_classification
from sklearn.model_selection import cross_val_score
from sklearn.svm import LinearSVC

import rogsure


def objective(model: LinearSVC, x: NDArray[np.float64], y: NDArray[np.int64]) -> float:
    weights = np.column_stack([model.coef_, model.intercept_])
    scores = x @ model.coef_.T + model.intercept_
    margins = scores - scores[np.arange(len(y)), y, None] + (np.arange(len(weights)) != y[:, None])
    return float(0.5 * np.sum(weights**2) + model.C * margins.max(axis=1).sum())


@pytest.mark.parametrize("c", [0.01, 1])
@pytest.mark.parametrize(("samples", "features", "classes"), [(60, 200, 3), (400, 20, 7)])
def test_reaches_the_objective_of_liblinear(
    samples: int, features: int, classes: int, c: float
) -> None:
    x, y = make_classification(
        samples, features, n_informative=10, n_classes=classes, random_state=0
    )
    ours = rogsure.CrammerSingerSVM(c, scaling="none", gain=1, tolerance=1e-6).fit(x, y)
    theirs = objective(LinearSVC(C=c, multi_class="crammer_singer", random_state=0).fit(x, y), x, y)
    assert 0.99 * theirs <= objective(ours, x, y) <= (1 + 1e-6) * theirs
    assert ours.report_["svm_objective"] == pytest.approx(objective(ours, x, y))


def test_needs_no_scaling_or_tuning() -> None:
    for load, least in ((load_wine, 0.94), (load_digits, 0.9)):
        scores = cross_val_score(rogsure.CrammerSingerSVM(), *load(return_X_y=True), cv=3)
        assert scores.mean() >= least


def test_takes_views_and_named_classes() -> None:
    x, y = load_wine(return_X_y=True)
    names = np.array(["red", "rosé", "white"])[y]
    model = rogsure.CrammerSingerSVM().fit([x[:, :5], x[:, 5:]], names)
    assert np.mean(model.predict([x[:, :5], x[:, 5:]]) == names) > 0.97
    joined = clone(model).fit(x, names)
    np.testing.assert_allclose(joined.predict_proba(x), model.predict_proba([x[:, :5], x[:, 5:]]))
    with pytest.raises(ValueError, match="NaN"):
        joined.predict(x * np.nan)
