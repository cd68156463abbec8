"""A student's own cells, sorted under the tasks they answer. Nothing secret is picked up."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from course.pages.sanitise import is_students, text_of
from course.results import TaskResult

Cell = dict[str, Any]


@dataclass
class Answer:
    question: Cell | None = None
    """The prose just above the answer, as it stood in the handout."""
    cells: list[Cell] = field(default_factory=list)


@dataclass
class Work:
    title: str = ""
    answers: dict[tuple[str, str], Answer] = field(default_factory=dict)
    other_cells: list[Cell] = field(default_factory=list)

    def answer(self, task: TaskResult) -> Answer:
        return self.answers.get((task.notebook.removesuffix(".ipynb"), task.grade_id), Answer())


def read_work(notebooks: list[Path]) -> Work:
    """From autograded notebooks, which were sanitised before they were written."""
    work = Work()
    for path in notebooks:
        _sort_cells(work, path.stem, msgspec.json.decode(path.read_bytes())["cells"])
    return work


def _sort_cells(work: Work, notebook: str, cells: list[Cell]) -> None:
    coming = Answer()
    just_above: Answer | None = None
    for cell in cells:
        ours, role = cell["metadata"].get("course", {}), cell["metadata"].get("nbgrader", {})
        graded = role.get("grade") or role.get("task")
        if ours.get("added"):
            if text_of(cell["source"]).strip():
                (just_above or coming).cells.append(cell)
        elif not ours.get("marker_only"):
            just_above = None
            if is_students(cell) and not ours.get("untouched"):
                coming.cells.append(cell)
            # An nbgrader "task" cell is left out: the mark scheme is part of its text.
            elif cell["cell_type"] == "markdown" and not (graded or role.get("solution")):
                coming.question = cell
                work.title = work.title or _title(cell)
        if graded:
            work.answers[notebook, role["grade_id"]] = just_above = coming
            coming = Answer()
    work.other_cells += coming.cells


def _title(cell: Cell) -> str:
    first_line = text_of(cell["source"]).partition("\n")[0]
    return first_line.removeprefix("# ") if first_line.startswith("# ") else ""
