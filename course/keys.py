"""Finding and loading a lab's key, and laying out what its students need beside the notebook."""

from __future__ import annotations

import contextlib
import importlib.util
import sys
import traceback
import types
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from course.code_cells import code_cells, makers
from course.errors import CourseError
from course.files import write_atomically
from course.labcheck import CHECKS_FILE
from course.workspace import Workspace

if TYPE_CHECKING:
    from course.labcheck.scheme import Scheme, Task
    from course.tasks import Lab

LABCHECK = Path(__file__).with_name("labcheck")
STAND_IN_SEED = 0


def helpers_folder() -> Path:
    """Where the reference is installed, found without importing it."""
    spec = importlib.util.find_spec("helpers")
    if spec is None or spec.origin is None:
        raise CourseError("The package `helpers` is missing. Install the course again.")
    return Path(spec.origin).parent


def shipped_key(name: str) -> Path | None:
    path = helpers_folder() / "labs" / f"{name}.py"
    return path if path.is_file() else None


def key_path(workspace: Workspace, name: str) -> Path | None:
    return workspace.key(name) if workspace.key(name).is_file() else shipped_key(name)


@contextlib.contextmanager
def blaming_key(path: Path | None) -> Iterator[None]:
    """Turn whatever a key raises into an error that points at its line."""
    try:
        yield
    except CourseError:
        raise
    except Exception as error:
        if type(error).__name__ == "DataError":  # from helpers, and already in a user's words
            raise CourseError(str(error)) from error
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        place = f"{path}, line {lines[-1]}," if lines else str(path)
        raise CourseError(
            f"The key {place} failed with {type(error).__name__}: {error}. "
            "Mend the key, or the data that it reads."
        ) from error


def load_key(path: Path) -> Lab[Any]:
    from course.tasks import Lab

    module = types.ModuleType(f"key_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    with blaming_key(path):
        # Compiled afresh: a cached .pyc can miss an edit made within the same second.
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    lab = getattr(module, "lab", None)
    if not isinstance(lab, Lab):
        raise CourseError(f"The key {path} defines no lab. Add `lab = Lab(...)` to it.")
    return lab


def load_lab(workspace: Workspace, name: str) -> Lab[Any] | None:
    """A lab's key, or None for an ordinary nbgrader assignment."""
    path = key_path(workspace, name)
    return load_key(path) if path else None


def mark_scheme(workspace: Workspace, name: str, tasks: list[Task], stand_in: bool) -> Scheme:
    """The evaluated tasks, with what the probe needs to know about the notebook."""
    from course.labcheck.recorder import cell_digest
    from course.labcheck.scheme import Scheme

    cells = [cell for master in workspace.masters(name) for cell in code_cells(master)]
    titles = {task.id: task.title for task in tasks}
    return Scheme(
        tasks,
        stand_in,
        worked=[cell_digest(cell.source) for cell in cells if cell.is_worked],
        answer_cells={c.id: c.task for c in cells if c.id and c.is_answer and c.task in titles},
        makers={name: titles[task] for name, task in makers(cells).items() if task in titles},
    )


def stage(workspace: Workspace, name: str) -> None:
    """Write the data, the checker and its values into `source/<lab>/`."""
    lab = load_lab(workspace, name)
    if lab is None:
        return
    folder, stand_in = workspace.source(name), False
    with blaming_key(key_path(workspace, name)):
        for data in lab.data:
            if data.real is None:
                require_data(folder / data.name, "Put it there, or mend its name in the key.")
                continue
            if workspace.settings.stand_in and data.stand_in and data.simulate:
                table, stand_in = data.simulate(STAND_IN_SEED), True
            else:
                table = data.real()
            write_table(folder / data.name, table)
        scheme = mark_scheme(workspace, name, lab.tasks(folder), stand_in)
    for module in LABCHECK.glob("*.py"):
        write_atomically(folder / LABCHECK.name / module.name, module.read_bytes())
    checks = replace(scheme, tasks=_public_tasks(list(scheme.tasks)))
    write_atomically(folder / CHECKS_FILE, checks.to_json().encode())


def require_data(path: Path, cure: str) -> None:
    if not path.is_file():
        raise CourseError(f"The data file {path} is missing. {cure}")


def write_table(path: Path, table: Any) -> None:
    write_atomically(path, table.to_csv(index=False, lineterminator="\n").encode())


def _public_tasks(tasks: list[Task]) -> list[Task]:
    """The tasks without their blind values, even where another task's mistake happens to be one."""
    from course.labcheck.closeness import close
    from course.labcheck.values import Numbers

    blind = [
        number
        for task in tasks
        for value in task.values
        if isinstance(value, Numbers) and (task.blind or value.blind) and value.size <= 4
        for number in value.right
        if isinstance(number, float)
    ]
    public = [task.public() for task in tasks]
    for part in (part for task in public for value in task.values for part in value.criteria()):
        part.mistakes = [
            slip
            for slip in part.mistakes
            if not any(close(n, secret) for n in _few_numbers(slip.value) for secret in blind)
        ]
    return public


def _few_numbers(value: Any) -> list[float]:
    items = list(value.values()) if isinstance(value, dict) else value
    is_short = isinstance(items, list) and len(items) <= 10
    return [item for item in items if isinstance(item, float)] if is_short else []
