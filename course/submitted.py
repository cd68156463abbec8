"""The files in a student's submitted folder, listed and fingerprinted without following links."""

import hashlib
import os
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from course.errors import Held
from course.files import digest, is_litter
from course.workspace import Workspace

CHECKPOINTS = ".ipynb_checkpoints"
RECEIPTS = ("timestamp.txt", "submission_secret.txt")
"""What nbgrader's exchange adds to a submission."""
MOST_ENTRIES = 5000
MOST_DEPTH = 20
LONGEST_ID = 128
LARGEST_HASHED = 100 * 2**20


def id_problem(student: str) -> str:
    """Why a folder's name cannot be a student's id. The formgrader writes ids into its pages."""
    if set(student) & set('<>"') or any(map(_is_unprintable, student)) or len(student) > LONGEST_ID:
        return (
            'An id cannot hold < > " or unprintable characters, '
            f"or be longer than {LONGEST_ID}. Rename its folder in submitted/."
        )
    return ""


def _is_unprintable(character: str) -> bool:
    """A control code, or a byte that is not text. Names may hold any kind of space or joiner."""
    return unicodedata.category(character) in ("Cc", "Cs")


def misplaced(workspace: Workspace) -> list[Path]:
    """What lies under submitted/ but in no lab's folder, where it would be passed over."""
    top, labs = workspace.root / "submitted", workspace.labs()
    loose = [path for path in top.glob("*") if not path.is_dir()]
    loose += [path for path in top.glob("*/*") if not (path.is_dir() and path.name in labs)]
    return sorted(path for path in loose if not any(map(is_litter, path.relative_to(top).parts)))


def submitted_files(folder: Path) -> list[Path]:
    """Every file that may hold work, JupyterLab's checkpoints included."""
    try:
        for part in (folder.parent, folder):
            if part.is_symlink():
                raise _link(part.name)
        entries = list(islice(_entries(folder, folder), MOST_ENTRIES + 1))
    except OSError as error:
        raise Held(
            f"{error.filename} cannot be read: {error.strerror}. Mend that, then grade again."
        ) from error
    if len(entries) > MOST_ENTRIES:
        raise Held(
            f"The submission has more than {MOST_ENTRIES:,} files. Remove all but the notebook."
        )
    return sorted(path for path in entries if path.is_file())


def _entries(folder: Path, top: Path) -> Iterator[Path]:
    if len(folder.relative_to(top).parts) > MOST_DEPTH:
        raise Held(
            f"The submission's folders are nested more than {MOST_DEPTH} deep. "
            "Remove all but the notebook."
        )
    for path in folder.iterdir():
        if is_litter(path.name) and path.name != CHECKPOINTS:
            continue
        if path.is_symlink():
            raise _link(str(path.relative_to(top)))
        yield path
        if path.is_dir():
            yield from _entries(path, top)


def _link(name: str) -> Held:
    return Held(
        f"'{name}' is a link, and links are never followed. "
        "Remove it, or ask the student for the file itself."
    )


def submission_digest(folder: Path) -> str:
    """Changes when the submission does, or the reason why it cannot be read."""
    total = hashlib.sha256()
    try:
        for path in submitted_files(folder):
            total.update(os.fsencode(path.relative_to(folder)))
            status = path.stat()
            content = f"{status.st_size} {status.st_mtime_ns}"
            if status.st_size <= LARGEST_HASHED:
                with suppress(OSError):
                    content = digest([path])
            total.update(content.encode())
    except Held as held:
        total.update(os.fsencode(str(held)))
    return total.hexdigest()


def questions_digest(workspace: Workspace, lab: str) -> str:
    """Of what an instructor edits to mend a lab: its masters and its key."""
    return digest(path for path in (*workspace.masters(lab), workspace.key(lab)) if path.exists())
