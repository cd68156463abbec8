"""Listing the files of a zip or a folder that strangers filled, within limits."""

import os
import re
import shutil
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from pathlib import Path
from time import mktime
from typing import IO

from course.errors import CourseError
from course.files import is_litter

MAX_BYTES = 2 * 1024**3
MAX_FILES = 20_000
MAX_NAME = 1000
ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError)
ENCRYPTED, UTF8_NAME = 0x1, 0x800


@dataclass(frozen=True, eq=False)
class Entry:
    parts: tuple[str, ...]
    size: int
    modified: float
    open: Callable[[], IO[bytes]]

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    @property
    def is_litter(self) -> bool:
        return any(map(is_litter, self.parts))

    def head(self, size: int) -> bytes:
        with self._reading() as file:
            return file.read(size)

    def copy_to(self, target: Path) -> None:
        with self._reading() as file, target.open("wb") as copy:
            shutil.copyfileobj(file, copy)

    @contextmanager
    def _reading(self) -> Iterator[IO[bytes]]:
        try:
            with self.open() as file:
                yield file
        except ZIP_FAULTS as error:
            raise CourseError(
                f"{self.path} is damaged in the zip ({error}). Download the zip again."
            ) from error


@dataclass
class Allowance:
    """What may still be unpacked."""

    size: int = MAX_BYTES
    files: int = MAX_FILES

    def spend(self, size: int, files: int, what: object) -> None:
        if files > self.files:
            raise CourseError(f"{what} holds more than {self.files:,} files. Collect it in parts.")
        if size > self.size:
            raise CourseError(
                f"{what} unpacks to {size / 1024**2:,.0f} MB, past the limit of "
                f"{self.size / 1024**2:,.0f} MB ({MAX_BYTES // 1024**3} GB for a whole download). "
                "Take out what is not course work, or collect it in parts."
            )
        self.size -= size
        self.files -= files


@contextmanager
def zip_entries(file: Path | IO[bytes], name: object) -> Iterator[list[Entry]]:
    """The zip's files. None yields more than its `size`: zipfile stops there, and checks a sum."""
    try:
        archive = zipfile.ZipFile(file)
    except ZIP_FAULTS as error:
        raise CourseError(
            f"{name} is not a zip, or was cut short ({error}). Download it again."
        ) from error
    with archive:
        Allowance().spend(0, len(archive.infolist()), name)
        entries = [_entry(archive, info, name) for info in archive.infolist()]
        yield [entry for entry in entries if entry]


def _entry(archive: zipfile.ZipFile, info: zipfile.ZipInfo, zip_name: object) -> Entry | None:
    name = info.filename
    if not info.flag_bits & UTF8_NAME:
        # Many packers write UTF-8 without saying so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    name = unicodedata.normalize("NFC", name).replace("\\", "/")
    parts = tuple(part for part in name.split("/") if part not in ("", "."))
    faults = {
        "points outside its folder": ".." in parts or re.match(r"/|[A-Za-z]:/", name),
        f"has a name of over {MAX_NAME} characters": len(name) > MAX_NAME,
        "is a link": stat.S_ISLNK(info.external_attr >> 16),
        "needs a password": info.flag_bits & ENCRYPTED,
        # zipfile unpacks the other methods without bound, whatever size the header gives.
        "is packed by an unusual method": info.compress_type
        not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED),
    }
    for fault, found in faults.items():
        if found:
            raise CourseError(
                f"{zip_name} is refused: '{name[:200]}' {fault}. Pack it without that."
            )
    if not parts or name.endswith("/"):
        return None
    modified = mktime((*info.date_time, 0, 0, -1))
    return Entry(parts, info.file_size, modified, partial(archive.open, info))


def file_entry(path: Path, folder: Path) -> Entry:
    status = path.lstat()
    parts = tuple(
        unicodedata.normalize("NFC", os.fsencode(part).decode(errors="replace"))
        for part in path.relative_to(folder).parts
    )
    if not stat.S_ISREG(status.st_mode) and not is_litter(path.name):
        raise CourseError(f"{path} is refused: it is a link or a device, not a file. Remove it.")
    return Entry(parts, status.st_size, status.st_mtime, lambda: path.open("rb"))


def folder_entries(folder: Path) -> list[Entry]:
    """The folder's files. A folder of litter stands as one entry."""
    entries, waiting = [], [folder]
    while waiting:
        for path in sorted(waiting.pop().iterdir()):
            if path.is_dir() and not path.is_symlink() and not is_litter(path.name):
                waiting.append(path)
            else:
                entries.append(file_entry(path, folder))
                Allowance().spend(0, len(entries), folder)
    return entries


def shared_folders(paths: list[tuple[str, ...]]) -> int:
    """How many leading folders all the paths have in common."""
    levels = zip(*(parts[:-1] for parts in paths), strict=False)
    return len(list(takewhile(lambda names: len(set(names)) == 1, levels)))


def safe_name(name: str) -> str:
    """A file or folder name that every system takes, and that is not hidden.

    >>> safe_name('.a<b>: "c".ipynb')
    'a_b__ _c_.ipynb'
    """
    kept = "".join(c if c.isprintable() and c not in '<>:"/\\|?*' else "_" for c in name)
    stem, dot, suffix = kept.strip(". ").rpartition(".")
    if not dot or len(suffix) > 12:
        stem, dot, suffix = stem + dot + suffix, "", ""
    short = stem.encode()[:120].decode(errors="ignore") + dot + suffix
    reserved = re.fullmatch(r"con|prn|aux|nul|com\d|lpt\d|", stem, re.IGNORECASE)
    return f"_{short}" if reserved or is_litter(short) else short
