"""One attempt at a lab, as a download holds it."""

from dataclasses import dataclass, field

from course.lms.archive import Entry
from course.roster import HandIn


@dataclass
class Attempt:
    student: str
    """The name of its folder, unless a sheet or an earlier download gives a better one."""
    hand_in: HandIn
    files: dict[Entry, tuple[str, ...]] = field(default_factory=dict)
    """Each file, with the path that the student gave it."""
    receipt: Entry | None = None

    @property
    def entries(self) -> list[Entry]:
        return [*self.files, *filter(None, [self.receipt])]
