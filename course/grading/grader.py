"""Grading one student's folder. This runs in a worker, and writes nothing."""

import traceback
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
import nbformat

from course.errors import CourseError, Held
from course.gradebook.submissions import Answer
from course.grading.answers import gradebook_answers, with_doubts
from course.grading.finding import Syllabus, find_notebooks
from course.grading.marking import mark_notebook
from course.grading.paper import Paper, prepare
from course.grading.rebuild import Rebuilt, flag_cell
from course.pages.sanitise import sanitise
from course.results import TaskResult
from course.settings import Settings
from course.workspace import Workspace


@dataclass
class Graded:
    held: str = ""
    retry: bool = False
    """Whether the cause of the hold may pass by itself, so that the next run should try again."""
    tasks: list[TaskResult] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    answers: list[Answer] = field(default_factory=list)
    notebooks: dict[str, bytes] = field(default_factory=dict)
    stand_in: bool = False


class Grader:
    def __init__(self, workspace: Workspace, lab: str, settings: Settings) -> None:
        self._workspace, self._lab, self._settings = workspace, lab, settings
        self._syllabus = Syllabus.read(workspace, lab)
        self._paper: Paper | Held
        try:
            self._paper = prepare(workspace, lab)
        except Held as fault:
            self._paper = fault

    def __reduce__(self) -> tuple[type["Grader"], tuple[Workspace, str, Settings]]:
        """A worker that cannot be forked prepares its own, as a key cannot be pickled."""
        return Grader, (self._workspace, self._lab, self._settings)

    @property
    def twin_problem(self) -> str:
        return "" if isinstance(self._paper, Held) else self._paper.twin_problem

    def __call__(self, student: str) -> Graded:
        try:
            return self._grade(student)
        except Held as held:
            return Graded(held=str(held))
        except CourseError:
            raise
        except Exception as error:
            return held_by_fault(error)

    def _grade(self, student: str) -> Graded:
        if isinstance(self._paper, Held):
            raise Held(str(self._paper))
        folder = self._workspace.submitted(student, self._lab)
        notebooks = find_notebooks(folder, self._syllabus, self._settings.limits.notebook_file_mb)
        graded = Graded(stand_in=self._paper.stand_in)
        for rebuilt in notebooks:
            self._mark(rebuilt, self._paper, graded)
        return graded

    def _mark(self, rebuilt: Rebuilt, paper: Paper, graded: Graded) -> None:
        name = rebuilt.master.name
        notebook = nbformat.from_dict(rebuilt.notebook())
        marking = mark_notebook(notebook, name, paper, self._settings)
        tasks = with_doubts(rebuilt, marking.tasks)
        sanitise(notebook)
        _show_flags(notebook, tasks)
        graded.tasks += tasks
        graded.answers += gradebook_answers(rebuilt, tasks)
        graded.notes += [n for n in (*rebuilt.notes, *marking.notes) if n not in graded.notes]
        # nbformat.writes would first copy and validate what was built to be valid.
        stored = msgspec.json.encode(notebook, order="sorted")
        graded.notebooks[name] = msgspec.json.format(stored, indent=1) + b"\n"


def _show_flags(notebook: nbformat.NotebookNode, tasks: list[TaskResult]) -> None:
    flags = {task.grade_id: task.flag for task in tasks if task.flag}
    for at, cell in reversed(list(enumerate(notebook.cells))):
        if flag := flags.get(cell.metadata.get("nbgrader", {}).get("grade_id")):
            notebook.cells.insert(at + 1, nbformat.from_dict(flag_cell(f"flag-at-{at}", flag)))


def held_by_fault(error: Exception) -> Graded:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    reason = (
        f"The grader failed on it ({type(error).__name__}: {str(error)[:300]}, at "
        f"{Path(frame.filename).name} line {frame.lineno}). The student is not at fault. "
        "Run `course grade` again, and report this if it happens twice."
    )
    return Graded(held=reason, retry=True)
