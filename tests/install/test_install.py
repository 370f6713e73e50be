"""The library as others get it: installed and found by pkg-config, or as a meson subproject."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[2]
HEADERS = sorted(path.name for path in (SOURCE / "include/rogsure").glob("*.h"))
COMPILERS = {
    ".c": [*shlex.split(os.environ.get("CC", "cc")), "-std=c11"],
    ".cpp": [*shlex.split(os.environ.get("CXX", "c++")), "-std=c++11"],
}
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]


def attempt(*command, **environment):
    environment = {**os.environ, "LC_ALL": "C", **environment}
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


def run(*command, **environment):
    done = attempt(*command, **environment)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def libdir(tmp_path_factory):
    """Installs under a temporary folder, and gives the folder of the libraries."""
    stage = tmp_path_factory.mktemp("stage")
    run("meson", "install", "--no-rebuild", "-C", os.environ["ROGSURE_BUILD_DIR"], DESTDIR=stage)
    (description,) = stage.rglob("rogsure.pc")
    description.write_text(re.sub("^prefix=", f"prefix={stage}", description.read_text()))
    return description.parents[1]


def pkg_config(libdir, *flags):
    path = f"{libdir}/pkgconfig:{os.environ.get('PKG_CONFIG_PATH', '')}"
    return shlex.split(run("pkg-config", *flags, "rogsure", PKG_CONFIG_PATH=path))


def defined_symbols(*arguments):
    lines = run("nm", "--defined-only", "--extern-only", *arguments).splitlines()
    fields = [line.split() for line in lines]
    return {entry[2].split("@")[0] for entry in fields if len(entry) == 3 and entry[1] != "A"}


@pytest.mark.parametrize("language", COMPILERS)
@pytest.mark.parametrize("header", HEADERS)
def test_a_header_compiles_alone(libdir, tmp_path, header, language):
    source = tmp_path / f"alone{language}"
    source.write_text(f"#include <rogsure/{header}>\n" * 2)
    run(*COMPILERS[language], *STRICT, "-fsyntax-only", source, *pkg_config(libdir, "--cflags"))


def test_exactly_what_the_umbrella_header_declares_is_exported(libdir):
    texts = {name: (SOURCE / "include/rogsure" / name).read_text() for name in HEADERS}
    included = re.findall(r"#include <rogsure/(.*)>", texts["rogsure.h"])
    assert sorted([*included, "rogsure.h"]) == HEADERS
    declared = re.findall(r"^ROGSURE_API[^(]*?(\w+)\(", "".join(texts.values()), re.MULTILINE)
    assert defined_symbols("--dynamic", libdir / "librogsure.so") == set(declared)


def test_the_archive_defines_only_prefixed_symbols(libdir):
    symbols = defined_symbols(libdir / "librogsure.a")
    assert "rogsure_fit" in symbols
    assert [name for name in symbols if not name.startswith(("rogsure_", "rgs_"))] == []


def test_the_soname_carries_the_abi_version(libdir):
    base = (SOURCE / "include/rogsure/base.h").read_text()
    soname = "librogsure.so." + re.search(r"#define ROGSURE_ABI_VERSION (\d+)", base)[1]
    assert f"soname: [{soname}]" in run("readelf", "--dynamic", libdir / "librogsure.so")
    assert (libdir / soname).exists()


@pytest.mark.parametrize("static", [False, True], ids=["shared", "static"])
@pytest.mark.parametrize("example", ["cluster.c", "classify.cpp"])
def test_an_example_builds_through_pkg_config(libdir, tmp_path, example, static):
    source, program = SOURCE / "examples" / example, tmp_path / "example"
    flags = pkg_config(libdir, "--cflags", "--libs", *["--static"] * static) + ["-static"] * static
    built = attempt(*COMPILERS[source.suffix], *STRICT, source, "-o", program, *flags)
    if static and (absent := re.search(r"cannot find (-l(?!rogsure)\S+)", built.stderr)):
        pytest.skip(f"this system has no static {absent[1]}")
    assert built.returncode == 0, built.stderr
    assert ("librogsure.so" in run("readelf", "--dynamic", program)) != static
    assert "accuracy: " in run(program, LD_LIBRARY_PATH=libdir)


def test_a_meson_subproject_gives_the_library_alone(tmp_path):
    (tmp_path / "subprojects").mkdir()
    (tmp_path / "subprojects/rogsure").symlink_to(SOURCE)
    (tmp_path / "examples").symlink_to(SOURCE / "examples")
    (tmp_path / "meson.build").write_text(
        "project('parent', 'c')\n"
        "executable('parent', 'examples/cluster.c', dependencies: dependency('rogsure'))\n"
    )
    build = tmp_path / "build"
    run("meson", "setup", "--buildtype=plain", "--wrap-mode=forcefallback", build, tmp_path)
    run("ninja", "-C", build, "parent")
    assert "accuracy: " in run(build / "parent")
    assert run("meson", "introspect", "--tests", build).strip() == "[]"
