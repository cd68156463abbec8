"""Our feedback page for `nbgrader generate_feedback`, whose own page shows the hidden tests."""

from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter

from course.errors import CourseError
from course.marks import StudentMarks, class_marks
from course.pages.feedback import feedback_page
from course.workspace import Workspace


class FeedbackExporter(Exporter):
    """Named in `nbgrader_config.py`. nbgrader makes one for each run."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)  # type: ignore[no-untyped-call]
        self.file_extension = ".html"
        self._classes: dict[str, dict[str, StudentMarks]] = {}

    def from_filename(  # type: ignore[override]
        self, filename: str, resources: dict[str, Any]
    ) -> tuple[str, dict[str, Any]]:
        workspace = Workspace.find(Path(filename).parent)
        lab, student = resources["nbgrader"]["assignment"], resources["nbgrader"]["student"]
        if lab not in self._classes:
            self._classes[lab] = {marks.student: marks for marks in class_marks(workspace, lab)}
        if student not in self._classes[lab]:
            raise CourseError(
                f"{filename} has no marks, as {workspace.submitted(student, lab)} is gone. "
                "Put the submission back and run `course grade`."
            )
        page = feedback_page(workspace, self._classes[lab][student])
        return page, resources | {"output_extension": self.file_extension}
