"""Everything that a lab's key is written with."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Generic, TypeVar

import pandas as pd

from course.labcheck.bootstrap import Draws, Interval, percentiles
from course.labcheck.judge import Alternative, Mistake, Value
from course.labcheck.plots import Curve, Histogram, Labels, Line, Plot, Points
from course.labcheck.scheme import Task
from course.labcheck.values import Model, Number, Numbers, Table, Word

__all__ = [
    "Alternative",
    "Curve",
    "DataFile",
    "Draws",
    "Histogram",
    "Interval",
    "Lab",
    "Labels",
    "Line",
    "Mistake",
    "Model",
    "Number",
    "Numbers",
    "Plot",
    "Points",
    "Table",
    "Task",
    "Value",
    "Word",
    "percentiles",
]

W = TypeVar("W")
TaskKey = Callable[[W], Sequence[Value]]


@dataclass(frozen=True)
class DataFile:
    """A table that the students get."""

    name: str
    _: KW_ONLY
    real: Callable[[], pd.DataFrame] | None = None
    """Where the table comes from. None: the file lies beside the lab's notebook."""
    simulate: Callable[[int], pd.DataFrame] | None = None
    """A look-alike for any seed, for stand-ins and twins. None: the twin is the table, jittered."""
    stand_in: bool = True
    """False: the real table is handed out even where the workspace uses stand-ins."""


class Lab(Generic[W]):
    """A key. `workings` is made once from a folder of data, and handed to each task."""

    def __init__(
        self, name: str, workings: Callable[[Path], W], data: Sequence[DataFile] = ()
    ) -> None:
        self.name = name
        self.workings = workings
        self.data = data
        self._declared: dict[str, Callable[[W], Task]] = {}

    def task(
        self, task_id: str, title: str, *, blind: bool = False
    ) -> Callable[[TaskKey[W]], TaskKey[W]]:
        """Declare a task. The function returns the values that it is marked on."""
        if task_id in self._declared:
            raise ValueError(f"the task id '{task_id}' is declared twice: rename one of them")

        def declare(values_for: TaskKey[W]) -> TaskKey[W]:
            def evaluate(workings: W) -> Task:
                values = list(values_for(workings))
                if sum(part.share for value in values for part in value.criteria()) <= 0:
                    raise ValueError(f"the task '{task_id}' has no value that carries marks")
                return Task(task_id, title, values, blind)

            self._declared[task_id] = evaluate
            return values_for

        return declare

    @property
    def task_ids(self) -> list[str]:
        return list(self._declared)

    def evaluate(self, task_id: str, workings: W) -> Task:
        return self._declared[task_id](workings)

    def tasks(self, folder: Path) -> list[Task]:
        """The mark scheme for the data in `folder`."""
        workings = self.workings(folder)
        return [self.evaluate(task_id, workings) for task_id in self._declared]
