"""Views, classes and values pair by their IDs."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
from reading import assert_reads_as
from test_mat import Sparse, save

N = 60
RANDOM = np.random.default_rng(0)
KINDS = np.array(["car", "van", "bus"])[np.arange(N) % 3]
A, B = (RANDOM.normal(size=(N, 4)) + 20 * np.eye(4)[np.arange(N) % 3] for _ in range(2))
ALL, SHUFFLED = np.arange(N), RANDOM.permutation(N)


def write(path, header, columns, rows, spell="s{}".format):
    lines = [",".join([spell(i), *map(str, np.atleast_1d(columns[i]))]) for i in rows]
    Path(path).write_text("\n".join([header, *lines, ""]))


def write_views(a_rows, b_rows, heading="id", **spelling):
    write("a.csv", f"{heading},p,q,r,s", A, a_rows, **spelling)
    write("b.csv", f"{heading},t,u,v,w", B, b_rows, **spelling)


def only(view, rows):
    return np.where(np.isin(ALL, rows)[:, None], view, np.nan)


def test_any_order_gives_the_same_views(rogsure):
    write_views(ALL, SHUFFLED)
    assert "put in the order of a.csv" in assert_reads_as(rogsure, "a.csv b.csv", A, B).stderr


@pytest.mark.parametrize("spell", ["s{}".format, str, lambda i: str(i + 1)])
def test_views_that_share_some_ids_are_joined(rogsure, spell):
    write_views(ALL[:50], ALL[10:], spell=spell)
    done = assert_reads_as(rogsure, "a.csv b.csv --ids", only(A, ALL[:50]), only(B, ALL[10:]))
    assert f"a.csv lacks 10 of the 60 IDs, such as '{spell(50)}'" in done.stderr
    assert "the views are joined" in done.stderr
    assert [line.split()[0] for line in done.stdout.splitlines()] == [spell(i) for i in ALL]


def test_predict_joins_too(rogsure):
    write_views(ALL, ALL)
    expected = rogsure("fit a.csv b.csv -k 3 --model m --ids").stdout.splitlines()
    write_views(SHUFFLED[:40], SHUFFLED[:20:-1])
    assert sorted(rogsure("predict m a.csv b.csv --ids").stdout.splitlines()) == sorted(expected)


def test_empty_rows_do_not_undo_the_ids(rogsure):
    write_views(ALL, SHUFFLED[1:])
    lines = Path("b.csv").read_text().splitlines()
    Path("b.csv").write_text("\n".join([*lines[:9], ",,,,", *lines[9:]]))
    assert_reads_as(rogsure, "a.csv b.csv", A, only(B, SHUFFLED[1:]))


def test_classes_pair_by_id_around_an_empty_row(rogsure):
    write_views(ALL, ALL)
    lines = Path("a.csv").read_text().splitlines()
    Path("a.csv").write_text("\n".join([*lines[:9], ",,,,", *lines[10:]]))
    np.save("b.npy", B)
    write("kinds.csv", "id,label", KINDS, SHUFFLED)
    assert "accuracy: 1.0000" in rogsure("fit a.csv b.npy -k 3 --truth kinds.csv").stderr


@pytest.mark.skipif(not os.environ.get("ROGSURE_READS_MAT"), reason="no matio")
def test_a_sparse_view_follows_its_table(rogsure):
    counts = np.floor(B.clip(0))
    rows = SHUFFLED[:50]
    write_views(ALL, rows)
    save(C=Sparse(counts[rows]))
    line = "a.csv b.csv x.mat:C --no-transpose"
    assert_reads_as(rogsure, line, A, only(B, rows), only(counts, rows))


@pytest.mark.parametrize(
    ("a_rows", "b_rows", "words"),
    [
        (ALL[:30], ALL[30:], "a.csv and b.csv have no ID in common"),
        (ALL, [*SHUFFLED[:-1], SHUFFLED[0]], f"'s{SHUFFLED[0]}'"),
    ],
)
def test_ids_that_cannot_pair_are_refused(rogsure, a_rows, b_rows, words):
    write_views(a_rows, b_rows)
    error = rogsure("fit a.csv b.csv", 1).stderr.splitlines()[-1]
    assert words in error
    assert "--drop" not in error


def test_row_numbers_say_nothing(rogsure):
    write_views(ALL, ALL, heading="", spell=str)
    write("b.csv", ",t,u,v,w", B, ALL, spell=lambda i: str(i + 1))
    assert_reads_as(rogsure, "a.csv b.csv", A, B)
    write_views(ALL[:50], SHUFFLED[:50], heading="", spell=str)
    assert "mere row numbers" in rogsure("fit a.csv b.csv", 1).stderr


@pytest.mark.parametrize("rows", [ALL, ALL[:45], ALL[20:]])
def test_a_file_of_classes_may_have_other_rows(rogsure, rows):
    write_views(ALL[:50], ALL[:50])
    notes = np.column_stack([ALL % 2, KINDS])
    write("kinds.csv", "id,site,label", notes, RANDOM.permutation(rows))
    done = rogsure("fit a.csv b.csv -k 3 --truth kinds.csv --json --report r.html")
    found = json.loads(done.stdout)
    assert (len(found["labels"]), found["accuracy"], found["ari"]) == (50, 1, 1)
    assert ("kinds.csv lacks" in done.stderr) == (len(rows) < N)
    rogsure("m2cc fit a.csv b.csv --labels kinds.csv --model m -d 2")
    done = rogsure("m2cc predict m a.csv b.csv --truth kinds.csv")
    assert done.stdout.split() == list(KINDS[:50])
    assert "accuracy: 1.0000" in done.stderr


def test_the_column_of_classes_may_be_chosen(rogsure):
    write_views(ALL, ALL)
    write("kinds.csv", "id,kind,site", np.column_stack([KINDS, ALL % 2]), SHUFFLED)
    assert "accuracy: 1.0000" in rogsure("fit a.csv -k 3 --truth kinds.csv:kind").stderr
    assert "2 known classes" in rogsure("fit a.csv -k 3 --truth kinds.csv:site").stderr


def test_the_classes_of_joined_views_add_up(rogsure):
    write("a.csv", "id,p,q,r,s,label", np.column_stack([A, KINDS]), ALL[:40])
    write("b.csv", "id,t,u,v,w,label", np.column_stack([B, KINDS]), SHUFFLED[SHUFFLED >= 10])
    done = rogsure("fit a.csv b.csv -k 3")
    assert "3 known classes: bus (20), car (20), van (20)" in done.stderr
    assert "accuracy: 1.0000" in done.stderr


def test_m2cc_learns_from_the_samples_that_all_views_have(rogsure):
    write_views(ALL[10:50], ALL[10:50])
    rogsure("m2cc fit a.csv b.csv -o shared.npy")
    write_views(ALL[:50], SHUFFLED[SHUFFLED >= 10])
    assert "from 40 of the 60" in rogsure("m2cc fit a.csv b.csv -o f.npy --model m").stderr
    assert Path("f.npy").read_bytes() == Path("shared.npy").read_bytes()
    assert "a.csv lacks the ID" in rogsure("m2cc transform m a.csv b.csv -o g.npy", 1).stderr


def test_values_of_events_may_have_other_rows(rogsure):
    write_views(ALL[:50], ALL[:50])
    Path("s.txt").write_text("feature kind from radar: car, van, bus\nlarge = van or bus\n")
    write("values.csv", "id,kind", KINDS, SHUFFLED[SHUFFLED >= 5])
    rogsure("events fit s.txt a.csv --values values.csv --model m")
    done = rogsure("events predict m a.csv --values values.csv --json")
    found = json.loads(done.stdout)
    assert found["labels"] == ["none" if kind == "car" else "large" for kind in KINDS[:50]]
    assert found["accuracy"] == 1
    assert "5 sample(s) lack a value" in done.stderr
    write("values.csv", "id,kind", KINDS, [*SHUFFLED, 7])
    assert "repeats the ID 's7'" in rogsure("events predict m a.csv --values values.csv", 1).stderr


def write_lines(path, header, line, view, rows):
    """In `line`, {x} is a row of the view, and {i} and {j} are two numberings of the samples."""
    cells = [{"x": ",".join(map(str, view[i])), "i": i + 1, "j": SHUFFLED[i] + 1} for i in rows]
    Path(path).write_text("\n".join([header, *(line.format(**row) for row in cells), ""]))


@pytest.mark.parametrize(
    ("a_header", "a_line", "b_header", "b_line"),
    [
        ("p,q,r,s,name", "{x},s{i}", "t,u,v,w,name", "{x},s{i}"),
        ("name,p,q,r,s", "s{i},{x}", "t,u,v,w,name", "{x},s{i}"),
        ("sample_id,p,q,r,s,scan_id", "{i},{x},{j}", "sample_id,t,u,v,w", "{i},{x}"),
    ],
)
def test_views_pair_by_the_column_they_share(rogsure, a_header, a_line, b_header, b_line):
    write_lines("a.csv", a_header, a_line, A, ALL)
    write_lines("b.csv", b_header, b_line, B, SHUFFLED)
    assert_reads_as(rogsure, "a.csv b.csv", A, B)


def test_a_shared_feature_in_another_order_may_be_ids(rogsure):
    write_lines("a.csv", "subject,p,q,r,s", "{i},{x}", A, ALL)
    write_lines("b.csv", "subject,t,u,v,w", "{i},{x}", B.round(), SHUFFLED)
    assert "--id-column 'subject'" in rogsure("fit a.csv b.csv", 1).stderr


def test_a_small_batch_pairs_by_numbers_that_the_model_lacks(rogsure):
    write_views(ALL, ALL, heading="subject", spell=lambda i: str(i + 101))
    expected = rogsure("fit a.csv b.csv -k 3 --model m --ids").stdout.splitlines()
    write_views([0, 1, 2], [1, 2, 0], heading="subject", spell=lambda i: str(i + 101))
    assert rogsure("predict m a.csv b.csv --ids").stdout.splitlines() == expected[:3]


def test_a_remark_in_one_row_is_not_its_id(rogsure):
    write_lines("a.csv", "name,site,p,q,r,s", "s{i},lab,{x}", A, ALL)
    expected = rogsure("fit a.csv -k 3 --model m --ids").stdout.splitlines()
    write_lines("a.csv", "name,site,p,q,r,s", "s{i},lab,{x}", A, [0])
    assert rogsure("predict m a.csv --ids").stdout.splitlines() == expected[:1]


@pytest.mark.parametrize(
    ("header", "line", "heading", "prefix"),
    [
        ("subject,p,q,r,s", "{i},{x}", "subject", ""),
        ("Unnamed: 0,p,q,r,s", "{i},{x}", "Unnamed: 0", ""),
        ("p,q,r,s,name", "{x},s{i}", "name", "s"),
    ],
)
def test_values_of_events_pair_by_the_column_they_share(rogsure, header, line, heading, prefix):
    write_lines("a.csv", header, line, A, ALL)
    Path("s.txt").write_text("feature kind from radar: car, van, bus\nlarge = van or bus\n")
    write_lines("values.csv", f"{heading},kind", prefix + "{i},{x}", KINDS[:, None], SHUFFLED)
    rogsure("events fit s.txt a.csv --values values.csv --model m")
    found = json.loads(rogsure("events predict m a.csv --json").stdout)
    assert found["labels"] == ["none" if kind == "car" else "large" for kind in KINDS]


@pytest.mark.parametrize(
    ("header", "line", "truth_header", "truth_line"),
    [
        ("p,q,r,s,name", "{x},s{i}", "name,kind", "s{i},{x}"),
        ("sample_id,p,q,r,s,scan_id", "{i},{x},{j}", "sample_id,label", "{i},{x}"),
        ("sample_id,p,q,r,s,scan_id", "{i},{x},{j}", "scan_id,label", "{j},{x}"),
        ("id,p,q,r,s", "s{i},{x}", "id label", "s{i} {x}"),
    ],
)
def test_classes_pair_by_the_column_they_share(rogsure, header, line, truth_header, truth_line):
    write_lines("a.csv", header, line, A, ALL)
    write_lines("kinds.csv", truth_header, truth_line, KINDS[:, None], SHUFFLED[5:])
    summary = rogsure("fit a.csv -k 3 --truth kinds.csv").stderr
    assert "3 known classes, for 55 of the samples" in summary
    assert "accuracy: 1.0000" in summary


def test_na_among_numbers_is_no_class(rogsure):
    write_views(ALL, ALL)
    write("kinds.csv", "id,label", np.where(ALL < 5, "NA", (ALL % 3).astype(str)), SHUFFLED)
    assert "3 known classes, for 55 of" in rogsure("fit a.csv -k 3 --truth kinds.csv").stderr
