"""DataFrames: their IDs, their columns of categories, and the names that a model keeps."""

import contextlib
import os
import pickle
import subprocess
import warnings

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import rogsure
from rogsure.metrics import accuracy, confusion

pytestmark = pytest.mark.filterwarnings("error::rogsure.FitWarning")

IDS = pd.Index([f"pass {i}" for i in range(240)], name="id")
CLASSES = np.array(["van", "bus", "Kübelwagen", "007"])
CLASSIFIERS = [rogsure.SubspaceClassifier, rogsure.M2CC, rogsure.CrammerSingerSVM]
SCENARIO = (
    "feature kind from audio: a, b, c, d\nfeature size from field: big >= 2\nlorry = a or big"
)


def shuffled(table):
    return table.sample(frac=1, random_state=1)


def framed(views, index=IDS):
    pairs = zip(["audio", "field"], views, strict=True)
    return {name: pd.DataFrame(view, index).add_prefix(name[0]) for name, view in pairs}


@pytest.fixture(scope="module")
def blobs(truth):
    """Views that every classifier separates."""
    random = np.random.default_rng(0)
    return [random.normal(0, 5, (4, m))[truth] + random.normal(size=(240, m)) for m in (6, 6)]


@pytest.fixture(scope="module")
def animals():
    """Only the categories tell the three kinds apart."""
    random = np.random.default_rng(0)
    kinds = random.permutation(150) % 3
    table = {
        "weight": random.normal(size=150),
        "coat": np.array(["fur", "scales", "feathers"])[kinds],
        "legs": pd.Categorical(np.array([4, 0, 2])[kinds]),
        "flies": kinds == 2,
        "swims": np.where(kinds == 1, "Yes", "no"),
    }
    return pd.DataFrame(table), kinds


INDEXES = {
    "texts": IDS,
    "row numbers": pd.RangeIndex(240),
    "times": pd.date_range("2024-01-01", periods=240, freq="12h", tz="UTC"),
    "pairs": pd.MultiIndex.from_product([range(120), ["a", "b"]]),
}


@pytest.mark.parametrize("index", INDEXES.values(), ids=INDEXES)
def test_rows_pair_by_their_index(index, views, model):
    audio, field = framed(views, index).values()
    paired = rogsure.RoGSuRe(4).fit([audio, shuffled(field)])
    assert np.array_equal(paired.labels_, model.labels_)
    assert paired.ids_.equals(index)
    new = [shuffled(audio), field]
    found = pd.Series(paired.predict(new), rogsure.sample_ids(new))
    assert np.array_equal(found.loc[index], model.labels_)


def test_an_id_is_the_same_in_any_type(views, model):
    times = INDEXES["times"]
    for one, other in (times, times.tz_convert("-03:00")), (range(240), np.arange(240.0)):
        audio, field = pd.DataFrame(views[0], one), pd.DataFrame(views[1], other)
        assert np.array_equal(model.predict([audio, shuffled(field)]), model.labels_)


def test_columns_of_ids_pair_the_rows(views, truth):
    audio, field = framed(views).values()
    tables = [audio.reset_index(), shuffled(field).reset_index()]
    for y in pd.Series(truth), shuffled(pd.Series(truth, IDS)):
        with pytest.warns(rogsure.FitWarning, match=r"'id' \(IDs\)"):
            classifier = rogsure.SubspaceClassifier().fit(tables, y)
        assert np.array_equal(classifier.predict(views), truth)
        assert classifier.ids_.equals(IDS)


def test_classes_pair_with_a_column_of_ids_in_one_view(views, truth):
    ids = np.random.default_rng(0).permutation(240)
    X = [pd.DataFrame(views[0]), pd.DataFrame(views[1]).assign(id=ids)]
    y = pd.Series(truth, pd.Index(ids, name="id"))
    for tables, classes in (X, shuffled(y)), (X[1:], pd.Series(truth)):
        with pytest.warns(rogsure.FitWarning, match="left out"):
            classifier = rogsure.SubspaceClassifier().fit(tables, classes)
        assert np.array_equal(classifier.predict(tables), truth)


@pytest.mark.parametrize("name", [None, "id"])
@pytest.mark.parametrize("kept", [240, 180])
def test_classes_follow_a_frame_that_a_scaler_numbered_afresh(kept, name, views, truth):
    y = shuffled(pd.Series(truth).rename_axis(name))[:kept]
    X = pd.DataFrame(views[0][y.index])
    for frame, classes in (X, y), (X.set_axis(y.index), y.reset_index(drop=True)):
        doubt = pytest.warns(rogsure.FitWarning, match="row numbers in another order")
        with doubt if kept == 240 else contextlib.nullcontext():
            classifier = rogsure.SubspaceClassifier().fit(frame, classes)
        assert np.array_equal(classifier.predict(views[0]), truth)


def test_a_leading_column_of_dates_pairs_the_rows(views, model):
    audio, field = framed(views, INDEXES["times"].rename("day")).values()
    with pytest.warns(rogsure.FitWarning, match=r"'day' \(dates\)"):
        labels = rogsure.RoGSuRe(4).fit_predict(
            [audio.reset_index(), shuffled(field).reset_index()]
        )
    assert np.array_equal(labels, model.labels_)


def test_a_small_batch_pairs_as_the_training_rows_did(views, model):
    days = INDEXES["times"][::2].append(INDEXES["times"][::2] + pd.Timedelta(days=200))
    dated = framed(views, days.strftime("%Y%m%d").astype(int).rename("day")).values()
    audio, field = (frame.reset_index() for frame in dated)
    named = [view.reset_index(drop=True) for view in dated]
    for frame, device in zip(named, ["microphone", "coil"], strict=True):
        frame.insert(0, "device", device)
    with pytest.warns(rogsure.FitWarning, match="left out"):
        by_day, by_index = (rogsure.RoGSuRe(4).fit(X) for X in ([audio, field], named))
    turned = [audio[:4], field[3::-1].reset_index(drop=True)]
    assert np.array_equal(by_day.transform(turned), by_day.transform([audio[:4], field[:4]]))
    assert by_index.predict([frame[7:8] for frame in named]) == model.labels_[7]


def test_sample_ids_needs_no_features(animals):
    frame = animals[0].assign(seen=pd.Timestamp(2024, 1, 1)).set_axis(IDS[:150])
    for X in frame, frame[["coat"]][:1], {"dead": None, "live": frame}:
        assert rogsure.sample_ids(X)[0] == "pass 0"


def test_views_that_share_some_ids_are_joined(views, truth):
    audio, field = framed(views).values()
    with pytest.warns(rogsure.FitWarning) as caught:
        model = rogsure.RoGSuRe(4).fit({"audio": audio[:200], "field": shuffled(field[30:])})
    assert "view 'audio' lacks 40 of the 240 IDs" in str(caught[0].message)
    assert "view 'field' lacks 30 of the 240 IDs" in str(caught[1].message)
    assert caught[0].filename == __file__
    assert accuracy(pd.Series(truth, IDS), pd.Series(model.labels_, model.ids_)) == 1
    gapped = [frame.reindex(model.ids_).to_numpy() for frame in (audio[:200], field[30:])]
    with warnings.catch_warnings(action="ignore"):
        assert np.array_equal(model.labels_, rogsure.RoGSuRe(4).fit_predict(gapped))


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_an_array_follows_the_frame_that_is_as_long(form, views, truth):
    audio, field = framed(views).values()
    with pytest.warns(rogsure.FitWarning) as caught:
        model = rogsure.RoGSuRe(4).fit([audio[:200], field[30:], form(views[1][30:])])
    assert any("view 2: it has no IDs" in str(warning.message) for warning in caught)
    assert accuracy(truth, model.labels_) == 1


def test_rows_that_cannot_be_paired_are_refused(views):
    audio, field = framed(views).values()
    for other, words in [
        (field.rename(index={"pass 7": "pass 8"}), "view 1 repeats the ID 'pass 8'"),
        (field.set_axis([f"x{chr(256 + i)}" for i in range(240)]), "no ID in common"),
        (field[1:].reset_index(drop=True), "view 0 and view 1|239 rows"),
    ]:
        with pytest.raises(ValueError, match=words):
            rogsure.RoGSuRe(4).fit([audio, other])


def test_an_index_with_repeats_pairs_with_its_equal(views, model):
    frames = list(framed(views, np.arange(240) % 120).values())
    assert np.array_equal(rogsure.RoGSuRe(4).fit_predict(frames), model.labels_)


def test_a_series_is_a_view_of_one_column(blobs):
    audio, field = framed(blobs).values()
    means = rogsure.kmeans({"audio": audio, "level": shuffled(field.f0)}, 4)[1]["centroids"]
    assert np.array_equal(means, rogsure.kmeans([blobs[0], blobs[1][:, :1]], 4)[1]["centroids"])


@pytest.mark.parametrize("kind", CLASSIFIERS)
def test_labels_pair_by_their_index(kind, blobs, truth):
    X, y = framed(blobs), pd.Series(CLASSES[truth], IDS)
    more = pd.concat([pd.Series({"stranger": "tram"}), shuffled(y)])
    classifier = kind().fit(X, more)
    assert list(classifier.classes_) == sorted(CLASSES)
    assert np.array_equal(classifier.predict(X), y)
    assert classifier.score(X, more) == 1
    wrong = y.where(truth != 0, "bus")
    assert classifier.score(X, shuffled(wrong), pd.Series(truth != 0, IDS)[::-1]) == 1
    with pytest.warns(rogsure.FitWarning, match="y lacks 40 of the 240 IDs"):
        assert kind().fit(X, shuffled(y[40:])).score(X, y[40:]) == 1


@pytest.mark.parametrize("gap", [None, pd.NA], ids=str)
def test_a_gap_among_the_classes_is_refused(gap, blobs):
    with pytest.raises(ValueError, match="no class for 80 samples"):
        rogsure.SubspaceClassifier().fit(blobs, pd.Series(["a", "b", gap] * 80, dtype=object))


def test_metrics_pair_two_series(truth):
    labels = pd.Series(truth, IDS)
    assert np.array_equal(confusion(shuffled(labels), labels), 60 * np.eye(4))


def test_event_values_pair_by_their_index(blobs, truth):
    X, y = framed(blobs), pd.DataFrame({"kind": truth, "size": truth}, IDS)
    expected = rogsure.EventFusion(SCENARIO).fit(blobs, y.to_numpy()).predict_proba(blobs)
    for given in shuffled(y), shuffled(y).reset_index(), {"kind": y.kind[::-1], "size": y["size"]}:
        fusion = rogsure.EventFusion(SCENARIO).fit(X | {"field": shuffled(X["field"])}, given)
        assert np.array_equal(fusion.predict_proba(X), expected)
        assert fusion.score(X, given) > 0.99
    with pytest.warns(rogsure.FitWarning), pytest.raises(ValueError, match="sample 'pass 0'"):
        fusion.fit(X, y[1:])


@pytest.mark.parametrize("gap", [None, pd.NA, pd.NaT, np.nan, "NA"], ids=str)
def test_gaps_in_object_columns(gap, views):
    holed, cells = views[0].copy(), views[0].astype(object)
    holed[::7, 3], cells[::7, 3] = np.nan, gap
    expected = rogsure.RoGSuRe(4).fit(holed).transform(holed)
    for table in pd.DataFrame(cells), cells, cells.tolist():
        np.testing.assert_allclose(rogsure.RoGSuRe(4).fit(table).transform(table), expected)


def fit_kind(kind, X, truth):
    if kind is rogsure.EventFusion:
        return kind(SCENARIO).fit(X, {"kind": truth, "size": truth})
    return kind(4).fit(X) if kind is rogsure.RoGSuRe else kind().fit(X, CLASSES[truth])


def copies(model, path):
    """The model, its pickle, and what it saves."""
    saved = getattr(model, "uos_", model)
    if hasattr(saved, "save"):
        saved.save(path)
        yield type(saved).load(path)
    yield from (model, pickle.loads(pickle.dumps(model)))


@pytest.mark.parametrize("kind", [rogsure.RoGSuRe, rogsure.EventFusion, *CLASSIFIERS])
def test_views_and_columns_match_by_name(kind, blobs, truth, tmp_path):
    X = framed(blobs)
    X["audio"]["side"] = np.where(truth % 2, "left", "right")
    audio, field = (frame.iloc[:, ::-1] for frame in X.values())
    for model in copies(fit_kind(kind, X, truth), tmp_path / "m"):
        heading = (model.inputs if isinstance(model, rogsure.UoS) else model.inputs_)[0]
        assert heading == rogsure.Heading(7, "audio", list(X["audio"]), {6: ["left", "right"]})
        expected = model.predict(X)
        for given in {"field": field, "audio": audio}, [field, audio], [X["audio"].values, field]:
            assert np.array_equal(model.predict(given), expected)
        assert model.predict({"audio": audio[5:6], "field": field[5:6]}) == expected[5]
        with pytest.raises(ValueError, match="no column 'f2'"):
            model.predict({"audio": audio, "field": field.drop(columns="f2")})
        with pytest.raises(ValueError, match=r"'field'|'sonar'"):
            model.predict({"audio": audio, "sonar": field})


@pytest.mark.parametrize("kind", [rogsure.RoGSuRe, rogsure.EventFusion, rogsure.M2CC])
@pytest.mark.parametrize("rows", [10, 240])
def test_unnamed_views_in_the_wrong_order_get_a_warning(kind, rows, blobs, truth, tmp_path):
    audio, field = (view[:rows] for view in blobs)
    for model in copies(fit_kind(kind, blobs, truth), tmp_path / "m"):
        model.predict([audio, field])
        for wrong in [field, audio], [audio, field[:, ::-1]]:
            with pytest.warns(rogsure.FitWarning, match="worse") as caught:
                model.predict(wrong)
            assert caught[0].filename == __file__


def test_a_dict_of_arrays_matches_by_its_keys(blobs):
    model = rogsure.RoGSuRe(4).fit({"audio": blobs[0], "field": blobs[1]})
    swapped = {"field": blobs[1], "audio": blobs[0]}
    assert np.array_equal(model.predict(swapped), model.predict(blobs))
    assert np.array_equal(model.predict({"field": None, "audio": blobs[0]}), model.labels_)
    recovery = model.recover(swapped)
    np.testing.assert_allclose(recovery.clean["field"] + recovery.errors["field"], blobs[1])
    with pytest.raises(ValueError, match="no view 'field'"):
        model.predict({"audio": blobs[0], "sonar": blobs[1]})


def test_the_numbers_of_unnamed_columns_say_where_they_belong(views):
    frame = pd.DataFrame(views[0])
    model = rogsure.RoGSuRe(4).fit(frame)
    for given in frame.iloc[:, ::-1], frame.add_prefix("x"), views[0]:
        assert np.array_equal(model.predict(given), model.labels_)
    named = rogsure.RoGSuRe(4).fit(frame.add_prefix("x"))
    assert np.array_equal(named.predict(frame), model.labels_)
    rows = [row[::-1] for _, row in frame.add_prefix("x").iterrows()]
    assert np.array_equal(named.predict(rows), model.labels_)


def test_single_views_and_steps_match_by_name(blobs):
    X = framed(blobs)
    m2cc, pca, turned = rogsure.M2CC(3).fit(X), rogsure.pca(X["field"], 2), X["field"].iloc[:, ::-1]
    assert np.allclose(m2cc.transform_view(turned, "field"), m2cc.transform_view(blobs[1], 1))
    assert np.allclose(pca.transform(turned), pca.transform(blobs[1]))


def test_an_unused_column_is_named(views):
    frame = framed(views)["audio"]
    model = rogsure.RoGSuRe(4).fit(frame)
    with pytest.warns(rogsure.FitWarning, match="does not use 2 .* 'size', 'mass'") as caught:
        labels = model.predict(frame.assign(size=1.5, mass=[f"{i} kg" for i in range(240)]))
    assert np.array_equal(labels, model.labels_)
    assert caught[0].filename == __file__


def test_categories_are_features(animals):
    frame, kinds = animals
    model = rogsure.RoGSuRe(3).fit(frame)
    assert accuracy(kinds, model.labels_) == 1
    assert model.inputs_[0].categories == {
        1: ["feathers", "fur", "scales"],
        2: ["0", "2", "4"],
        3: ["no", "yes"],
        4: ["no", "yes"],
    }
    retyped = frame.astype({"coat": "category", "legs": float, "flies": int, "swims": object})
    assert np.array_equal(model.transform(retyped), model.transform(frame))
    assert [model.predict(frame[i : i + 1])[0] for i in range(9)] == list(model.labels_[:9])
    assert np.allclose(model.recover(frame).clean[:, 0], frame.weight)


@pytest.mark.filterwarnings("ignore:X does not have valid feature names")
def test_categories_that_are_numbers_stand_for_themselves_in_an_array():
    """Sorted as texts, each of these numbers is also the code of another."""
    grades = np.arange(120) % 12
    frame = pd.DataFrame({"size": np.sin(np.arange(120)), "grade": pd.Categorical(grades)})
    array = frame.to_numpy(float)
    for kind in rogsure.CrammerSingerSVM, rogsure.KPCA, rogsure.SubspaceClassifier:
        model = kind().fit(frame, grades)
        assert np.array_equal(model.predict(array), grades)
    assert np.array_equal(model.uos_.predict(array[2:5]), grades[2:5])
    assert [model.uos_.predict_one(row) for row in array] == list(grades)
    recovery = rogsure.KMeans(3).fit(frame).recover(frame)
    np.testing.assert_allclose(recovery.clean + recovery.errors, array, atol=1e-12)


def test_sparse_booleans_stay_sparse(animals):
    dummies = pd.get_dummies(animals[0].coat, sparse=True)
    model = rogsure.KMeans(3).fit(dummies)
    assert not model.inputs_[0].categories
    assert accuracy(animals[1], model.predict(dummies.sparse.to_dense())) == 1


def test_an_svm_pairs_repeated_names_in_their_order(blobs, truth):
    X = [pd.DataFrame(view, columns=list("xyzxyz")) for view in blobs]
    model = rogsure.CrammerSingerSVM(1).fit(X, truth)
    with pytest.warns(rogsure.FitWarning, match="does not use 1 .*'more'"):
        found = model.predict_proba([X[0].assign(more=0.5), X[1]])
    assert np.array_equal(found, model.predict_proba(X))
    with pytest.raises(ValueError, match="expected 2 views"):
        model.predict([*X, X[0]])


@pytest.mark.parametrize("kind", [rogsure.SubspaceClassifier, rogsure.KPCA, CLASSIFIERS[2]])
def test_an_unseen_category_is_missing(kind, animals):
    frame, kinds = animals
    model = kind().fit(frame, kinds)
    scores = getattr(model, "predict_proba", getattr(model, "transform", None)) or model.uos_.scores
    with pytest.warns(rogsure.FitWarning, match="did not see"):
        unseen = scores(frame.assign(coat="bark"))
    assert np.array_equal(unseen, scores(frame.assign(coat=None)))
    assert not np.array_equal(unseen, scores(frame))


def test_ids_dates_and_free_text_are_left_out_and_named(animals):
    frame, _ = animals
    days = pd.date_range("2024-01-01", periods=150)
    clutter = {
        "tag": [f"T{i}x" for i in range(150)],
        "owner_id": np.arange(150) // 3,
        "seen": days,
        "born": days.strftime("%d.%m.%Y"),
        "fed": days.strftime("%Y%m%d").astype(int),
        "story": [f"it came in at gate {i // 2} alone" for i in range(150)],
    }
    named = r"'tag' \(IDs.*'owner_id' \(IDs.*'seen' \(dates.*'born' \(dates.*'fed' \(dates.*'story'"
    with pytest.warns(rogsure.FitWarning, match=named):
        model = rogsure.RoGSuRe(3).fit(frame.assign(**clutter))
    assert model.uos_.to_bytes() == rogsure.RoGSuRe(3).fit(frame).uos_.to_bytes()
    for given in frame.assign(**clutter), frame.assign(**clutter).to_numpy():
        assert np.array_equal(model.predict(given), model.predict(frame))


def test_numbers_in_texts_are_read():
    frame = pd.DataFrame({"share": ["5%", "15 %", "?"], "price": ["$1,000.50", "$2", "$3"]})
    frame["wait"] = pd.to_timedelta([1, 2, 3], "min")
    assert rogsure.pca(pd.DataFrame({"price": ["$1,200", "$900"]}), 1).mean == 1050
    for table in frame[:2], frame[:2].astype(object):
        np.testing.assert_allclose(rogsure.pca(table, 1).mean, [0.1, 501.25, 90])


def test_bad_columns_are_named(animals):
    frame, _ = animals
    model = rogsure.RoGSuRe(3).fit(frame)
    for cells, words in [
        (["heavy", *frame.weight[1:]], "column 'weight': 'heavy' is not a plain number"),
        ([f"{i} kg" for i in range(150)], "column 'weight': '0 kg'"),
        ([f"1,{i + 100}" for i in range(150)], "column 'weight': its commas"),
        (frame.weight * 1j, "column 'weight'"),
        (frame.weight * np.inf, "column 'weight'"),
    ]:
        for call in rogsure.RoGSuRe(3).fit, model.predict:
            with pytest.raises(ValueError, match=words):
                call(frame.assign(weight=cells))
    with pytest.raises(TypeError, match="column 'coat'"):
        model.predict(frame.assign(coat=[[]] * 150))
    with pytest.raises(ValueError, match="no column is a feature: 'id'"):
        model.fit(IDS.to_frame())


@pytest.mark.filterwarnings("ignore::rogsure.FitWarning")
def test_a_model_without_names_reads_a_frame_by_position(animals):
    """Such as one in format 1, for which booleans and IDs were numbers."""
    frame = animals[0][["weight", "flies"]].assign(owner_id=np.arange(150) // 50)
    model = rogsure.RoGSuRe(3).fit(frame.to_numpy(float))
    assert np.array_equal(model.transform(frame), model.transform(frame.to_numpy(float)))


def test_a_uos_keeps_its_classes(views, truth):
    named = rogsure.UoS.from_labels(views, CLASSES[truth])
    for uos in named, rogsure.SubspaceClassifier().fit(views, CLASSES[truth]).uos_:
        copy = pickle.loads(pickle.dumps(uos))
        assert [copy.classes[label] for label in copy.predict(views)] == list(CLASSES[truth])
    assert rogsure.UoS.from_labels(views, truth).classes is None


def test_a_save_replaces_only_its_own_kind(model, views, tmp_path):
    m2cc = rogsure.M2CC(2).fit(views)
    m2cc.save(tmp_path / "m2cc")
    (tmp_path / "data.csv").write_text("1,2\n")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for saved, name in (model.uos_, "m2cc"), (model.uos_, "data.csv"), (m2cc, "data.csv"):
        with pytest.raises(FileExistsError, match=name):
            saved.save(tmp_path / name)
    with pytest.raises(OSError, match=tmp_path.name):
        m2cc.save(tmp_path)
    m2cc.save(tmp_path / "m2cc")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    (tmp_path / "empty").touch()
    model.uos_.save(tmp_path / "empty")
    assert (tmp_path / "empty").read_bytes() == model.uos_.to_bytes()


@pytest.mark.skipif("ROGSURE_COMMAND" not in os.environ, reason="ROGSURE_COMMAND is not set")
def test_the_command_shares_names_categories_and_classes(animals, tmp_path):
    def command(line):
        words = [os.environ["ROGSURE_COMMAND"], *line.split()]
        return subprocess.check_output(words, cwd=tmp_path, encoding="utf-8").split()

    frame, kinds = animals[0].drop(columns="legs"), animals[1]
    frame.to_csv(tmp_path / "pets.csv", index=False)
    frame.iloc[:, ::-1].to_csv(tmp_path / "turned.csv", index=False)
    rogsure.UoS.from_labels(frame, CLASSES[kinds]).save(tmp_path / "ours")
    assert command("predict ours turned.csv") == list(CLASSES[kinds])
    labels = list(map(int, command("fit -k 3 pets.csv --model theirs")))
    theirs, ours = rogsure.UoS.load(tmp_path / "theirs"), rogsure.RoGSuRe(3).fit(frame)
    assert theirs.inputs[0].categories == ours.inputs_[0].categories
    assert list(theirs.predict(frame.iloc[:, ::-1])) == labels == list(ours.labels_)
