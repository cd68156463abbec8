"""Spreadsheet files as rows of text, and back again in the same form."""

import csv
import io
import re
import unicodedata
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bs4.dammit import UnicodeDammit

from course.errors import CourseError
from course.files import write_atomically
from course.lms.archive import ZIP_FAULTS, Allowance, zip_entries

MAX_SHEET_MB = 50
MAX_CELLS = 5_000_000
OLD_EXCEL = b"\xd0\xcf\x11\xe0"
NUMBER = re.compile(r"[+-]?(\d[\d.,]*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
Row = list[str]


@dataclass(frozen=True)
class Form:
    """How a table is written as text."""

    encoding: str = "utf-8"
    byte_order_mark: str = ""
    separator: str = ","
    line_end: str = "\r\n"
    quote_all: bool = False


def readings(path: Path) -> Iterator[tuple[list[Row], Form]]:
    """Each way to read the file as a table: by each separator, or each tab of a workbook."""
    if not path.is_file():
        raise CourseError(f"There is no file {path}. Check the name of the sheet.")
    if path.stat().st_size > MAX_SHEET_MB * 1024**2:
        raise CourseError(f"{path} is over {MAX_SHEET_MB} MB. Is it the sheet of marks?")
    content = path.read_bytes()
    if content.startswith(OLD_EXCEL):
        raise CourseError(f"{path} is an old or protected Excel file. Save it as .xlsx or CSV.")
    return _tabs(path) if content.startswith(b"PK\x03\x04") else _separated(content)


def _separated(content: bytes) -> Iterator[tuple[list[Row], Form]]:
    decoded = UnicodeDammit(content, user_encodings=["utf-8", "cp1252", "latin-1"])
    text, encoding = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
    mark = "\ufeff" if content.startswith("\ufeff".encode(encoding, "replace")) else ""
    line_end = "\r\n" if "\r\n" in text else "\n"
    csv.field_size_limit(MAX_SHEET_MB * 1024**2)
    for separator in ",;\t":
        lines = io.StringIO(text, newline="")
        rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
        quoted = bool(re.search(f'^"[^"\n]*"{separator}"[^"\n]*"{separator}"', text, re.MULTILINE))
        yield rows, Form(encoding, mark, separator, line_end, quoted)


def _tabs(path: Path) -> Iterator[tuple[list[Row], Form]]:
    import openpyxl

    with zip_entries(path, path) as entries:
        size = sum(entry.size for entry in entries)
    Allowance(size=4 * MAX_SHEET_MB * 1024**2).spend(size, 0, path)
    tables, cells = [], 0
    try:
        with warnings.catch_warnings(action="ignore"), path.open("rb") as file:
            for tab in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets:
                tab.reset_dimensions()
                rows = []
                for values in tab.iter_rows(values_only=True):
                    if (cells := cells + len(values) + 1) > MAX_CELLS:
                        raise ValueError(f"it has over {MAX_CELLS:,} cells")
                    rows.append(["" if value is None else str(value) for value in values])
                tables.append((rows, Form()))
    except (*ZIP_FAULTS, KeyError, ValueError, OSError, SyntaxError) as error:
        raise CourseError(
            f"{path} cannot be read as an Excel workbook ({error}). Is it a zip of other files? "
            "A table is needed here. Save it as .xlsx or CSV."
        ) from error
    return iter(tables)


def write_table(path: Path, rows: list[Row], form: Form) -> None:
    """Write a workbook if `path` ends in .xlsx, and otherwise text. No cell is a formula."""
    if path.suffix.lower() == ".xlsx":
        write_atomically(path, _workbook(rows))
        return
    text = io.StringIO(newline="")
    writer = csv.writer(
        text,
        delimiter=form.separator,
        lineterminator=form.line_end,
        quoting=csv.QUOTE_ALL if form.quote_all else csv.QUOTE_MINIMAL,
    )
    # csv leaves a lone carriage return unquoted unless lines end in one.
    cells = ([re.sub("\r(?!\n)", "\n", cell) for cell in row] for row in rows)
    writer.writerows([f"'{cell}" if is_formula(cell) else cell for cell in row] for row in cells)
    content = form.byte_order_mark + text.getvalue()
    write_atomically(path, content.encode(form.encoding, "xmlcharrefreplace"))


def _workbook(rows: list[Row]) -> bytes:
    import openpyxl
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    book = openpyxl.Workbook()
    for down, row in enumerate(rows, 1):
        for across, text in enumerate(row, 1):
            cell = book.worksheets[0].cell(down, across)
            if re.fullmatch(r"-?(0|[1-9][0-9]{0,9})(\.[0-9]+)?", text):
                cell.value = float(text)
            elif text:
                cell.value = ILLEGAL_CHARACTERS_RE.sub("", text)
                cell.data_type = "s"
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def is_formula(cell: str) -> bool:
    """Whether a spreadsheet would try to work this cell out."""
    text = cell.lstrip("\t\r\n")
    return len(text) > 1 and text[0] in "=+-@" and not NUMBER.fullmatch(text)


def tidy(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell).split())


def number(cell: str) -> float | None:
    """The number in a cell, whose last comma or dot is its decimal mark.

    >>> number("1.234,5"), number("7.50"), number("EX")
    (1234.5, 7.5, None)
    """
    text = tidy(cell).replace(" ", "")
    if not NUMBER.fullmatch(text):
        return None
    return float(re.sub(r"[.,](?=.*[.,])", "", text).replace(",", "."))
