"""Writing one attempt's files into a folder, with the student's own zips opened."""

import os
import re
import shutil
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from course.errors import CourseError
from course.files import is_litter
from course.lms.archive import Allowance, Entry, safe_name, shared_folders, zip_entries
from course.submitted import CHECKPOINTS

STUDENT_ZIP_BYTES = 200 * 1024**2
STUDENT_ZIP_FILES = 2_000
MAX_ZIP_DEPTH = 3
MAX_FOLDER_DEPTH = 6


@dataclass
class Unpacker:
    folder: Path
    allowance: Allowance
    """The whole download's."""
    own_allowance: Allowance = field(
        default_factory=lambda: Allowance(STUDENT_ZIP_BYTES, STUDENT_ZIP_FILES)
    )
    # The time of handing in is never the student's to write.
    taken: set[str] = field(default_factory=lambda: {"timestamp.txt"})
    folders: set[str] = field(default_factory=set)

    def unpack(self, files: dict[Entry, tuple[str, ...]], depth: int = 0) -> dict[str, str]:
        """Write the files, and say what became of each."""
        shared = shared_folders(list(files.values()))
        fates = {}
        for entry, own_path in files.items():
            target = self._free_path(own_path[shared:])
            target.parent.mkdir(parents=True, exist_ok=True)
            entry.copy_to(target)
            fates[entry.path] = target.relative_to(self.folder).as_posix()
            if target.suffix.lower() == ".zip" and depth < MAX_ZIP_DEPTH:
                fates[entry.path] = self._open_zip(target, depth)
        return fates

    def _open_zip(self, path: Path, depth: int) -> str:
        """A bad zip stays shut, so that one student cannot stop the class."""
        with TemporaryDirectory(dir=self.folder.parent) as aside:
            packed = shutil.move(path, aside)
            try:
                with zip_entries(Path(packed), path.name) as entries:
                    files = {entry: entry.parts for entry in entries if _is_work(entry)}
                    for allowance in (self.own_allowance, self.allowance):
                        allowance.spend(sum(e.size for e in files), len(files), path.name)
                    for entry in files:
                        entry.copy_to(Path(os.devnull))  # Damage shows before anything is written.
                    if files:
                        self.unpack(files, depth + 1)
                        return f"unpacked, {len(files)} file{'s' * (len(files) != 1)}"
                    cause = "it is empty"
            except CourseError as error:
                cause = str(error).rsplit(". ", 1)[0]
            shutil.move(packed, path)
        return f"{path.name}, left packed: {cause}"

    def _free_path(self, own_path: tuple[str, ...]) -> Path:
        """No two files share a name, even where letter case does not count."""
        folders = [
            part if part == CHECKPOINTS else safe_name(part)
            for part in own_path[-MAX_FOLDER_DEPTH:-1]
        ]
        name = safe_name(own_path[-1])
        name = re.sub(r"\.ipynb(\.json|\.txt)?$", ".ipynb", name, flags=re.IGNORECASE)
        parents = {"/".join(folders[: n + 1]).casefold() for n in range(len(folders))}
        if parents & self.taken:
            folders, parents = [], set()
        self.folders |= parents
        first = Path(*folders, name)
        others = (first.with_stem(f"{first.stem} ({n})") for n in count(len(self.taken) + 1))
        path = first
        while (key := path.as_posix().casefold()) in self.taken or key in self.folders:
            path = next(others)
        self.taken.add(key)
        return self.folder / path


def _is_work(entry: Entry) -> bool:
    """The grader falls back on a checkpoint when the notebook itself is blank."""
    return not any(is_litter(part) and part != CHECKPOINTS for part in entry.parts)
