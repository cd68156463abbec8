"""Working copies of the handouts, for someone who is learning alone."""

import json
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from course.authoring.release import handout_files
from course.files import write_atomically
from course.init import SHIPPED, create_workspace, downloads
from course.labcheck import CHECKS_FILE


@dataclass(frozen=True)
class WorkingCopy:
    notebook: Path
    is_new: bool
    stand_in: bool


def working_copies(folder: Path, only: str | None = None) -> list[WorkingCopy]:
    """Each lab in a folder of its own. A file that is there already is never touched."""
    with TemporaryDirectory() as scratch:
        workspace = create_workspace(Path(scratch), stand_in=not downloads().have_real_data())
        return [
            _fill(folder / lab, workspace.masters(lab)[0].name, handout_files(workspace, lab))
            for lab in SHIPPED.labs(only)
        ]


def _fill(folder: Path, notebook: str, files: dict[str, bytes]) -> WorkingCopy:
    checks, is_new = folder / CHECKS_FILE, not (folder / notebook).exists()
    # A copy begun on other data, or another version, must not get a mixture of the two.
    same_edition = not checks.exists() or checks.read_bytes() == files[CHECKS_FILE]
    for name, content in files.items():
        if not (folder / name).exists() and (same_edition or name == notebook):
            write_atomically(folder / name, content)
    return WorkingCopy(folder / notebook, is_new, json.loads(checks.read_bytes())["stand_in"])
