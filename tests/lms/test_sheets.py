"""Sheets as people really save them give the marks that a clean one does."""

import codecs
import csv
import re
from datetime import datetime

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course.errors import CourseError
from course.lms.systems import read_sheet
from course.lms.table import Form, write_table
from course.lms.upload import fill_sheet
from tests.lms.classroom import hand_in, student, upload, uploaded, uploaded_marks
from tests.support.lms import ROWS, SYSTEMS, Student, canvas_rows, moodle_rows, write_rows

pytestmark = pytest.mark.usefixtures("no_kernels")
each_system = pytest.mark.parametrize("system", SYSTEMS)
CLASS = [student(1, 1.25), student(2, 9, first="Stüdent"), Student(3)]
MARKS = {"student-01": "2.50", "student-02": "18.00"}
UTF8 = {"encoding": "utf-8", "delimiter": ","}

CHANGES = {
    "title": lambda rows: [["Statistics 101, autumn"], [], *rows],
    "separator line": lambda rows: [["sep=", ""], *rows],
    "empty rows": lambda rows: [line for row in rows for line in (row, [], [" ", ""])],
    "capitals": lambda rows: [[cell.upper() for cell in rows[0]], *rows[1:]],
    "spaces": lambda rows: [[f" {cell}\u00a0" for cell in rows[0]], *rows[1:]],
    "empty column": lambda rows: [[*row, ""] for row in rows],
    "totals": lambda rows: [*rows, ["Total"]],
    "sorted": lambda rows: [rows[0], *sorted(rows[1:], reverse=True)],
    "numbers": lambda rows: [[re.sub(r"^(\d+)(\.00)?$", r"\1.0", c) for c in row] for row in rows],
}


@each_system
@pytest.mark.parametrize("change", CHANGES)
def test_an_edited_sheet(office, tmp_path, system, change):
    hand_in(office, system, CLASS, with_sheet=False)
    upload(office, write_rows(tmp_path / "s.csv", CHANGES[change](ROWS[system](CLASS, "Lines"))))
    assert uploaded_marks(office, system, **UTF8) == MARKS


@each_system
@pytest.mark.parametrize(
    ("encoding", "delimiter", "decimal", "start"),
    [
        ("utf-8", ",", ".", b""),
        ("utf-8", ",", ",", b""),
        ("utf-8", ";", ",", codecs.BOM_UTF8),
        ("cp1252", ";", ".", b""),
        ("utf-16-le", "\t", ",", codecs.BOM_UTF16_LE),
        ("utf-16-be", "\t", ".", codecs.BOM_UTF16_BE),
    ],
)
def test_the_form_is_kept(office, tmp_path, system, encoding, delimiter, decimal, start):
    hand_in(office, system, CLASS)
    rows = [
        [re.sub(r"^(\d+)\.", rf"\1{decimal}", cell) for cell in row]
        for row in ROWS[system](CLASS, "Lines")
    ]
    sheet = write_rows(tmp_path / "s.csv", rows, encoding, delimiter=delimiter)
    sheet.write_bytes(start + sheet.read_bytes())
    upload(office, sheet)
    written = (tmp_path / "upload.csv").read_bytes()
    assert written.startswith(start + rows[0][0].encode(encoding))
    assert "Stüdent".encode(encoding) in written
    marks = uploaded_marks(office, system, encoding=encoding, delimiter=delimiter)
    assert marks == {login: mark.replace(".", decimal) for login, mark in MARKS.items()}


def workbook(path, *tables):
    book = openpyxl.Workbook()
    book.active.append(["Notes on the term"])
    for rows in tables:
        tab = book.create_sheet()
        for row in rows:
            tab.append([float(c) if re.fullmatch(r"[\d.]+", str(c)) else c or None for c in row])
    book.save(path)
    return path


@each_system
def test_a_workbook(office, tmp_path, system):
    hand_in(office, system, CLASS)
    sheet = workbook(tmp_path / "s.xlsx", ROWS[system](CLASS, "Lines"))
    upload(office, sheet)
    assert uploaded_marks(office, system, **UTF8) == MARKS
    fill_sheet(office, "lines", sheet, tmp_path / "out.xlsx")
    *_, first, second = openpyxl.load_workbook(tmp_path / "out.xlsx").active.values
    assert 2.5 in first and 18 in second


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["Thursday, 1 October 2026, 10:15 PM", "-"], "2026-10-01 22:15:00"),
        ([datetime(2026, 10, 1, 22, 15), "-"], "2026-10-01 22:15:00"),
        (["01/10/2026 22:15", "30/09/2026 09:00"], "2026-10-01 22:15:00"),
        (["10/1/26 10:15 PM", "9/30/26 9:00 AM"], "2026-10-01 22:15:00"),
        (["01.10.2026 22:15", "-"], "2026-10-01 22:15:00"),
        (["01/10/2026 22:15", "02/10/2026 09:00"], "day cannot be told from the month"),
        (["30/09/2026", "-"], "no time of day"),
        (["46296.93", "-"], "no time of day"),
    ],
)
def test_moodle_times_after_a_spreadsheet(tmp_path, cells, expected):
    rows = moodle_rows(CLASS[:2], "")
    for row, cell in zip(rows[1:], cells, strict=True):
        row[rows[0].index("Last modified (submission)")] = cell
    sheet = read_sheet(workbook(tmp_path / "s.xlsx", rows))
    assert expected in (next(iter(sheet.rows)).time or sheet.notes[0])


def test_a_worksheet_in_german(office, tmp_path):
    header = "ID;Name;E-Mail;Status;Bewertung;Bestwertung;Änderbar;Abgabe;Bewertet;Kommentar"
    (tmp_path / "s.csv").write_text(
        f"{header}\nTeilnehmer/in5001;Student 01;student-01@example.org;Abgegeben;;20,00;Ja;"
        "Sonntag, 1. März 2026, 22:15;-;Gut\n"
        "Teilnehmer/in5003;Student 03;student-03@example.org;Keine Abgabe;;20,00;Ja;-;-;\n",
        "utf-8",
    )
    hand_in(office, "moodle", CLASS, with_sheet=False)
    upload(office, tmp_path / "s.csv")
    assert next(iter(read_sheet(tmp_path / "s.csv").rows)).time == "2026-03-01 22:15:00"
    assert (tmp_path / "upload.csv").read_text("utf-8") == (
        f"{header}\nTeilnehmer/in5001;Student 01;student-01@example.org;Abgegeben;2,50;20,00;Ja;"
        "Sonntag, 1. März 2026, 22:15;-;Gut\n"
    )


def test_canvas_in_another_language(tmp_path):
    rows = canvas_rows(CLASS, "Lines")
    rows[2][0] = "    Mögliche Punkte"
    sheet = read_sheet(write_rows(tmp_path / "s.csv", rows))
    assert [column.maximum for column in sheet.columns] == ["10.00", "20.00"]
    assert sheet.preamble == rows[1:3]


def test_a_student_with_no_id_is_not_taken_for_the_maxima(tmp_path):
    rows = canvas_rows(CLASS, "Lines")
    rows[3][1] = ""
    sheet = read_sheet(write_rows(tmp_path / "s.csv", [*rows[:2], *rows[3:]]))
    assert [column.maximum for column in sheet.columns] == ["", ""]
    assert sheet.preamble == [rows[1]]


def test_canvas_with_split_names(office, tmp_path):
    rows = [
        ["LastName", "FirstName", "ID", "SIS Login ID", "Section", "Lines (456)"],
        ["    Points Possible", "", "", "", "", "20.00"],
        ["01", "Student", "1001", "student-01", "A", ""],
    ]
    hand_in(office, "canvas", CLASS)
    upload(office, write_rows(tmp_path / "s.csv", rows))
    assert list(uploaded(office, "canvas")["student-01"].values()) == [*rows[2][:-1], "2.50"]


def test_a_sheet_that_cannot_be_trusted_names_the_cause(tmp_path):
    rows = canvas_rows(CLASS, "Lines")
    moodle = moodle_rows(CLASS, "")
    (tmp_path / "old.xls").write_bytes(b"\xd0\xcf\x11\xe0")
    for path, cause in [
        (write_rows(tmp_path / "a", []), "has no header"),
        (write_rows(tmp_path / "b", rows[:3]), "lists no students"),
        (write_rows(tmp_path / "c", [*rows[:4], rows[3]]), "2 rows for 01, Student"),
        (write_rows(tmp_path / "d", [*rows, ["X", "1.23457E+13"]]), "may have rounded"),
        (write_rows(tmp_path / "e", [*rows, ["X", *rows[3]]]), "more cells than the header"),
        (write_rows(tmp_path / "f", [["Identifier", "Grade", "Scale"]]), "on a scale"),
        (write_rows(tmp_path / "g", [row[:-2] for row in moodle]), "lacks 'Last modified"),
        (workbook(tmp_path / "h.xlsx", rows, rows), "2 tabs"),
        (tmp_path / "old.xls", "Save it as .xlsx"),
        (tmp_path / "absent.csv", "There is no file"),
    ]:
        with pytest.raises(CourseError, match=cause):
            read_sheet(path)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.text("=+-@\t\r\n\"';, aü("), min_size=2, max_size=4), st.sampled_from(",;\t"))
def test_any_text_stays_in_its_cell_and_is_no_formula(tmp_path_factory, cells, separator):
    folder = tmp_path_factory.mktemp("table")
    write_table(folder / "a.csv", [cells], Form(separator=separator, line_end="\n"))
    with (folder / "a.csv").open(encoding="utf-8", newline="") as file:
        [row] = csv.reader(file, delimiter=separator)
    assert len(row) == len(cells)
    assert not any(re.match(r"(?s)[\t\r\n]*[=+@-].", cell) for cell in row)
    write_table(folder / "a.xlsx", [cells], Form())
    assert all(
        cell.data_type != "f" for cell in openpyxl.load_workbook(folder / "a.xlsx").active[1]
    )
