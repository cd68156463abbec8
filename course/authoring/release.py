"""Writing what students receive: `release/LAB/`, and the same files as a zip."""

import io
import zipfile
from pathlib import Path

import nbformat

from course.authoring.handout import make_handout
from course.files import files_under, write_atomically
from course.gradebook import register_lab
from course.keys import load_lab, stage
from course.workspace import Workspace

ENVIRONMENT = Path(__file__).with_name("templates") / "environment.yml"


def release_lab(workspace: Workspace, lab: str, review: bool = True) -> None:
    keyed = load_lab(workspace, lab) is not None
    if keyed:
        stage(workspace, lab)
    files = _handout_files(workspace, lab, keyed)
    register_lab(workspace, lab)
    _write_folder(workspace.release(lab), files)
    write_atomically(zip_path(workspace, lab), _zipped(lab, files))


def zip_path(workspace: Workspace, lab: str) -> Path:
    return workspace.release(lab).with_name(f"{lab}.zip")


def _handout_files(workspace: Workspace, lab: str, keyed: bool) -> dict[str, bytes]:
    source = workspace.source(lab)
    files = {ENVIRONMENT.name: ENVIRONMENT.read_bytes()} if keyed else {}
    for path in files_under(source):
        files[path.relative_to(source).as_posix()] = path.read_bytes()
    for path in workspace.masters(lab):
        handout = make_handout(nbformat.read(path, as_version=4), keyed=keyed)
        files[path.name] = f"{nbformat.writes(handout)}\n".encode()
    return files


def _write_folder(folder: Path, files: dict[str, bytes]) -> None:
    for name, content in files.items():
        write_atomically(folder / name, content)
    for path in files_under(folder):
        if path.relative_to(folder).as_posix() not in files:
            path.unlink()


def _zipped(lab: str, files: dict[str, bytes]) -> bytes:
    """The same files always give the same bytes: no dates, owners or order of the disk."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(f"{lab}/{name}")
            entry.create_system, entry.external_attr = 3, 0o100644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
