"""Recognising which system a download or a sheet came from."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Protocol

from course.errors import CourseError
from course.lms import blackboard, canvas, moodle
from course.lms.archive import Allowance, Entry, file_entry, folder_entries, zip_entries
from course.lms.attempt import Attempt
from course.lms.sheet import Grid, Sheet
from course.lms.table import readings
from course.roster import Person

ROWS_ABOVE_HEADER = 30
SHEET_SUFFIXES = (".csv", ".xls", ".xlsx")


class System(Protocol):
    def attempts(self, entries: list[Entry], people: list[Person]) -> list[Attempt]:
        """The attempts among the entries that are named in this system's way."""

    def read_sheet(self, grid: Grid) -> Sheet | None:
        """The sheet, if `grid` starts at this system's header."""


# The strictest names first: a Moodle or Blackboard name can pass for Canvas's.
SYSTEMS: tuple[System, ...] = (moodle, blackboard, canvas)


def read_sheet(path: Path) -> Sheet:
    sheets: list[Sheet] = []
    for rows, form in readings(path):
        filled = [row for row in rows if any(cell.strip() for cell in row)]
        grids = (
            Grid(path, form, header, filled[at + 1 :])
            for at, header in enumerate(filled[:ROWS_ABOVE_HEADER])
        )
        found = (system.read_sheet(grid) for grid in grids for system in SYSTEMS)
        sheets += filter(None, [next(filter(None, found), None)])
    if not sheets:
        raise CourseError(
            f"{path} has no header that Canvas (Student, ID), Moodle (Identifier, Grade, Maximum "
            "Grade) or Blackboard (Username) would write. Give the gradebook or the grading "
            "worksheet as the system exports it."
        )
    if len(sheets) > 1:
        raise CourseError(f"{path} has {len(sheets)} tabs of marks. Save the right one by itself.")
    if not sheets[0].rows:
        raise CourseError(f"{path} lists no students. Export it again, with no filter set.")
    return sheets[0]


def system_attempts(entries: list[Entry], people: list[Person]) -> list[Attempt]:
    """The attempts, if at least half of the work is named in one system's way."""
    work = [entry for entry in entries if not entry.is_litter]
    counted = {entry for entry in work if not entry.path.lower().endswith(SHEET_SUFFIXES)}
    for system in SYSTEMS:
        attempts = system.attempts(work, people)
        claimed = {entry for attempt in attempts for entry in attempt.entries}
        if attempts and 2 * len(claimed & counted) >= len(counted):
            return attempts
    return []


@contextmanager
def open_download(path: Path, allowance: Allowance) -> Iterator[list[Entry]]:
    """The files of a zip or a folder, or of the class's zip if it merely wraps that."""
    with ExitStack() as stack:
        if path.is_dir():
            entries = folder_entries(path)
        elif not path.exists():
            raise CourseError(f"There is no file or folder {path}. Check the download's name.")
        elif path.suffix.lower() == ".ipynb":
            entries = [file_entry(path, path.parent)]
        else:
            entries = stack.enter_context(zip_entries(path, path))
        allowance.spend(sum(entry.size for entry in entries if not entry.is_litter), 0, path)
        if inner := _wrapped_download(path, entries, stack):
            allowance.size = Allowance().size
            allowance.spend(sum(entry.size for entry in inner), 0, path)
        yield inner or entries


def _wrapped_download(path: Path, entries: list[Entry], stack: ExitStack) -> list[Entry]:
    work = [e for e in entries if not e.is_litter and not e.path.lower().endswith(SHEET_SUFFIXES)]
    if system_attempts(work, []):
        return []
    copy = Path(stack.enter_context(TemporaryDirectory())) / "inner.zip"
    for entry in (entry for entry in work if entry.path.lower().endswith(".zip")):
        entry.copy_to(copy)
        if len(work) == 1:
            inner = stack.enter_context(zip_entries(copy, entry.path))
            folders = {e.parts[:-1] for e in inner if e.path.endswith(".ipynb") and not e.is_litter}
            return inner if system_attempts(inner, []) or len(folders) > 1 else []
        of_a_class = False
        with suppress(CourseError), zip_entries(copy, entry.path) as inner:
            of_a_class = len(system_attempts(inner, [])) > 1
        if of_a_class:
            raise CourseError(
                f"{path} holds a class's download, {entry.path}, among other files. "
                "Collect that zip by itself."
            )
    return []
