"""MFCCs against python_speech_features."""

import os
import wave
from pathlib import Path

import numpy as np
import pytest
import python_speech_features as peer

import rogsure

PEERS_DEFAULTS = {
    "filters": 26,
    "coefficients": 13,
    "lifter": 22,
    "taper": "none",
    "level": "energy",
    "dynamic_range": "inf",
}


def sweep(rate, length):
    time = np.arange(length) / rate
    noise = np.random.default_rng(0).standard_normal(length)
    return (np.sin(2000 * time**2) + 0.05 * noise).astype(np.float32)


def assert_agree(ours, theirs):
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-3)


@pytest.mark.parametrize("length", [100, 400, 401, 50_000])
@pytest.mark.parametrize(
    ("rate", "fft_size"),
    [(8000, 256), (16_000, 512), (22_050, 1024), (44_100, 2048), (64_000, 2048)],
)
def test_the_peers_defaults(rate, fft_size, length):
    sound = sweep(rate, length)
    sound[10_000:20_000] = 0
    assert_agree(rogsure.mfcc(sound, rate, **PEERS_DEFAULTS), peer.mfcc(sound, rate, nfft=fft_size))


def test_our_defaults():
    sound = sweep(64_000, 64_000)
    settings = {"numcep": 25, "nfilt": 40, "nfft": 2048, "ceplifter": 50, "appendEnergy": False}
    theirs = peer.mfcc(sound, 64_000, winfunc=np.hamming, **settings)
    assert_agree(rogsure.mfcc(sound, 64_000), theirs)


def test_every_other_setting():
    sound = sweep(16_000, 16_000)
    band = {"low_frequency": 300, "high_frequency": 5000}
    frames = {"window": 0.032, "step": 0.05, "taper": "hann", "preemphasis": 0.5}
    ours = rogsure.mfcc(sound, 16_000, **(PEERS_DEFAULTS | band | frames | {"lifter": 0}))
    settings = {"lowfreq": 300, "highfreq": 5000, "preemph": 0.5, "ceplifter": 0}
    assert_agree(ours, peer.mfcc(sound, 16_000, 0.032, 0.05, winfunc=np.hanning, **settings))


def test_spoken_digits():
    paths = sorted(Path(os.environ.get("ROGSURE_DATA_DIR", ""), "fsdd_wav").glob("*.wav"))
    if not paths:
        pytest.skip("fsdd_wav is not under ROGSURE_DATA_DIR")
    for path in paths:
        with wave.open(str(path)) as file:
            sound = np.frombuffer(file.readframes(file.getnframes()), "<i2") / 32768
        assert_agree(rogsure.mfcc(sound, 8000, **PEERS_DEFAULTS), peer.mfcc(sound, 8000, nfft=256))
