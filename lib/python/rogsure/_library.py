"""The C functions, as `c.fit` for rogsure_fit, and the ownership of what they return."""

import ctypes
from collections.abc import Callable
from ctypes import byref, c_char_p, c_double, c_int32, c_int64, c_void_p
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Labels = NDArray[np.int32]
Scalar = TypeVar("Scalar", bound=np.generic)

# Each function's arguments: p is a pointer, s a string, n an int64_t, d a double and
# e an enumerator.
ARGUMENT_TYPES: dict[str, Any] = {
    "p": c_void_p,
    "s": c_char_p,
    "n": c_int64,
    "d": c_double,
    "e": c_int32,
}
RETURNING_STATUS = {
    "accuracy": "ppnp",
    "affinity": "ppp",
    "ari": "ppnp",
    "coefficients": "ppppnp",
    "config_create": "p",
    "config_on_cancel": "ppp",
    "config_on_log": "ppp",
    "config_on_progress": "ppp",
    "config_set": "pss",
    "confusion": "ppnpnn",
    "data_add_view_f32": "ppnnn",
    "data_add_view_f64": "ppnnn",
    "data_add_view_sparse": "pp",
    "data_create": "np",
    "events_columns": "pnp",
    "events_fit": "pppnppp",
    "events_load": "sp",
    "events_load_memory": "pnp",
    "events_predict": "ppppnpnpn",
    "events_rho": "pp",
    "events_save": "ps",
    "events_save_memory": "ppnp",
    "events_scenario": "pp",
    "fit": "ppp",
    "fuse": "pnpp",
    "gmm": "pppnp",
    "hca": "pppnp",
    "kmeans": "pppnp",
    "m2cc_arrays": "ppp",
    "m2cc_classify": "pppeepn",
    "m2cc_features": "pnp",
    "m2cc_fit": "ppnppp",
    "m2cc_load": "sp",
    "m2cc_load_memory": "pnp",
    "m2cc_save": "ps",
    "m2cc_save_memory": "ppnp",
    "m2cc_shape": "ppppp",
    "m2cc_transform": "pppepn",
    "m2cc_transform_view": "pppnpn",
    "matching": "ppnpn",
    "model_affinity": "pp",
    "model_coefficients": "pnp",
    "model_labels": "ppn",
    "model_report": "pp",
    "model_shape": "pppp",
    "model_uos": "pp",
    "nmi": "ppnp",
    "pca_arrays": "pppp",
    "pca_fit": "ppnp",
    "pca_project": "ppppn",
    "pca_shape": "ppp",
    "predict_one": "ppnppp",
    "predict_with_confidence": "pppppn",
    "predictor_create": "ppp",
    "recover": "pppp",
    "recovery_clean": "pnpn",
    "recovery_errors": "pnpn",
    "recovery_report": "pp",
    "report_matrix": "psppp",
    "saved_describe": "pnppp",
    "saved_write": "pnsns",
    "scenario_feature": "pnpppp",
    "scenario_fuse": "ppndppnpn",
    "scenario_parse": "snp",
    "scenario_truth": "ppnpn",
    "sparse_arrays": "pppp",
    "sparse_create": "nnpppp",
    "sparse_shape": "pppp",
    "spectral_cluster": "pppnp",
    "svm_fit": "ppnnppnp",
    "svm_predict": "pnnpppn",
    "uos_basis": "pnnppp",
    "uos_create": "ppnpp",
    "uos_features": "pnp",
    "uos_load": "sp",
    "uos_load_memory": "pnp",
    "uos_save": "ps",
    "uos_save_memory": "ppnp",
    "uos_shape": "ppp",
    "wavelet_views": "ppnnpn",
}
SIGNAL_RETURNING_STATUS = {
    "audio_create": "npp",
    "audio_features": "ppnnnpnp",
    "audio_frame_count": "pnnp",
    "audio_mfcc": "ppnnnpn",
    "audio_shape": "pppp",
    "series_features": "pnnpppnp",
    "series_points": "pp",
    "signal_config_create": "p",
    "signal_config_set": "pss",
}
RETURNING_TEXT = {
    "last_error": "",
    "option_describe": "ne",
    "report_name": "pn",
    "report_text": "ps",
    "report_warning": "pn",
    "scenario_name": "pen",
    "scenario_text": "p",
    "signal_last_error": "",
    "signal_option_describe": "ne",
    "version": "",
}

# Every other status blames the input, and becomes a ValueError.
EXCEPTIONS = {5: MemoryError, 6: OSError, 8: ArithmeticError, 9: InterruptedError}

library = ctypes.CDLL(str(Path(__file__).with_name("librogsure-python.so")))
c = SimpleNamespace()


def _raise_status(status: int, *_: object) -> None:
    if status:
        raise EXCEPTIONS.get(status, ValueError)(c.last_error())


def _raise_signal_status(status: int, *_: object) -> None:
    if status:
        raise EXCEPTIONS.get(status, ValueError)(c.signal_last_error())


def _decode(text: bytes | None, *_: object) -> str | None:
    return None if text is None else text.decode(errors="replace")


def _declare(functions: dict[str, str], result: Any, convert: Callable[..., Any]) -> None:
    for name, arguments in functions.items():
        function = library[f"rogsure_{name}"]
        function.argtypes = [ARGUMENT_TYPES[letter] for letter in arguments]
        function.restype = result
        function.errcheck = convert
        setattr(c, name, function)


_declare(RETURNING_STATUS, c_int32, _raise_status)
_declare(SIGNAL_RETURNING_STATUS, c_int32, _raise_signal_status)
_declare(RETURNING_TEXT, c_char_p, _decode)


class Handle(c_void_p):
    """Owns a rogsure_KIND, once a call has stored one in it through byref()."""

    def __init__(self, kind: str) -> None:
        super().__init__()
        self._free = getattr(library, f"rogsure_{kind}_free")
        self._free.restype = None

    def __del__(self) -> None:
        self._free(self)


def sizes(function: Callable[..., None], *arguments: object, count: int) -> list[int]:
    """The `count` int64_t outputs that end a function's arguments."""
    outputs = [c_int64() for _ in range(count)]
    function(*arguments, *map(byref, outputs))
    return [output.value for output in outputs]


def borrow(function: Callable[..., None], *arguments: object) -> c_void_p:
    """The borrowed pointer that ends a function's arguments."""
    pointer = c_void_p()
    function(*arguments, byref(pointer))
    return pointer


def copy_array(pointer: c_void_p, dtype: type[Scalar], *shape: int) -> NDArray[Scalar]:
    array = np.empty(shape, dtype)
    ctypes.memmove(array.ctypes.data, pointer, array.nbytes)
    return array
