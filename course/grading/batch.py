"""Grading a class: what has changed is graded in parallel, and the rest is left as it is.

The marker is imported only once there is something to grade, as it takes a second to load.
"""

import sqlite3
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field

from course.errors import CourseError
from course.files import digest
from course.gradebook import open_gradebook, register_lab
from course.grading.changes import Change
from course.grading.paper import lab_fingerprint
from course.marks import MarkSheet, StudentMarks, class_marks
from course.pages.feedback import refresh_feedback
from course.settings import Settings
from course.submitted import id_problem
from course.workspace import Workspace

WORKER_DIED = (
    "The process that was grading it died twice, perhaps for want of memory. "
    "Run `course grade --jobs 1`, and look at the notebook if it happens again."
)

Progress = Callable[[int, int], None]


@dataclass
class Summary:
    lab: str
    graded: list[str] = field(default_factory=list)
    """Whom this run graded or held. The others had not changed."""
    changes: list[Change] = field(default_factory=list)
    marks: list[StudentMarks] = field(default_factory=list)
    """Of the whole class."""
    warnings: list[str] = field(default_factory=list)


def grade_lab(
    workspace: Workspace,
    lab: str,
    jobs: int | None = None,
    settings: Settings | None = None,
    on_progress: Progress | None = None,
    *,
    students: Collection[str] | None = None,
    force: bool = False,
    on_wait: Callable[[], None] | None = None,
) -> Summary:
    """Grade what is new or changed, among `students` if given, and bring feedback up to date."""
    batch = _Batch(workspace, lab, settings or workspace.settings, Summary(lab))
    everyone = _chosen(workspace, lab, students)
    if batch.due(everyone, force):
        _start_kernels(batch.settings)
        with _turn(workspace, lab, on_wait):
            register_lab(workspace, lab)
            # Asked again, as the run that had the turn before may have done the work.
            batch.grade(batch.due(everyone, force), jobs, on_progress)
    batch.summary.marks = class_marks(workspace, lab)
    refresh_feedback(workspace, lab, batch.summary.marks)
    return batch.summary


def _chosen(workspace: Workspace, lab: str, students: Collection[str] | None) -> list[str]:
    everyone = workspace.students(lab)
    for student in sorted(set(students or ()) - set(everyone)):
        raise CourseError(
            f"There is no {workspace.submitted(student, lab)}. Name a student as their folder is."
        )
    chosen = everyone if students is None else sorted(set(students))
    return [student for student in chosen if not id_problem(student)]


def _start_kernels(settings: Settings) -> None:
    from course.kernel import confinement, warm_up

    if (problem := confinement.confinement_problem()) and not settings.allow_unconfined:
        raise CourseError(problem)
    if not settings.cold_kernels:
        warm_up()


@contextmanager
def _turn(workspace: Workspace, lab: str, on_wait: Callable[[], None] | None) -> Iterator[None]:
    """One run grades a lab at a time. The system frees the lock if that run is killed."""
    from filelock import FileLock, Timeout

    workspace.private.mkdir(exist_ok=True)
    lock = FileLock(workspace.private / f"grading-{lab}.lock")
    try:
        held = lock.acquire(blocking=False)
    except Timeout:
        if on_wait:
            on_wait()
        held = lock.acquire()
    with held:
        yield


@dataclass
class _Batch:
    workspace: Workspace
    lab: str
    settings: Settings
    summary: Summary

    def due(self, students: list[str], force: bool) -> dict[str, str]:
        """Those who need grading, each with the fingerprint that their result will have."""
        if not students:
            return {}
        rules = self._rules()
        with open_gradebook(self.workspace) as db:
            sheet = MarkSheet(self.workspace, self.lab, db)
            wanted = {student: sheet.basis(student) + rules for student in students}
            return {
                s: mark for s, mark in wanted.items() if force or not self._is_done(sheet, s, mark)
            }

    def _rules(self) -> str:
        """Of all but the submission that could change a mark."""
        handouts = sorted(self.workspace.release(self.lab).glob("*.ipynb"))
        limits = repr(self.settings.limits)
        return lab_fingerprint(self.workspace, self.lab) + digest(handouts) + limits

    def _is_done(self, sheet: MarkSheet, student: str, fingerprint: str) -> bool:
        result = sheet.recorded(student)
        if result is None or result.fingerprint != fingerprint:
            return False
        folder = self.workspace.autograded(student, self.lab)
        names = (master.name for master in self.workspace.masters(self.lab))
        return bool(result.held) or all((folder / name).exists() for name in names)

    def grade(self, due: dict[str, str], jobs: int | None, on_progress: Progress | None) -> None:
        if not due:
            return
        with open_gradebook(self.workspace) as db:
            for done, student in enumerate(self._grade(db, due, jobs), start=1):
                self.summary.graded.append(student)
                if on_progress:
                    on_progress(done, len(due))
        self.summary.graded.sort()
        self.summary.changes.sort(key=lambda change: change.student)

    def _grade(
        self, db: sqlite3.Connection, due: dict[str, str], jobs: int | None
    ) -> Iterator[str]:
        from course.grading.grader import Graded, Grader
        from course.grading.pool import run_all, usable_cores
        from course.grading.writer import Writer

        grader = Grader(self.workspace, self.lab, self.settings)
        self.summary.warnings += filter(None, [grader.twin_problem])
        writer = Writer(self.workspace, self.lab, db)
        with closing(run_all(grader, due, jobs or usable_cores())) as finished:
            for student, outcome in finished:
                graded = outcome or Graded(held=WORKER_DIED, retry=True)
                self.summary.changes += writer.store(student, due[student], graded)
                yield student
