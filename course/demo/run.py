"""The demo: a workspace, its handouts, a made-up class and all that grading makes of it."""

from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from course.authoring.release import release_lab, zip_path
from course.demo.cast import hand_in_class
from course.errors import CourseError
from course.files import is_litter, write_atomically
from course.grading.batch import Summary, grade_lab
from course.init import create_workspace, downloads
from course.lms.export import export_marks
from course.submitted import submission_digest
from course.workspace import Workspace


def demo_workspace(folder: Path) -> Workspace:
    """A new workspace, or the one that an earlier demo left in `folder`."""
    workspace = Workspace(folder.resolve())
    if _record(workspace, "workspace").exists():
        return workspace
    if folder.is_dir() and not all(is_litter(path.name) for path in folder.iterdir()):
        raise CourseError(
            f"{workspace.root} holds other files, which must not be mixed with a made-up class. "
            "Name a new folder, as in `course demo another-demo`."
        )
    create_workspace(folder, stand_in=not downloads().have_real_data())
    write_atomically(_record(workspace, "workspace"), b"")
    return workspace


def demonstrate(workspace: Workspace, lab: str, on_progress: Callable[[int, int], None]) -> Summary:
    """A second run only grades what has changed, so that edits and marks made since are kept."""
    if not zip_path(workspace, lab).exists():
        release_lab(workspace, lab, review=False)
    if not (handed_in := _record(workspace, f"class-{lab}")).exists():
        hand_in_class(workspace, lab)
        write_atomically(handed_in, _class_digest(workspace, lab))
    # Our own made-up code may run where nothing can be confined. What was added since may not.
    ours = handed_in.read_bytes() == _class_digest(workspace, lab)
    settings = replace(workspace.settings, allow_unconfined=True) if ours else None
    summary = grade_lab(workspace, lab, settings=settings, on_progress=on_progress)
    export_marks(workspace, lab, marks_path(workspace, lab))
    return summary


def marks_path(workspace: Workspace, lab: str) -> Path:
    return workspace.root / "marks" / f"{lab}.csv"


def _class_digest(workspace: Workspace, lab: str) -> bytes:
    folders = (workspace.submitted(student, lab) for student in workspace.students(lab))
    return "".join(map(submission_digest, folders)).encode()


def _record(workspace: Workspace, step: str) -> Path:
    return workspace.private / "demo" / step
