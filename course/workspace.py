"""Where things are in a workspace: an nbgrader course folder with a few additions."""

import difflib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from course.errors import CourseError
from course.files import is_litter
from course.settings import Settings, read_settings


@dataclass(frozen=True)
class Workspace:
    root: Path

    @classmethod
    def find(cls, start: Path | None = None) -> Self:
        """The workspace that holds `start`, by default the current folder."""
        start = (start or Path.cwd()).resolve()
        for folder in (start, *start.parents):
            if (folder / "nbgrader_config.py").is_file() and (folder / "source").is_dir():
                return cls(folder)
        raise CourseError(
            f"{start} is not a course workspace: it has no nbgrader_config.py and source/. "
            "Change to your workspace, or make one with `course init DIR`."
        )

    @cached_property
    def settings(self) -> Settings:
        return read_settings(self.root / "course.toml")

    @property
    def gradebook(self) -> Path:
        return self.root / "gradebook.db"

    @property
    def private(self) -> Path:
        """The tool's own records. Students never see them."""
        return self.root / ".course"

    def key(self, lab: str) -> Path:
        return self.root / "keys" / f"{lab}.py"

    def source(self, lab: str) -> Path:
        return self.root / "source" / lab

    def release(self, lab: str) -> Path:
        return self.root / "release" / lab

    def submitted(self, student: str, lab: str) -> Path:
        return self.root / "submitted" / student / lab

    def autograded(self, student: str, lab: str) -> Path:
        return self.root / "autograded" / student / lab

    def feedback(self, student: str, lab: str) -> Path:
        return self.root / "feedback" / student / lab

    def masters(self, lab: str) -> list[Path]:
        """The lab's notebooks, with their solutions. Other nbgrader courses may have several."""
        return sorted(p for p in self.source(lab).glob("*.ipynb") if not is_litter(p.name))

    def labs(self, only: str | None = None) -> list[str]:
        """Every lab, or just the one that the user typed."""
        labs = [name for name in _folders(self.root / "source") if self.masters(name)]
        if only is None:
            return labs
        if only in labs:
            return [only]
        near = difflib.get_close_matches(only.lower(), labs, n=1)
        advice = f"Did you mean '{near[0]}'?" if near else "Start one with `course new LAB`."
        raise CourseError(
            f"There is no lab '{only}' in {self.root / 'source'}. "
            f"The labs are: {', '.join(labs) or 'none'}. {advice}"
        )

    def students(self, lab: str) -> list[str]:
        """Everyone who has a folder for `lab` under `submitted/`."""
        everyone = _folders(self.root / "submitted")
        return [student for student in everyone if self.submitted(student, lab).is_dir()]


def _folders(parent: Path) -> list[str]:
    return sorted(p.name for p in parent.glob("*") if p.is_dir() and not is_litter(p.name))
