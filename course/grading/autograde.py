"""`nbgrader autograde` and the formgrader's button, which hand their work to `course grade`.

nbgrader's preprocessors come too late for the job. By the time that they run, it has followed
links, skipped a renamed notebook and given 0 for it. Its exporter is made before any of that.
"""

import fnmatch
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbgrader.converters import Autograde, NbGraderException
from nbgrader.coursedir import CourseDirectory

from course.errors import CourseError
from course.marks import Status, class_marks
from course.workspace import Workspace


class GradingExporter(NotebookExporter):
    """Named in `nbgrader_config.py`. It takes the place of its converter's loop."""

    def __init__(self, parent: Autograde, **options: Any) -> None:
        super().__init__(parent=parent, **options)  # type: ignore[no-untyped-call]
        parent.convert_notebooks = lambda: _autograde(parent)


def _autograde(converter: Autograde) -> None:
    try:
        workspace = _workspace(converter)
        held = [
            f"{student} is held, with no marks for {lab}. {reason}"
            for lab in fnmatch.filter(workspace.labs(), converter.coursedir.assignment_id)
            or workspace.labs(converter.coursedir.assignment_id)
            for student, reason in _grade(converter, workspace, lab).items()
        ]
    except CourseError as error:
        held = [str(error)]
    for problem in held:
        converter.log.error("%s", " ".join(filter(str.isprintable, problem.split(" "))))
    if held:
        raise NbGraderException("Not everything could be graded: see above.")


def _workspace(converter: Autograde) -> Workspace:
    folders = converter.coursedir
    root = Path(folders.root).resolve()
    usual = CourseDirectory(root=folders.root)
    for option in ("directory_structure", "db_url", *_STEPS):
        if getattr(folders, option) != getattr(usual, option):
            raise CourseError(f"CourseDirectory.{option} must keep its default in this course.")
    if converter.config.Execute.get("enabled") is False:
        raise CourseError("--no-execute cannot be used: marks come only from running the code.")
    return Workspace(root)


_STEPS = ("source_directory", "submitted_directory", "autograded_directory")


def _grade(converter: Autograde, workspace: Workspace, lab: str) -> dict[str, str]:
    """Returns why each held student is held."""
    wanted, everyone = converter.coursedir.student_id, workspace.students(lab)
    matching = [wanted] if wanted in everyone else fnmatch.filter(everyone, wanted)
    students = set(matching) - set(converter.coursedir.student_id_exclude.split(","))
    if not students:
        return {}
    options = [] if students == set(everyone) else [f"--student={name}" for name in students]
    # A new process, so that a formgrader left open for weeks never marks with an old key.
    run = subprocess.run(
        [
            sys.executable,
            "-P",
            "-m",
            "course",
            "grade",
            *options,
            *["--force"] * converter.force,
            "--",
            lab,
        ],
        cwd=workspace.root,
        env=os.environ | {"PYTHONIOENCODING": "utf-8", "NO_COLOR": "1"},
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    if run.returncode:
        raise CourseError(run.stderr.strip().removeprefix("Error: "))
    converter.log.info("%s", run.stdout.strip())
    marks = class_marks(workspace, lab)
    return {m.student: m.reason for m in marks if m.student in students and m.status is Status.HELD}
