"""From recordings to views."""

import ctypes
import ctypes.util
import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from passes import (
    TIMES,
    field,
    manual_blocks,
    real_folder,
    sound,
    write_log,
    write_sound,
    write_study,
)

pytestmark = pytest.mark.skipif(
    not os.environ.get("ROGSURE_HAS_FEATURES"), reason="built without librogsure-signal"
)

AXES = field(0, np.random.default_rng(1))
SOUND = sound(0, np.random.default_rng(1))


@pytest.fixture
def view(rogsure):
    def make(line, **options):
        rogsure(f"features {line} -o view.npy", **options)
        return np.load("view.npy")

    return make


@pytest.fixture
def refusal(rogsure):
    def refuse(line):
        message = rogsure(f"features {line} -o refused.npy", 1).stderr
        assert not list(Path().glob("refused*"))
        return message

    return refuse


def test_the_walk_in_the_manual(rogsure):
    kinds = write_study()
    path = f"{Path(os.environ['ROGSURE_COMMAND']).parent}:{os.environ['PATH']}"
    script = "".join(manual_blocks("sh"))
    said = subprocess.check_output(["sh", "-ec", script], env={**os.environ, "PATH": path})
    labels = dict(line.split("\t") for line in Path("labels.tsv").read_text().splitlines())
    assert list(labels) == [f"pass{i}.wav" for i in range(len(kinds))]
    assert len(set(zip(kinds, labels.values(), strict=True))) == len(set(labels.values())) == 3
    assert said.decode().splitlines()[-1] == f"new.wav\t{labels['pass0.wav']}"


@pytest.mark.parametrize(
    ("kind", "folder", "ending", "width"),
    [("audio", "microphone", "wav", 2900), ("magnetic", "magnetometer", "csv", 300)],
)
def test_rows_follow_the_files_on_any_number_of_threads(rogsure, view, kind, folder, ending, width):
    write_study(12)
    Path(folder, f"._pass1.{ending}").write_text("hidden")
    Path(folder, "photo.jpg").write_text("other")
    paths = [f"{folder}/pass{i}.{ending}" for i in range(12)]
    done = rogsure(f"features {kind} {folder} -o all.npy --threads 1")
    assert done.stdout.split() == paths
    assert "left out 1 file(s)" in done.stderr
    with open("all.npy", "rb") as file:
        rows, names = np.load(file), np.load(file)
    assert rows.shape == (12, width)
    assert [f"{folder}/{name.decode()}" for name in names] == paths
    assert np.array_equal(view(f"{kind} {folder} --threads 5"), rows)
    assert np.array_equal(view(f"{kind} {paths[7]} {paths[2]}"), rows[[7, 2]])
    assert np.array_equal(
        view(f"{kind} --files-from -", input="\r\n".join(paths[::-1])), rows[::-1]
    )


def test_views_and_classes_are_paired_by_name(rogsure):
    kinds = write_study(12)
    rogsure("features audio microphone -o a.npy")
    rogsure("features magnetic magnetometer -o m.npy")
    rows = [f"pass{i}.wav,{kind}" for i, kind in enumerate(kinds)]
    Path("truth.csv").write_text("\n".join(["file,label", *rows[::-1]]))
    fit = "fit -k 3 a.npy m.npy --json --ids --truth truth.csv --clean clean"
    expected = json.loads(rogsure(fit).stdout)
    assert expected["accuracy"] == 1
    assert expected["ids"][10] == "pass10.wav"
    clean = np.load("clean/view1.npy")

    logs = [str(Path(f"magnetometer/pass{i}.csv").rename(f"mag_{i:03}.csv")) for i in range(12)]
    rogsure(f"features magnetic {' '.join(logs[::-1])} -o m.npy")
    assert "paired by the numbers" in rogsure(fit).stderr
    assert np.array_equal(np.load("clean/view1.npy"), clean)

    rogsure(f"features magnetic {' '.join(logs[:5] + logs[6:])} -o m.npy")
    done = rogsure(fit)
    assert "m.npy lacks 1 of the 12 IDs, such as 'pass5.wav'" in done.stderr
    assert json.loads(done.stdout)["accuracy"] == 1
    assert "11 rows" in rogsure("fit -k 3 a.npy m.npy --id-column none", 1).stderr


def test_options_and_events(rogsure, view):
    write_log("a.csv", AXES)
    assert "points (integer" in rogsure("features options").stdout
    assert view("magnetic a.csv --set points=7").shape == (1, 21)
    (row,) = json.loads(rogsure("features magnetic a.csv -o a.npy --json").stdout)["rows"]
    assert row["found"]
    assert 0 < row["start"] < 80 < row["end"] < row["length"] == 160


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("features", "needs a second word"),
        ("features audio a.wav", "needs -o FILE.npy"),
        ("features audio -o a.wav b.wav", "needs -o FILE.npy"),
        ("features audio -o a.npy", "at least one file"),
        ("features audio a.wav -o a.npy --set clusters=3", "rogsure features options"),
    ],
)
def test_wrong_usage(rogsure, line, words):
    assert words in rogsure(line, 2).stderr


def test_channels_and_rates_may_differ(view, refusal):
    write_sound("mono.wav", SOUND)
    write_sound("stereo.wav", np.c_[SOUND, SOUND])
    write_sound("fast.wav", sound(0, np.random.default_rng(1), 16000), 16000)
    np.testing.assert_allclose(*view("audio mono.wav stereo.wav"), atol=1e-6)
    for first, second in ("mono", "fast"), ("fast", "mono"):
        message = refusal(f"audio {first}.wav {second}.wav")
        assert f"{second}.wav: " in message
        assert "rate to 8000" in message
        assert "high_frequency to 3200" in message
    write_sound("other.wav", sound(1, np.random.default_rng(1)))
    fast, same, other = view("audio fast.wav mono.wav other.wav --set rate=8000")
    assert np.linalg.norm(fast - same) < np.linalg.norm(other - same)


def test_a_model_refuses_sounds_at_another_rate(rogsure):
    write_study(12)
    Path("fast").mkdir()
    for i in range(12):
        clip = np.fromfile(f"microphone/pass{i}.wav", "<i2", offset=44)
        doubled = 2 * np.fft.irfft(np.fft.rfft(clip), 2 * len(clip))
        write_sound(f"fast/pass{i}.wav", doubled.round().astype("<i2"), 16000)
    rogsure("features audio microphone -o a.npy")
    with open("a.npy", "rb") as file:
        *_, settings = (np.load(file) for _ in range(3))
    assert b"\nrate=8000\n" in settings.item()
    labels = rogsure("fit -k 3 a.npy --model m.uos").stdout
    for options, words in ("", "rate=8000"), ("--set rate=8000 --set taper=hann", "taper=hamming"):
        rogsure(f"features audio fast -o new.npy {options}")
        assert words in rogsure("predict m.uos new.npy", 1).stderr
    rogsure("features audio fast -o new.npy --set rate=8000")
    assert rogsure("predict m.uos new.npy").stdout == labels


def test_a_model_refuses_logs_with_other_axes_or_options(rogsure):
    write_study(12)
    rogsure("features magnetic magnetometer -o m.npy")
    rogsure("fit -k 3 m.npy --model m.uos")

    def predict(header, options="", status=0):
        write_log("log.csv", AXES, header=header)
        rogsure(f"features magnetic log.csv -o new.npy {options}")
        return rogsure("predict m.uos new.npy", status)

    assert predict("x,y,z").stdout == predict("X,Y,Z").stdout == predict("").stdout
    assert "axes=x,y,z" in predict("y,x,z", status=1).stderr
    assert "scale=joint" in predict("x,y,z", "--set scale=axis", 1).stderr


FLAC, MP3, OGG = 0x170002, 0x230082, 0x200060


def encode(kind):
    """Twelve seconds, of which the first are loud, as libsndfile writes them."""
    sndfile = ctypes.CDLL(ctypes.util.find_library("sndfile"))
    sndfile.sf_open.restype = ctypes.c_void_p
    about = (ctypes.c_int32 * 8)(0, 0, 16000, 1, kind)
    opened = ctypes.c_void_p(sndfile.sf_open(b"encoded", 0x20, about))
    if not opened:
        pytest.skip("libsndfile lacks this encoder")
    samples = np.tile(SOUND, 48)
    samples[:16000] = np.random.default_rng(0).normal(0, 5000, 16000)
    sndfile.sf_writef_short(opened, samples.ctypes, ctypes.c_int64(len(samples)))
    sndfile.sf_close(opened)
    return Path("encoded").read_bytes()


def without_length(content):
    """As an encoder writes to a pipe."""
    if content.startswith(b"fLaC"):
        return content[:22] + bytes(4) + content[26:]
    return content[content.index(content[:2], 4) :]  # an MP3's first frame holds only its length


def length_of(rogsure, path, content):
    Path(path).write_bytes(content)
    return json.loads(rogsure(f"features audio {path} -o a.npy --json").stdout)["rows"][0]["length"]


def test_a_flac_file_of_unknown_length_is_read_whole(rogsure, view):
    content = encode(FLAC)
    assert length_of(rogsure, "piped.flac", without_length(content)) == 192000
    assert np.array_equal(*view("audio encoded piped.flac"))


def test_an_mp3_file_is_read_whole(rogsure):
    content = encode(MP3)
    assert length_of(rogsure, "a.mp3", content) == 192000
    piped = without_length(content)
    cover = b"ID3\3\0\0\0\x08\0\0" + bytes(16) + content[:4] * (2**15 - 4)
    for form in piped, cover + piped, bytes(99) + piped, piped + b"TAG" + bytes(125):
        assert 0 <= length_of(rogsure, "a.mp3", form) - 192000 < 3 * 576  # the encoder pads
    assert length_of(rogsure, "joined.mp3", content + content) >= 2 * 192000


@pytest.mark.parametrize("kind", [FLAC, MP3, OGG])
def test_a_compressed_sound_that_is_cut_short_is_refused(refusal, kind):
    content = encode(kind)
    for form in content, content if kind == OGG else without_length(content):
        Path("cut").write_bytes(form[: len(form) // 2 | 1])
        assert "rogsure: cut is cut short" in refusal("audio cut")


def test_the_first_bad_sound_is_named(view, refusal):
    write_sound("good.wav", SOUND)
    write_sound("silent.wav", 0 * SOUND)
    write_sound("bare.wav", SOUND[:0])
    whole = Path("good.wav").read_bytes()
    Path("cut.wav").write_bytes(whole[:5000])
    Path("empty.wav").touch()
    Path("text.wav").write_text("no sound at all, only a few words")
    for name in "silent", "bare", "cut", "empty", "text", "absent":
        message = refusal(f"audio good.wav good.wav {name}.wav empty.wav cut.wav --threads 4")
        assert f"{name}.wav" in message
        assert message.count("\n") == 1
    Path("piped.wav").write_bytes(whole[:40] + b"\xff\xff\xff\xff" + whole[44:])
    assert np.array_equal(*view("audio good.wav piped.wav"))
    Path("nothing").mkdir()
    assert "holds no recordings" in refusal("audio nothing")


def of_day(seconds):
    return f"{seconds // 3600 % 24:02.0f}:{seconds // 60 % 60:02.0f}:{seconds % 60:06.3f}"


CLOCKS = {
    "seconds": ("Time (s)", TIMES),
    "epoch": ("timestamp", 1_798_000_000_000 + 25 * np.arange(160)),
    "nanoseconds": ("stamp", 1_798_000_000 * 10**9 + 25_000_000 * np.arange(160)),
    "foreign": ("Zeit", TIMES + 7),
    "nameless": ("", 5000 + 25 * np.arange(160)),
    "counter and time": ("", [f"{i},{t}" for i, t in enumerate(TIMES)]),
    "slight jitter": ("t", np.round(TIMES + 0.002 * np.sin(99 * TIMES), 4)),
    "whole seconds": ("time", np.floor(TIMES + 0.3001)),
    "end of a second": ("time", np.floor(TIMES + 0.9751)),
    "iso": ("when", [f"2027-01-02T{of_day(36000 + t)}Z" for t in TIMES]),
    "spaced": ("", [f"2027-01-02 {of_day(36000 + t)}" for t in TIMES]),
    "date and midnight": ("date,time", [f"02.01.2027,{of_day(86398 + t)}" for t in TIMES]),
}


@pytest.mark.parametrize("clock", CLOCKS)
def test_a_clock_is_no_axis(view, clock):
    name, stamps = CLOCKS[clock]
    write_log("plain.csv", AXES)
    write_log("timed.csv", AXES, stamps, name and f"{name},x,y,z")
    assert np.array_equal(*view("magnetic plain.csv timed.csv"))


def test_logs_are_read_like_other_tables(view):
    write_log("plain.csv", AXES, TIMES, "time,x,y,z")
    text = Path("plain.csv").read_text()
    Path("german.csv").write_text("Messung 7\n" + text.replace(",", ";").replace(".", ","))
    assert np.array_equal(*view("magnetic plain.csv german.csv"))
    assert view("magnetic plain.csv --drop y").shape == (1, 200)


def test_uneven_times_are_evened_out(view):
    uneven = np.r_[np.arange(0, 2, 1 / 80), np.arange(2, 4, 1 / 30)].round(4)
    write_log("even.csv", field(0, np.random.default_rng(1)), TIMES, "time,x,y,z")
    write_log("uneven.csv", field(0, np.random.default_rng(1), uneven), uneven, "time,x,y,z")
    assert np.ptp(view("magnetic even.csv uneven.csv"), axis=0).max() < 0.1
    assert np.ptp(view("magnetic even.csv uneven.csv --time-column none"), axis=0).max() > 0.3


def test_bad_logs_are_named(view, refusal):
    kept = np.r_[:70, 90:160]
    write_log("good.csv", AXES)
    write_log("gap.csv", AXES[kept], TIMES[kept], "time,x,y,z")
    write_log("back.csv", AXES, np.r_[TIMES[:99], TIMES[:61]], "")
    write_log("bursts.csv", AXES, np.cumsum([2, 3, 60, 35] * 40), "")
    write_log("hole.csv", np.where(TIMES[:, None] == 1, np.nan, AXES))
    write_log("two.csv", AXES[:, :2], header="x,y")
    write_log("swapped.csv", AXES, header="y,x,z")
    Path("cut.csv").write_text(Path("good.csv").read_text()[:-9])
    Path("empty.csv").touch()
    write_sound("sound.csv", SOUND)
    for name, words in {
        "gap": "line 72, column 1: '2.25' comes after a gap",
        "back": "line 100, column 1: '0.0' is earlier",
        "bursts": "rises like a clock",
        "hole": "line 42, column 1",
        "two": "has the axes 'x' 'y', but good.csv",
        "swapped": "has the axes 'y' 'x' 'z'",
        "cut": "line 161",
        "empty": "empty",
        "sound": "not a text table",
    }.items():
        message = refusal(f"magnetic good.csv {name}.csv")
        assert message.startswith(f"rogsure: {name}.csv")
        assert words in message
    assert view("magnetic bursts.csv --time-column 1").shape == (1, 300)
    assert "no column 'w'" in refusal("magnetic good.csv --drop w")


def nearest_neighbour_accuracy(rows, classes):
    distances = (rows**2).sum(axis=1) - 2 * rows @ rows.T
    np.fill_diagonal(distances, np.inf)
    return np.mean(np.array(classes)[distances.argmin(axis=1)] == classes)


def test_real_speech(rogsure):
    paths = rogsure(f"features audio {real_folder('fsdd_wav')} -o a.npy").stdout.split()
    digits = [Path(path).name[0] for path in paths]
    assert nearest_neighbour_accuracy(np.load("a.npy"), digits) > 0.85


def test_real_body_sensors(view):
    logs = " ".join(map(str, real_folder("dsa_raw").glob("a*.txt")))
    assert view(f"magnetic {logs} --drop 1-6,10-45").shape == (76, 300)
    assert view(f"magnetic {logs}").shape == (76, 4500)
