import os
import pickle
import subprocess

import numpy as np
import pytest
from sklearn.decomposition import KernelPCA
from sklearn.exceptions import NotFittedError
from sklearn.metrics import pairwise_distances_argmin
from sklearn.model_selection import GridSearchCV
from sklearn.utils.estimator_checks import parametrize_with_checks

import rogsure
from rogsure.metrics import accuracy

NAMES = np.array(["bus", "lorry, heavy", "Kübelwagen", "007"])


@pytest.mark.filterwarnings("ignore::rogsure.FitWarning")
@parametrize_with_checks([rogsure.KPCA()])  # the checks give one view, which only KPCA takes
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize("kind", [rogsure.M2CC, rogsure.KMCCA, rogsure.KCCA, rogsure.KPCA])
def test_classes_come_back_as_given_and_leave_the_features_alone(kind, views, truth, unseen):
    model = kind(12).fit(views, NAMES[truth])
    assert model.score(unseen[0], NAMES[unseen[1]]) > 0.9
    assert np.array_equal(model.transform(unseen[0]), kind(12).fit(views).transform(unseen[0]))


@pytest.mark.parametrize("fusion", ["sum", "stack"])
@pytest.mark.parametrize("distance", ["euclidean", "cosine"])
def test_predict_names_the_nearest_training_sample(fusion, distance, views, unseen):
    model = rogsure.M2CC(3, fusion=fusion, distance=distance).fit(views, np.arange(240) // 2)
    features = model.transform(unseen[0]), model.transform(views)
    nearest = pairwise_distances_argmin(*features, metric=distance)
    assert np.array_equal(model.predict(unseen[0]), nearest // 2)


def test_fusion_joins_the_views_own_features(views):
    model = rogsure.M2CC(5).fit(views)
    each = [model.transform_view(view, t) for t, view in enumerate(views)]
    assert np.allclose(model.transform(views), sum(each))
    assert np.allclose(model.set_params(fusion="stack").transform(views), np.hstack(each))
    assert len(model.get_feature_names_out()) == 10
    correlations = np.diag(np.corrcoef(*each, rowvar=False), 5)
    assert np.allclose(model.correlations_[:, 0, 1], correlations)


def test_kpca_is_that_of_scikit_learn(views, unseen):
    ours = rogsure.KPCA(6, kernels="linear", scaling="literal").fit(views).transform(unseen[0])
    theirs = KernelPCA(6).fit(np.hstack(views)).transform(np.hstack(unseen[0]))
    assert np.allclose(abs(ours), abs(theirs))


def test_the_features_feed_rogsure(views, truth, unseen):
    m2cc = rogsure.M2CC(12, kernels="linear")
    model = rogsure.RoGSuRe(4).fit(m2cc.fit_transform(views))
    assert accuracy(truth, model.labels_) > 0.97
    assert accuracy(unseen[1], model.predict(m2cc.transform(unseen[0]))) > 0.97


def test_a_grid_search_sets_the_parameters(views, truth):
    search = GridSearchCV(rogsure.KPCA(), {"n_components": [1, 12]}, cv=2).fit(views[0], truth)
    assert search.best_params_ == {"n_components": 12}


@pytest.mark.parametrize("classes", [NAMES, np.array([-1, 10, 2, 0]), None])
def test_saving_and_pickling(classes, views, truth, unseen, tmp_path):
    model = rogsure.M2CC(8).fit(views, None if classes is None else classes[truth])
    model.save(tmp_path / "m")
    for copy in rogsure.M2CC.load(tmp_path / "m"), pickle.loads(pickle.dumps(model)):
        assert np.array_equal(copy.transform(unseen[0]), model.transform(unseen[0]))
        assert np.array_equal(copy.eigenvalues_, model.eigenvalues_)
        if classes is None:
            with pytest.raises(ValueError, match="give y to fit"):
                copy.predict(unseen[0])
        else:
            assert np.array_equal(copy.predict(unseen[0]), model.predict(unseen[0]))


@pytest.mark.skipif("ROGSURE_COMMAND" not in os.environ, reason="ROGSURE_COMMAND is not set")
def test_the_command_shares_models(views, truth, tmp_path, monkeypatch):
    def command(line):
        words = [os.environ["ROGSURE_COMMAND"], *line.split()]
        return subprocess.check_output(words, encoding="utf-8").splitlines()

    monkeypatch.chdir(tmp_path)
    np.save("a", views[0])
    np.save("b", views[1])
    np.save("y", truth + 9)
    rogsure.M2CC().fit(views, NAMES[truth]).save("ours")
    assert command("m2cc predict ours a.npy b.npy") == list(NAMES[truth])
    command("m2cc fit a.npy b.npy --labels y.npy --model theirs")
    assert np.array_equal(rogsure.M2CC.load("theirs").predict(views), truth + 9)


def test_mistakes_are_named(views, truth, model, tmp_path):
    with pytest.raises(TypeError, match="does not take 'rho'"):
        rogsure.M2CC(rho=1)
    with pytest.raises(ValueError, match="'cosine', not 'manhattan'"):
        rogsure.M2CC(distance="manhattan").fit(views)
    with pytest.raises(ValueError, match="240 labels"):
        rogsure.M2CC().fit(views, truth[1:])
    model.uos_.save(tmp_path / "uos")
    with pytest.raises(ValueError, match="another kind"):
        rogsure.M2CC.load(tmp_path / "uos")
    kcca = rogsure.KCCA(2).fit(views)
    with pytest.raises(ValueError, match="a list of 2 views"):
        kcca.transform(views[0])
    with pytest.raises(ValueError, match="two views"):
        kcca.fit([*views, views[0]])
    with pytest.raises(NotFittedError):
        kcca.save(tmp_path / "m")


def test_wavelet_views_take_a_stack_or_rows():
    images = np.random.default_rng(0).integers(256, size=(5, 7, 10), dtype=np.uint8)
    views = rogsure.wavelet_views(images)
    assert np.shape(views) == (3, 5, 20)
    assert np.array_equal(views, rogsure.wavelet_views(images.reshape(5, 70), (7, 10)))
    assert np.allclose(rogsure.wavelet_views(np.ones((1, 1, 3))), 2)
    with pytest.raises(ValueError, match="give shape"):
        rogsure.wavelet_views(images[0])
    with pytest.raises(ValueError, match="rows of 10 pixels"):
        rogsure.wavelet_views(images[0], (10**9, 10**9))
