"""The section `mfcc`. Both sides are called from Python, and set up their tables in each call."""

import time
import timeit
from collections.abc import Callable
from functools import partial

import numpy as np
import python_speech_features
from measure import duration, header, row, target
from problems import Array
from scipy.signal import resample_poly
from threadpoolctl import threadpool_limits

import rogsure

# The sample rate, the seconds, and the rate of the analysis.
RECORDINGS = (
    (8000, 0.4, 8000),
    (16_000, 60, 16_000),
    (64_000, 1.175, 64_000),
    (64_000, 10, 64_000),
    (96_000, 10, 64_000),
    (192_000, 1.175, 64_000),
    (192_000, 10, 64_000),
)


def peer(sound: Array, rate: int, analysis: int) -> Array:
    """With our default settings, but for the dynamic range, which it cannot limit."""
    if rate != analysis:
        sound = resample_poly(sound, analysis, rate)
    fft_size = 1 << (analysis // 40 - 1).bit_length()
    settings = {"numcep": 25, "nfilt": 40, "ceplifter": 50, "appendEnergy": False}
    result: Array = python_speech_features.mfcc(
        sound, analysis, nfft=fft_size, winfunc=np.hamming, **settings
    )
    return result


def seconds(call: Callable[[], object]) -> float:
    return min(timeit.repeat(call, timer=time.process_time, number=1, repeat=15))


def mfcc(_: object) -> None:
    """MFCCs on one thread, against python_speech_features after SciPy's resample_poly"""
    header(["Recording", "Ours", "Peer's", "Ratio", "Target", "Largest difference"])
    for rate, length, analysis in RECORDINGS:
        sound = np.random.default_rng(0).standard_normal(round(rate * length), np.float32)
        ours = partial(rogsure.mfcc, sound, rate, dynamic_range="inf")
        theirs = partial(peer, sound, rate, analysis)
        with threadpool_limits(1):
            our_time, their_time = seconds(ours), seconds(theirs)
        ratio = their_time / our_time
        row(
            f"{length:g} s at {rate // 1000} kHz",
            duration(our_time),
            duration(their_time),
            f"{ratio:.2f}x",
            target("2x", ratio >= 2),
            f"{abs(ours() - theirs()).max():.0e}" if rate == analysis else "the low-passes differ",
        )
