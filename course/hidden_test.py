"""The hidden test as it runs for an author, for nbval, and for nbgrader without our config."""

import functools
import importlib
from pathlib import Path
from typing import Any

from course import keys
from course.errors import CourseError
from course.tasks import Lab
from course.workspace import Workspace


def verify(lab: str, task_id: str) -> None:
    """Judge a task against its key, on the data in the current folder. Raise unless it is right."""
    __tracebackhide__ = True
    path = _find_key(lab)
    key, workings = _loaded(path, path.stat().st_mtime_ns, Path.cwd())
    if task_id not in key.task_ids:
        raise CourseError(f"The key {path} has no task '{task_id}'. Add it with `@lab.task`.")
    task = key.evaluate(task_id, workings)
    # The notebook's own copy of the probe is the one that has been recording its figures.
    probe = importlib.import_module("labcheck.probe").probe
    probe.attach()
    verdicts = task.judge(probe.observe(task.id, task.questions()))
    if faults := [f"{v.label}: {v.message}" for v in verdicts if not v.earns]:
        raise AssertionError("\n".join(faults))


def _find_key(lab: str) -> Path:
    own = (Workspace(folder).key(lab) for folder in (Path.cwd(), *Path.cwd().parents))
    path = next((path for path in own if path.is_file()), None) or keys.shipped_key(lab)
    if path is None:
        raise CourseError(f"There is no key for '{lab}'. Write it as keys/{lab}.py.")
    return path


@functools.cache
def _loaded(path: Path, last_saved: int, folder: Path) -> tuple[Lab[Any], Any]:
    key = keys.load_key(path)
    return key, key.workings(folder)
