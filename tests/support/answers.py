"""Student-style code, marked through the real kernel or, much faster, in this process."""

import atexit
import contextlib
import copy
import functools
import io
import shutil
import sys
import tempfile
import warnings
from pathlib import Path
from unittest import mock

import matplotlib
import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pandas as pd

import course.labcheck
from course import keys
from course.code_cells import code_cells
from course.grading.attempts import Look
from course.grading.marking import mark_notebook
from course.grading.paper import prepare
from course.init import create_workspace
from course.labcheck.probe import PYPLOT, probe

SOURCE = Path(__file__).parents[2] / "source"
matplotlib.use("agg")


@functools.cache
def _workspace(real):
    folder = Path(tempfile.mkdtemp(prefix="answers-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    workspace = create_workspace(folder / "workspace", stand_in=not real)
    workspace.private.mkdir(exist_ok=True)
    (workspace.private / "twin-seed").write_text("2024")
    return workspace


@functools.cache
def staged(lab, real=True):
    """A workspace in which `lab` has its data laid out. Treat it as read-only."""
    keys.stage(_workspace(real), lab)
    return _workspace(real)


def added(code):
    """A cell that the student inserted."""
    return nbformat.v4.new_code_cell(code, metadata={"course": {"added": True}})


def answered(master, answers, after=None):
    """The master with some answers replaced (None: left blank) and cells added after others."""
    notebook = nbformat.read(master, as_version=4)
    cells = []
    for cell in notebook.cells:
        grade_id = cell.metadata.get("nbgrader", {}).get("grade_id")
        if grade_id in answers:
            cell.source = answers[grade_id] or "# YOUR CODE HERE"
            cell.metadata["course"] = {"untouched": answers[grade_id] is None}
        cells.append(cell)
        if grade_id in (after or {}):
            cells.append(added(after[grade_id]))
    notebook.cells = cells
    return notebook


def mark_in(workspace, lab, answers, after=None):
    notebook = answered(workspace.masters(lab)[0], answers, after)
    marking = mark_notebook(notebook, lab, prepare(workspace, lab), workspace.settings)
    return {task.id: task for task in marking.tasks}


def mark(lab, answers, real=True, after=None):
    """Each task's result. Tasks that are not in `answers` keep the model solution."""
    return mark_in(staged(lab, real), lab, answers, after)


class Bench:
    """Judges code for one task, in the namespace that the model solution leaves before it."""

    def __init__(self, lab, folder, master=None, key=None):
        self.lab, self.folder = lab, folder
        self.tasks = {t.id: t for t in keys.load_key(key or keys.shipped_key(lab)).tasks(folder)}
        self._cells = code_cells(master or SOURCE / lab / f"{lab}.ipynb")
        self._model, self._before, self._done = {"__name__": "__main__"}, {}, 0

    def solution(self, task):
        return "\n".join(c.source for c in self._cells if c.is_answer and c.task == task)

    def judge(self, task, code):
        return self.look(task, code).verdicts

    def look(self, task, code):
        namespace = _copied(self._namespace_before(task))
        with self._running(namespace):
            try:
                exec(code, namespace)
            except Exception as error:
                print(f"The code raised {error!r}", file=sys.stderr)
            found = probe.observe(task, self.tasks[task].questions())
            return Look(found, self.tasks[task].judge(found))

    def solved(self):
        """The namespace once the whole master has run."""
        self._namespace_before(None)
        return self._model

    def _namespace_before(self, task):
        while task not in self._before and self._done < len(self._cells):
            cell = self._cells[self._done]
            self._done += 1
            if cell.is_answer:
                self._before.setdefault(cell.task, _copied(self._model))
            if not cell.is_test:
                with self._running(self._model):
                    exec(cell.source, self._model)
        return self._before.get(task)

    @contextlib.contextmanager
    def _running(self, namespace):
        probe.attach()
        with (
            contextlib.chdir(self.folder),
            contextlib.redirect_stdout(io.StringIO()),
            warnings.catch_warnings(action="ignore"),
            mock.patch.dict(vars(plt), PYPLOT | {"show": lambda **_: plt.close("all")}),
            mock.patch.multiple(probe, namespace=namespace, grading=True),
            mock.patch.object(probe.recorder, "_drawings", []),
        ):
            sys.modules["labcheck"] = course.labcheck
            try:
                yield
            finally:
                del sys.modules["labcheck"]
                plt.close("all")


def _copied(namespace):
    mutable = (pd.DataFrame, pd.Series, np.ndarray, list)
    return {n: copy.copy(v) if isinstance(v, mutable) else v for n, v in namespace.items()}
