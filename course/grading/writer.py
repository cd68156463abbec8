"""Storing what the workers find. One process does all the writing."""

import os
import shutil
import sqlite3
from contextlib import suppress
from pathlib import Path

from course.errors import CourseError, Held
from course.files import files_under, write_atomically
from course.gradebook.submissions import record
from course.grading.changes import Change, changes
from course.grading.grader import Graded, held_by_fault
from course.marks import MarkSheet
from course.pages.feedback import write_feedback
from course.results import Result, save_result
from course.submitted import RECEIPTS, submitted_files
from course.workspace import Workspace

PICTURES = {".png", ".jpg", ".jpeg", ".gif"}


class Writer:
    def __init__(self, workspace: Workspace, lab: str, db: sqlite3.Connection) -> None:
        self._workspace, self._lab, self._db = workspace, lab, db
        self._sheet = MarkSheet(workspace, lab, db)
        self._source_files = files_under(workspace.source(lab))

    def store(self, student: str, fingerprint: str, graded: Graded) -> list[Change]:
        before = self._sheet.last_result(student)
        try:
            return changes(before, *self._write(student, fingerprint, graded))
        except OSError as error:
            raise CourseError(
                f"{error.filename or self._workspace.root} cannot be written: {error.strerror}. "
                "Mend that and run `course grade` again. What is graded so far is kept."
            ) from error
        except (CourseError, sqlite3.OperationalError):
            raise
        except Exception as error:
            return changes(before, *self._write(student, fingerprint, held_by_fault(error)))

    def _write(self, student: str, fingerprint: str, graded: Graded) -> tuple[Result, list[str]]:
        """Gives the result, and the manual marks that no longer apply.

        The gradebook comes first and the result after the notebooks. Until both hold the same
        fingerprint the student counts as not graded, so a run may be killed between any two steps.
        """
        fingerprint += " to be tried again" if graded.retry else ""
        time = self._sheet.deadlines.submitted_at(student)
        answers = None if graded.held else graded.answers
        notices = record(self._db, self._lab, student, fingerprint, answers, time)
        self._write_autograded(student, graded)
        result = Result(
            student=student,
            lab=self._lab,
            fingerprint=fingerprint,
            held=_encodable(graded.held),
            tasks=tuple(graded.tasks),
            notes=tuple(map(_encodable, graded.notes)),
            stand_in=graded.stand_in,
        )
        save_result(self._workspace, result)
        write_feedback(self._workspace, self._sheet.marks_from(result))
        return result, notices

    def _write_autograded(self, student: str, graded: Graded) -> None:
        folder = self._workspace.autograded(student, self._lab)
        shutil.rmtree(folder, ignore_errors=True)
        if graded.held:
            return
        submitted = self._workspace.submitted(student, self._lab)
        with suppress(Held, OSError):  # if it has just changed, the next run grades it again
            _copy_companions(submitted_files(submitted), submitted, folder, graded)
        _copy_companions(self._source_files, self._workspace.source(self._lab), folder, graded)
        for name, content in graded.notebooks.items():
            write_atomically(folder / f"{name}.ipynb", content)


def _encodable(text: str) -> str:
    """It may quote a file's name, which need not be text."""
    return text.encode(errors="replace").decode()


def _copy_companions(files: list[Path], top: Path, folder: Path, graded: Graded) -> None:
    """The exchange's receipts, and the pictures that the formgrader will be asked to show."""
    for path in files:
        name = path.relative_to(top).as_posix()
        is_picture = path.suffix.lower() in PICTURES
        shown = is_picture and any(os.fsencode(name) in text for text in graded.notebooks.values())
        if shown or name in RECEIPTS:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, folder / name)
