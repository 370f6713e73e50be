import os
import subprocess

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage
from sklearn import metrics as reference
from sklearn.datasets import make_blobs
from sklearn.decomposition import PCA

import rogsure
from rogsure import metrics


def test_the_steps_make_a_pipeline(views, truth):
    coefficients, report = rogsure.coefficients(views)
    assert report["converged"] == 1
    graph = rogsure.affinity(rogsure.fuse(coefficients))
    for given in (graph, graph.toarray()):
        labels, report = rogsure.spectral_cluster(given, 4)
        assert metrics.accuracy(truth, labels) == 1
    with pytest.raises(ValueError, match="square"):
        rogsure.spectral_cluster(graph[:100], 4)


def test_coefficients_on_a_dictionary(views, truth, unseen):
    (matrix,), _ = rogsure.coefficients(unseen[0][1], dictionary=views[1])
    assert matrix.shape == (100, 240)
    assert np.array_equal(truth[abs(matrix).argmax(axis=1)], unseen[1])


def test_baselines_report_their_parameters():
    X, truth = make_blobs(90, centers=[[0, 0], [9, 0], [0, 9]], random_state=0)
    for function in (rogsure.kmeans, rogsure.gmm):
        labels, report = function(X, 3)
        assert metrics.accuracy(truth, labels) == 1
        np.testing.assert_allclose(report["centroids"][1], X[labels == 1].mean(axis=0), atol=1e-3)
    merges = rogsure.hca(X, 3, linkage="ward")[1]["merges"]
    np.testing.assert_allclose(merges[:, 2], linkage(X, "ward")[:, 2], rtol=1e-6)


def test_pca(views):
    ours, theirs = rogsure.pca(views, 5), PCA(5).fit(np.hstack(views))
    np.testing.assert_allclose(ours.variances, theirs.explained_variance_)
    np.testing.assert_allclose(ours.axes, theirs.components_, atol=1e-8)
    np.testing.assert_allclose(ours.transform(views), theirs.transform(np.hstack(views)), atol=1e-8)


def test_metrics():
    truth, labels = list("aaabbbc"), [5, 5, 2, 2, 2, 2, -1]
    assert metrics.accuracy(truth, labels) == pytest.approx(5 / 7)
    assert metrics.matching(truth, labels) == {2: "b", 5: "a"}
    assert metrics.confusion(truth, labels).tolist() == [[0, 1, 2], [0, 3, 0], [1, 0, 0]]
    assert metrics.ari(truth, labels) == pytest.approx(reference.adjusted_rand_score(truth, labels))
    assert metrics.nmi(truth, labels) == pytest.approx(
        reference.normalized_mutual_info_score(truth, labels)
    )
    for bad in ([0, 1, 2], [0, 0.5], [0, 2**32], [0, np.nan], [[0, 1]]):
        with pytest.raises(ValueError, match="labels"):
            metrics.accuracy([0, 1], bad)


def test_uos_from_labels(views, truth, unseen):
    uos = rogsure.UoS.from_labels(views, truth, subspace_dimension=3)
    assert np.array_equal(uos.predict(unseen[0]), unseen[1])
    basis = uos.basis(2, view=1)
    np.testing.assert_allclose(basis @ basis.T, np.eye(3), atol=1e-5)


def test_save_and_load(model, views, tmp_path):
    path = tmp_path / "véhicules.uos"
    with pytest.raises(OSError, match="véhicules"):
        rogsure.UoS.load(path)
    model.uos_.save(path)
    assert path.read_bytes() == model.uos_.to_bytes()
    assert np.array_equal(rogsure.UoS.load(path).scores(views), model.transform(views))
    with pytest.raises(ValueError, match=r"damaged|truncated|short"):
        rogsure.UoS.from_bytes(path.read_bytes()[:-1])


@pytest.mark.skipif("ROGSURE_COMMAND" not in os.environ, reason="ROGSURE_COMMAND is not set")
def test_the_command_shares_the_file_format(model, views, tmp_path):
    def command(*arguments):
        line = [os.environ["ROGSURE_COMMAND"], *arguments, "0.npy", "1.npy"]
        return list(map(int, subprocess.check_output(line, cwd=tmp_path).split()))

    for number, view in enumerate(views):
        np.save(tmp_path / f"{number}.npy", view)
    model.uos_.save(tmp_path / "python.uos")
    assert command("predict", "python.uos") == list(model.labels_)
    assert command("fit", "-k", "4", "--model", "command.uos") == list(model.labels_)
    assert list(rogsure.UoS.load(tmp_path / "command.uos").predict(views)) == list(model.labels_)
