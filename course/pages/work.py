"""A student's own cells, sorted under the tasks they answer. Nothing secret is picked up."""

from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from course.pages.cells import Cell, is_students, text_of
from course.pages.hidden import withhold_hidden_tests
from course.results import TaskResult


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
        cells = msgspec.json.decode(path.read_bytes())["cells"]
        withhold_hidden_tests(cells)
        _sort_cells(work, path.stem, cells)
    return work


def _sort_cells(work: Work, notebook: str, cells: list[Cell]) -> None:
    """An added cell goes with the answer or test that it follows, or else that it precedes."""
    coming = Answer()
    beside: Answer | None = None
    loose: list[Cell] = []
    for cell in cells:
        ours, role = cell["metadata"].get("course", {}), cell["metadata"].get("nbgrader", {})
        graded = role.get("grade") or role.get("task")
        if ours.get("marker_only"):
            continue
        if ours.get("added"):
            if text_of(cell["source"]).strip():
                (loose if beside is None else beside.cells).append(cell)
        elif graded or role.get("solution"):
            coming.cells += loose
            # An nbgrader "task" cell is never shown: the mark scheme is part of its text.
            if is_students(cell) and not ours.get("untouched"):
                coming.cells.append(cell)
            beside, loose = coming, []
            if graded:
                work.answers[notebook, role["grade_id"]], coming = coming, Answer()
        else:
            work.other_cells += loose
            beside, loose = None, []
            if cell["cell_type"] == "markdown":
                coming.question = cell
                work.title = work.title or _title(cell)
    work.other_cells += coming.cells + loose


def _title(cell: Cell) -> str:
    first_line = text_of(cell["source"]).partition("\n")[0]
    return first_line.removeprefix("# ") if first_line.startswith("# ") else ""
