"""Text tables as people save them."""

import bz2
import gzip
import lzma
import tarfile
import zipfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np
import pytest
from reading import assert_reads_as

N = 24
VALUES = np.round(np.random.default_rng(0).normal(size=(N, 4)) * 900, 2)
COUNTS = np.random.default_rng(0).integers(1, 100, size=(N, 4))
IDS = [f"s{i}" for i in range(N)]
CODES = [i % 2 for i in range(N)]
KINDS = [["big cat", "dog"][code] for code in CODES]
SHUFFLED = np.random.default_rng(1).permutation(N)
NAMES = [
    f"{first}{rest}" for first in "BCDF" for rest in ("ena", "ora", "ali", "imo", "uto", "esh")
]


def rows(values=VALUES, sep=",", left=None, right=None, cell=str):
    columns = [left, *([cell(x) for x in column] for column in values.T.tolist()), right]
    present = [column for column in columns if column is not None]
    return "".join(sep.join(map(str, row)) + "\n" for row in zip(*present, strict=True))


def german(x):
    return f"{x:,.2f}".translate(str.maketrans(",.", ".,"))


def write(text, name="x.csv"):
    Path(name).write_bytes(text.encode())


# The text, the flags, and what the summary must say.
READABLE = {
    "plain": (rows().rstrip(), "", ""),
    "bom-crlf": ("\ufeff" + rows().replace("\n", "\r\n"), "", ""),
    "cr": (rows().replace("\n", "\r"), "", ""),
    "blank-lines": (rows(sep=" , ").replace("\n", "\n \n"), "", ""),
    "empty-rows": (
        rows(VALUES[:5]) + ",,,\n" + rows(VALUES[5:]) + ",,,\n",
        "",
        "2 row(s) of empty",
    ),
    "quoted": (rows(cell='"{}"'.format), "", ""),
    "tabs": ("name\ta\tb\tc\td\n" + rows(sep="\t", left=[f"s {i}" for i in range(N)]), "", "IDs"),
    "aligned": (rows(sep=" ", cell="{:12}".format), "", ""),
    "fortran": (rows(sep=" ", cell=lambda x: f"{x:.8E}".replace("E", "D")), "", ""),
    "minus-sign": (rows().replace("-", "\u2212"), "", ""),
    "pandas": (",0,1,2,3\n" + rows(left=SHUFFLED), "", "column 1 holds IDs"),
    "pandas-no-index": ("0,1,2,3\n" + rows(), "", "line 1 is the header"),
    "pandas-printed": ("  0 1 2 3\n" + rows(sep=" ", left=range(N)), "", "column 1 holds IDs"),
    "pandas-label": ("0,1,2,3,label\n" + rows(right=CODES), "", "accuracy"),
    "r-csv": ('"","V1","V2","V3","V4"\n' + rows(left=[f'"{i + 1}"' for i in range(N)]), "", "IDs"),
    "r-table": ('"V1" "V2" "V3" "V4"\n' + rows(sep=" ", left=IDS), "", "column 1 holds IDs"),
    "german": ("sep=;\na;b;c;d\n" + rows(sep=";", cell=german), "", "decimal mark is a comma"),
    "thousands": (rows(cell='"{:,.2f}"'.format), "", ""),
    "savetxt": ('# a "b\n# a,b,c,d,e\n' + rows(right=CODES), "--drop e", "2 comment line(s)"),
    "titles": ("Run 7,,,\n,,,\nMade in 2020, May\na,b,c,d\nm,m,s,s\n" + rows(), "", "line 5, text"),
    "units": ("id,a,b,c,d\n,-,-,-,-\n" + rows(left=IDS), "", "left out line 2"),
    "clock": ("time,a,b,c,d\n" + rows(left=np.arange(N) / 10), "", "'time' holds IDs"),
    "broken-cell": ('"a\n(m)",b,c,d\n' + rows(), "", "line 1: a quoted cell runs on"),
    "unknown-class": ("a,b,c,d,class\n" + rows(right=["", *CODES[1:]]), "", "1 has no class"),
    "footer": ("a,b,c,d,e\n" + rows(left=IDS) + "Total,1,2,3,4\n\nSee notes\n", "", "a footer"),
    "margins": (rows(left=[""] * N, right=[""] * N), "", "2 empty column(s)"),
    "trailing-comma": ("a,b,c,d\n" + rows(right=[""] * N), "", "1 empty column(s)"),
    "running-number": (rows(left=range(1, N + 1)), "", "column 1 holds IDs"),
    "named-id": ("user_id,a,b,c,d\n" + rows(left=SHUFFLED * 7), "", "'user_id' holds IDs"),
    "free-text": (rows(right=[f"seen by {name}" for name in NAMES]), "", "column 5 holds text"),
    "addresses": (rows(right=[f"{i} High Street" for i in range(N)]), "", "column 5 holds text"),
    "one-text": (rows(right=["ok"] * N), "", "column 5 holds text"),
    "remarks": ("a,b,c,d,Notes\n" + rows(right=KINDS), "", "'Notes' holds text"),
    "rare-text": ("a,b,c,d,e\n" + rows(right=["", "odd"] + [""] * (N - 2)), "", "'e' holds text"),
    "years": ("land,2018,2019,2020,2021\n" + rows(left=NAMES), "", "line 1 is the header"),
    "bare-years": ("1990,2000,2005,2021\n" + rows(), "", "line 1 is the header"),
    "days": ("20240301,20240302,20240305,20240311\n" + rows(), "", "line 1 is the header"),
    "bands": ("sample,443.5,482,561,655\n" + rows(left=IDS), "", "line 1 is the header"),
    "wavenumbers": ("40000,39000,38000,37000\n" + rows(), "", "line 1 is the header"),
    "doses": ("0.1,1,10,100,class\n" + rows(right=CODES), "", "accuracy"),
    "quantiles": ("5%,25%,75%,90%\n" + rows(), "", "line 1 is the header"),
    "two-headers": ("id,a,a,b,b\n,2019,2020,2019,2020\n" + rows(left=IDS), "", "2 is the header"),
    "dashes": ("a,b,c,d\n-,-,-,-\n" + rows(), "", "left out line 2"),
    "named-units": ("id,a,b,c,d\nUnit,\u2013,,\u2013,\n" + rows(left=IDS), "", "left out line 2"),
    "unit-one": ("a,b,c,d\nkg,1,%,1\n" + rows(), "", "left out line 2"),
    "dollars": (rows(cell='"${:,.2f}"'.format), "", ""),
    "debits": (rows(sep="\t", cell=lambda x: f"${x}" if x > 0 else f"(${-x})"), "", ""),
    "euros": (rows(sep=";", cell=lambda x: german(x) + "\u00a0\u20ac"), "", "a comma"),
    "francs": (rows(sep=";", cell=lambda x: f"CHF {x:,}".replace(",", "'")), "", ""),
    "percent": (rows(cell=lambda x: f"{x * 100:.0f}%"), "", ""),
    "spaced-percent": (rows(sep=";", cell=lambda x: f"{x * 100:.1f} %".replace(".", ",")), "", ""),
    "hash-ids": ("#id,a,b,c,d\n" + rows(left=[f"#{i}" for i in SHUFFLED]), "", "holds IDs"),
    "some-hash-ids": ("# run 7\n" + rows(left=["#1", *IDS[1:-1], "#24"]), "", "1 comment"),
    "quoted-hash-ids": (rows(left=['"#s0"', *IDS[1:-1], '"# 9"']), "", "holds IDs"),
    "commented-sample": ("#1,2,3,4\n" + rows() + "#5,6,7,8\n", "", "2 comment"),
    "repeated-subject": ("subject_id,a,b,c,d\n" + rows(left=SHUFFLED // 4), "", "holds IDs"),
    "label-by-name": ("a,b,c,d,kind\n" + rows(right=KINDS), "--label-column kind", "accuracy"),
    "label-last": (rows(right=CODES), "--label-column last", "accuracy"),
    "drop": (rows(np.hstack([VALUES, VALUES])), "--drop 5,6-8", "column 8 is dropped"),
    "skip": ("1,2\n" + rows() + "1,2,3,4\n", "--skip-lines 1 --skip-footer 1", "skipped 1"),
    "header-yes": ("7,3,9,1\n" + rows(), "--header yes", "line 1 is the header"),
    "delimiter": (rows(sep=":"), "--delimiter :", ""),
    "transposed": (
        f"gene,{','.join(IDS)}\n{rows(VALUES.T, left='abcd')}class,{','.join(KINDS)}\n",
        "--transpose",
        "accuracy",
    ),
    "gct": (
        f"#1.2\n4\t{N}\nName\tDescription\t"
        + "\t".join(IDS)
        + "\n"
        + rows(VALUES.T, "\t", left=[f"{gene}\tna" for gene in (11, 12, 15, 19)]),
        "",
        "GCT",
    ),
}


@pytest.mark.parametrize(("text", "flags", "words"), READABLE.values(), ids=READABLE)
def test_a_table_reads_like_the_clean_one(rogsure, text, flags, words):
    write(text)
    assert words in assert_reads_as(rogsure, f"x.csv {flags}", VALUES).stderr


@pytest.mark.parametrize(
    ("name", "form"),
    [
        *(("x", form) for form in ("%Y-%m-%d", "%d.%m.%Y", "%-m/%-d/%y", "%d-%b-%y", "%B %-d, %Y")),
        *(("x", form) for form in ("%-d. Mai %Y", "%b %Y", "%Y-%m", "%YQ1", "%I:%M %p", "%c")),
        *(("x", form) for form in ("%Y%m%d", "%d%m%Y", "%Y%m%d%H%M%S", "%Y%m%dT%H%M%S")),
        ("x", "%Y-%m-%dT%H:%M:%S.%f%z"),
        ("x", "%Y\u5e74%-m\u6708%-d\u65e5"),
        ("StartDate", "%y%m%d"),
        ("Datum", "45%j"),
        ("month", "%Y%m"),
        ("created_at", "%s000"),
    ],
)
@pytest.mark.parametrize("side", ["left", "right"])
def test_a_date_is_no_feature(rogsure, name, form, side):
    start = datetime(2024, 3, 1, tzinfo=UTC)
    dates = [f'"{start + timedelta(hours=401 * (i % 4)):{form}}"' for i in range(N)]
    header = f"{name},a,b,c,d\n" if side == "left" else f"a,b,c,d,{name}\n"
    write(header + rows(**{side: dates}))
    assert f"'{name}' holds dates" in assert_reads_as(rogsure, "x.csv", VALUES).stderr


def test_an_amount_to_date_is_a_feature(rogsure):
    amounts = VALUES + np.array([0, 0, 0, 250_000.125])
    write("a,b,c,revenue_to_date\n" + rows(amounts))
    assert_reads_as(rogsure, "x.csv", amounts)


def test_years_name_columns_that_grow_too(rogsure):
    growing = np.cumsum(COUNTS, axis=1)
    write("Land,2018,2019,2020,2021\n" + rows(growing, left=NAMES))
    assert_reads_as(rogsure, "x.csv", growing)


@pytest.mark.parametrize("first", [[0, 0, 0, 0], [-9e5] * 4, [1.5, 7.1, 2.5, 9.9], [np.nan] * 4])
def test_an_odd_first_sample_is_kept(rogsure, first):
    values = np.vstack([first, VALUES + 1e4])
    write(rows(values))
    assert_reads_as(rogsure, "x.csv", values)


@pytest.mark.parametrize(
    ("header", "line", "words"),
    [
        ("sample,feature,value", "s{i},g{j},{x}", "column 1 'sample' repeats IDs such as 's0'"),
        ("gene,cell,count,tpm", "g{j},c{i},{x},{x}", "column 2 'cell' repeats IDs such as 'c0'"),
        ("land,year,gdp", "l{i},199{j},{x}", "column 1 'land' repeats IDs such as 'l0'"),
        ("t,sensor,reading", "{i}.5,s{j},{x}", "column 1 't' repeats IDs such as '0.5'"),
        ("site,year,variable,value", "s{j},199{i},{kind},{x}", "'site' repeats IDs such as 's0'"),
        ("", "s{i},g{j},{x}", "column 1 repeats IDs such as 's0'"),
    ],
)
def test_a_long_table_is_refused(rogsure, header, line, words):
    cells = np.ndenumerate(VALUES[:8])
    write("\n".join([header, *(line.format(i=i, j=j, x=x, kind=KINDS[i]) for (i, j), x in cells)]))
    assert words in rogsure("fit x.csv", 1).stderr


def pack(name):
    if name.endswith(".zip"):
        with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.write("x.csv", "donn\u00e9es.csv")
            archive.writestr("__MACOSX/._donn\u00e9es.csv", "resource fork")
    elif name.endswith(".tgz"):
        with tarfile.open(name, "w:gz") as archive:
            archive.add("x.csv")
    else:
        method = {".gz": gzip, ".bz2": bz2, ".xz": lzma}[Path(name).suffix]
        Path(name).write_bytes(method.compress(Path("x.csv").read_bytes()))


@pytest.mark.parametrize("name", ["x.gz", "x.bz2", "x.xz", "x.zip", "x.tgz"])
def test_a_compressed_table_is_read_unless_cut_short(rogsure, name):
    write(rows())
    pack(name)
    assert_reads_as(rogsure, name, VALUES)
    Path(name).write_bytes(Path(name).read_bytes()[:300])
    assert f"cannot unpack {name}" in rogsure(f"fit {name}", 1).stderr


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_is_read(rogsure, encoding):
    text = "\ufeffn\u00b0 \U0001f600\ta\tb\tc\td\r\n" + rows(sep="\t", left=IDS)
    Path("x.csv").write_bytes(text.encode(encoding))
    assert "'n\u00b0 \U0001f600' holds IDs" in assert_reads_as(rogsure, "x.csv", VALUES).stderr
    Path("x.csv").write_bytes(text.encode(encoding)[:-1])
    assert "UTF-16 text is damaged" in rogsure("fit x.csv", 1).stderr


@pytest.mark.parametrize(
    ("contents", "words"),
    [
        (b"PAR1\x15\x04\x15\0", "Parquet"),
        (b"\x89HDF\r\n\x1a\n\0\0", "HDF5"),
        (b"%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 3\n", "Matrix Market"),
        (gzip.compress(b"%%MatrixMarket matrix array real general\n1 1\n3\n"), "Matrix Market"),
        (["[Content_Types].xml", "xl/workbook.xml"], "xlsx"),
        (["a.csv", "b.csv"], "an archive of 2 files, such as 'a.csv'"),
    ],
    ids=range(6),
)
def test_an_unread_format_is_named(rogsure, contents, words):
    if isinstance(contents, bytes):
        Path("x").write_bytes(contents)
    else:
        with zipfile.ZipFile("x", "w") as archive:
            for name in contents:
                archive.writestr(name, rows())
    assert words in rogsure("fit x", 1).stderr


@pytest.mark.parametrize("form", ["%.18e", "%.14g", "%.3f"])
def test_numbers_are_read_exactly_from_a_pipe(rogsure, form):
    random = np.random.default_rng(0)
    values = random.normal(size=(60, 40)) * 10.0 ** random.integers(-12, 3, size=(60, 40))
    np.savetxt("x.csv", values, delimiter=",", fmt=form)
    expected = np.loadtxt("x.csv", delimiter=",")
    assert_reads_as(rogsure, "/dev/stdin", expected, input=Path("x.csv").read_text())


@pytest.mark.parametrize("word", ["", "NaN", "NA", "#N/A", "?"])
def test_missing_cells(rogsure, word):
    write(f"{word},2,{word},4\n" + rows())
    done = assert_reads_as(rogsure, "x.csv", [[np.nan, 2, np.nan, 4], *VALUES])
    assert "25 samples x 4 features, 2 missing" in done.stderr


@pytest.mark.parametrize(
    ("text", "settling", "columns"),
    [
        ("0,1,2,3\n" + rows(COUNTS), "--header yes", 4),
        ("0,10,20,50\n" + rows(), "--header yes", 4),
        (
            "id,key,value\n" + rows(np.c_[CODES, VALUES[:, 0]], left=np.arange(N) // 2),
            "--id-column none",
            3,
        ),
        (rows(COUNTS, ";", cell="1,{:03}".format), "--decimal comma", 4),
        (rows(right=CODES), "--label-column 5", 4),
        (rows(right=CODES), "--label-column none", 5),
        (rows(left=SHUFFLED), "--id-column 1", 4),
        (rows(left=SHUFFLED), "--id-column none", 5),
        (rows(left=np.arange(N) / 10), "--id-column 1", 4),
        ("".join(f"{i * 5 % 7},{i:02}\n" for i in range(N)), "--decimal comma", 1),
        ("0\n" + rows(VALUES[:, :1]), "--header yes", 1),
        ("0,1\n" + rows(COUNTS[:, :2]), "--header yes", 2),
    ],
    ids=range(12),
)
def test_an_ambiguity_names_the_flag_that_settles_it(rogsure, text, settling, columns):
    write(text)
    assert settling in rogsure("fit x.csv -k 2", 1).stderr
    assert f"{N} samples x {columns} features" in rogsure(f"fit x.csv -k 2 {settling}").stderr


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1,2\r\n\r\n3,4x\r\n5,6\r\n", "x.csv, line 3, column 2: '4x' is not a number"),
        ("1.5,2x,3,4\n" + rows(), "line 1, column 2: '2x' is not a number; see --header"),
        (rows() + "1,2,3,1e999\n", "line 25, column 4: '1e999' is not a finite number"),
        (rows() + "1,2", "line 25: 2 columns, but most lines have 4"),
        (rows(left=IDS) + "s24", "line 25: 1 columns"),
        (rows(right=[f"{i} m" for i in range(N)]), "line 1, column 5: '0 m' is not a plain number"),
        (rows(sep=";") + "1;2;3;4,5\n", "line 25, column 4: '4,5' is not a number"),
        ('1,2\n3,"4', "line 2: a quote is never closed"),
        ("\n\n", "x.csv: the file is empty"),
        ("a,b\n", "x.csv has no rows of numbers"),
        (rows(right=["low", "low", 0.5] * 8), "'low' is not a plain number"),
        ("1\0,\0002\0", "x.csv is neither"),
        (rows(right=["$1.5", "\u20ac2"] * 12), "line 2, column 5: '\u20ac2' has another unit"),
        (rows(right=["1.5%", "2"] * 12), "line 2, column 5: '2' is in a column where only some"),
        (
            rows(left=[*IDS[:-1], "#s23"]),
            "line 24, column 1: '#s23' may be an ID or start a comment",
        ),
    ],
    ids=range(15),
)
def test_a_bad_table_is_refused_with_its_place(rogsure, text, words):
    write(text)
    assert words in rogsure("fit x.csv", 1).stderr


@pytest.mark.parametrize("flag", ["--drop e", "--drop 5", "--label-column 2", "--id-column e"])
def test_a_column_flag_that_finds_nothing_is_refused(rogsure, flag):
    write("a,b,c,d\n" + rows())
    assert "no text table among the views has a column" in rogsure(f"fit x.csv {flag}", 1).stderr


def test_empty_rows_are_samples_if_the_views_need_them(rogsure):
    a, b = VALUES.copy(), VALUES[:, ::-1].copy()
    a[3] = b[9] = np.nan
    write(rows(a).replace("nan", ""))
    write(rows(b).replace("nan", ""), "y.csv")
    assert_reads_as(rogsure, "x.csv y.csv", a, b)


def test_one_view_of_several_is_transposed(rogsure):
    write(rows())
    write(rows(COUNTS.T), "y.csv")
    assert "FILE:transpose" in rogsure("fit x.csv y.csv", 1).stderr
    assert_reads_as(rogsure, "x.csv y.csv:transpose", VALUES, COUNTS)


def test_predict_takes_the_same_flags(rogsure):
    write("a;b;c;d;kind\n" + rows(sep=";", right=KINDS, cell=german))
    write("a;b;c;d\n" + rows(VALUES[:1], sep=";", cell=german), "new.csv")
    flags = "--label-column kind --drop b --decimal comma"
    fitted = rogsure(f"fit x.csv -k 2 --method kmeans --model m.uos {flags}").stdout
    assert rogsure(f"predict m.uos x.csv {flags}").stdout == fitted
    assert rogsure(f"predict m.uos new.csv {flags}").stdout == fitted[:2]


@pytest.mark.parametrize(
    "lines",
    [
        KINDS,
        ["kind", *KINDS],
        ["0", *CODES],
        [f"{code:.18e}" for code in CODES],
        [f"{'ab'[code]} 1" for code in CODES],
        [",".join(KINDS)],
        [" ".join(map(str, CODES))],
        ["id,kind", *(f"{IDS[i]},{KINDS[i]}" for i in SHUFFLED)],
        ["label,id", *(f"{KINDS[i]},{IDS[i]}" for i in SHUFFLED)],
        ["id,class,note", *(f"{IDS[i]},{KINDS[i]},{'' if i % 5 else 'seen'}" for i in SHUFFLED)],
        [
            "Notes,kind,day,name",
            *(f"{i % 3}x,{KINDS[i]},1.{i % 2 + 1}.24,{IDS[i]}" for i in SHUFFLED),
        ],
        ["id,name,label", *(f"{n},{IDS[i]},{CODES[i]}" for n, i in enumerate(SHUFFLED))],
        ["Checked in May,,", "id,sure,label", *(f"{IDS[i]},0.{i},{CODES[i]}" for i in SHUFFLED)],
        ["label,weight", *(f"{IDS[i]},{KINDS[i]},{i}.5" for i in SHUFFLED)],
        ["name,kind", "s98,dog", "s99,", *(f"{IDS[i]},{KINDS[i]}" for i in SHUFFLED)],
        [*(f"{KINDS[i]},{IDS[i]}" for i in SHUFFLED), "dog,s99"],
        ["label,weight", *(f"{KINDS[i]},{i}.5" for i in range(N))],
        [",0", *(f"{i},{CODES[i]}" for i in range(N))],
        [f"{N} 2 1", "# a b", " ".join(map(str, CODES))],
    ],
)
def test_classes_are_read(rogsure, lines):
    write(rows(VALUES + 1e5 * np.eye(4)[CODES], left=IDS))
    write("".join(f"{line}\n" for line in lines), "truth.txt")
    assert "accuracy: 1.0000" in rogsure("fit x.csv -k 2 --method kmeans --truth truth.txt").stderr


def test_a_class_is_no_fraction(rogsure):
    write(rows())
    write("1\n" * (N - 1) + "1.5\n", "truth.csv")
    assert "truth.csv: entry 24 is 1.5" in rogsure("fit x.csv --truth truth.csv", 1).stderr


def test_the_column_of_classes_is_asked_for(rogsure):
    write(rows(VALUES + 1e5 * np.eye(4)[CODES], left=IDS))
    write(
        "id,sex,kind\n" + "".join(f"s{i},{'fm'[i // 12]},{KINDS[i]}\n" for i in SHUFFLED), "t.csv"
    )
    fit = "fit x.csv -k 2 --method kmeans --truth t.csv"
    assert "--truth t.csv:COLUMN" in rogsure(fit, 1).stderr
    assert "accuracy: 1.0000" in rogsure(f"{fit}:kind").stderr
