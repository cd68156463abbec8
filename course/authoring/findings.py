"""What the review tells an author."""

from collections.abc import Sequence
from dataclasses import dataclass

from course.errors import CourseError


@dataclass(frozen=True)
class Finding:
    where: str
    what: str
    cure: str
    blocks: bool = True
    """False for a note: the lab is released all the same."""

    def __str__(self) -> str:
        return f"{self.where}\n  {self.what}\n  Cure: {self.cure}"


class ReviewFailed(CourseError):
    def __init__(self, lab: str, problems: Sequence[Finding]) -> None:
        count = "1 problem" if len(problems) == 1 else f"{len(problems)} problems"
        headline = f"{lab} has {count}, so it was not released and its handout is as it was."
        super().__init__("\n\n".join(map(str, [headline, *problems])))
        self.problems = problems
