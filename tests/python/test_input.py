import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import rogsure
from rogsure.metrics import accuracy


def unaligned(array):
    records = np.zeros(array.shape, [("pad", "u1"), ("value", "f8")])
    records["value"] = array
    return records["value"]


FORMS = {
    "fortran": np.asfortranarray,
    "float32": lambda x: x.astype(np.float32),
    "integers": lambda x: x.astype(np.int16),
    "big-endian": lambda x: x.astype(">f8"),
    "unaligned": unaligned,
    "reversed": lambda x: x[::-1, ::-1].copy()[::-1, ::-1],
    "strided": lambda x: np.repeat(x, 2, axis=1)[:, ::2],
    "rows as lists": np.ndarray.tolist,
    "rows as arrays": list,
    "frame": pd.DataFrame,
    "nullable frame": lambda x: pd.DataFrame(x).astype("Int64"),
    "csr": sparse.csr_array,
    "csc": sparse.csc_matrix,
    "coo": lambda x: sparse.coo_array(x.astype(np.int32)),
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_every_form_is_read_alike(form, views, truth):
    whole = [np.round(100 * view) for view in views]
    for plain, given in [(whole, [form(view) for view in whole]), (whole[1], form(whole[1]))]:
        model = rogsure.RoGSuRe(4).fit(given)
        assert accuracy(truth, model.labels_) == 1
        assert np.array_equal(model.predict(plain), model.labels_)
        np.testing.assert_allclose(rogsure.pca(given, 1).mean, rogsure.pca(plain, 1).mean)


def test_a_matlab_cell_is_a_list_of_views(model, views, truth):
    cell = np.empty(2, object)
    cell[:] = views
    for shape in [(2,), (1, 2), (2, 1)]:
        assert accuracy(truth[:, None], model.predict(cell.reshape(shape))) == 1


@pytest.mark.parametrize(
    "make",
    [
        lambda x: x,
        lambda x: np.asfortranarray(x, np.float32),
        lambda x: sparse.csr_array(x * (x > 2.5)),
    ],
    ids=["float64", "fortran float32", "sparse"],
)
def test_python_makes_no_dense_copy(make):
    dense = np.random.default_rng(0).standard_normal((500, 2000))
    given = make(dense)
    tracemalloc.start()
    rogsure.KMeans(2, restarts=1).fit(given).predict([given])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < dense.nbytes / 10


@pytest.mark.parametrize(
    "hide",
    [
        lambda x, mask: np.where(mask, np.nan, x),
        lambda x, mask: np.ma.array(np.where(mask, np.inf, x), mask=mask),
        lambda x, mask: pd.DataFrame(x).astype("Float64").mask(mask),
    ],
    ids=["nan", "masked", "pandas NA"],
)
def test_missing_data(hide, views, truth):
    masks = [np.zeros(view.shape, bool) for view in views]
    masks[0][:10] = masks[1][0] = True
    with pytest.warns(rogsure.FitWarning, match="usable"):
        labels = rogsure.RoGSuRe(4).fit(list(map(hide, views, masks))).labels_
    assert labels[0] == -1
    assert accuracy(truth[1:], labels[1:]) == 1


def test_bad_views_are_named(model, views):
    first, second = views
    infinite = second.copy()
    infinite[17, 4] = np.inf
    for bad, message in [
        ([first, infinite], "view 1, row 17, column 4"),
        ([first, second[1:]], r"\[240, 239\] rows"),
        ([first[:, 0], second], "view 0: Expected 2D"),
        ([first, second * 1j], "view 1: Complex"),
        ([first, np.full((240, 30), "a")], "view 1: could not convert"),
        (np.stack([first, first]), "dim 3"),
        ([], "Expected 2D"),
    ]:
        for call in (rogsure.RoGSuRe(4).fit, model.predict):
            with pytest.raises(ValueError, match=message):
                call(bad)


def test_new_views_must_match_the_fit(model, views):
    with pytest.raises(ValueError, match="list of 2 views"):
        model.predict(np.hstack(views))
    with pytest.raises(ValueError, match="view 0"):
        model.predict(views[::-1])
