"""Columns of categories in text tables, at the fit and afterwards."""

from pathlib import Path

import numpy as np
import pytest

N = 40
GROUPS = np.arange(N) % 2
NUMBERS = np.round(np.random.default_rng(0).normal(size=(N, 2)), 2)
FIT = "fit x.csv -k 2 --method kmeans --model m.uos"


def write(name, header, line, words=("red", "blue"), samples=range(N)):
    """In `line`, {w} is the group's word, and the numbers {a} and {b} say nothing of the group."""
    lines = [
        line.format(i=i, a=NUMBERS[i, 0], b=NUMBERS[i, 1], w=words[i % len(words)]) for i in samples
    ]
    Path(name).write_text("\n".join([header, *lines]) + "\n")


def labels(done):
    return [int(label) for label in done.stdout.split()]


def finds_groups(done):
    return labels(done) in (GROUPS.tolist(), (1 - GROUPS).tolist())


@pytest.mark.parametrize(
    ("words", "names"),
    [
        (("red", "blue"), "blue, red"),
        (("No", "YES", "n", "yes"), "no, yes"),
        (("FALSE", "True"), "no, yes"),
        (("None", "average"), "None, average"),
        (("1st", "2nd"), "1st, 2nd"),
    ],
)
@pytest.mark.parametrize(
    ("header", "line", "features"),
    [
        ("u,v,w,a", "{w},{w},{w},{a}", 4),
        ("id,a,u,v,w", "s{i},{a},{w},{w},{w}", 4),
        ("u,v,w", "{w},{w},{w}", 3),
        ("0,1,2,3", "{w},{w},{w},{a}1", 4),
        ("", "{w},{w},{w}", 3),
    ],
)
def test_categories_are_features(rogsure, words, names, header, line, features):
    write("x.csv", header, line, words)
    done = rogsure(FIT)
    assert f"{N} samples x {features} features" in done.stderr
    assert f"is a feature of categories: {names} (" in done.stderr
    assert finds_groups(done)


def test_spaces_in_categories_part_no_cells(rogsure):
    write("x.csv", "age,a", "{w},{a}", ("18 to 25", "26 to 40"))
    assert "of categories: 18 to 25, 26 to 40 (" in rogsure(FIT).stderr


def test_a_missing_category_is_missing(rogsure):
    write("x.csv", "", "{w},{a},{b},{a}", ("", "red", "blue", "red", "NA"))
    assert f"{N} samples x 4 features, 16 missing" in rogsure(FIT).stderr


def test_numbers_are_categories_on_request(rogsure):
    write("x.csv", "a,b,zone", "{a},{b},{w}", (10, 2))
    assert "of categories: 2, 10 (" in rogsure(f"{FIT} --categories zone").stderr


@pytest.mark.parametrize(
    ("words", "header", "line", "new_header", "new_line", "new_words"),
    [
        (("red", "blue"), "a,u,v,w", "{a},{w},{w},{w}", "w,a,v,u", "{w},{a},{w},{w}", None),
        (("red", "blue"), "u,v", "{w},{w}", "name,v,u", "#{i},{w},{w}", None),
        (("red", "blue"), "", "s{i},{w},{w},{w},{a}", "", "s{i},{w},{w},{w},{a}", None),
        (("red", "blue"), "u,v", "{w},{w}", "", "{w},{w}", None),
        (("red", "blue"), "u,v,w,a", "{w},{w},{w},{a}", "# a,u,v,w", "{a},{w},{w},{w}", None),
        (("red", "blue"), "a,u,v,w", "{a},{w},{w},{w}", "a,u,v,w", ",{w},{w},{w}", None),
        (("1", "x", "x", "x"), "u,v,a", "{w},{w},{a}", "u,v,a", "{w},{w},{a}", None),
        (("no", "yes"), "u,v", "{w},{w}", "u,v", "{w},{w}", ("FALSE", "TRUE")),
        (("no", "yes"), "u,v", "{w},{w}", "u,v", "{w},{w}", ("0", "1")),
        (("Yes", "No") * 5 + ("Maybe",), "u,v", "{w},{w}", "u,v", "{w},{w}", None),
        (("1.5", "90"), "2019,2020,2021", "{w},{a},{b}", "2021,2019,2020", "{b},{w},{a}", None),
    ],
    ids=range(11),
)
def test_one_row_is_read_as_the_model_knows_it(
    rogsure, words, header, line, new_header, new_line, new_words
):
    write("x.csv", header, line, words)
    rogsure(FIT)
    wanted = labels(rogsure("predict m.uos x.csv"))[:2]
    assert wanted[0] != wanted[1]
    for i in range(2):
        write("new.csv", new_header, new_line, new_words or words, [i])
        assert labels(rogsure("predict m.uos new.csv")) == [wanted[i]]


def test_an_unseen_category_is_missing(rogsure):
    write("x.csv", "a,u,v,w", "{a},{w},{w},{w}")
    rogsure(FIT)
    write("unseen.csv", "a,u,v,w", "{a},{w},green,{w}")
    write("missing.csv", "a,u,v,w", "{a},{w},,{w}")
    done = rogsure("predict m.uos unseen.csv")
    assert finds_groups(done)
    assert done.stdout == rogsure("predict m.uos missing.csv").stdout


@pytest.mark.parametrize("words", [("false", "true"), (20240301, 20250301)])
def test_a_model_of_numbers_gets_numbers(rogsure, words):
    values = [{"false": 0, "true": 1}.get(word, word) for word in words]
    np.save("x.npy", np.c_[NUMBERS / 100, np.take(values, GROUPS)])
    rogsure("fit x.npy -k 2 --method kmeans --model m.uos")
    write("x.csv", "a,kind,b,w", "{a}e-2,k{w},{b}e-2,{w}", words)
    assert rogsure("predict m.uos x.csv").stdout == rogsure("predict m.uos x.npy").stdout


@pytest.mark.parametrize(
    ("header", "line", "features"),
    [
        (",u,v,w", "{i},{w},{w},{w}", 3),
        ("x,y,x,y", "{a},{w},{w},{b}", 4),
        (",a,,u,v", "{i},{a},{w},{w},{w}", 4),
        (",p,p,q,q\n,4,5,4,5", "{i},{a},{b},{a},{b}", 4),
        (",p,p,q,q\n,x,y,x,y\nname,,,,", "s{i},{a},{b},{a},{b}", 4),
    ],
    ids=["index-and-words", "repeated-names", "nameless", "two-rows", "named-index"],
)
def test_a_model_reads_the_table_of_its_fit(rogsure, header, line, features):
    write("x.csv", header, line)
    done = rogsure(FIT)
    assert f" {N} samples x {features} features\n" in done.stderr
    assert "columns: " in rogsure("info m.uos").stdout
    again = rogsure("predict m.uos x.csv")
    assert f" {N} samples x {features} features\n" in again.stderr
    write("new.csv", header, line, samples=[1])
    assert labels(rogsure("predict m.uos new.csv")) == labels(again)[1:2]


def test_a_remark_names_no_columns(rogsure):
    write("x.csv", "# run 1 on Monday", "{a} {b} {w} {w}")
    rogsure(FIT)
    write("new.csv", "# run 2 on Tuesday", "{a} {b} {w} {w}")
    assert finds_groups(rogsure("predict m.uos new.csv"))


def test_a_first_sample_may_lack_its_category(rogsure):
    write("x.csv", "", "{w},1{i}.5")
    rogsure(FIT)
    Path("new.csv").write_text(",10.5\nblue,11.5\n")
    Path("flags.csv").write_text(",True\nblue,True\n")
    assert len(labels(rogsure("predict m.uos new.csv"))) == 2
    assert len(labels(rogsure("predict m.uos flags.csv"))) == 2


def test_an_id_does_not_take_the_place_of_a_feature(rogsure):
    write("x.csv", "", "{i},{a},{w},{w}")
    wanted = labels(rogsure(FIT))
    write("new.csv", "", "{i},{a},{w},{w}", samples=[7])
    assert "no place for it" in rogsure("predict m.uos new.csv", 1).stderr
    assert labels(rogsure("predict m.uos new.csv --id-column 1")) == wanted[7:8]


def test_numbered_categories_may_come_as_floats(rogsure):
    write("x.csv", "a,u,v,w", "{a},{w},{w},{w}", (10, 2))
    rogsure(f"{FIT} --categories u,v,w")
    write("new.csv", "a,u,v,w", "{a},{w},{w},{w}", (10.0, 2.0))
    assert finds_groups(rogsure("predict m.uos new.csv"))


def test_a_table_is_read_as_the_view_that_it_is_for(rogsure):
    write("colour.csv", "", "{a},{w},{w}")
    write("size.csv", "", "{w},{b}", (1.5, 9.5))
    rogsure("fit colour.csv size.csv -k 2 --method kmeans --model m.uos")
    assert finds_groups(rogsure("predict m.uos size.csv colour.csv"))
    rogsure("m2cc fit size.csv colour.csv -d 1 --model m.m2cc")
    write("q.csv", "", "{a},{w},{w}", samples=[1])
    rogsure("m2cc transform m.m2cc q.csv --view 1 -o one.npy")
    rogsure("m2cc transform m.m2cc colour.csv --view 1 -o all.npy")
    np.testing.assert_allclose(np.load("one.npy"), np.load("all.npy")[1:2])
