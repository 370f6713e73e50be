"""A model knows its inputs, and new files are matched to them."""

import json
import os
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from passes import write_sound

N = 90
RANDOM = np.random.default_rng(0)
CODES = np.arange(N) % 3
KINDS = np.array(["car", "van", "bus"])[CODES]
# Views that were swapped, or read in reverse, would look like another class.
A, B = (RANDOM.normal(size=(N, 3)) + 12 * np.eye(3)[(CODES + shift) % 3] for shift in (0, 1))
MODELS = {
    "uos": ("fit -k 3 {} --model m", "predict m {}"),
    "m2cc": ("m2cc fit {} -d 2 --labels kinds.txt --model m", "m2cc predict m {}"),
    "events": ("events fit s.txt {} --values kinds.txt --model m", "events predict m {}"),
}


@pytest.fixture(params=MODELS)
def model(request, rogsure):
    """Fits a model of one kind, and returns a function that predicts by it."""
    Path("kinds.txt").write_text("\n".join(["kind", *KINDS]))
    Path("s.txt").write_text(
        "sensors radar, camera\nfeature kind from radar: car, van, bus\nbig = bus\nsmall = car\n"
    )
    fit, predict = MODELS[request.param]

    def make(views):
        rogsure(fit.format(views))
        return lambda views, status=0: rogsure(predict.format(views), status)

    return make


def save(paths):
    for path, view in zip(paths.split(), [A, B], strict=True):
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        np.save(path, view)


def swapped(paths):
    return " ".join(paths.split()[::-1])


def write(path, **columns):
    rows = zip(*columns.values(), strict=True)
    Path(path).write_text("".join(",".join(map(str, row)) + "\n" for row in [columns, *rows]))


def write_tables():
    write("first.csv", x=A[:, 0], y=A[:, 1], z=A[:, 2])
    write("second.csv", u=B[:, 0], v=B[:, 1], w=B[:, 2])
    return "first.csv second.csv"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("audio.npy mag.npy", "audio.npy mag.npy"),
        ("audio.npy mag.npy", "new_audio.npy newMag.npy"),
        ("train/acc.npy train/gyro.npy", "test/acc.npy test/gyro.npy"),
        ("acc/train.npy gyro/train.npy", "acc/test.npy gyro/test.npy"),
        ("day1_mic.npy day1_mag.npy", "day2_mic.npy day2_mag.npy"),
        ("mic_1.npy mag_2.npy", "mic_2.npy mag_1.npy"),
        ("view0.npy view1.npy", "new/x0.npy new/x1.npy"),
        ("radar.npy camera.npy", "radar2.npy cam2.npy"),
    ],
)
def test_views_are_matched_by_their_files_names(model, old, new):
    save(old)
    predict = model(old)
    expected = predict(old).stdout
    save(new)
    assert predict(new).stdout == expected
    done = predict(swapped(new))
    assert done.stdout == expected
    assert "by its name" in done.stderr


@pytest.mark.parametrize("new", ["x.npy y.npy", "audio.npy y.npy", "image_2.npy sound_1.npy"])
def test_other_names_leave_it_to_the_order(model, new):
    save("audio_1.npy mag_2.npy")
    predict = model("audio_1.npy mag_2.npy")
    save(new)
    assert predict(new).stdout == predict("audio_1.npy mag_2.npy").stdout


def test_half_an_order_is_refused(model):
    save("audio.npy mag.npy")
    predict = model("audio.npy mag.npy")
    save("sound.npy new_mag.npy")
    assert "new_mag.npy is named like view 1" in predict("new_mag.npy sound.npy", 1).stderr


def test_columns_are_matched_by_name(model):
    predict = model(write_tables())
    expected = predict("first.csv second.csv").stdout
    write("p.csv", z=A[:, 2], extra=B[:, 0], x=A[:, 0], y=A[:, 1])
    write("q.csv", w=B[:, 2], v=B[:, 1], u=B[:, 0])
    assert predict("p.csv q.csv").stdout == predict("q.csv p.csv").stdout == expected
    (warning,) = json.loads(predict("p.csv q.csv --json").stdout)["warnings"]
    assert "'extra'" in warning
    write("p.csv", z=A[:, 2], x=A[:, 0], other=A[:, 1])
    assert "no column 'y'" in predict("p.csv q.csv", 1).stderr


def test_categories_are_matched_by_name(model, rogsure):
    colours = np.array(["red", "green", "blue"])[CODES]
    write_tables()
    write("first.csv", x=A[:, 0], colour=colours, y=A[:, 1], z=A[:, 2])
    predict = model("first.csv second.csv")
    view = json.loads(rogsure("info m --json").stdout)["views"][0]
    assert view["columns"] == ["x", "colour", "y", "z"]
    assert [set(names) for names in view["categories"]] == [set(), set(colours), set(), set()]
    assert "\n  columns: x, colour, y, z\n  categories of colour: " in rogsure("info m").stdout

    expected = json.loads(predict("first.csv second.csv --json").stdout)["labels"]
    write("p.csv", x=A[1::3, 0], colour=colours[1::3], y=A[1::3, 1], z=A[1::3, 2])
    write("q.csv", u=B[1::3, 0], v=B[1::3, 1], w=B[1::3, 2])
    assert json.loads(predict("p.csv q.csv --json").stdout)["labels"] == expected[1::3]

    outputs = []
    for colour in ["pink", ""]:
        write("p.csv", x=A[:, 0], colour=[colour, *colours[1:]], y=A[:, 1], z=A[:, 2])
        outputs.append(predict("p.csv second.csv"))
    assert outputs[0].stdout == outputs[1].stdout
    assert "'pink'" in outputs[0].stderr


def test_numbers_may_be_declared_categories(rogsure):
    write("a.csv", x=A[:, 0], site=10 * CODES, y=A[:, 1])
    labels = rogsure("fit a.csv -k 3 --categories site --model m").stdout
    assert "categories of site: 0, 10, 20" in rogsure("info m").stdout
    assert rogsure("predict m a.csv").stdout == labels
    assert "--categories: no text table" in rogsure("fit a.csv --categories place", 1).stderr


def test_clean_views_and_the_page_take_categories(rogsure):
    write("a.csv", x=A[:, 0], kind=np.where(CODES == 0, "yes", "no"), y=A[:, 1], z=A[:, 2])
    rogsure("fit a.csv -k 3 --clean out --report r.html")
    np.testing.assert_allclose(np.load("out/view0.npy"), np.insert(A, 1, CODES == 0, axis=1))
    assert "<td>a.csv</td><td>4</td>" in Path("r.html").read_text()


def test_a_batch_that_fits_far_worse_gets_a_warning(model):
    save("audio.npy mag.npy")
    predict = model("audio.npy mag.npy")
    assert "warning" not in predict("audio.npy mag.npy").stderr
    np.save("audio.npy", 1000 * A[:, ::-1] - 4000)
    assert "worse" in predict("audio.npy mag.npy").stderr


def test_a_sensors_file_goes_to_that_sensor(rogsure):
    save("radar.npy camera.npy")
    Path("s.txt").write_text("sensors radar, camera\nfeature kind from radar: a, b, c\nbig = a\n")
    np.save("values", CODES[:, None])
    rogsure("events fit s.txt radar.npy camera.npy --values values.npy --model m")
    rogsure("events fit s.txt camera.npy radar.npy --values values.npy --model n")
    expected = rogsure("events predict m radar.npy --without camera").stdout
    assert rogsure("events predict n camera.npy radar.npy --without camera").stdout == expected


@pytest.mark.skipif(not os.environ.get("ROGSURE_HAS_FEATURES"), reason="no features")
def test_features_that_were_made_otherwise_are_refused(rogsure):
    for rate in 8000, 16000:
        Path(str(rate)).mkdir()
        for i in range(6):
            write_sound(f"{rate}/{i}.wav", RANDOM.integers(-999, 999, rate, np.int16), rate)
        rogsure(f"features audio {rate} -o audio{rate}.npy --set coefficients=12")
    labels = rogsure("fit audio8000.npy -k 2 --method kmeans --model m").stdout
    assert "rate=8000" in json.loads(rogsure("info m --json").stdout)["views"][0]["settings"]
    assert rogsure("predict m audio8000.npy").stdout == labels
    error = rogsure("predict m audio16000.npy", 1).stderr
    assert "rate=16000" in error
    assert "rate=8000" in error


def test_predict_prints_the_names_of_classes(rogsure):
    np.save("a.npy", A)
    labels = rogsure("fit a.npy -k 3 --model m").stdout.split()
    saved, names = Path("m").read_bytes(), b"x\0y\0z\0"  # docs/format.md has the layout
    payload = struct.pack("<q", len(names)) + names + saved[24:-4]
    named = saved[:14] + struct.pack("<Hq", 1, len(payload)) + payload
    Path("m").write_bytes(named + struct.pack("<I", zlib.crc32(named)))
    assert rogsure("predict m a.npy").stdout.split() == ["xyz"[int(label)] for label in labels]
    assert "classes: x, y, z" in rogsure("info m").stdout
