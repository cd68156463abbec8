"""Releasing a lab: `release/LAB/`, the same files as a zip, and its place in the gradebook."""

import io
import zipfile
from pathlib import Path

from course.authoring.findings import Finding, ReviewFailed
from course.authoring.handout import Press
from course.files import files_under, write_atomically
from course.gradebook import register_lab
from course.keys import stage
from course.workspace import Workspace


def release_lab(workspace: Workspace, lab: str, review: bool = True) -> list[Finding]:
    """Returns the review's notes. If it finds a problem, nothing is replaced."""
    notes = _reviewed(workspace, lab) if review else []
    files = handout_files(workspace, lab)
    _write_folder(workspace.release(lab), files)
    write_atomically(zip_path(workspace, lab), _zipped(lab, files))
    register_lab(workspace, lab)
    return notes


def _reviewed(workspace: Workspace, lab: str) -> list[Finding]:
    from course.authoring.review import review_lab

    findings = review_lab(workspace, lab)
    if problems := [finding for finding in findings if finding.blocks]:
        raise ReviewFailed(lab, problems)
    return findings


def handout_files(workspace: Workspace, lab: str) -> dict[str, bytes]:
    stage(workspace, lab)
    return Press(workspace, lab).files()


def zip_path(workspace: Workspace, lab: str) -> Path:
    return workspace.release(lab).with_name(f"{lab}.zip")


def _write_folder(folder: Path, files: dict[str, bytes]) -> None:
    for path in files_under(folder):
        if path.relative_to(folder).as_posix() not in files:
            path.unlink()
    for name, content in files.items():
        write_atomically(folder / name, content)


def _zipped(lab: str, files: dict[str, bytes]) -> bytes:
    """The same files always give the same bytes: no dates, owners or order of the disk."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(f"{lab}/{name}")
            entry.create_system, entry.external_attr = 3, 0o100644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
