"""`nbgrader export`, with its usual columns and the marks that `course export` gives."""

from pathlib import Path

from nbgrader.api import Gradebook, Student
from nbgrader.plugins import ExportPlugin

from course.deadlines import read_deadlines
from course.errors import CourseError
from course.lms.export import write_marks
from course.marks import Status, StudentMarks, class_marks
from course.workspace import Workspace

WHO = ("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email")
MARKS = ("raw_score", "late_submission_penalty", "score", "max_score", "status")


class MarksExport(ExportPlugin):  # type: ignore[misc]
    """Named in `nbgrader_config.py`. nbgrader's own gives 0 for every mark that it lacks."""

    def export(self, gradebook: Gradebook) -> None:
        out = Path(self.to or "grades.csv")
        try:
            write_marks(out, [[*WHO, *MARKS], *self._rows(gradebook)])
        except CourseError as error:
            raise SystemExit(str(error)) from error
        self.log.info("Exported the marks to %s", out)

    def _rows(self, gradebook: Gradebook) -> list[list[str]]:
        workspace = Workspace.find(Path(self.parent.coursedir.root))
        known = {student.id: student for student in gradebook.students}
        rows = []
        for lab in _among(workspace.labs(), self.assignment):
            everyone = {marks.student: marks for marks in class_marks(workspace, lab)}
            deadlines = read_deadlines(workspace, lab)
            for name in _among(sorted({*everyone, *known}), self.student):
                person = known.get(name, Student())
                marks = everyone.get(
                    name, StudentMarks(student=name, lab=lab, status=Status.MISSING)
                )
                time = deadlines.submitted_at(name)
                who = lab, None, time, name, person.last_name, person.first_name, person.email
                rows.append(["" if v is None else str(v) for v in (*who, *_figures(marks))])
        return rows


def _among(names: list[str], wanted: list[object]) -> list[str]:
    """nbgrader reads an id of digits on its command line as a number."""
    return [name for name in names if not wanted or name in map(str, wanted)]


def _figures(marks: StudentMarks) -> tuple[object, ...]:
    if marks.status is not Status.GRADED or marks.score is None:
        return None, None, None, marks.max_score, marks.status
    raw = round(marks.score + marks.penalty, 6)
    return raw, marks.penalty, marks.score, marks.max_score, marks.status
