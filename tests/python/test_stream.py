import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import rogsure


def rows(views, which):
    return [view[which] for view in views]


def test_one_and_few_agree_with_a_batch(model, views):
    views = [view.copy() for view in views]
    views[0][1] = views[0][2] = views[1][2] = views[1][3, 0] = np.nan
    batch = model.predict(views)
    assert batch[2] == -1
    assert [model.uos_.predict_one(row) for row in np.hstack(views)] == batch.tolist()
    for which in (slice(1), slice(4), slice(5), slice(None, None, len(batch) // 10)):
        few = model.predict(rows(views, which))
        assert few.dtype == batch.dtype
        assert np.array_equal(few, batch[which])


def test_lists_and_masks(model, views):
    sample = np.hstack(views)[0]
    assert model.uos_.predict_one(sample.tolist()) == model.labels_[0]
    assert model.uos_.predict_one(np.ma.array(sample, mask=True)) == -1
    assert model.predict([np.ma.array(view[:1], mask=True) for view in views]) == [-1]


def test_changes_take_effect(views):
    model, few = rogsure.RoGSuRe(4).fit(views), rows(views, slice(4))
    noise = [np.random.default_rng(0).normal(size=view.shape) for view in few]
    assert model.predict(noise).min() >= 0
    assert model.set_params(min_confidence=0.5).predict(noise).max() == -1
    assert model.uos_.predict_one(np.hstack(noise)[0]) >= 0
    assert model.uos_.predict_one(np.hstack(noise)[0], min_confidence=0.5) == -1
    model.set_params(min_confidence=None).fit(views[::-1])
    assert np.array_equal(model.predict(few[::-1]), model.labels_[:4])
    assert np.array_equal(pickle.loads(pickle.dumps(model)).predict(few[::-1]), model.labels_[:4])


def test_bad_samples(model, views):
    few = [view[:3].copy() for view in views]
    for wrong in (1.0, [1.0], np.hstack(few)):
        with pytest.raises(ValueError, match="features in one dimension"):
            model.uos_.predict_one(wrong)
    with pytest.raises(ValueError, match="same samples"):
        model.predict([few[0], few[1][:1]])
    few[1][2, 0] = np.inf
    with pytest.raises(ValueError, match="row 2"):
        model.predict(few)
    with pytest.raises(ValueError, match="infinit"):
        model.uos_.predict_one(np.hstack(few)[2])


def test_threads_share_a_uos(model, views):
    samples = np.tile(np.hstack(views), (10, 1))
    with ThreadPoolExecutor(4) as pool:
        labels = list(pool.map(model.uos_.predict_one, samples))
    assert np.array_equal(labels, np.tile(model.labels_, 10))
