"""What the judge says of one value."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum


class Outcome(StrEnum):
    CORRECT = "correct"
    FOLLOW_THROUGH = "follow-through"
    MISTAKE = "mistake"
    WRONG = "wrong"
    PASTED = "pasted"
    NOT_ATTEMPTED = "not attempted"
    NOT_REACHED = "not reached"
    PLAUSIBLE = "plausible"  # all that a self-check can say of a blind value


@dataclass(frozen=True)
class Verdict:
    label: str
    """What was judged, as the student knows it. Code stands in `backticks`, here and below."""
    outcome: Outcome
    message: str
    share: float = 1
    mistake: str = ""
    """The name of the mistake, if it is a named one."""
    got: str = ""
    """The student's own value, in short."""
    approximate: bool = False
    """Accepted, but rounded or otherwise off, so that later values may drift."""
    carried: bool = False
    """The mistake is what an earlier task's mistake of the same name leads to."""
    rests_on: str = ""
    """The label of the task's number that this word describes rightly, though both are wrong."""

    @property
    def earns(self) -> bool:
        return self.outcome in (Outcome.CORRECT, Outcome.FOLLOW_THROUGH)


def fraction_earned(verdicts: Iterable[Verdict]) -> float:
    shares = [(verdict.share, verdict.earns) for verdict in verdicts]
    return sum(share for share, earns in shares if earns) / sum(share for share, _ in shares)
