"""A student's feedback as a page, a notebook or plain text, all built from their marks.

Rendering is imported only when needed, so that finding every page up to date is quick.
"""

import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from course.files import digest, files_under, write_atomically
from course.marks import Status, StudentMarks, class_marks
from course.pages import wording
from course.workspace import Workspace

if TYPE_CHECKING:
    from nbformat import NotebookNode

    from course.pages.work import Work

_EXCHANGE_FILES = ("timestamp.txt", "submission_secret.txt")


def feedback_path(workspace: Workspace, student: str, lab: str) -> Path:
    return workspace.feedback(student, lab) / f"{lab}.html"


def feedback_page(workspace: Workspace, marks: StudentMarks) -> str:
    from course.pages.render import render

    stamp = _stamp(workspace, marks)
    return stamp + render("feedback.html", marks=marks, work=student_work(workspace, marks))


def write_feedback(workspace: Workspace, marks: StudentMarks) -> Path:
    path = feedback_path(workspace, marks.student, marks.lab)
    page = feedback_page(workspace, marks).encode(errors="replace")
    # `nbgrader generate_feedback` names its copies after the notebooks; none may go stale.
    for copy in set(path.parent.glob("*.html")) - {path}:
        if copy.stem in {master.stem for master in workspace.masters(marks.lab)}:
            write_atomically(copy, page)
    for name in _EXCHANGE_FILES:  # `nbgrader release_feedback` looks for these beside the page
        receipt = workspace.submitted(marks.student, marks.lab) / name
        if receipt.is_file() and not receipt.is_symlink():
            write_atomically(path.with_name(name), receipt.read_bytes())
    write_atomically(path, page)
    return path


def refresh_feedback(
    workspace: Workspace, lab: str, marks: Iterable[StudentMarks] | None = None
) -> None:
    """Write the pages that are absent or out of date. Who handed nothing in has no page."""
    for student in class_marks(workspace, lab) if marks is None else marks:
        path = feedback_path(workspace, student.student, lab)
        if student.status is Status.MISSING:
            path.unlink(missing_ok=True)
        elif not _starts_with(path, _stamp(workspace, student).encode()):
            write_feedback(workspace, student)


def feedback_notebook(workspace: Workspace, marks: StudentMarks) -> "NotebookNode":
    """For Canvas, which hands feedback back under the name of the student's own file."""
    from course.pages.notebook import as_notebook

    return as_notebook(marks, student_work(workspace, marks))


def feedback_text(marks: StudentMarks) -> str:
    """For Blackboard, which takes no files. It is plain text: whoever embeds it escapes it."""
    if marks.score is None or marks.max_score is None:
        return wording.HELD
    lines = [
        f"Score: {wording.points(marks.score)} / {wording.points(marks.max_score)}.",
        wording.provisional(marks),
        wording.lateness(marks),
        wording.STAND_IN if marks.stand_in else "",
        *marks.notes,
    ]
    for number, task in enumerate(marks.tasks, start=1):
        badge = wording.task_badge(task)
        lines.append(f"{number}. {task.result.title}: {wording.task_score(task)}. {badge.words}.")
        if task.score is not None and task.score < task.result.max_points:
            faults = [verdict for verdict in task.result.verdicts if not verdict.earns]
            lines += [f"- {problem}" for problem in task.result.problems]
            lines += [f"- {verdict.label}: {verdict.message}" for verdict in faults]
        if task.comment:
            lines.append(f"- Your marker says: {task.comment}")
    return "\n".join(filter(None, lines))


def student_work(workspace: Workspace, marks: StudentMarks) -> "Work":
    from course.pages.work import read_work

    return read_work(_notebooks(workspace, marks))


def _notebooks(workspace: Workspace, marks: StudentMarks) -> list[Path]:
    """The graded notebooks. A held student has no tasks, so an earlier hand-in is not shown."""
    folder = workspace.autograded(marks.student, marks.lab)
    names = dict.fromkeys(task.result.notebook.removesuffix(".ipynb") for task in marks.tasks)
    return [path for name in names if (path := folder / f"{name}.ipynb").exists()]


def _stamp(workspace: Workspace, marks: StudentMarks) -> str:
    """A page's first line, which changes when anything that the page was made from does."""
    files = [path.stat().st_mtime_ns for path in _notebooks(workspace, marks)]
    as_if_read_back = msgspec.convert(msgspec.to_builtins(marks), StudentMarks)  # 1 becomes 1.0
    made_from = msgspec.json.encode([as_if_read_back, files, _own_version()])
    return f"<!doctype html><!-- {hashlib.sha256(made_from).hexdigest()} -->\n"


@cache
def _own_version() -> str:
    return digest(files_under(Path(__file__).parent))


def _starts_with(path: Path, start: bytes) -> bool:
    if not path.exists():
        return False
    with path.open("rb") as file:
        return file.read(len(start)) == start
