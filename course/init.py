"""Making a workspace out of the labs that come with the course."""

import importlib
from pathlib import Path
from types import ModuleType

from course import deadlines
from course.errors import CourseError
from course.files import write_atomically
from course.keys import shipped_key
from course.workspace import Workspace

PACKAGE = Path(__file__).resolve().parent
# A wheel carries the labs inside the package. In a checkout they lie beside it.
SHIPPED = Workspace(PACKAGE / "shipped" if (PACKAGE / "shipped").is_dir() else PACKAGE.parent)


def downloads() -> ModuleType:
    """The shipped labs' data source. Imported by name: the tool itself serves any lab."""
    return importlib.import_module("helpers.downloads")


def create_workspace(folder: Path, stand_in: bool) -> Workspace:
    """Fill `folder`, which may hold other things, but no file that this would replace."""
    workspace = Workspace(folder.resolve())
    files = _starting_files(workspace, stand_in)
    if taken := [path for path in files if path.exists()]:
        raise CourseError(
            f"{taken[0]} exists already, and `course init` never overwrites. "
            "Go on working in that folder, or name a new one."
        )
    if not stand_in and not downloads().have_real_data():
        raise CourseError(
            "The real data are not on this machine. Download them with `course data`, "
            "take them from a folder with `course data FOLDER`, or set COURSE_DATA to that folder. "
            "To teach with made-up stand-ins instead, add --stand-in."
        )
    for path, content in files.items():
        write_atomically(path, content)
    return workspace


def _starting_files(workspace: Workspace, stand_in: bool) -> dict[Path, bytes]:
    settings = (SHIPPED.root / "course.toml").read_bytes()
    if stand_in:
        settings = settings.replace(b"# stand_in = false", b"stand_in = true")
    files = {
        workspace.root / "nbgrader_config.py": (SHIPPED.root / "nbgrader_config.py").read_bytes(),
        workspace.root / "course.toml": settings,
        workspace.root / "deadlines.toml": deadlines.TEMPLATE.encode(),
    }
    for lab in SHIPPED.labs():
        for master in SHIPPED.masters(lab):
            files[workspace.source(lab) / master.name] = master.read_bytes()
        if key := shipped_key(lab):
            files[workspace.key(lab)] = key.read_bytes()
    return files
