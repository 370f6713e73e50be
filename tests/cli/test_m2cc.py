"""The m2cc subcommands, and models of the wrong kind."""

import json
from pathlib import Path

import numpy as np
import pytest

NAMES = ["bus", "Kübelwagen", "lorry \\ heavy"]

pytestmark = pytest.mark.usefixtures("sensors")


def write_names(prefix, names=NAMES):
    classes = [names[kind] for kind in np.load(f"{prefix}truth.npy")]
    Path(f"{prefix}kinds.txt").write_text("\n".join(classes), encoding="utf-8")
    return classes


@pytest.mark.parametrize("names", [NAMES, ["10", "-1", "2"]])
def test_classes_come_back_as_they_were_spelt(rogsure, names):
    write_names("", names)
    expected = write_names("new_", names)
    rogsure("m2cc fit a.npy b.npy -d 6 --labels kinds.txt --model m")
    assert rogsure("m2cc predict m new_a.npy new_b.npy").stdout.splitlines() == expected
    found = json.loads(
        rogsure("m2cc predict m new_a.npy new_b.npy --truth new_kinds.txt --json").stdout
    )
    labels = expected if names is NAMES else list(map(int, expected))
    assert found == {"labels": labels, "accuracy": 1}


def test_accuracy_goes_by_name_and_not_by_matching(rogsure):
    write_names("")
    swapped = write_names("new_", ["bus", "lorry \\ heavy", "van"])
    rogsure("m2cc fit a.npy b.npy -d 6 --truth kinds.txt --model m")
    summary = rogsure("m2cc predict m new_a.npy new_b.npy --truth new_kinds.txt").stderr
    assert f"accuracy: {swapped.count('bus') / 30:.4f}" in summary
    assert "lacks 1 of the known classes, such as 'van'" in summary


def test_classes_and_ids_in_a_table(rogsure):
    classes = write_names("")
    lines = ["id,kind," + ",".join(f"x{j}" for j in range(30))]
    for i, row in enumerate(np.load("a.npy")):
        lines.append(f"pass{i},{classes[i]}," + ",".join(map(str, row)))
    Path("a.csv").write_text("\n".join(lines), encoding="utf-8")
    rogsure("m2cc fit a.csv b.npy --label-column kind --model m -o f.npy")
    printed = rogsure("m2cc predict m a.csv b.npy --ids").stdout.splitlines()
    assert printed == [f"pass{i}\t{name}" for i, name in enumerate(classes)]
    assert (
        json.loads(rogsure("m2cc predict m a.csv b.npy --ids --json").stdout)["ids"][7] == "pass7"
    )
    assert rogsure("fit -k 3 f.npy --ids").stdout.startswith("pass0\t")


def test_a_gap_in_the_classes_stops_the_fit(rogsure):
    Path("a.csv").write_text("a,b,kind\n1,2,x\n2,1,\n3,5,y\n4,1,x\n9,2,y\n")
    done = rogsure("m2cc fit a.csv --method kpca --label-column kind --model m", 1)
    assert "a class for every sample" in done.stderr


def test_the_features_are_a_view_for_fit(rogsure):
    rogsure("m2cc fit a.npy b.npy --kernels linear --model m -o f.npy")
    rogsure("m2cc transform m new_a.npy new_b.npy -o new_f.npy")
    fitted = rogsure("fit -k 3 f.npy --model uos --truth truth.npy --json")
    predicted = rogsure("predict uos new_f.npy --truth new_truth.npy --json")
    assert min(json.loads(done.stdout)["accuracy"] for done in (fitted, predicted)) > 0.95


def test_fusion_and_single_views(rogsure):
    rogsure("m2cc fit a.npy b.npy -d 4 --model m -o sum.npy")
    done = rogsure("m2cc transform m a.npy b.npy --fusion stack -o stack.npy --json")
    assert json.loads(done.stdout) == {"samples": 150, "features": 8}
    rogsure("m2cc transform m b.npy --view 1 -o own.npy")
    first, second = np.hsplit(np.load("stack.npy"), 2)
    assert np.allclose(first + second, np.load("sum.npy"))
    assert np.allclose(second, np.load("own.npy"))


def test_the_distance_picks_the_neighbour(rogsure):
    np.save("rows", np.arange(150))
    rogsure("m2cc fit a.npy b.npy --method kmcca -d 3 --labels rows.npy --model m -o f.npy")
    rogsure("m2cc transform m new_a.npy new_b.npy -o g.npy")
    known, new = np.load("f.npy"), np.load("g.npy")
    nearest = {
        "euclidean": np.linalg.norm(new[:, None] - known, axis=2).argmin(axis=1),
        "cosine": (new @ known.T / np.linalg.norm(known, axis=1)).argmax(axis=1),
    }
    for name, rows in nearest.items():
        printed = rogsure(f"m2cc predict m new_a.npy new_b.npy --distance {name}").stdout
        assert printed.split() == list(map(str, rows))


def test_info_repeats_the_fit(rogsure):
    write_names("")
    fit = json.loads(
        rogsure("m2cc fit a.npy b.npy -d 7 --labels kinds.txt --model m --json").stdout
    )
    info = json.loads(rogsure("info m --json").stdout)
    assert sorted(info.pop("classes")) == sorted(NAMES)
    assert info == {
        "kind": "m2cc",
        "components": 7,
        "eigenvalues": fit["eigenvalues"],
        "labelled": 150,
        "views": [{"features": 30, "name": "a"}, {"features": 20, "name": "b"}],
    }
    assert "view 1: 20 features\n" in rogsure("info m").stdout


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        ("predict m a.npy b.npy", 1, "m is an M2CC model: give it to 'rogsure m2cc transform'"),
        ("m2cc predict uos a.npy", 1, "give it to 'rogsure predict'"),
        ("m2cc transform uos a.npy -o f.npy", 1, "give it to 'rogsure predict'"),
        ("m2cc predict a.npy b.npy", 1, "a.npy: this is not a saved model"),
        ("m2cc predict m a.npy b.npy", 1, "no classes to predict"),
        ("m2cc transform m a.npy truth.npy -o f.npy", 1, "has 1 features"),
        ("m2cc transform m a.npy b.npy -o m", 1, "overwrite the input m"),
        ("m2cc transform m a.npy b.npy -o b.npy", 1, "overwrite the input b.npy"),
        ("m2cc transform m a.npy b.npy", 2, "needs --output"),
        ("m2cc fit a.npy --labels truth.npy --model truth.npy", 1, "overwrite the input"),
        ("m2cc fit a.npy --labels new_truth.npy", 1, "but --labels needs one class for each"),
        ("m2cc fit a.npy --labels b.npy", 1, "but --labels needs a dense vector"),
        ("m2cc fit a.npy --truth b.npy", 1, "but --truth needs a dense vector"),
        ("m2cc fit a.npy --model f.npy -o f.npy", 2, "the same file"),
        ("m2cc fit a.npy --method magic", 2, "kmcca"),
        ("m2cc predict m a.npy --distance far", 2, "cosine or euclidean"),
        ("m2cc wavelets a.npy --size 5x5 -o out", 1, "30 values in a row"),
        ("m2cc wavelets a.npy --size 30 -o out", 2, "HEIGHTxWIDTH"),
        ("m2cc wavelets a.npy -o out", 2, "needs --size"),
    ],
)
def test_mistakes_are_named(rogsure, line, status, words):
    if " m " in line:
        rogsure("m2cc fit a.npy b.npy -d 2 --model m")
    if " uos " in line:
        rogsure("fit -k 3 a.npy --method kmeans --model uos")
    before = set(Path().iterdir())
    assert words in rogsure(line, status).stderr
    assert set(Path().iterdir()) == before


def test_wavelet_views_of_images(rogsure):
    rogsure("m2cc wavelets a.npy --size 5x6 -o views")
    assert [np.load(f"views/view{t}.npy").shape for t in range(3)] == [(150, 9)] * 3
    np.save("stripes", np.tile(np.repeat([1.0, 5, 2, 9], 6), (2, 1)))
    rogsure("m2cc wavelets stripes.npy --size 4x6 -o views")
    for t in range(3):
        image = np.load(f"views/view{t}.npy")[1].reshape(2, 3)
        assert np.allclose(image, image[:, :1])
        assert np.isclose(image.mean(), 2 * 4.25)
