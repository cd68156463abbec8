"""Writing and fingerprinting files so that an interrupted run leaves nothing half done."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

LITTER = {"__pycache__", "__MACOSX", "Thumbs.db", "desktop.ini"}


def write_atomically(path: Path, content: bytes) -> None:
    """Replace `path` in one step: a reader sees the old content or the new, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.getpid()}.draft")
    draft.write_bytes(content)
    draft.replace(path)


def is_litter(name: str) -> bool:
    """Whether a file or folder of this name was left by a program, not made by a person."""
    return name.startswith(".") or name in LITTER


def files_under(folder: Path) -> list[Path]:
    """Every file below `folder` but litter, in a fixed order."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file() and not any(map(is_litter, path.relative_to(folder).parts))
    )


def digest(paths: Iterable[Path]) -> str:
    """A hash that changes when any of the files' names or contents do."""
    total = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            total.update(os.fsencode(path.name) + hashlib.file_digest(file, "sha256").digest())
    return total.hexdigest()
