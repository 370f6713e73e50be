"""Options, progress and Ctrl-C."""

import ctypes
import itertools
import sys
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from ctypes import byref, c_char_p, c_double, c_int32, c_void_p
from typing import Any

import numpy as np
from joblib import effective_n_jobs

from ._library import Handle, c, library

# scikit-learn has its own names for three options, and Python reserves the fourth.
RENAMED = {
    "clusters": "n_clusters",
    "seed": "random_state",
    "threads": "n_jobs",
    "lambda": "admm_lambda",
}
NAME_FIELD = 0
_names = (c.option_describe(index, NAME_FIELD) for index in itertools.count())
OPTIONS = {RENAMED.get(name, name): name for name in itertools.takewhile(bool, _names)}

ProgressCallback = ctypes.CFUNCTYPE(None, c_void_p, c_char_p, c_double)
LogCallback = ctypes.CFUNCTYPE(None, c_void_p, c_char_p)
SECONDS_BETWEEN_LINES = 1.0
SECONDS_BETWEEN_SIGNAL_CHECKS = 0.05


def check_option_name(name: str) -> None:
    if name not in OPTIONS:
        hint = f": in Python it is called {RENAMED[name]!r}" if name in RENAMED else ""
        raise TypeError(f"there is no option named {name!r}{hint}")


def _as_text(value: Any) -> str:
    if isinstance(value, list | tuple) or np.ndim(value) > 0:
        return ",".join(map(_as_text, value))
    if isinstance(value, bool | np.bool_):
        return str(int(value))
    return "auto" if value is None else str(value)


def _print_log(_: object, line: bytes) -> None:
    print(f"rogsure: {line.decode()}", file=sys.stderr)


class _Progress:
    """Prints each stage when it is first met, and the current one every second."""

    def __init__(self) -> None:
        self._seen: set[bytes] = set()
        self._due = 0.0

    def __call__(self, _: object, stage: bytes, fraction: float) -> None:
        if stage not in self._seen or time.monotonic() >= self._due:
            self._seen.add(stage)
            self._due = time.monotonic() + SECONDS_BETWEEN_LINES
            print(f"rogsure: {stage.decode()} {fraction:.0%}", file=sys.stderr)


class Config(Handle):
    """A rogsure_config from options by their Python names. None leaves the default."""

    def __init__(self, options: Mapping[str, Any]) -> None:
        super().__init__("config")
        c.config_create(byref(self))
        self._cancelled = c_int32()
        c.config_on_cancel(self, library.rogsure_python_read_flag, byref(self._cancelled))
        for name, value in options.items():
            if name == "verbose":
                self._show_progress(value)
            else:
                self._set(name, value)

    def _set(self, name: str, value: Any) -> None:
        check_option_name(name)
        if value is None:
            return
        if name == "n_jobs" and isinstance(value, int | np.integer) and value < 0:
            value = effective_n_jobs(value)
        if name == "random_state" and isinstance(
            value, np.random.RandomState | np.random.Generator
        ):
            value = int.from_bytes(value.bytes(4))
        c.config_set(self, OPTIONS[name].encode(), _as_text(value).encode())

    def _show_progress(self, verbose: bool) -> None:
        if verbose:
            self._callbacks = ProgressCallback(_Progress()), LogCallback(_print_log)
            c.config_on_progress(self, self._callbacks[0], None)
            c.config_on_log(self, self._callbacks[1], None)

    def run(self, function: Callable[..., None], *arguments: object) -> None:
        """Makes a long call that reads this config, so that Ctrl-C cancels it.

        Python handles signals in the main thread, and only while that is not in C. So another
        thread makes the call. It must own what it uses, in case a second Ctrl-C ends the wait for
        it: pass arrays as `array.ctypes`, not as addresses.
        """
        if threading.current_thread() is not threading.main_thread():
            function(*arguments)
            return
        with ThreadPoolExecutor(max_workers=1) as pool:
            try:
                call = pool.submit(lambda config: function(*arguments), self)
                # A signal that arrives just before the wait, or on another thread, does not end it.
                while not call.done():
                    wait([call], SECONDS_BETWEEN_SIGNAL_CHECKS)
                call.result()
            except BaseException:
                self._cancelled.value = 1
                raise
