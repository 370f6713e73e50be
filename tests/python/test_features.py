"""From recordings to views."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import soundfile
from passes import (
    RATE,
    TIMES,
    field,
    manual_blocks,
    real_folder,
    sound,
    write_log,
    write_sound,
    write_study,
)

import rogsure
from rogsure import features

AXES = field(0, np.random.default_rng(1))
SOUND = sound(0, np.random.default_rng(1))


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def by_command(*words):
    if not os.environ.get("ROGSURE_COMMAND"):
        pytest.skip("needs ROGSURE_COMMAND")
    line = [os.environ["ROGSURE_COMMAND"], "features", *words, "-o", "view.npy"]
    subprocess.run(line, check=True, capture_output=True)
    return np.load("view.npy")


def test_the_walk_in_the_manual():
    kinds, found = write_study(), {}
    exec(manual_blocks("python")[-1], found)
    assert rogsure.metrics.accuracy(kinds, list(found["labels"].values())) == 1
    assert found["new_label"] == found["labels"][Path("microphone/pass0.wav")]


def test_the_numbers_are_the_commands():
    write_study(12)
    uneven = np.sort(np.random.default_rng(0).uniform(-0.02, 0.02, 160) + TIMES).round(4)
    write_log("magnetometer/uneven.csv", AXES, uneven, "time,x,y,z")
    write_log("magnetometer/iso.csv", AXES, [f"2027-01-02 10:00:{t + 9:06.3f}" for t in uneven], "")
    for n_jobs in 1, 3:
        heard = features.audio("microphone", frames=20, n_jobs=n_jobs)
        assert np.array_equal(heard, by_command("audio", "microphone", "--set", "frames=20"))
        felt = features.magnetic("magnetometer", n_jobs=n_jobs)
        np.testing.assert_allclose(felt, by_command("magnetic", "magnetometer"), atol=1e-12)


@pytest.mark.filterwarnings("ignore::rogsure.FitWarning")
@pytest.mark.parametrize(("kind", "name"), [("audio", "fsdd_wav"), ("magnetic", "dsa_raw")])
def test_so_are_those_of_real_recordings(kind, name):
    paths = sorted(real_folder(name).glob("*_*"))
    np.testing.assert_allclose(getattr(features, kind)(paths), by_command(kind, *paths), atol=1e-9)


def test_arrays_of_sound_are_like_files():
    write_sound("a.wav", SOUND)
    soundfile.write("a.flac", SOUND, RATE)
    rows = features.audio(["a.wav", Path("a.flac"), SOUND, SOUND / 32768], RATE)
    assert (rows == features.audio(SOUND, float(RATE))).all()
    with pytest.raises(TypeError, match="sample_rate"):
        features.audio(SOUND)
    with pytest.raises(TypeError, match="one recording or many"):
        features.audio(np.c_[SOUND, SOUND], RATE)


def test_tables_of_any_kind_are_like_files():
    frame = pd.DataFrame(AXES, columns=list("xyz"))
    stamps = pd.Timestamp("2027-01-02", tz="UTC") + pd.to_timedelta(TIMES, unit="s")
    timed = np.c_[TIMES, AXES]
    frame.to_csv("indexed.csv")
    logs = [
        timed,
        frame,
        frame.set_index(stamps),
        frame.assign(at=stamps, unit="uT"),
        "indexed.csv",
    ]
    expected = features.magnetic([AXES])
    assert (features.magnetic(logs) == expected).all()
    assert np.array_equal(timed[:, 1:], AXES)
    frame.to_csv("german.csv", sep=";", decimal=",", index=False)
    assert (features.magnetic("german.csv", csv={"sep": ";", "decimal": ","}) == expected).all()
    with pytest.raises(ValueError, match=r"german\.csv"):
        features.magnetic("german.csv")


def test_a_bad_recording_is_named():
    write_sound("good.wav", SOUND)
    write_sound("bare.wav", SOUND[:0])
    Path("empty.wav").touch()
    for ending in "wav", "flac", "aiff", "au", "w64", "rf64":
        soundfile.write(path := Path(f"cut.{ending}"), SOUND, RATE)
        path.write_bytes(path.read_bytes()[:-999])
    for path in ["bare.wav", "empty.wav", *map(str, Path().glob("cut.*"))]:
        with pytest.raises(ValueError, match=path):
            features.audio(["good.wav", path, "empty.wav"])
    with pytest.raises(FileNotFoundError):
        features.audio("absent.wav")
    with pytest.raises(ValueError, match=r"recording 1: row 70 of column 0 .* gap"):
        features.magnetic([AXES, np.c_[TIMES, AXES][np.r_[:70, 90:160]]])
    with pytest.raises(ValueError, match="recording 1: it has the axes"):
        features.magnetic([AXES, AXES[:, :2]])
    with pytest.raises(TypeError, match="no option named 'pionts'"):
        features.magnetic([AXES], pionts=3)
    with pytest.warns(rogsure.FitWarning, match="recording 0: .* clipped"):
        features.audio(SOUND.clip(-3000, 3000), RATE)


def test_files_are_paired_by_name_or_number():
    assert features.pair(["b.wav", "a.wav"], ["a.csv", "b.csv"])[1] == [
        Path("b.csv"),
        Path("a.csv"),
    ]
    assert features.pair(["mic2.wav", "mic1.wav"], ["m01.csv", "m02.csv"])[1][0] == Path("m02.csv")
    with pytest.raises(ValueError, match=r"2\.wav has no partner"):
        features.pair(["1.wav", "2.wav"], ["1.csv", "3.csv"])
    with pytest.raises(ValueError, match="same partner"):
        features.pair(["1.wav", "1.flac"], ["1.csv"])
