"""Marks as a plain table, and what an instructor should know before using them."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from course.deadlines import FILE_NAME, read_deadlines
from course.errors import CourseError
from course.lms.systems import read_sheet
from course.lms.table import Form, Row, write_table
from course.marks import Status, StudentMarks, class_marks
from course.pages.feedback import refresh_feedback
from course.roster import is_group, load_roster, whole_class
from course.workspace import Workspace

COLUMNS = ("student", "status", "auto_score", "auto_max", "score", "max_score")


@dataclass
class Export:
    written: int = 0
    column: str = ""
    feedback_zip: Path | None = None
    attention: list[tuple[str, str]] = field(default_factory=list)
    """Students, each with something that the instructor should know."""
    notes: list[str] = field(default_factory=list)


def final_marks(workspace: Workspace, lab: str, export: Export) -> list[StudentMarks]:
    """The class's marks as they stand now, with the feedback pages brought up to them."""
    marks = class_marks(workspace, lab)
    if not marks:
        raise CourseError(f"Nobody has handed in '{lab}'. Start with `course collect {lab} ZIP`.")
    deadlines = read_deadlines(workspace, lab)
    if deadlines.strangers and any(student.penalty for student in marks):
        raise CourseError(
            f"{workspace.root / FILE_NAME} names '{deadlines.strangers[0]}', who has no folder "
            "under submitted/, so someone may be penalised wrongly. Mend the name, or put # "
            "before the line until that student hands in."
        )
    export.notes += deadlines.warnings()
    if any(student.stand_in for student in marks):
        export.notes.append("These marks were earned on stand-in data, not the real data.")
    refresh_feedback(workspace, lab, marks)
    return marks


def standing(marks: StudentMarks) -> str:
    return f"{marks.status}: {marks.reason}"


def export_marks(workspace: Workspace, lab: str, out: Path) -> Export:
    """Write one row for each student, and one column for each task."""
    export = Export()
    marks = final_marks(workspace, lab, export)
    notebooks: dict[str, dict[str, None]] = defaultdict(dict)
    for student in marks:
        for task in student.tasks:
            notebooks[task.result.id][task.result.notebook] = None
    titles = {
        (notebook, task): task if len(names) == 1 else f"{notebook}/{task}"
        for task, names in notebooks.items()
        for notebook in names
    }
    rows = [[*COLUMNS, *titles.values()]]
    roster = load_roster(workspace, lab)
    owners = whole_class(workspace, lab, roster)
    for student in marks:
        scores = {(task.result.notebook, task.result.id): task.score for task in student.tasks}
        totals = (student.auto_score, student.auto_max, student.score, student.max_score)
        figures = [_figure(value) for value in (*totals, *map(scores.get, titles))]
        names, people = [student.student], owners.get(student.student, [])
        if is_group(roster.hand_ins.get(student.student), people):
            names = [person.student for person in people]
        rows += [[name, student.status, *figures] for name in names]
        if student.status != Status.GRADED:
            export.attention.append((student.student, standing(student)))
    write_marks(out, rows)
    export.written = len(rows) - 1
    return export


def write_marks(out: Path, rows: list[Row]) -> None:
    """Never over an LMS's sheet, which is one forgotten option away and may hold other marks."""
    try:
        sheet = read_sheet(out)
    except CourseError:
        write_table(out, rows, Form(line_end="\n"))
    else:
        raise CourseError(
            f"{out} is a {sheet.system} sheet, and was left as it is. Write the marks to another "
            f"file, or fill it in with `course export LAB --sheet {out} --out FILE`."
        )


def _figure(value: float | None) -> str:
    return "" if value is None else f"{value:.6f}".rstrip("0").removesuffix(".")
