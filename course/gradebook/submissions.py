"""One student's rows in the gradebook. A person's mark belongs to the answer that they saw."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from course.gradebook.database import transaction, upsert

Key = tuple[str, str]
"""A notebook's name and a grade id."""

_OF_STUDENT = """
    FROM assignment
    JOIN submitted_assignment AS submission ON submission.assignment_id = assignment.id
    JOIN submitted_notebook AS submitted ON submitted.assignment_id = submission.id
    JOIN notebook ON notebook.id = submitted.notebook_id
    {}
    WHERE assignment.name = ? AND submission.student_id = ?
"""
_CELLS_IN = """
    JOIN base_cell AS cell ON cell.notebook_id = notebook.id
    JOIN {0} ON {0}.cell_id = cell.id AND {0}.notebook_id = submitted.id
"""


@dataclass(frozen=True)
class Answer:
    """A cell that takes a mark or a comment, and what the grader made of it."""

    notebook: str
    cell: str
    digest: str
    """Of the student's work that a person would read to mark the cell."""
    task: str
    """The grade id of the cell that holds the points for this one."""
    max_points: float = 0
    points: float | None = 0
    flag: str = ""
    blank: bool = False


@dataclass(frozen=True)
class ByHand:
    """What a person has given a cell, and whether it still waits for one."""

    manual_score: float | None = None
    extra_credit: float | None = None
    comment: str | None = None
    waiting: bool = False

    @property
    def is_marked(self) -> bool:
        return self.manual_score is not None or bool(self.extra_credit)


def fingerprints(db: sqlite3.Connection, lab: str) -> dict[str, str]:
    """By student, the fingerprint of the grading that the gradebook holds."""
    rows = db.execute("SELECT student, fingerprint FROM course_submission WHERE lab = ?", [lab])
    return {row["student"]: row["fingerprint"] for row in rows}


def by_hand(db: sqlite3.Connection, lab: str, student: str) -> dict[Key, ByHand]:
    """The cells that the student has in nbgrader's tables, as the formgrader left them."""

    def rows(table: str, columns: str) -> sqlite3.Cursor:
        source = _OF_STUDENT.format(_CELLS_IN.format(table))
        return db.execute(f"SELECT notebook.name, cell.name, {columns} {source}", [lab, student])

    grades = rows("grade", "manual_score, extra_credit, needs_manual_grade")
    cells = {
        (notebook, cell): ByHand(score, extra, waiting=bool(waiting))
        for notebook, cell, score, extra, waiting in grades
    }
    for notebook, cell, comment in rows("comment", "manual_comment"):
        cells[notebook, cell] = replace(cells.get((notebook, cell), ByHand()), comment=comment)
    return cells


def answer_rows(db: sqlite3.Connection, lab: str, student: str) -> list[sqlite3.Row]:
    """The student's answers, current and earlier, the oldest first."""
    query = "SELECT * FROM course_answer WHERE lab = ? AND student = ? ORDER BY rowid"
    return db.execute(query, [lab, student]).fetchall()


def keep_manual_marks(db: sqlite3.Connection, lab: str, student: str) -> None:
    """Copy what a person gave to beside the answers that it was given for."""
    current = {
        (row["notebook"], row["cell"]): row["digest"]
        for row in answer_rows(db, lab, student)
        if row["is_current"]
    }
    # With no digest, the cell was graded by plain nbgrader.
    db.executemany(
        "INSERT INTO course_answer (lab, student, notebook, cell, digest, is_current, "
        "manual_score, extra_credit, comment, waiting) VALUES (?, ?, ?, ?, ?, 1, ?, ?, ?, ?) "
        "ON CONFLICT (lab, student, notebook, cell, digest) DO UPDATE SET "
        "manual_score = excluded.manual_score, extra_credit = excluded.extra_credit, "
        "comment = excluded.comment, waiting = excluded.waiting",
        [
            (lab, student, *key, current.get(key, ""), *vars(given).values())
            for key, given in by_hand(db, lab, student).items()
        ],
    )


def record(
    db: sqlite3.Connection,
    lab: str,
    student: str,
    fingerprint: str,
    answers: Sequence[Answer] | None,
    handed_in: datetime | None = None,
) -> list[str]:
    """Replace a student's marks, and say which manual marks no longer apply.

    With no answers the submission is held. It then has no rows, as nbgrader would read empty
    ones as 0; its manual marks come back with the answers that they were given for.
    """
    with transaction(db):
        keep_manual_marks(db, lab, student)
        earlier = answer_rows(db, lab, student)
        _retire_answers(db, lab, student)
        db.execute("REPLACE INTO course_submission VALUES (?, ?, ?)", [lab, student, fingerprint])
        if answers is None:
            _remove_submission(db, lab, student)
            return []
        notebooks = _submitted_notebooks(db, lab, student, handed_in)
        notices = []
        for answer in answers:
            key = answer.notebook, answer.cell
            history = [row for row in earlier if (row["notebook"], row["cell"]) == key]
            given, why = _carry_over(answer, history)
            _write_answer(db, lab, student, answer, why)
            _write_cell(db, *notebooks[answer.notebook], answer, given, why)
            if why and not any(row["is_current"] and row["why"] == why for row in history):
                notices.append(f"{answer.task}: {why}")
        return notices


def _carry_over(answer: Answer, history: list[sqlite3.Row]) -> tuple[ByHand, str]:
    """What stands of earlier marking, and why a person must look again if they must."""
    undecided = answer.points is None or bool(answer.flag)
    for row in history:
        if row["digest"] == answer.digest or (row["is_current"] and not row["digest"]):
            given = _given(row)
            if given.is_marked and row["max_points"] not in (None, answer.max_points):
                why = f"It was marked out of {row['max_points']:g}, not {answer.max_points:g}."
                return replace(given, waiting=True), why
            if given.waiting and row["why"]:
                return given, row["why"]
            looked_at = answer.points is not None and answer.flag == row["flag"]
            settled = given.manual_score is not None or (looked_at and not given.waiting)
            return replace(given, waiting=undecided and not settled), ""
    for row in reversed(history):
        given = _given(row)
        if given.is_marked or given.comment:
            why = f"The answer has changed since {_describe(given)}."
            return ByHand(waiting=undecided or given.is_marked), why
    return ByHand(waiting=undecided), ""


def _given(row: sqlite3.Row) -> ByHand:
    return ByHand(row["manual_score"], row["extra_credit"], row["comment"], bool(row["waiting"]))


def _describe(given: ByHand) -> str:
    parts = [
        f"a mark of {given.manual_score:g}" if given.manual_score is not None else "",
        f"{given.extra_credit:g} extra credit" if given.extra_credit else "",
        f'the comment "{given.comment}"' if given.comment else "",
    ]
    return "it was given " + " and ".join(filter(None, parts))


def _retire_answers(db: sqlite3.Connection, lab: str, student: str) -> None:
    where = "WHERE lab = ? AND student = ?"
    db.execute(f"UPDATE course_answer SET is_current = 0 {where}", [lab, student])
    db.execute(
        f"DELETE FROM course_answer {where} AND manual_score IS NULL AND extra_credit IS NULL "
        "AND comment IS NULL AND (waiting OR coalesce(flag, '') = '')",
        [lab, student],
    )


def _write_answer(db: sqlite3.Connection, lab: str, student: str, answer: Answer, why: str) -> None:
    db.execute(
        "REPLACE INTO course_answer (lab, student, notebook, cell, digest, task, flag, "
        "max_points, why, is_current) "
        "VALUES (:lab, :student, :notebook, :cell, :digest, :task, :flag, :max_points, :why, 1)",
        {"lab": lab, "student": student, "why": why, **vars(answer)},
    )


def _write_cell(
    db: sqlite3.Connection, notebook: str, submitted: str, answer: Answer, given: ByHand, why: str
) -> None:
    query = "SELECT id, type FROM base_cell WHERE name = ? AND notebook_id = ?"
    for cell, role in db.execute(query, [answer.cell, notebook]).fetchall():
        key = {"cell_id": cell, "notebook_id": submitted}
        if role != "SolutionCell":
            upsert(
                db,
                "grade",
                key,
                auto_score=answer.points,
                manual_score=given.manual_score,
                extra_credit=given.extra_credit,
                needs_manual_grade=given.waiting,
            )
        if role != "GradeCell":
            # The formgrader shows this in grey in the empty comment box.
            prompt = why or ("No response." if answer.blank else None)
            upsert(db, "comment", key, auto_comment=prompt, manual_comment=given.comment)


def _submitted_notebooks(
    db: sqlite3.Connection, lab: str, student: str, handed_in: datetime | None
) -> dict[str, tuple[str, str]]:
    """By notebook name, the ids of the lab's notebook and of the student's."""
    [(assignment,)] = db.execute("SELECT id FROM assignment WHERE name = ?", [lab])
    submission = upsert(
        db,
        "submitted_assignment",
        {"assignment_id": assignment, "student_id": upsert(db, "student", {"id": student})},
        timestamp=handed_in and f"{handed_in:%Y-%m-%d %H:%M:%S.%f}",
    )
    notebooks = {}
    query = "SELECT id, name FROM notebook WHERE assignment_id = ?"
    for notebook, name in db.execute(query, [assignment]).fetchall():
        key = {"notebook_id": notebook, "assignment_id": submission}
        notebooks[name] = notebook, upsert(db, "submitted_notebook", key)
    return notebooks


def _remove_submission(db: sqlite3.Connection, lab: str, student: str) -> None:
    query = "SELECT submitted.id, submission.id" + _OF_STUDENT.format("")
    for submitted, submission in db.execute(query, [lab, student]).fetchall():
        db.execute("DELETE FROM grade WHERE notebook_id = ?", [submitted])
        db.execute("DELETE FROM comment WHERE notebook_id = ?", [submitted])
        db.execute("DELETE FROM submitted_notebook WHERE id = ?", [submitted])
        db.execute("DELETE FROM submitted_assignment WHERE id = ?", [submission])
