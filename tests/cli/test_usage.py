"""Help, the option list and wrong command lines."""

import re
from pathlib import Path

import pytest

DOCS = Path(__file__).resolve().parents[2] / "docs"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("", "name a command"),
        ("cluster a.npy", "no command 'cluster'"),
        ("fit", "at least one view"),
        ("predict m.uos", "a model and at least one view"),
        ("options extra", "does not take 'extra'"),
        ("fit a.npy -k", "-k needs a value"),
        ("fit a.npy -k three", "not 'three'"),
        ("fit a.npy --method magic", "one of rogsure|"),
        ("fit a.npy --set seed", "NAME=VALUE"),
        ("fit a.npy --set sead=1", "no option named 'sead'"),
        ("fit a.npy --fast", "fit does not take --fast"),
        ("predict m.uos a.npy -k3", "predict does not take -k"),
        ("predict m.uos a.npy --clean out", "predict does not take --clean"),
    ],
)
def test_wrong_usage_exits_with_2(rogsure, line, words):
    assert words in rogsure(line, 2).stderr


def test_version(rogsure):
    assert re.fullmatch(r"rogsure \d+\.\d+\.\d+\n", rogsure("--version").stdout)


def test_help_and_the_manual_name_the_same_flags(rogsure):
    text = rogsure("--help").stdout
    flag = re.compile(r"--[a-z]+")
    in_help = set(flag.findall(text))
    in_manual = set(flag.findall((DOCS / "command.md").read_text()))
    assert in_help == in_manual if "features audio" in text else in_help < in_manual


def test_each_command_has_its_own_part_of_the_help(rogsure):
    whole = rogsure("--help").stdout
    names = re.findall(r"^  ([a-z0-9]+(?: [a-z]+)?) ", whole.split("\n\n")[1], re.MULTILINE)
    assert {"fit", "predict", "info", "options"} <= set(names)
    parts = {name: rogsure(f"{name} --help").stdout for name in names}
    for name, part in parts.items():
        assert part.startswith(f"Usage: rogsure {name} ")
        assert all(line in whole for line in part.splitlines() if line.startswith("  "))
    assert "--clean" in parts["fit"]
    assert "--clean" not in parts["predict"]


def test_options_lists_ranges_and_defaults(rogsure):
    assert "  clusters (integer: 1..100000; default auto)\n" in rogsure("options").stdout


def test_the_option_page_is_in_step_with_the_library(rogsure):
    page = (DOCS / "options.md").read_text()
    assert rogsure("options --markdown").stdout == page, "rogsure options --markdown > options.md"
