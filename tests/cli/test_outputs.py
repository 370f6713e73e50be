"""No output costs the user a file or a result, or leaves a part of itself behind."""

import ctypes
import fcntl
import json
import os
import resource
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest

# Each ends with the flag of one output, and has the file that this writes if it is given `out`.
OUTPUTS = {
    "model": ("fit a.npy -k 3 --model", "out"),
    "page": ("fit a.npy -k 3 --report", "out"),
    "clean": ("fit a.npy -k 3 --clean", "out/view0.npy"),
    "m2cc": ("m2cc fit a.npy b.npy --model", "out"),
    "m2cc-features": ("m2cc fit a.npy b.npy -o", "out"),
    "transform": ("m2cc transform m.m2cc a.npy b.npy -o", "out"),
    "wavelets": ("m2cc wavelets a.npy --size 5x6 -o", "out/view0.npy"),
    "events": ("events fit scenario.txt a.npy --values values.npy --model", "out"),
}
IN_CREATE = 0x100


@pytest.fixture(params=OUTPUTS)
def output(request, rogsure, sensors):
    Path("scenario.txt").write_text("feature kind from radar: x, y, z\nalarm = x\n")
    np.save("values", np.load("truth.npy")[:, None])
    rogsure("m2cc fit a.npy b.npy --model m.m2cc")
    line, path = OUTPUTS[request.param]
    Path(path).parent.mkdir(exist_ok=True)
    return f"{line} out", Path(path)


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def limit_file_size():
    resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))


def test_only_its_own_kind_is_replaced(rogsure, output):
    line, path = output
    rogsure("fit a.npy -k 3 --model m.uos")
    other_model = Path("m.m2cc" if line.startswith("fit") else "m.uos").read_bytes()
    page = b"<!DOCTYPE html>\n<html><title>My page</title></html>"
    for foreign in [b"a,b\n1,2\n", Path("b.npy").read_bytes(), page, other_model]:
        path.write_bytes(foreign)
        before = files()
        assert f"will not replace {path}" in rogsure(line, 1).stderr
        assert files() == before
    path.write_bytes(b"")  # as mktemp leaves it
    path.chmod(0o600)
    rogsure(line)
    first = path.stat()
    rogsure(line)
    assert path.stat().st_ino != first.st_ino
    assert path.stat().st_size == first.st_size > 0
    assert path.stat().st_mode & 0o777 == 0o600


def test_a_failed_write_leaves_the_older_file_and_no_other(rogsure, output):
    line, path = output
    labels = rogsure(line).stdout
    before = files()
    done = rogsure(line, 1, prints=True, preexec_fn=limit_file_size)
    assert "File too large" in done.stderr.splitlines()[-1]
    assert str(path) in done.stderr.splitlines()[-1]
    assert done.stdout == labels
    assert files() == before


@pytest.mark.usefixtures("sensors")
def test_a_failed_save_keeps_the_json(rogsure):
    line = "fit a.npy -k 3 --json --model m --truth truth.npy"
    assert json.loads(rogsure(line, 1, prints=True, preexec_fn=limit_file_size).stdout)["ari"] == 1


def run_until_a_file_appears(line, folder, ending, handling=signal.SIG_DFL):
    """The kernel sends the signal as the temporary file is created."""
    libc = ctypes.CDLL(None)
    watch = libc.inotify_init()
    libc.inotify_add_watch(watch, bytes(folder), IN_CREATE)

    def listen():
        signal.signal(ending, handling)
        fcntl.fcntl(watch, fcntl.F_SETSIG, ending)
        fcntl.fcntl(watch, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(watch, fcntl.F_SETFL, os.O_ASYNC)

    command = [os.environ["ROGSURE_COMMAND"], *line.split()]
    done = subprocess.run(command, capture_output=True, preexec_fn=listen, check=False)
    os.close(watch)
    return done.returncode


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_no_temporary_file(output, ending):
    line, path = output
    before = set(files())
    assert run_until_a_file_appears(line, path.parent, ending) == -ending
    assert set(files()) - before == {path}


def test_an_ignored_signal_stays_ignored(output):
    line, path = output
    assert run_until_a_file_appears(line, path.parent, signal.SIGHUP, signal.SIG_IGN) == 0


@pytest.mark.usefixtures("sensors")
def test_outputs_do_not_replace_each_other(rogsure):
    assert "the same file" in rogsure("fit a.npy --model x --report ./x", 2).stderr
    assert "the same file" in rogsure("fit a.npy --model view0.npy --clean .", 2).stderr
    with Path("x").open("w") as labels:
        assert "standard output" in rogsure("fit a.npy --model x", 1, stdout=labels).stderr
    assert "Not a directory" in rogsure("fit a.npy --clean b.npy", 1).stderr


@pytest.mark.skipif(not os.environ.get("ROGSURE_HAS_FEATURES"), reason="no features")
@pytest.mark.usefixtures("sensors")
def test_features_replace_no_array_of_the_users_and_are_not_replaced(rogsure):
    np.savetxt("log.csv", np.load("a.npy")[:, :3], delimiter=",", header="x,y,z", comments="")
    assert "will not replace b.npy" in rogsure("features magnetic log.csv -o b.npy", 1).stderr
    for _ in range(2):
        rogsure("features magnetic log.csv -o log.npy")
    assert "will not replace log.npy" in rogsure("m2cc fit -o log.npy a.npy b.npy", 1).stderr


@pytest.mark.usefixtures("sensors")
def test_the_page_shows_no_folders(rogsure):
    for folder, name in [("confidential", "a.npy"), ("private", "b.npy")]:
        Path(folder).mkdir()
        Path(name).rename(f"{folder}/sensor.npy")
    rogsure(f"fit {Path.cwd()}/confidential/sensor.npy private/sensor.npy --report r.html")
    page = Path("r.html").read_text()
    assert "<td>sensor.npy</td>" in page
    assert not any(folder in page for folder in ["confidential", "private", Path.cwd().name])
