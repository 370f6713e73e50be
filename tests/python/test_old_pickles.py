"""Estimators in the state that version 0.1.0 pickled."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import rogsure

FORMAT_1 = Path(__file__).parents[1] / "models" / "format1"


def aged(model, columns):
    """A model that was fitted on arrays, as if that version had been given these columns."""
    for name in "_inputs", "ids_", "proposal":
        vars(model).pop(name, None)
    model._columns = columns
    if len(columns) == 1 and columns[0]:
        model.feature_names_in_ = np.array(columns[0], object)
    return pickle.loads(pickle.dumps(model))


@pytest.mark.parametrize("kind", [rogsure.SubspaceClassifier, rogsure.CrammerSingerSVM])
@pytest.mark.parametrize("count", [1, 2])
def test_they_predict_as_before(kind, count, views, truth):
    def given(tables):
        return tables[0] if count == 1 else tables

    arrays = views[:count]
    frames = [pd.DataFrame(array).add_prefix("x") for array in arrays]
    expected = kind().fit(given(arrays), truth).predict(given(arrays))
    for tables, columns in (arrays, [None] * count), (frames, list(map(list, frames))):
        model = aged(kind().fit(given(arrays), truth), columns)
        assert model.get_params() == kind().get_params()
        assert np.array_equal(model.predict(given(tables)), expected)
    turned = given([frame.iloc[:, ::-1] for frame in frames])
    with pytest.raises(ValueError, match="columns differ"):
        model.predict(turned)
    assert np.array_equal(model.fit(given(frames), truth).predict(turned), expected)


def test_m2cc_saves_the_classes_that_it_kept_beside_its_model(tmp_path):
    model = rogsure.M2CC.load(FORMAT_1 / "m2cc.model")
    model.classes_ = np.arange(10, 20)
    model.save(tmp_path / "model")
    assert np.array_equal(rogsure.M2CC.load(tmp_path / "model").classes_, model.classes_)
