import multiprocessing
import os
import re
import signal
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from ctypes import c_char_p, c_double, c_int32, c_int64, c_void_p
from pathlib import Path

import numpy as np
import pytest

import rogsure
from rogsure import _library

HEADERS = Path(__file__).parents[2] / "include" / "rogsure"


def test_the_declarations_match_the_headers():
    def argument_type(parameter):
        if "*" in parameter or "callback" in parameter:
            return c_char_p if re.fullmatch(r"\s*const char \*\w+", parameter) else c_void_p
        kind = parameter.split()[0]
        types = {"int64_t": c_int64, "int32_t": c_int32, "double": c_double}
        return c_int32 if kind.startswith("rogsure_") else types[kind]

    headers = "".join(path.read_text() for path in HEADERS.glob("*.h"))
    results = {c_int32: r"rogsure_status\s+", c_char_p: r"const char \*"}
    for name, function in vars(_library.c).items():
        parameters = re.search(rf"{results[function.restype]}rogsure_{name}\(([^)]*)\)", headers)[1]
        expected = [argument_type(item) for item in parameters.split(",") if item != "void"]
        assert list(function.argtypes) == expected, name


@pytest.mark.parametrize("verbose", [False, True])
def test_ctrl_c_cancels(verbose, views, truth, monkeypatch):
    """A timer stands in for the key. It counts CPU time, so it fires early in the fit."""
    outcomes, fit, hook = [], _library.c.fit, sys.unraisablehook

    def interrupted_fit(*arguments):
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.02)
        try:
            fit(*arguments)
        except InterruptedError as error:
            outcomes.append(str(error))
            raise

    with monkeypatch.context() as patch:
        patch.setattr(_library.c, "fit", interrupted_fit)
        signal.signal(signal.SIGVTALRM, signal.default_int_handler)
        with pytest.raises(KeyboardInterrupt):
            rogsure.RoGSuRe(4, verbose=verbose).fit(np.random.default_rng(0).random((200_000, 50)))
    assert outcomes == ["cancelled by the caller"]
    assert sys.unraisablehook is hook
    assert rogsure.metrics.accuracy(truth, rogsure.RoGSuRe(4).fit_predict(views)) == 1


def test_only_verbose_prints(views, capfd):
    rogsure.RoGSuRe(4).fit(views)
    assert capfd.readouterr() == ("", "")
    rogsure.RoGSuRe(4, verbose=True).fit(views)
    out, err = capfd.readouterr()
    assert out == ""
    assert "%" in err
    assert "geometry" in err


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize(
    "make_pool",
    [ThreadPoolExecutor, lambda n: ProcessPoolExecutor(n, multiprocessing.get_context("fork"))],
    ids=["threads", "fork"],
)
def test_pools_after_a_fit(make_pool, model, views):
    with make_pool(2) as pool:
        fits = [pool.submit(rogsure.RoGSuRe(4, n_jobs=2).fit, views) for _ in range(2)]
        predictions = pool.map(model.predict, [views] * 4, timeout=60)
        for labels in [*predictions, *(fit.result(timeout=60).labels_ for fit in fits)]:
            assert np.array_equal(labels, model.labels_)


@pytest.mark.skipif("ROGSURE_REPAIRED_WHEEL" not in os.environ, reason="not a repaired wheel")
def test_a_repaired_wheel_loads_no_system_blas(model):
    loaded = re.findall(
        r"/\S*lib\w*(?:blas|lapack|fortran)\S*", Path("/proc/self/maps").read_text()
    )
    assert any("rogsure.libs" in path for path in loaded)
    assert all(Path(path).is_relative_to(Path(sys.prefix).resolve()) for path in loaded)
