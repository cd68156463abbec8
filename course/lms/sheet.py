"""What the three systems' sheets of marks have in common."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from course.errors import CourseError
from course.lms.archive import safe_name
from course.lms.table import Form, Row, tidy
from course.roster import Person


@dataclass(frozen=True)
class Grid:
    """A table cut at a row that may be its header."""

    path: Path
    form: Form
    header: Row
    below: list[Row]

    def find(self, *titles: str) -> dict[str, int]:
        """The position of each title that is there. The system's own spelling is put back."""
        folded = [tidy(cell).casefold() for cell in self.header]
        found = {t: folded.index(t.casefold()) for t in titles if t.casefold() in folded}
        for title, position in found.items():
            self.header[position] = title
        return found

    def rows(self) -> list[Row]:
        """The rows that hold anything, each as wide as the header."""
        width = len(self.header)
        rows = [row for row in self.below if any(cell.strip() for cell in row)]
        for row in rows:
            if any(cell.strip() for cell in row[width:]):
                raise CourseError(
                    f"{self.path}: the row that starts '{row[0][:40]}' has more cells than the "
                    "header, so its marks cannot be placed. Download the sheet again."
                )
        return [row[:width] + [""] * (width - len(row)) for row in rows]


@dataclass(frozen=True)
class Column:
    """A column of marks."""

    id: str
    title: str
    position: int
    maximum: str
    companions: tuple[int, ...] = ()
    """Columns that go back to the system with this one."""


@dataclass
class Sheet:
    system: str
    grid: Grid
    identity: list[int]
    """Columns that go back to the system with any column of marks."""
    columns: list[Column]
    preamble: list[Row] = field(default_factory=list)
    """Rows between the header and the students."""
    rows: dict[Person, Row] = field(default_factory=dict)
    locked: set[str] = field(default_factory=set)
    """The keys of those whose mark the system would not change."""
    key_position: int = 0
    comments: list[int] = field(default_factory=list)
    """Columns of comments that belong to no column of marks."""
    notes: list[str] = field(default_factory=list)

    def title(self, column: Column) -> str:
        return self.grid.header[column.position]

    def belongs_elsewhere(self) -> CourseError:
        return CourseError(
            f"Nobody in {self.grid.path} matches the work handed in, so it seems to belong to "
            f"another assignment or course. Download this lab's own sheet from {self.system}."
        )

    def enrol(self, entries: list[tuple[Person, Row]]) -> None:
        keys = Counter(person.key for person, _ in entries)
        folders = Counter(safe_name(person.student).casefold() for person, _ in entries)
        for person, row in entries:
            if keys[person.key] > 1:
                raise CourseError(
                    f"{self.grid.path} has {keys[person.key]} rows for {person.name} "
                    f"({person.key}). Keep one, or download the sheet again."
                )
            student = safe_name(person.student)
            if folders[student.casefold()] > 1:
                student = safe_name(f"{student}_{person.key}")
            self.rows[replace(person, student=student)] = row


def cells(row: Row, found: dict[str, int], titles: Iterable[str]) -> list[str]:
    """What `row` holds under those of the titles that the sheet has."""
    return [text for title in titles if title in found and (text := tidy(row[found[title]]))]


def whole_number(text: str) -> str:
    """An id as it was before a spreadsheet took it for a number.

    >>> whole_number("1234.0"), whole_number("0042"), whole_number("ab12")
    ('1234', '42', 'ab12')
    """
    found = re.fullmatch(r"0*(\d+)([.,]0+)?", text)
    return found[1] if found else text
