import pickle

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer
from sklearn.utils.estimator_checks import parametrize_with_checks

import rogsure
from rogsure._config import CLUSTERING_OPTIONS
from rogsure.metrics import accuracy, matching

GRAPH_METHODS = [rogsure.RoGSuRe, rogsure.RoSuRe, rogsure.JSSC]
COMPARISONS = [rogsure.MSSC, rogsure.MLRR, rogsure.KMSSC, rogsure.KMLRR, rogsure.LTMSC]
COMPARISONS += [rogsure.RobustSSC, rogsure.KNNSpectral]
BASELINES = [rogsure.KMeans, rogsure.GaussianMixture, rogsure.HCA]


@pytest.mark.filterwarnings("ignore::rogsure.FitWarning")
@parametrize_with_checks(
    [kind() for kind in [*GRAPH_METHODS, *COMPARISONS, *BASELINES, rogsure.SubspaceClassifier]],
)
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize("method", GRAPH_METHODS)
@pytest.mark.parametrize("n_clusters", [4, None])
def test_fit_and_predict(method, n_clusters, views, truth, unseen):
    model = method(n_clusters).fit(views)
    assert model.n_clusters_ == 4
    assert accuracy(truth, model.labels_) == 1
    classes = matching(truth, model.labels_)
    assert [classes[label] for label in model.predict(unseen[0])] == list(unseen[1])


@pytest.mark.parametrize("kind", COMPARISONS)
def test_a_comparison_method_fits_and_predicts(kind, views, truth, unseen):
    model = kind(4).fit(views)
    assert accuracy(truth, model.labels_) == 1
    classes = matching(truth, model.labels_)
    assert [classes[label] for label in model.predict(unseen[0])] == list(unseen[1])
    named = rogsure.Clustering(4, method=kind._method).fit(views)
    assert (named.coefficients_[1] != model.coefficients_[1]).nnz == 0


def test_robust_ssc_removes_outliers_on_request(views, truth):
    random = np.random.default_rng(0)
    mixed = [np.vstack([random.normal(size=(3, view.shape[1])), view]) for view in views]
    kept = rogsure.RobustSSC(4).fit(mixed)
    assert list(np.flatnonzero(kept.report_["outliers"])) == [0, 1, 2]
    assert kept.labels_.min() == 0
    labels = rogsure.RobustSSC(robust_outliers="remove").fit_predict(mixed)
    assert list(labels[:3]) == [-1] * 3
    assert accuracy(truth, labels[3:]) == 1


@pytest.mark.parametrize(
    ("kind", "name"), list(zip(BASELINES, ["kmeans", "gmm", "hca"], strict=True))
)
def test_a_baseline_is_its_method(kind, name, views):
    model = kind(4).fit(views)
    assert np.array_equal(model.labels_, rogsure.Clustering(4, method=name).fit_predict(views))
    assert model.coefficients_ is None
    assert model.affinity_matrix_ is None


def test_graphs_are_sparse_and_stay_within_clusters(model, truth):
    assert len(model.coefficients_) == 2
    for matrix in [*model.coefficients_, model.affinity_matrix_]:
        assert sparse.issparse(matrix)
        edges = abs(matrix).tocoo()
        assert edges.data[truth[edges.row] == truth[edges.col]].sum() > 0.95 * edges.data.sum()
    assert (model.affinity_matrix_ != model.affinity_matrix_.T).nnz == 0


@pytest.mark.filterwarnings("ignore:.*far worse")
def test_scores_and_confidence(model, unseen):
    views = unseen[0]
    assert np.array_equal(model.transform(views).argmax(axis=1), model.predict(views))
    noise = [np.random.default_rng(0).standard_normal(view.shape) for view in views]
    assert model.score_samples(noise).max() < 0.1 < np.median(model.score_samples(views))
    assert (model.uos_.predict(noise, min_confidence=0.1) == -1).all()


def test_every_option_survives_clone():
    parameters = {name: f"value of {name}" for name in CLUSTERING_OPTIONS} | {"verbose": True}
    assert clone(rogsure.Clustering(**parameters)).get_params() == parameters
    assert rogsure.RoGSuRe().get_params().keys() == parameters.keys() - {"method"}


def test_estimators_list_only_their_own_options():
    assert not [name for name in rogsure.Clustering().get_params() if name.startswith("m2cc_")]
    assert "rho" not in rogsure.M2CC().get_params()
    with pytest.raises(TypeError, match="RoGSuRe does not take 'm2cc_kappa'"):
        rogsure.RoGSuRe(m2cc_kappa=1)


def test_options_reach_the_library(views):
    model = rogsure.RoGSuRe(4, view_weights=np.array([1, 0]), nonnegative=True, n_jobs=-1)
    model.set_params(gamma=np.float64(12.5), pca=[0, 12], search="exact")
    report = clone(model).fit(views).report_
    assert (report["gamma"], report["nonnegative"], report["search"]) == (12.5, 1, "exact")
    assert list(report["view_weights"]) == [1, 0]


@pytest.mark.parametrize("make", [np.random.RandomState, np.random.default_rng])
def test_a_random_generator_gives_the_seed(make, views):
    first, same, other = (
        rogsure.KMeans(random_state=make(seed)).fit_predict(views) for seed in (1, 1, 2)
    )
    assert np.array_equal(first, same)
    assert not np.array_equal(first, other)


def test_bad_options(views):
    with pytest.raises(TypeError, match="no option named 'rhoo'"):
        rogsure.RoGSuRe(rhoo=1)
    with pytest.raises(TypeError, match="random_state"):
        rogsure.RoGSuRe(seed=1)
    with pytest.raises(TypeError, match="does not take 'method'"):
        rogsure.KMeans(method="gmm")
    with pytest.raises(TypeError, match="does not take 'n_clusters'"):
        rogsure.SubspaceClassifier(n_clusters=2)
    with pytest.raises(ValueError, match="'rho' takes a number"):
        rogsure.RoGSuRe(rho=-1).fit(views)
    with pytest.raises(ValueError, match="memory_limit"):
        rogsure.HCA(memory_limit=100).fit(views)


def test_a_failed_fit_leaves_no_model(views):
    model = rogsure.RoGSuRe(4).fit(views)
    with pytest.raises(ValueError, match="only 240"):
        model.set_params(n_clusters=241).fit(views)
    with pytest.raises(NotFittedError):
        model.predict(views)


def test_a_doubtful_fit_warns_at_the_callers_line(views):
    with pytest.warns(rogsure.FitWarning) as caught:
        report = rogsure.RoGSuRe(4, solver="admm", admm_iterations=2).fit(views).report_
    assert report["converged"] == 0
    assert [str(warning.message) for warning in caught] == report.warnings
    assert caught[0].filename == __file__


def test_pipeline(views, truth):
    pipeline = make_pipeline(Normalizer(), rogsure.RoGSuRe()).set_params(rogsure__n_clusters=4)
    assert accuracy(truth, pipeline.fit_predict(views[1])) == 1


@pytest.mark.parametrize("copy", [lambda x: x, lambda x: pickle.loads(pickle.dumps(x))])
def test_recovery(copy, views):
    damaged = [view.copy() for view in views]
    damaged[1][7, 3] += 40
    damaged[0][9, 5] = np.nan
    recovery = copy(rogsure.RoGSuRe(4).fit(damaged)).recover(damaged)
    assert recovery.errors[1][7, 3] == pytest.approx(40, abs=0.2)
    assert recovery.clean[0][9, 5] == pytest.approx(views[0][9, 5], abs=0.2)
    np.testing.assert_allclose(recovery.clean[1] + recovery.errors[1], damaged[1], atol=1e-12)


def test_one_array_is_recovered_as_one(views):
    assert rogsure.RoGSuRe(4).fit(views[0]).recover(views[0]).clean.shape == views[0].shape


def test_classifier_with_named_classes(views, truth, unseen):
    names = np.array(["van", "bus", "car", "tram"])
    classifier = rogsure.SubspaceClassifier().fit(views, names[truth])
    assert classifier.score(unseen[0], names[unseen[1]]) == 1
    with pytest.warns(rogsure.FitWarning, match="240 samples have nothing usable"):
        assert set(classifier.predict([view * np.nan for view in views])) == {"bus"}
