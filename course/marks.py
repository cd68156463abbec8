"""Each student's standing in a lab: the grader's results, a person's marks and lateness."""

import sqlite3
from collections import defaultdict
from enum import StrEnum

import msgspec

from course.deadlines import Lateness, read_deadlines
from course.gradebook import open_gradebook
from course.gradebook.submissions import ByHand, Key, answer_rows, by_hand, fingerprints
from course.results import Result, TaskResult, load_result
from course.roster import class_list
from course.submitted import id_problem, questions_digest, submission_digest
from course.workspace import Workspace


class Status(StrEnum):
    GRADED = "graded"
    NEEDS_MARKING = "needs-marking"
    HELD = "held"
    MISSING = "missing"


class TaskMarks(msgspec.Struct, frozen=True, kw_only=True):
    result: TaskResult
    score: float | None
    """A person's mark if there is one, else the grader's. None while there is neither."""
    comment: str = ""
    waiting: bool = False


class StudentMarks(msgspec.Struct, frozen=True, kw_only=True):
    student: str
    lab: str
    status: Status
    reason: str = ""
    """Why it is held or waiting, for the instructor: it may name flags and earlier marks."""
    auto_score: float | None = None
    """The grader's own marks, without written answers, a person's changes or the penalty."""
    auto_max: float | None = None
    score: float | None = None
    """The final mark, after the penalty. While tasks are waiting, the mark so far."""
    max_score: float | None = None
    tasks: tuple[TaskMarks, ...] = ()
    notes: tuple[str, ...] = ()
    lateness: Lateness | None = None
    penalty: float = 0
    stand_in: bool = False


def class_marks(workspace: Workspace, lab: str) -> list[StudentMarks]:
    """Everyone who handed in or is on the class list, in order of id."""
    with open_gradebook(workspace) as db:
        sheet = MarkSheet(workspace, lab, db)
        students = {*workspace.students(lab), *class_list(workspace, lab)}
        return [sheet.marks(student) for student in sorted(students)]


class MarkSheet:
    """Reads what is common to the class once, and then any student's marks."""

    def __init__(self, workspace: Workspace, lab: str, db: sqlite3.Connection) -> None:
        self._workspace, self._lab, self._db = workspace, lab, db
        self._questions = questions_digest(workspace, lab)
        self._recorded = fingerprints(db, lab)
        self.deadlines = read_deadlines(workspace, lab)

    def basis(self, student: str) -> str:
        """How the fingerprint of the student's result starts, if it is still to be believed."""
        return self._questions + submission_digest(self._workspace.submitted(student, self._lab))

    def last_result(self, student: str) -> Result | None:
        try:
            return load_result(self._workspace, student, self._lab)
        except msgspec.DecodeError:
            return None  # as after a power cut; grading makes it again

    def recorded(self, student: str) -> Result | None:
        """The last result, unless its run was cut short or the gradebook has lost it."""
        result = self.last_result(student)
        return result if result and result.fingerprint == self._recorded.get(student) else None

    def marks(self, student: str) -> StudentMarks:
        if not self._workspace.submitted(student, self._lab).is_dir():
            return self._unmarked(student, Status.MISSING, "Nothing was handed in.")
        if problem := id_problem(student):
            return self._unmarked(student.encode(errors="replace").decode(), Status.HELD, problem)
        result = self.recorded(student)
        if result is None:
            reason = "It has not been graded yet"
        elif not result.fingerprint.startswith(self._questions):
            reason = "The lab has changed since this was graded"
        elif not result.fingerprint.startswith(self.basis(student)):
            reason = "It has changed since it was graded"
        else:
            return self.marks_from(result)
        return self._unmarked(student, Status.HELD, f"{reason}: run `course grade`.")

    def marks_from(self, result: Result) -> StudentMarks:
        """The marks for a result that is known to be current."""
        student = result.student
        if result.held:
            return self._unmarked(student, Status.HELD, result.held)
        tasks, reasons = self._tasks(result)
        automatic = [task for task in result.tasks if not task.written]
        total = sum(task.score or 0 for task in tasks)
        max_score = sum(task.max_points for task in result.tasks)
        lateness = self.deadlines.lateness(student)
        penalty = lateness.penalty(total, max_score) if lateness else 0
        return StudentMarks(
            student=student,
            lab=self._lab,
            status=Status.NEEDS_MARKING if reasons else Status.GRADED,
            reason=" ".join(reasons),
            auto_score=_tidy(sum(task.points or 0 for task in automatic)),
            auto_max=_tidy(sum(task.max_points for task in automatic)),
            score=_tidy(total - penalty),
            max_score=_tidy(max_score),
            tasks=tasks,
            notes=result.notes,
            lateness=lateness,
            penalty=_tidy(penalty),
            stand_in=result.stand_in,
        )

    def _tasks(self, result: Result) -> tuple[tuple[TaskMarks, ...], list[str]]:
        cells = by_hand(self._db, self._lab, result.student)
        comments: dict[Key, list[str]] = defaultdict(list)
        changed = {}
        for row in answer_rows(self._db, self._lab, result.student):
            key = row["notebook"], row["cell"]
            if row["is_current"]:
                changed[key] = row["why"]
                if comment := cells.get(key, ByHand()).comment:
                    comments[row["notebook"], row["task"]].append(comment)
        tasks, reasons = [], []
        for task in result.tasks:
            key = task.notebook, task.grade_id
            given = cells.get(key, ByHand(waiting=task.points is None or bool(task.flag)))
            tasks.append(_task_marks(task, given, "\n\n".join(comments[key])))
            if tasks[-1].waiting:
                why = " ".join(filter(None, [task.flag, changed.get(key)]))
                reasons.append(f"{task.id}: {why or 'To be marked by hand.'}")
        return tuple(tasks), reasons

    def _unmarked(self, student: str, status: Status, reason: str) -> StudentMarks:
        return StudentMarks(student=student, lab=self._lab, status=status, reason=reason)


def _task_marks(task: TaskResult, given: ByHand, comment: str) -> TaskMarks:
    score = task.points if given.manual_score is None else given.manual_score
    if score is not None:
        score += given.extra_credit or 0
    return TaskMarks(
        result=task, score=score, comment=comment, waiting=given.waiting or score is None
    )


def _tidy(marks: float) -> float:
    """Without the last digits that adding fractions leaves."""
    return round(float(marks), 6)
