"""An instructor's own table, however it was saved, as the plain CSV that `pd.read_csv` expects."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from course.errors import CourseError
from course.files import write_atomically
from course.lms.table import Row, readings
from course.workspace import Workspace

MISSING = {"", ".", "-", "na", "n/a", "#n/a", "nan", "null"}
_NUMBER = r"[+-]?((\d+|[1-9]\d{{0,2}}([{group} ']\d{{3}})+)({point}\d*)?|{point}\d+)(e[+-]?\d+)?"
SPELLINGS = {
    ".": re.compile(_NUMBER.format(group=",", point=r"\."), re.IGNORECASE),
    ",": re.compile(_NUMBER.format(group=".", point=","), re.IGNORECASE),
}
TOTALS = re.compile(r"(grand )?(totals?|sum|mean|average)\W*", re.IGNORECASE)


@dataclass(frozen=True)
class OwnTable:
    header: Row
    rows: list[Row]

    def to_csv(self) -> bytes:
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows([self.header, *self.rows])
        return text.getvalue().encode()


def add_data(workspace: Workspace, lab: str, path: Path) -> tuple[Path, OwnTable]:
    """Put a plain copy beside the lab's notebook. A file that it replaces is kept aside."""
    table = read_own_table(path)
    target = workspace.source(lab) / f"{path.stem}.csv"
    if target.exists() and target.read_bytes() != table.to_csv():
        kept = workspace.root / "replaced" / lab
        earlier = len(list(kept.glob("*")))
        write_atomically(kept / f"{earlier + 1}-{target.name}", target.read_bytes())
    write_atomically(target, table.to_csv())
    return target, table


def read_own_table(path: Path) -> OwnTable:
    tables = [_filled_rows(rows) for rows, _ in readings(path)]
    lines = max(tables, key=_likelihood, default={})
    if len(lines) < 2:
        raise CourseError(f"{path} holds no table: it needs a row of column names, then the data.")
    header, lines = _split_off_header(path, lines)
    mark = _decimal_mark(path, lines)
    columns = {}
    for at, name in enumerate(header):
        cells = {line: row[at] if at < len(row) else "" for line, row in lines.items()}
        if name or any(cells.values()):
            if name in columns:
                raise CourseError(f"{path} has two columns named '{name}'. Rename one of them.")
            columns[name] = _plain_column(path, name, cells, mark)
    return OwnTable(list(columns), [list(row) for row in zip(*columns.values(), strict=True)])


def _filled_rows(rows: list[Row]) -> dict[int, Row]:
    """The rows that hold anything, by line number, without their empty ends."""
    filled = {}
    for line, row in enumerate(rows, 1):
        cells = [" ".join(cell.replace("\ufeff", "").split()) for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            filled[line] = cells
    return filled


def _usual_width(lines: dict[int, Row]) -> int:
    return Counter(map(len, lines.values())).most_common(1)[0][0] if lines else 0


def _likelihood(lines: dict[int, Row]) -> tuple[bool, int]:
    """The right separator splits the row of names too, which a decimal comma does not."""
    width = _usual_width(lines)
    named = any(len(row) >= width > 1 and _are_names(row) for row in lines.values())
    return named, sum(map(len, lines.values()))


def _are_names(row: Row) -> bool:
    return not any(re.search(r"^[\d\W]*\d[\d\W]*$|[;\t]", cell) for cell in row)


def _split_off_header(path: Path, lines: dict[int, Row]) -> tuple[Row, dict[int, Row]]:
    """A title above the table is narrower than the table."""
    width = _usual_width(lines)
    first = next(line for line, row in lines.items() if len(row) >= width)
    header, body = lines[first], {line: row for line, row in lines.items() if line > first}
    if not body or all(_marks_of(cell) or not cell for cell in header):
        raise CourseError(f"{path} needs a row of column names above its data, at line {first}.")
    for line, row in body.items():
        if len(row) > len(header):
            raise CourseError(
                f"Line {line} of {path} has {len(row)} values, but line {first} names "
                f"{len(header)} columns. Name every column, and quote text that holds a comma."
            )
    if TOTALS.fullmatch(label := next(filter(None, body[max(body)]))):
        raise CourseError(f"Line {max(body)} of {path} is a '{label}' row, not data. Delete it.")
    wordy = [line for line, row in body.items() if not any(map(_marks_of, row))]
    if 2 * len(wordy) < len(body) and (ends := {min(body), max(body)}.intersection(wordy)):
        raise CourseError(
            f"Line {min(ends)} of {path} holds no number, so it looks like units or a note, "
            "not data. Delete it."
        )
    return header, body


def _marks_of(cell: str) -> set[str]:
    """The decimal marks under which `cell` is a number."""
    return {mark for mark, number in SPELLINGS.items() if number.fullmatch(cell.replace("−", "-"))}


def _decimal_mark(path: Path, lines: dict[int, Row]) -> str:
    cells = {cell: line for line, row in lines.items() for cell in row}
    readable = {cell: _marks_of(cell) for cell in cells}
    votes = Counter(min(marks) for marks in readable.values() if len(marks) == 1)
    if votes:
        return votes.most_common(1)[0][0]
    for cell, marks in readable.items():
        if marks and "," in cell:
            raise CourseError(
                f"In line {cells[cell]} of {path}, the comma in '{cell}' could mark decimals or "
                "thousands. Save the file as .xlsx, or without thousands separators."
            )
    return "."


def _plain_column(path: Path, name: str, cells: dict[int, str], mark: str) -> list[str]:
    given = {line: cell for line, cell in cells.items() if cell.casefold() not in MISSING}
    strays = [line for line, cell in given.items() if mark not in _marks_of(cell)]
    if 2 * sum(not _marks_of(cell) for cell in given.values()) >= len(given):
        return list(cells.values())
    if strays:
        raise CourseError(
            f"In line {strays[0]} of {path}, '{given[strays[0]]}' is not a number like the rest "
            f"of the column '{name}'. Mend it, or leave the cell empty. To hand out untidy data "
            "on purpose, copy the file beside the notebook yourself."
        )
    plain = str.maketrans({",": "", ".": "", " ": "", "'": "", "−": "-"} | {mark: "."})
    return [given.get(line, "").translate(plain) for line in cells]
