"""Reading a sound file to its end, by the command's rules."""

import contextlib
import os
import re
import threading
from ctypes import c_bool
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray

from ._library import library

UNKNOWN_LENGTH = 2**63 - 1
BLOCK_FRAMES = 1 << 16
MPEG_FRAME = re.compile(rb"\xff[\xe0-\xff]")  # eleven bits of 1
# A silent frame that states a length. Files joined end to end have one each.
MPEG_PART = re.compile(rb"(?=\xff[\xe0-\xff]..\0{9,32}(?:Xing|Info))", re.DOTALL)

library.truncation_is_logged.restype = c_bool
_opening = threading.Lock()  # libsndfile keeps the reason for a failed open in a global


class _Sound(soundfile.SoundFile):
    def __init__(self, source: Path | int) -> None:
        with _opening:
            super().__init__(source)

    def seekable(self) -> bool:
        """Keeps soundfile from seeking after each read, which fails if the length is unknown."""
        return False


def _mp3_parts(content: bytes) -> list[bytes]:
    while content.startswith(b"ID3"):  # a tag, whose size has seven bits in each of four bytes
        content = content[10 + sum(byte << 7 * i for i, byte in enumerate(content[9:5:-1])) :]
    return [part for part in MPEG_PART.split(content) if MPEG_FRAME.search(part)]


def _feed(pipe: int, content: bytes) -> None:
    with contextlib.suppress(BrokenPipeError), open(pipe, "wb") as file:
        file.write(content)


def _open_mp3(content: bytes) -> _Sound:
    """libsndfile stops reading an MP3 file at a guessed length, but reads a pipe to its end.
    A pipe must begin with a frame of sound."""
    for frame in MPEG_FRAME.finditer(content):
        reading, writing = os.pipe()
        threading.Thread(target=_feed, args=(writing, content[frame.start() :])).start()
        with contextlib.suppress(soundfile.LibsndfileError):
            return _Sound(reading)  # which closes the pipe, even if it fails
    raise ValueError("cannot read it as sound: it has no MPEG frame")


def _read_all(sound: _Sound) -> tuple[NDArray[np.float32], int]:
    blocks, left = [np.empty((0, sound.channels), np.float32)], sound.frames
    is_open_ended = left == UNKNOWN_LENGTH and sound.format in ("MP3", "FLAC")
    with sound:
        try:
            while left and len(block := sound.read(min(left, BLOCK_FRAMES), "float32", True)):
                blocks.append(block)
                left -= len(block)
        except soundfile.LibsndfileError:
            is_open_ended = False
    if left and not is_open_ended:
        raise ValueError("the file is cut short or damaged")
    return np.concatenate(blocks), sound.samplerate


def read_sound(path: Path) -> tuple[NDArray[np.float32], int]:
    """The samples, length x channels, and their rate."""
    path.stat()  # libsndfile's message for a missing file is "System error"
    try:
        sound = _Sound(path)
    except soundfile.LibsndfileError as error:
        raise ValueError(f"cannot read it as sound: {error.error_string}") from None
    with sound:
        if library.truncation_is_logged(sound.extra_info.encode()):
            raise ValueError("the file is cut short: its header promises more sound")
        if not sound.subtype.startswith("MPEG"):
            return _read_all(sound)
    parts = [_read_all(_open_mp3(part)) for part in _mp3_parts(path.read_bytes())]
    if len({(samples.shape[1], rate) for samples, rate in parts}) != 1:
        raise ValueError("it joins sounds of different rates or channels")
    return np.concatenate([samples for samples, _ in parts]), parts[0][1]
