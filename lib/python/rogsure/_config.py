"""Options, progress and Ctrl-C."""

import ctypes
import sys
import threading
import time
from collections.abc import Callable, Mapping
from ctypes import byref, c_char_p, c_double, c_int32, c_void_p
from typing import Any

import numpy as np
from joblib import effective_n_jobs

from ._library import Handle, all_texts, c, library

# scikit-learn has its own names for three options, and Python reserves the fourth.
RENAMED = {
    "clusters": "n_clusters",
    "seed": "random_state",
    "threads": "n_jobs",
    "lambda": "admm_lambda",
}
NAME_FIELD, GROUP_FIELD = 0, 1
_names = all_texts(lambda index: c.option_describe(index, NAME_FIELD))
OPTIONS = {RENAMED.get(name, name): name for name in _names}
GROUPS = {name: c.option_describe(index, GROUP_FIELD) for index, name in enumerate(OPTIONS)}

# M2CC and event fusion read their own group of options, and these.
COMMON_OPTIONS = ("random_state", "n_jobs", "memory_limit", "instructions", "verbose")
CLUSTERING_OPTIONS = [name for name, group in GROUPS.items() if group not in ("m2cc", "events")]

ProgressCallback = ctypes.CFUNCTYPE(None, c_void_p, c_char_p, c_double)
LogCallback = ctypes.CFUNCTYPE(None, c_void_p, c_char_p)
SECONDS_BETWEEN_LINES = 1.0

VisitCallback = ctypes.CFUNCTYPE(None)
RUN_SIGNAL_HANDLERS = VisitCallback(lambda: None)  # entering any Python function does


class _Watch(ctypes.Structure):
    """The state of the cancel callback, in cancel.c."""

    _fields_ = (("visit_python", VisitCallback), ("due", c_double), ("cancelled", c_int32))


def parameters_of(group: str) -> dict[str, str]:
    """The option behind each parameter of a group's estimator, where its prefix would be noise."""
    own = {name.removeprefix(f"{group}_"): name for name in OPTIONS if GROUPS[name] == group}
    return own | {name: name for name in COMMON_OPTIONS}


def check_option_name(name: str) -> None:
    if name not in OPTIONS:
        hint = f": in Python it is called {RENAMED[name]!r}" if name in RENAMED else ""
        raise TypeError(f"there is no option named {name!r}{hint}")


def as_text(value: Any) -> str:
    if type(value) in (str, int, float):  # which np.ndim is slow to judge
        return str(value)
    if isinstance(value, list | tuple) or np.ndim(value) > 0:
        return ",".join(map(as_text, value))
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
        self._watch = _Watch(RUN_SIGNAL_HANDLERS)
        c.config_on_cancel(self, library.rogsure_python_poll, byref(self._watch))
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
        c.config_set(self, OPTIONS[name].encode(), as_text(value).encode())

    def _show_progress(self, verbose: bool) -> None:
        if verbose:
            self._callbacks = ProgressCallback(_Progress()), LogCallback(_print_log)
            c.config_on_progress(self, self._callbacks[0], None)
            c.config_on_log(self, self._callbacks[1], None)

    def run(self, function: Callable[..., None], *arguments: object) -> None:
        """Makes a long call that reads this config, so that Ctrl-C cancels it.

        Signal handlers run on the main thread, inside our callbacks. ctypes cannot raise their
        exceptions through C and gives them to sys.unraisablehook, where we take them.
        """
        if threading.current_thread() is not threading.main_thread():
            function(*arguments)
            return
        raised: list[BaseException] = []
        usual_hook, caller = sys.unraisablehook, threading.get_ident()

        def hook(event: Any) -> None:
            if threading.get_ident() == caller and "ctypes callback" in str(event.err_msg):
                self._watch.cancelled = 1
                raised.append(event.exc_value)
            else:
                usual_hook(event)

        try:
            sys.unraisablehook = hook
            function(*arguments)
        finally:
            sys.unraisablehook = usual_hook
            if raised:
                raise raised[0] from None
