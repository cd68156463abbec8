"""A lab's mark scheme as plain data, and its form on disk."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from .bootstrap import Draws, Interval
from .judge import Alternative, Mistake, Value
from .observations import Observation
from .plots import Curve, Histogram, Labels, Line, Plot, Points
from .values import Model, Number, Numbers, Table, Word
from .verdicts import Verdict


@dataclass(frozen=True)
class Task:
    id: str
    title: str
    values: Sequence[Value]
    blind: bool = False

    def questions(self) -> list[list[str]]:
        """What to ask the probe, each question once."""
        asked = [tuple(question) for value in self.values for question in value.questions()]
        return [list(question) for question in dict.fromkeys(asked)]

    def findings(self, value: Value, observations: list[Observation]) -> list[Observation]:
        """Those of the probe's answers that `value` asked for."""
        questions = self.questions()
        return [observations[questions.index(question)] for question in value.questions()]

    def judge(self, observations: list[Observation]) -> list[Verdict]:
        plots = [value for value in self.values if isinstance(value, Plot)]
        verdicts = []
        for value in self.values:
            findings = self.findings(value, observations)
            if isinstance(value, Plot):
                verdicts += value.judge(findings, [plot for plot in plots if plot is not value])
            else:
                verdicts += value.judge(findings)
        return verdicts

    def public(self) -> "Task":
        shipped = (value.public(self.blind) for value in self.values)
        return replace(self, values=[value for value in shipped if value is not None])


@dataclass(frozen=True)
class Scheme:
    tasks: Sequence[Task]
    stand_in: bool = False
    worked: Sequence[str] = ()
    """Digests of the code cells that the lab supplies."""
    answer_cells: dict[str, str] = field(default_factory=dict)
    """The task of each answer cell, by cell id."""
    makers: dict[str, str] = field(default_factory=dict)
    """For each name that the student defines, the title of the task that does it."""

    def task(self, task_id: str) -> Task | None:
        return next((task for task in self.tasks if task.id == task_id), None)

    def to_json(self) -> str:
        return json.dumps(self, default=_encode, separators=(",", ":"))

    @staticmethod
    def from_json(text: str) -> "Scheme":
        scheme: Scheme = json.loads(text, object_hook=_decode)
        return scheme


_KINDS = {
    kind.__name__: kind
    for kinds in (
        (Scheme, Task, Mistake, Alternative),
        (Number, Numbers, Word, Table, Model, Draws, Interval),
        (Plot, Points, Line, Curve, Histogram, Labels),
    )
    for kind in kinds
}


def _encode(item: Any) -> Any:
    if hasattr(item, "tolist"):
        return item.tolist()
    return {"$kind": type(item).__name__} | {f.name: getattr(item, f.name) for f in fields(item)}


def _decode(members: dict[str, Any]) -> Any:
    return _KINDS[members.pop("$kind")](**members) if "$kind" in members else members
