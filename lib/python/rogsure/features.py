"""Views from raw recordings: one row of features for each. See docs/recordings.md.

sounds, logs = features.pair("microphone", "magnetometer")
views = [features.audio(sounds), features.magnetic(logs)]
"""

import ctypes
import itertools
import os
import re
import threading
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from ctypes import byref, c_int64
from pathlib import Path
from typing import Any

import numpy as np
from joblib import effective_n_jobs
from numpy.typing import ArrayLike

from . import _recordings
from ._config import NAME_FIELD, as_text
from ._features import Features
from ._library import Floats, Handle, all_texts, c, c_text, c_texts, outputs
from ._report import warn

__all__ = ["OPTIONS", "Features", "audio", "magnetic", "pair"]

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
Recordings = Paths | Iterable[ArrayLike]

_SETTINGS_SIZE = 1024  # ROGSURE_SIGNAL_SETTINGS_SIZE
_HELP_FIELD = 6
_names = all_texts(lambda index: c.signal_option_describe(index, NAME_FIELD))
OPTIONS: dict[str, str] = {
    name: c.signal_option_describe(index, _HELP_FIELD) for index, name in enumerate(_names)
}
"""The keywords that `audio` and `magnetic` take, and what each means."""


class _Event(ctypes.Structure):
    _fields_ = tuple((name, c_int64) for name in ("start", "end", "found", "clipped"))


def _configure(options: Mapping[str, Any]) -> Handle:
    config = Handle("signal_config")
    c.signal_config_create(byref(config))
    for name, value in options.items():
        if name not in OPTIONS:
            raise TypeError(f"there is no option named {name!r}: see rogsure.features.OPTIONS")
        if value is not None:
            c.signal_config_set(config, name.encode(), as_text(value).encode())
    return config


def _make_view(
    items: list[Any], extract: Callable[[Any, _Event], Floats], n_jobs: int | None, detects: bool
) -> Floats:
    """Runs `extract` on the first item, and then on the others in parallel."""
    events = [_Event() for _ in items]

    def name(index: int) -> str:
        return str(items[index]) if isinstance(items[index], Path) else f"recording {index}"

    def row(index: int) -> Floats:
        try:
            return extract(items[index], events[index])
        except ValueError as error:
            raise ValueError(f"{name(index)}: {error}") from None

    first = row(0)
    threads = min(effective_n_jobs(n_jobs or -1), len(items) - 1)
    with ThreadPoolExecutor(max(threads, 1)) as pool:  # it starts threads only when used
        others = (pool.map if threads > 1 else map)(row, range(1, len(items)))
        view = np.fromiter(itertools.chain([first], others), (float, first.shape), len(items))
    doubts = {
        "no event was singled out, so the whole recording is used": [
            i for i, event in enumerate(events) if detects and not event.found
        ],
        "the signal seems to be clipped": [i for i, event in enumerate(events) if event.clipped],
    }
    for message, rows in doubts.items():
        if rows:
            more = f" and {len(rows) - 1} more" if len(rows) > 1 else ""
            warn(f"{name(rows[0])}{more}: {message}")
    return view


def _described(
    view: Floats, describe: Callable[..., None], *arguments: object, room: int = 0
) -> Features:
    settings = ctypes.create_string_buffer(_SETTINGS_SIZE + room)
    describe(*arguments, settings, len(settings))
    return Features(view, settings.value.decode(errors="surrogateescape"))


def audio(
    recordings: Recordings,
    sample_rate: int | None = None,
    *,
    n_jobs: int | None = None,
    **options: Any,
) -> Features:
    """The MFCCs of each recording's event, as recordings x features.

    A recording is a sound file, or an array of length or length x channels at `sample_rate`. A
    folder stands for its sound files in natural order.
    """
    config, own = _configure(options), threading.local()
    rates: list[int] = []  # the first recording's, which sets the analysis rate

    def extract(item: Any, event: _Event) -> Floats:
        if isinstance(item, Path):
            from ._sound import read_sound  # slow to import, and only files need it

            samples, rate = read_sound(item)
        elif sample_rate is None:
            raise TypeError("arrays need a sample_rate")
        else:
            samples, rate = _recordings.sound_of_array(item), _whole(sample_rate)
        if not rates:
            rates.append(rate)
        if not hasattr(own, "extractor"):
            extractor = Handle("audio")
            c.audio_create(rates[0], config, byref(extractor))
            own.extractor = extractor
        *_, features = outputs(c.audio_shape, own.extractor)
        row = np.empty(features)
        c.audio_features(
            own.extractor, samples.ctypes, *samples.shape, rate, row.ctypes, row.size, byref(event)
        )
        return row

    items = _recordings.expand(recordings, _recordings.SOUND_TYPES)
    view = _make_view(items, extract, n_jobs, options.get("detect") != "off")
    return _described(view, c.audio_settings, rates[0], config)


def mfcc(samples: ArrayLike, sample_rate: int, **options: Any) -> Floats:
    """Frames x coefficients, for an array of length or length x channels.

    The options are those of `features.audio`, and integers are likewise PCM.
    """
    sound, rate = _recordings.sound_of_array(samples), _whole(sample_rate)
    extractor = Handle("audio")
    c.audio_create(rate, _configure(options), byref(extractor))
    frames = outputs(c.audio_frame_count, extractor, len(sound), rate)
    _, coefficients, _ = outputs(c.audio_shape, extractor)
    result = np.empty((frames, coefficients))
    c.audio_mfcc(extractor, sound.ctypes, *sound.shape, rate, result.ctypes, result.size)
    return result


def _whole(rate: float) -> int:
    if rate != int(rate):
        raise ValueError(f"sample_rate must be a whole number of Hz, not {rate}")
    return int(rate)


def magnetic(
    recordings: Recordings,
    *,
    time_column: str | int | None = None,
    csv: Mapping[str, Any] | None = None,
    n_jobs: int | None = None,
    **options: Any,
) -> Features:
    """The shape of each log's event on each axis, as recordings x features.

    A recording is an array of length x axes, a DataFrame, or a file for pandas.read_csv, which
    gets `csv` as keywords. A folder stands for its logs in natural order. A column of times is
    found, unless `time_column` gives its name, its position from 0, or "none".
    """
    config = _configure(options)
    first_axes: list[str] = []

    def extract(item: Any, event: _Event) -> Floats:
        log = _recordings.read_log(item, csv or {}) if isinstance(item, Path) else item
        samples, axes = _recordings.even_axes(log, time_column)
        if not first_axes:
            first_axes.extend(axes)
        if len(axes) != len(first_axes) or any(
            a and b and a.lower() != b.lower() for a, b in zip(axes, first_axes, strict=True)
        ):
            raise ValueError(f"it has the axes {axes}, but the first recording has {first_axes}")
        row = np.empty(len(axes) * outputs(c.series_points, config))
        c.series_features(
            samples.ctypes, *samples.shape, None, config, row.ctypes, row.size, byref(event)
        )
        return row

    items = _recordings.expand(recordings, _recordings.LOG_TYPES)
    view = _make_view(items, extract, n_jobs, options.get("detect") != "off")
    names = c_texts(first_axes) if all(first_axes) else None
    room = sum(len(c_text(name)) + 1 for name in first_axes)
    return _described(view, c.series_settings, names, len(first_axes), config, room=room)


def _stems(paths: list[Path]) -> list[str]:
    shared = os.path.commonpath([path.absolute().parent for path in paths])
    return [str(path.absolute().relative_to(shared).with_suffix("")) for path in paths]


def pair(sounds: Paths, logs: Paths) -> tuple[list[Path], list[Path]]:
    """The sound files, and for each the log of the same name or, failing that, the same numbers.

    Raises ValueError if a file has no partner, or several.
    """
    files = (
        _recordings.expand(sounds, _recordings.SOUND_TYPES),
        _recordings.expand(logs, _recordings.LOG_TYPES),
    )
    keys: list[list[Any]] = [_stems(paths) for paths in files]
    if set(keys[0]).isdisjoint(keys[1]):
        keys = [[tuple(map(int, re.findall("[0-9]+", stem))) for stem in stems] for stems in keys]
    by_key = [dict(zip(*side, strict=True)) for side in zip(keys, files, strict=True)]
    for own, other in (0, 1), (1, 0):
        for key, path in zip(keys[own], files[own], strict=True):
            if by_key[own][key] is not path:
                raise ValueError(f"{path} and {by_key[own][key]} would have the same partner")
            if key not in by_key[other]:
                raise ValueError(f"{path} has no partner")
    return files[0], [by_key[1][key] for key in keys[0]]
