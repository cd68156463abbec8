"""One page on the class: who needs attention, and what to teach again."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from course.files import write_atomically
from course.marks import Status, StudentMarks, class_marks
from course.pages.cells import Cell
from course.pages.feedback import feedback_path, refresh_feedback, student_work
from course.pages.render import render
from course.pages.summary import Sighting, summarise
from course.roster import class_list
from course.workspace import Workspace


def write_report(workspace: Workspace, labs: Sequence[str]) -> Path:
    """Write `report.html`, or `report-LAB.html` if the report is on only some of the labs."""

    def feedback_link(marks: StudentMarks) -> str:
        path = feedback_path(workspace, marks.student, marks.lab)
        return quote(path.relative_to(workspace.root).as_posix())

    def example_code(sighting: Sighting) -> list[Cell]:
        answer = student_work(workspace, sighting.marks).answer(sighting.task.result)
        return [cell for cell in answer.cells if cell["cell_type"] == "code"]

    summaries = [summarise(lab, class_marks(workspace, lab)) for lab in labs]
    for summary in summaries:
        refresh_feedback(workspace, summary.lab, summary.everyone)  # the report links to it
    page = render(
        "report.html",
        summaries=[summary for summary in summaries if summary.everyone],
        idle=[summary.lab for summary in summaries if not summary.everyone],
        names={lab: class_list(workspace, lab) for lab in labs},
        Status=Status,
        feedback_link=feedback_link,
        example_code=example_code,
    )
    chosen = [] if set(labs) == set(workspace.labs()) else labs
    path = workspace.root / f"{'-'.join(['report', *chosen])}.html"
    write_atomically(path, f"<!doctype html>\n{page}".encode(errors="replace"))
    return path
