"""What the grader found in one submission, and where that record is kept."""

from pathlib import Path

import msgspec

from course.files import write_atomically
from course.labcheck.verdicts import Verdict
from course.workspace import Workspace


class TaskResult(msgspec.Struct, frozen=True, kw_only=True):
    """The result of one graded cell: a task's test, a plain test or a written answer."""

    id: str
    """The task's id, which names its export column."""
    notebook: str
    grade_id: str
    title: str
    max_points: float
    points: float | None
    """None while a written answer waits for a person."""
    written: bool = False
    verdicts: tuple[Verdict, ...] = ()
    problems: tuple[str, ...] = ()
    """Why the task's cells failed to run, in words for the student."""
    flag: str = ""
    """Why a person should look at this mark, in words for the instructor."""


class Result(msgspec.Struct, frozen=True, kw_only=True):
    student: str
    lab: str
    fingerprint: str
    """Of all that the marks depend on. While it stands, there is nothing to regrade."""
    held: str = ""
    """The cause and what to do. A held submission has no tasks."""
    tasks: tuple[TaskResult, ...] = ()
    notes: tuple[str, ...] = ()
    """Repairs made to the notebook and its run, in words for the student."""
    stand_in: bool = False
    format: int = 1


def result_path(workspace: Workspace, student: str, lab: str) -> Path:
    return workspace.private / "results" / lab / f"{student}.json"


def save_result(workspace: Workspace, result: Result) -> None:
    path = result_path(workspace, result.student, result.lab)
    write_atomically(path, msgspec.json.encode(result))


def load_result(workspace: Workspace, student: str, lab: str) -> Result | None:
    path = result_path(workspace, student, lab)
    return msgspec.json.decode(path.read_bytes(), type=Result) if path.exists() else None
