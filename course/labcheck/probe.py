"""Takes plain values out of the learner's namespace. Nothing is judged here."""

import builtins
import contextlib
import io
import warnings
from typing import Any

import IPython
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from .observations import Observation
from .panels import read_panels
from .readers import MOST_COLUMNS, READERS
from .recorder import Recorder

BUILTINS = dict(vars(builtins))
PYPLOT = {name: value for name, value in vars(plt).items() if callable(value)}
_SLIPS = ("xlabel", "ylabel", "title", "legend", "xlim", "ylim", "xticks", "yticks", "grid")


class Probe:
    def __init__(self) -> None:
        self.recorder = Recorder()
        self.namespace: dict[str, Any] = {}
        self.shell: Any = None
        self.attached = False
        self.grading = False

    def attach(self) -> None:
        if self.attached:
            return
        self.attached, self.shell = True, IPython.get_ipython()
        self.recorder.attach(self.shell)
        if self.shell is not None:
            self.namespace = self.shell.user_ns

    def observe(self, task: str, questions: list[list[str]]) -> list[Observation]:
        """Answer each [reading, expression]."""
        silence = io.StringIO()
        with (
            contextlib.redirect_stdout(silence),
            contextlib.redirect_stderr(silence),
            warnings.catch_warnings(action="ignore"),
            np.errstate(all="ignore"),
        ):
            return [self._answer(task, *question) for question in questions]

    def _answer(self, task: str, reading: str, expression: str) -> Observation:
        try:
            if reading == "panels":
                return self._panels(task)
            own = {name: value for name, value in self.namespace.items() if name not in BUILTINS}
            scope = {**own, "np": np, "pd": pd, "__builtins__": BUILTINS}
            return READERS[reading](eval(expression, scope))
        except (Exception, SystemExit) as error:
            trace = error.__traceback__
            in_expression = trace and trace.tb_next and not trace.tb_next.tb_next
            if isinstance(error, NameError) and in_expression:
                return self._missing(str(error.name))
            if isinstance(error, NotImplementedError) or "'NoneType' object" in str(error):
                return {"found": "nothing"}
            return {"found": "error", "name": type(error).__name__, "message": str(error)[:300]}

    def _missing(self, name: str) -> Observation:
        alike = (own for own in self.namespace if str(own).casefold() == name.casefold())
        return {"found": "missing", "name": name, "alike": next(alike, "")}

    def _panels(self, task: str) -> Observation:
        figures = self.recorder.figures(task)
        return {
            "found": "panels",
            "panels": [panel for figure in figures for panel in read_panels(figure)],
            "overwritten": [name for name in _SLIPS if not callable(getattr(plt, name))],
        }


probe = Probe()


# The grader calls the next three from outside the kernel, each with one JSON argument.


def begin(worked: list[str]) -> None:
    probe.grading = True
    probe.recorder.worked = set(worked)
    probe.attach()


def take(request: dict[str, Any]) -> list[Observation]:
    return probe.observe(request["task"], request["questions"])


def columns(_: None = None) -> list[str]:
    """The column names of the learner's tables, for help with a misspelt one."""
    tables = [value for value in probe.namespace.values() if isinstance(value, pd.DataFrame)]
    return sorted({str(name)[:100] for table in tables for name in table.columns[:MOST_COLUMNS]})
