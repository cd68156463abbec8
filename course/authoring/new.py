"""Starting a lab, and adding tasks to one."""

import re
from pathlib import Path
from string import Template

from nbformat import v4

from course.authoring import cells
from course.authoring.notebooks import grade_id, read_master, to_bytes
from course.authoring.starter import starter_notebook
from course.errors import CourseError
from course.files import write_atomically
from course.workspace import Workspace

TEMPLATES = Path(__file__).with_name("templates")
LONGEST_NAME = 50


def new_lab(workspace: Workspace, lab: str) -> list[Path]:
    """Write a working notebook, its data and its key."""
    _check_name(lab, "lab")
    for taken in (*workspace.source(lab).parent.iterdir(), *workspace.key(lab).parent.glob("*")):
        if taken.name.casefold().removesuffix(".py") == lab.casefold():
            raise CourseError(f"{taken} exists already. Choose another name, or move that away.")
    key = Template((TEMPLATES / "key.py.txt").read_text(encoding="utf-8")).substitute(lab=lab)
    files = {
        workspace.source(lab) / f"{lab}.ipynb": to_bytes(starter_notebook(lab)),
        workspace.source(lab) / "plants.csv": (TEMPLATES / "plants.csv").read_bytes(),
        workspace.key(lab): key.encode(),
    }
    for path, content in files.items():
        write_atomically(path, content)
    return list(files)


def add_task(workspace: Workspace, lab: str, task: str, points: float, *, written: bool) -> Path:
    """Add a task's cells to the lab's notebook, after its last task."""
    _check_name(task, "task")
    path = workspace.masters(lab)[-1]
    # Cells have ids only from format 4.5.
    master = v4.upgrade(read_master(path))
    worth = f"*{points:g} {'point' if points == 1 else 'points'}*"
    prompt = f"### Task: {task}\n\n{worth}\n\nAsk your question here."
    if written:
        added = cells.written(task, points, prompt, "Write the model answer and mark scheme here.")
    else:
        added = cells.task(lab, task, points, prompt, "# Write your solution here.")
    taken = {name for cell in master.cells for name in (grade_id(cell), cell.get("id"))}
    if clash := taken & {cell.id for cell in added}:
        raise CourseError(f"{path} has a cell '{min(clash)}' already. Choose another id.")
    flags = [cell.metadata.get("nbgrader", {}) for cell in master.cells]
    graded = [at for at, flag in enumerate(flags) if flag.get("grade")]
    after = graded[-1] + 1 if graded else len(master.cells)
    master.cells[after:after] = added
    write_atomically(path, to_bytes(master))
    return path


def key_outline(task: str) -> str:
    """What the key needs for a task, to be filled in."""
    name = task.replace("-", "_")
    return (
        f'@lab.task("{task}", "A title")\n'
        f"def {name}(w: Workings) -> list[Value]:\n"
        f'    return [Number("{name}", ...)]  # the student\'s name for it, and its right value'
    )


def _check_name(name: str, kind: str) -> None:
    if not re.fullmatch(r"[A-Za-z][\w-]*", name, re.ASCII) or len(name) > LONGEST_NAME:
        raise CourseError(
            f"'{name[:80]}' cannot name a {kind}. Start with a letter, and use at most "
            f"{LONGEST_NAME} letters, digits, - and _, as in 'week-5'."
        )
