"""The plain MFCCs of a recording. See docs/signal.md."""

from ctypes import byref
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._library import Floats, Handle, c, sizes
from ._recordings import sound_of_array
from .features import _configure, _whole


def mfcc(samples: ArrayLike, sample_rate: int, **options: Any) -> Floats:
    """Frames x coefficients, for an array of length or length x channels.

    The options are those of `features.audio`, and integers are likewise PCM.
    """
    sound, rate, extractor = sound_of_array(samples), _whole(sample_rate), Handle("audio")
    c.audio_create(rate, _configure(options), byref(extractor))
    (frames,) = sizes(c.audio_frame_count, extractor, len(sound), rate, count=1)
    _, coefficients, _ = sizes(c.audio_shape, extractor, count=3)
    result = np.empty((frames, coefficients))
    c.audio_mfcc(extractor, sound.ctypes, *sound.shape, rate, result.ctypes, result.size)
    return result
