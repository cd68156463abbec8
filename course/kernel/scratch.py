"""The folder that is all a kernel can write to."""

import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

BLOCK = 4096


@dataclass(frozen=True)
class Scratch:
    root: Path

    @classmethod
    def create(cls) -> Self:
        scratch = cls(Path(tempfile.mkdtemp(prefix="course-")).resolve())
        scratch.lab.mkdir()
        scratch.temporary.mkdir()
        return scratch

    @property
    def lab(self) -> Path:
        """Where the notebook runs."""
        return self.root / "lab"

    @property
    def temporary(self) -> Path:
        return self.root / "tmp"

    def fill(self, files: Mapping[str, Path]) -> None:
        for name, source in files.items():
            target = self.lab / name
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)

    def exceeds(self, limit: float) -> bool:
        """Whether it holds more than `limit` bytes, or has a part that cannot be measured."""
        try:
            return self.size(stop_at=limit) > limit
        except OSError:
            return True

    def size(self, stop_at: float = float("inf")) -> int:
        """Bytes used. Each entry counts one block more, so that empty files are not free."""
        total, folders = 0, [str(self.root)]
        while folders:
            gone = contextlib.suppress(FileNotFoundError, NotADirectoryError)
            with gone, os.scandir(folders.pop()) as entries:
                for entry in entries:
                    total += entry.stat(follow_symlinks=False).st_size + BLOCK
                    if total > stop_at:
                        return total
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
        return total

    def remove(self) -> None:
        with contextlib.suppress(RecursionError):
            shutil.rmtree(self.root, ignore_errors=True)
        if self.root.exists() and sys.platform != "win32":
            # Folders made without permissions, or nested deeper than Python recurses.
            for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
                subprocess.run([*command, self.root], capture_output=True)
