"""Deciding which of a student's attempts stands in `submitted/`, and keeping all the others."""

import shutil
from contextlib import suppress
from dataclasses import dataclass
from datetime import tzinfo
from pathlib import Path

from msgspec.structs import replace

from course.files import digest, files_under, write_atomically
from course.lms import canvas
from course.roster import HandIn, Roster
from course.times import ZONE_NAME, instant
from course.workspace import Workspace

STAMP = "timestamp.txt"


def content_digest(folder: Path) -> str:
    return digest(path for path in files_under(folder) if path != folder / STAMP)[:16]


@dataclass
class Filing:
    workspace: Workspace
    lab: str
    roster: Roster
    zone: tzinfo | None

    def shelf(self, student: str) -> Path:
        """Where the attempts that are not graded are kept."""
        return self.workspace.private / "attempts" / self.lab / student

    def file(self, student: str, new: HandIn, unpacked: Path) -> str:
        """Put an attempt in its place. Returns new, replaced, unchanged or older."""
        folder, old = self.workspace.submitted(student, self.lab), self.roster.hand_ins.get(student)
        new = replace(new, digest=content_digest(unpacked))
        from_system = bool(new.system)
        if old and old.system and not from_system:
            # Work sent by email stands in for what the system has, and goes back through it.
            packed = max(old.packed, new.packed)
            new = replace(old, digest=new.digest, packed=packed, time=new.time or old.time)
        elif old and canvas.is_anonymous(new):
            new = replace(new, key=old.key, label=old.label)
        if not folder.exists():
            outcome = "new"
        elif old and old.digest == new.digest:
            # The folder is left alone, as the instructor may have mended it since.
            self._record(student, _same_work(old, new))
            return "unchanged"
        elif old and self._is_older(student, new, old):
            self._stamp(unpacked, new)
            self.shelve(student, unpacked)
            return "older"
        elif content_digest(folder) == new.digest:
            self._record(student, new)
            return "unchanged"
        else:
            self.shelve(student, folder)
            outcome = "replaced"
            if old and from_system and old.time == new.time:
                # New work at the old time: the sheet is older than the zip.
                new = replace(new, time="")
        folder.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(unpacked, folder)
        self._record(student, new)
        return outcome

    def shelve(self, student: str, folder: Path) -> None:
        target = self.shelf(student) / content_digest(folder)
        shutil.copytree(folder, target, symlinks=True, dirs_exist_ok=True)
        shutil.rmtree(folder)

    def _is_older(self, student: str, new: HandIn, old: HandIn) -> bool:
        if new.rank and old.rank and new.rank != old.rank and new.system == old.system:
            return new.rank < old.rank
        return (self.shelf(student) / new.digest).exists() or new.packed < old.packed

    def _record(self, student: str, hand_in: HandIn) -> None:
        old = self.roster.hand_ins.get(student)
        self.roster.hand_ins[student] = hand_in
        folder = self.workspace.submitted(student, self.lab)
        if not (folder / STAMP).exists() or (old and old.time != hand_in.time):
            self._stamp(folder, hand_in)

    def _stamp(self, folder: Path, hand_in: HandIn) -> None:
        """nbgrader misreads offsets, so it gets UTC. A time with no zone stays in the roster."""
        with suppress(ValueError):
            time = instant(hand_in.time, self.zone if ZONE_NAME.search(hand_in.time) else None)
            write_atomically(folder / STAMP, f"{time:%Y-%m-%d %H:%M:%S} UTC\n".encode())


def _same_work(old: HandIn, new: HandIn) -> HandIn:
    """The same work twice was in by the earlier time, and is answered under the later name."""
    if not new.rank and old.rank:
        return replace(old, download_name=new.download_name or old.download_name)
    earlier, later = (new, old) if new.rank < old.rank else (old, new)
    late = new.late if not old.rank else old.late and new.late
    return replace(later, time=earlier.time or later.time, late=late)
