"""A student's attempt at one task, and how it is looked at in a running kernel."""

import ast
from dataclasses import dataclass, field, replace

from course.code_cells import parse
from course.errors import Held
from course.kernel import Failure, NoAnswer, Session
from course.labcheck.observations import Observation
from course.labcheck.scheme import Task
from course.labcheck.verdicts import Outcome, Verdict, fraction_earned

_OUR_CALLS = ("check(", "verify(", "from helpers.labs import verify")


@dataclass(frozen=True)
class Look:
    """What the probe found, and what the judge made of it."""

    observations: list[Observation]
    verdicts: list[Verdict]

    @property
    def is_right(self) -> bool:
        return all(verdict.earns for verdict in self.verdicts)

    @property
    def is_exact(self) -> bool:
        return self.is_right and not any(verdict.approximate for verdict in self.verdicts)

    @property
    def missing_names(self) -> set[str]:
        return {found["name"] for found in self.observations if found["found"] == "missing"}

    def merit(self) -> tuple[float, int]:
        absent = sum(verdict.outcome is Outcome.NOT_ATTEMPTED for verdict in self.verdicts)
        return fraction_earned(self.verdicts), -absent


@dataclass
class Attempt:
    task: Task
    test_at: int
    """The place of the test cell in the notebook. The other numbers are places too."""
    extra_test: str
    own_cells: list[int]
    """The student's code for this task."""
    stops: list[int]
    """The cells after which the task is looked at. The best look counts."""
    settled_at: int
    """The last of the stops that lie within the task's own part of the notebook."""
    look: Look = field(default_factory=lambda: Look([], []))
    verdicts: list[Verdict] = field(default_factory=list)
    failures: list[tuple[str, Failure]] = field(default_factory=list)
    """The code of each of its cells that failed, and how."""
    flag: str = ""

    @property
    def is_late(self) -> bool:
        """Whether some of it was answered further down the notebook."""
        return self.stops[-1] > self.settled_at

    @property
    def may_mislead(self) -> bool:
        """Whether later tasks may have gone wrong because of this one."""
        return self.is_late or not self.look.is_exact


def extra_test(source: str) -> str:
    """What an instructor has added to a test cell beside our two calls, such as an assert."""
    statements = [ast.unparse(statement) for statement in parse(source).body]
    return "\n".join(line for line in statements if not line.startswith(_OUR_CALLS))


def examine(session: Session, task: Task, extra: str = "") -> Look:
    """Take the task's values out of the kernel, and judge them here."""
    observations = _ask(session, task.id, task.questions())
    verdicts = task.judge(observations)
    if extra and any(verdict.earns for verdict in verdicts) and session.test(extra).failure:
        failed = "This fails a further test that your instructor has set."
        verdicts = [
            replace(v, outcome=Outcome.WRONG, message=failed) if v.earns else v for v in verdicts
        ]
    return Look(observations, verdicts)


def _ask(session: Session, task_id: str, questions: list[list[str]]) -> list[Observation]:
    try:
        return list(
            session.call("labcheck.probe", "take", {"task": task_id, "questions": questions})
        )
    except NoAnswer as silence:
        if not questions:
            raise Held(
                f"The notebook changed Python itself, so its answers cannot be read ({silence}). "
                "Look at it, and mark it by hand or ask for a mended copy."
            ) from silence
        # Only a call of the student's own function can hang; the plain names are still there.
        plain = [question for question in questions if not question[1].endswith(")")]
        plain = [] if plain == questions else plain
        found = iter(_ask(session, task_id, plain))
        lost = {"found": "silence", "message": str(silence)}
        return [next(found) if question in plain else lost for question in questions]


def better(earlier: Look, later: Look) -> Look:
    return later if not earlier.verdicts or later.merit() > earlier.merit() else earlier
