"""From recordings to views."""

import os
import pickle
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
from rogsure._sound import read_sound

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


def without_stated_length(path):
    """As an encoder leaves a file that it wrote to a pipe."""
    content = bytearray(path.read_bytes())
    if path.suffix == ".flac":
        content[22:26] = bytes(4)
        return content
    return content[content.index(content[:2], content.index(b"LAME")) :]  # from the second frame


@pytest.mark.parametrize("ending", ["flac", "mp3"])
def test_a_file_of_unknown_length_is_read_whole(ending):
    # A loud start makes an MP3 file's first frame large, and so a guess of its length short.
    noise = np.random.default_rng(0).normal(0, 0.2, 5 * RATE) * (np.arange(5 * RATE) < RATE)
    soundfile.write(path := Path(f"a.{ending}"), noise + 0.1 * np.sin(np.arange(5 * RATE)), RATE)
    stated, content = soundfile.read(path, dtype="float32")[0], without_stated_length(path)
    np.testing.assert_allclose(read_sound(path)[0].ravel(), stated, atol=1e-6)
    cover = b"ID3\3\0\0\0\x10\0\0" + b"\xff\xe2" * 2**17 if ending == "mp3" else b""
    for start in b"", cover:
        path.write_bytes(start + content)
        assert 0 <= len(read_sound(path)[0]) - len(stated) < (3000 if ending == "mp3" else 1)
    path.write_bytes(content[:-5])
    with pytest.raises(ValueError, match="cut short"):
        features.audio(path)


def test_joined_mp3_files_are_read_whole():
    soundfile.write("a.mp3", SOUND, RATE)
    Path("twice.mp3").write_bytes(Path("a.mp3").read_bytes() * 2)
    assert len(read_sound(Path("twice.mp3"))[0]) == 2 * len(SOUND)


@pytest.mark.filterwarnings("ignore::rogsure.FitWarning")
@pytest.mark.parametrize(
    "kind", [rogsure.SubspaceClassifier, rogsure.KPCA, rogsure.CrammerSingerSVM]
)
def test_a_model_refuses_features_that_were_made_otherwise(kind):
    random, kinds = np.random.default_rng(0), np.arange(20) % 2
    sounds = [sound(number, random) for number in kinds]
    heard = features.audio(sounds, RATE)
    model = pickle.loads(pickle.dumps(kind().fit(heard, kinds)))
    assert f"rate={RATE}" in model.inputs_[0].settings.split()
    assert np.array_equal(model.predict(heard[:4]), model.predict(np.asarray(heard[:4])))
    with pytest.raises(ValueError, match=f"rate={2 * RATE}"):
        model.predict(features.audio(sounds[0].repeat(2), 2 * RATE))
    with pytest.raises(ValueError, match="detect=off"):
        model.predict(features.audio(sounds[:1], RATE, detect="off"))


def test_the_settings_are_the_commands():
    write_study(12)
    for kind, folder in ("audio", "microphone"), ("magnetic", "magnetometer"):
        by_command(kind, folder)
        line = [os.environ["ROGSURE_COMMAND"], "fit", "-k", "3", "view.npy", "--model", "m.uos"]
        subprocess.run(line, check=True, capture_output=True)
        uos, view = rogsure.UoS.load("m.uos"), getattr(features, kind)(folder)
        assert uos.inputs[0].settings == view.settings


def test_features_are_arrays_that_keep_their_settings():
    felt, heard = features.magnetic([AXES, -AXES]), features.audio([SOUND], RATE)
    for kept in felt[::-1], felt / 2, np.vstack([felt, felt[0]]), pickle.loads(pickle.dumps(felt)):
        assert kept.settings == felt.settings != heard.settings
    assert type(np.hstack([felt[:1], heard])) is np.ndarray
    assert type(felt.max()) is np.float64
    with pytest.warns(rogsure.FitWarning, match="different settings: .*detect=off"):
        np.concatenate([felt, features.magnetic([AXES], detect="off")])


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
