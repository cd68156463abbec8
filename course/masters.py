"""A lab's master notebooks, each cell beside the text that students were handed for it.

They are read as plain JSON: importing nbformat or nbgrader takes longer than a short run.
"""

import hashlib
import json
import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from course.errors import CourseError
from course.workspace import Workspace

CODE_STUB = "# YOUR CODE HERE"
TEXT_STUB = "YOUR ANSWER HERE"

_REGION = r"^([ \t]*).*BEGIN {0}.*\n(?s:.*?)END {0}.*$"
_SOLUTION = re.compile(_REGION.format("SOLUTION"), re.MULTILINE)
_HIDDEN = re.compile(_REGION.format("(?:HIDDEN TESTS|MARK SCHEME)"), re.MULTILINE)
_AUTOTEST = re.compile(r"^\s*###? (HASHED )?AUTOTEST", re.MULTILINE)


@dataclass(frozen=True)
class Cell:
    kind: str
    source: str
    id: str
    nbgrader: dict[str, Any]
    """nbgrader's metadata for the cell. In a student's notebook it may hold anything."""

    @property
    def name(self) -> str:
        """The grade id, or nothing."""
        name = self.nbgrader.get("grade_id")
        return name if isinstance(name, str) else ""

    @property
    def is_answer(self) -> bool:
        return bool(self.nbgrader.get("solution"))

    @property
    def is_task(self) -> bool:
        """nbgrader's "manually graded task", which is answered in cells added below it."""
        return bool(self.nbgrader.get("task"))

    @property
    def is_graded(self) -> bool:
        return bool(self.nbgrader.get("grade")) or self.is_task

    @property
    def is_test(self) -> bool:
        return self.is_graded and self.kind == "code" and not self.is_answer

    @property
    def is_locked(self) -> bool:
        flags = self.nbgrader
        return not self.is_answer and bool(flags.get("grade") or flags.get("locked"))

    @property
    def points(self) -> float:
        return float(self.nbgrader.get("points", 0))

    def checksum(self, source: str) -> str:
        """What nbgrader's `compute_checksum` gives for this cell with that source."""
        grade = bool(self.nbgrader.get("grade"))
        parts = [source, self.kind, grade, self.is_answer, self.is_locked, self.name]
        text = "".join(map(str, [*parts, self.points] if grade else parts))
        return hashlib.md5(text.encode(), usedforsecurity=False).hexdigest()


@dataclass(frozen=True)
class MasterCell(Cell):
    shown: str
    """The handout's text: a stub for an answer, a test without its hidden part."""
    stored: dict[str, Any]
    """The cell as it stands in the file."""

    @property
    def has_mark_scheme(self) -> bool:
        """Whether a person marks the cell, with more to go by than students see."""
        return self.is_graded and not self.is_test and self.source.rstrip() != self.shown

    @property
    def official(self) -> str:
        """The text that nbgrader takes to be the cell's own."""
        return self.shown if self.is_answer else self.source


@dataclass(frozen=True)
class Master:
    name: str
    cells: tuple[MasterCell, ...]
    metadata: dict[str, Any]
    handout: tuple[str, ...]
    """The text of each of the handout's cells, with any header that only it has."""

    @cached_property
    def given_lines(self) -> set[str]:
        texts = (*self.handout, *(cell.shown for cell in self.cells))
        return {line for text in texts for line in lines_of(text)}


def lines_of(text: str) -> list[str]:
    """The lines that are not blank, without the trailing spaces that editors add and remove."""
    return [line.rstrip() for line in text.splitlines() if line.strip()]


def text_of(source: object) -> str:
    """A notebook stores text either whole or as a list of lines."""
    parts = source if isinstance(source, list) else [source]
    return "".join(part for part in parts if isinstance(part, str))


def read_masters(workspace: Workspace, lab: str) -> list[Master]:
    return [_master(path, workspace.release(lab) / path.name) for path in workspace.masters(lab)]


def read_cells(path: Path) -> list[Cell]:
    return [_cell(stored) for stored in _read(path)[0]]


def _master(path: Path, handout_path: Path) -> Master:
    stored, metadata = _read(path)
    handout = read_cells(handout_path) if handout_path.exists() else []
    stubs = {cell.name: cell.source for cell in handout if cell.is_answer}
    cells = []
    for entry in stored:
        cell = _cell(entry)
        shown = stubs.get(cell.name, _stub(cell)) if cell.is_answer else _visible(cell)
        cells.append(MasterCell(**vars(cell), shown=shown, stored=entry))
    _check(path, cells)
    return Master(path.stem, tuple(cells), metadata, tuple(cell.source for cell in handout))


def _read(path: Path) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    try:
        notebook = json.loads(path.read_bytes())
        return notebook["cells"], notebook["metadata"]
    except (ValueError, KeyError, TypeError) as error:
        raise CourseError(
            f"{path} is not a readable notebook ({error}). Restore it from a copy."
        ) from error


def _cell(stored: dict[str, Any]) -> Cell:
    nbgrader = stored["metadata"].get("nbgrader", {})
    return Cell(stored["cell_type"], text_of(stored["source"]), stored.get("id", ""), nbgrader)


def _visible(cell: Cell) -> str:
    return _HIDDEN.sub("", cell.source).rstrip()


def _stub(cell: Cell) -> str:
    """For an answer that has not been released yet."""
    stub = CODE_STUB if cell.kind == "code" else TEXT_STUB
    text, regions = _SOLUTION.subn(rf"\1{stub}", _visible(cell))
    return text if regions else stub


def _check(path: Path, cells: list[MasterCell]) -> None:
    managed = [cell for cell in cells if cell.is_graded or cell.is_answer or cell.is_locked]
    for name, count in Counter(cell.name for cell in managed).items():
        if not name or count > 1:
            fault = f"the grade id '{name}' is on {count} cells" if name else "a cell has no id"
            raise CourseError(f"In {path}, {fault}. Give each nbgrader cell its own grade id.")
    for cell in managed:
        # Such a test is only a comment until nbgrader expands it, so anything would pass.
        if cell.is_test and _AUTOTEST.search(cell.source):
            raise CourseError(
                f"In {path}, the test '{cell.name}' is an AUTOTEST directive. Expand it with "
                "`nbgrader generate_assignment --source_with_tests` and use that as the master."
            )
