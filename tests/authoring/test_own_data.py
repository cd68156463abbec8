"""An instructor's table as it is really saved."""

import io

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course.authoring.own_data import read_own_table
from course.errors import CourseError

CLEAN = 'site,area (m²),mass\nZürich,13.5,1250.5\n"East, upper",-15.25,\nWest,2,980\n'
EUROPEAN = "site;area (m²);mass\r\nZürich;13,5;1.250,5\r\nEast, upper;-15,25;\r\nWest;2;980\r\n"
SAVED = {
    "clean": CLEAN.encode(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "semicolons and decimal commas": EUROPEAN.encode("cp1252"),
    "tabs in UTF-16": EUROPEAN.replace(";", "\t").encode("utf-16"),
    "title and empty rows": f"Survey of 2026,,\n\n{CLEAN},,\n\n".encode(),
    "sep line": f"sep=;\n{EUROPEAN}".encode(),
    "empty columns": CLEAN.replace("\n", ",,\n").encode(),
    "spaces": CLEAN.replace("site,", " site , ").replace(",2,", ", 2 ,").encode(),
    "thousands": CLEAN.replace("1250.5", '"1,250.5"').encode(),
    "minus sign and n/a": CLEAN.replace("-15.25,", "−15.25,n/a").encode(),
}


def read(tmp_path, content, name="own.csv"):
    (tmp_path / name).write_bytes(content)
    return pd.read_csv(io.BytesIO(read_own_table(tmp_path / name).to_csv()))


@pytest.mark.parametrize("form", SAVED)
def test_every_form_gives_the_same_table(tmp_path, form):
    pd.testing.assert_frame_equal(read(tmp_path, SAVED[form]), pd.read_csv(io.StringIO(CLEAN)))


def test_a_workbook(tmp_path):
    table, book = pd.read_csv(io.StringIO(CLEAN)), io.BytesIO()
    table.to_excel(book, index=False, startrow=2, startcol=1)
    pd.testing.assert_frame_equal(read(tmp_path, book.getvalue(), "own.xlsx"), table)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no table"),
        ("1,2\n3,4\n", "needs a row of column names"),
        ("a,a\n1,2\n", "two columns named 'a'"),
        ("a,b\n1,2\n3,4\n5,6,7\n", "Line 4 .* has 3 values"),
        ("a;b\n1,250;2\n", "line 2 .* '1,250' could mark decimals or thousands"),
        ("a,b\n1,2\n3,#DIV/0!\n5,6\n", "line 3 .* '#DIV/0!' is not a number .* column 'b'"),
        ("a;b\n1,5;2\n2,5;3\n3.5;4\n", "line 4 .* '3.5' is not a number"),
        ("a,b\nx,2\ny,3\nTotal,5\n", "Line 4 .* is a 'Total' row"),
        ("a,b\ncm,kg\n1,2\n3,4\n", "Line 2 .* looks like units or a note"),
        ("a,b\nx,2\ny,4\nSource: me\n", "Line 4 .* looks like units or a note"),
    ],
)
def test_doubt_is_an_error_that_names_the_line(tmp_path, text, message):
    with pytest.raises(CourseError, match=message):
        read(tmp_path, text.encode())


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.lists(st.tuples(st.integers(-(10**8), 10**8), st.integers(0, 999)), min_size=1, max_size=6),
    st.sampled_from([(",", "."), (";", ","), (";", "."), ("\t", ","), ("\t", ".")]),
)
def test_numbers_survive_any_separator_and_decimal_mark(tmp_path_factory, rows, form):
    table = pd.DataFrame(rows, columns=["x", "n"]).assign(x=lambda t: t.x / 100)
    text = table.to_csv(index=False, sep=form[0], decimal=form[1])
    pd.testing.assert_frame_equal(read(tmp_path_factory.mktemp("own"), text.encode()), table)


def test_release_names_a_misread_file_and_its_cure_works(author, course):
    clean = author.data.read_bytes()
    saved = b"Seedlings\n" + clean.replace(b",", b";").replace(b".", b",")
    author.data.write_bytes(saved)
    problems, _ = author.review()
    assert problems[-1].startswith("source/week-5/plants.csv A plain `pd.read_csv` misreads")
    assert f"`course add data week-5 {author.data}`" in problems[-1]

    status, printed = course("add", "data", "week-5", author.data, cwd=author.workspace.root)
    assert (status, author.data.read_bytes()) == (0, clean)
    assert "24 rows, with the columns: water, height, leaves" in printed
    assert (author.workspace.root / "replaced" / "week-5" / "1-plants.csv").read_bytes() == saved
    assert author.review() == ([], [])
