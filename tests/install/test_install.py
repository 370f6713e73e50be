"""The library as others get it: installed and found by pkg-config, or as a meson subproject."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[2]
EXAMPLES = SOURCE / "examples"
HEADERS = sorted(path.name for path in (SOURCE / "include/rogsure").glob("*.h"))
COMPILERS = {
    ".c": [*shlex.split(os.environ.get("CC", "cc")), "-std=c11"],
    ".cpp": [*shlex.split(os.environ.get("CXX", "c++")), "-std=c++11"],
}
FORTRAN = [*shlex.split(os.environ.get("FC", "gfortran")), "-std=f2018"]
RUST = [os.environ.get("RUSTC", "rustc"), "--edition=2021"]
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
    for path in description.parent.iterdir():
        path.write_text(re.sub("^prefix=", f"prefix={stage}", path.read_text()))
    return description.parents[1]


def search_path(libdir):
    return f"{libdir}/pkgconfig:{os.environ.get('PKG_CONFIG_PATH', '')}"


def pkg_config(libdir, *flags, package="rogsure"):
    return shlex.split(run("pkg-config", *flags, package, PKG_CONFIG_PATH=search_path(libdir)))


def defined_symbols(*arguments):
    lines = run("nm", "--defined-only", "--extern-only", *arguments).splitlines()
    fields = [line.split() for line in lines]
    return {entry[2].split("@")[0] for entry in fields if len(entry) == 3 and entry[1] != "A"}


def declared_symbols(text):
    return set(re.findall(r"^ROGSURE_API[^(]*?(\w+)\(", text, re.MULTILINE))


@pytest.mark.parametrize("language", COMPILERS)
@pytest.mark.parametrize("header", HEADERS)
def test_a_header_compiles_alone(libdir, tmp_path, header, language):
    source = tmp_path / f"alone{language}"
    source.write_text(f"#include <rogsure/{header}>\n" * 2)
    run(*COMPILERS[language], *STRICT, "-fsyntax-only", source, *pkg_config(libdir, "--cflags"))


def test_exactly_what_the_umbrella_header_declares_is_exported(libdir):
    texts = {name: (SOURCE / "include/rogsure" / name).read_text() for name in HEADERS}
    del texts["signal.h"]
    included = re.findall(r"#include <rogsure/(.*)>", texts["rogsure.h"])
    assert sorted([*included, "rogsure.h"]) == list(texts)
    exported = defined_symbols("--dynamic", libdir / "librogsure.so")
    assert exported == declared_symbols("".join(texts.values()))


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
    source, program = EXAMPLES / example, tmp_path / "example"
    flags = pkg_config(libdir, "--cflags", "--libs", *["--static"] * static) + ["-static"] * static
    built = attempt(*COMPILERS[source.suffix], *STRICT, source, "-o", program, *flags)
    if static and (absent := re.search(r"cannot find (-l(?!rogsure)\S+)", built.stderr)):
        pytest.skip(f"this system has no static {absent[1]}")
    assert built.returncode == 0, built.stderr
    assert ("librogsure.so" in run("readelf", "--dynamic", program)) != static
    assert "accuracy: " in run(program, LD_LIBRARY_PATH=libdir)


@pytest.fixture
def signal_library(libdir):
    if not (libdir / "librogsure-signal.so").exists():
        pytest.skip("the signal library was not built")
    return libdir / "librogsure-signal.so"


def test_the_signal_library_exports_its_header_and_needs_no_blas(signal_library):
    header = (SOURCE / "include/rogsure/signal.h").read_text()
    assert defined_symbols("--dynamic", signal_library) == declared_symbols(header)
    assert not re.search(r"librogsure\.|blas|lapack", run("readelf", "--dynamic", signal_library))


def test_the_two_archives_share_no_symbol(libdir, signal_library):
    symbols = defined_symbols(signal_library.with_suffix(".a"))
    assert [name for name in symbols if not name.startswith(("rogsure_", "rgs_"))] == []
    assert symbols & defined_symbols(libdir / "librogsure.a") == set()


def test_the_signal_example_builds_through_pkg_config(libdir, signal_library, tmp_path):
    source, program = tmp_path / "example.c", tmp_path / "example"
    source.write_text(re.search("```c\n(.*?)```", (SOURCE / "docs/signal.md").read_text(), re.S)[1])
    flags = pkg_config(libdir, "--cflags", "--libs", package="rogsure-signal")
    run(*COMPILERS[".c"], *STRICT, source, "-o", program, *flags, "-lm")
    assert run(program, LD_LIBRARY_PATH=libdir) == "2900 features from 0.5 s to 1.5 s\n"


def assert_classifies(program, libdir):
    refusal, accuracy = run(program, LD_LIBRARY_PATH=libdir).splitlines()
    assert re.fullmatch("refused: .*clusters.*-1.*", refusal)
    assert float(accuracy.removeprefix("accuracy: ")) > 0.95


def test_cpp_finds_the_library_through_cmake(libdir, tmp_path):
    run("cmake", "-GNinja", "-B", tmp_path, EXAMPLES, PKG_CONFIG_PATH=search_path(libdir))
    run("cmake", "--build", tmp_path)
    assert_classifies(tmp_path / "classify", libdir)


@pytest.mark.skipif(not shutil.which(RUST[0]), reason="there is no Rust compiler")
def test_rust_calls_the_library(libdir, tmp_path):
    program, flags = tmp_path / "classify", pkg_config(libdir, "--libs-only-L")
    run(*RUST, "--deny=warnings", EXAMPLES / "classify.rs", "-o", program, *flags)
    assert_classifies(program, libdir)


def test_fortran_calls_the_library(libdir, tmp_path):
    program, flags = tmp_path / "classify", pkg_config(libdir, "--libs")
    run(*FORTRAN, *STRICT, "-J", tmp_path, EXAMPLES / "classify.f90", "-o", program, *flags)
    assert_classifies(program, libdir)


@pytest.mark.skipif(not shutil.which("help2man"), reason="needs help2man")
def test_the_man_page_has_every_flag(libdir):
    prefix = Path(pkg_config(libdir, "--variable=prefix")[0])
    if not (prefix / "bin/rogsure").exists():
        pytest.skip("the command was not built")
    flags = set(re.findall(r"--[a-z-]+", run(prefix / "bin/rogsure", "--help")))
    page = (prefix / "share/man/man1/rogsure.1").read_text().replace("\\-", "-")
    assert "--report" in flags
    assert flags == set(re.findall(r"--[a-z-]+", page))


def test_a_meson_subproject_gives_the_library_alone(tmp_path):
    (tmp_path / "subprojects").mkdir()
    (tmp_path / "subprojects/rogsure").symlink_to(SOURCE)
    (tmp_path / "examples").symlink_to(EXAMPLES)
    (tmp_path / "meson.build").write_text(
        "project('parent', 'c')\n"
        "executable('parent', 'examples/cluster.c', dependencies: dependency('rogsure'))\n"
    )
    build = tmp_path / "build"
    run("meson", "setup", "--buildtype=plain", "--wrap-mode=forcefallback", build, tmp_path)
    run("ninja", "-C", build, "parent")
    assert "accuracy: " in run(build / "parent")
    assert run("meson", "introspect", "--tests", build).strip() == "[]"
