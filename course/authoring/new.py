"""Starting a lab, and adding tasks to one."""

import re
from pathlib import Path
from string import Template

from nbformat import NotebookNode, v4

from course.authoring import cells
from course.authoring.notebooks import grade_id, read_master, to_bytes
from course.authoring.starter import starter_notebook
from course.errors import CourseError
from course.files import write_atomically
from course.workspace import Workspace

TEMPLATES = Path(__file__).with_name("templates")
LONGEST_NAME = 50
NO_QUESTION = "Ask your question here."
HEADING = re.compile(r"^(#+ Task )(\d+)(?=:)", re.MULTILINE)


def new_lab(workspace: Workspace, lab: str, *, empty: bool = False) -> list[Path]:
    """Write a working notebook, its key and its data; if `empty`, with no tasks and no data."""
    _check_name(lab, "lab")
    for taken in (*workspace.source(lab).parent.iterdir(), *workspace.key(lab).parent.glob("*")):
        if taken.name.casefold().removesuffix(".py") == lab.casefold():
            raise CourseError(f"{taken} exists already. Choose another name, or move that away.")
    template = TEMPLATES / ("empty_key.py.txt" if empty else "key.py.txt")
    key = Template(template.read_text(encoding="utf-8")).substitute(lab=lab)
    files = {
        workspace.source(lab) / f"{lab}.ipynb": to_bytes(starter_notebook(lab, empty=empty)),
        workspace.key(lab): key.encode(),
    }
    if not empty:
        files[workspace.source(lab) / "plants.csv"] = (TEMPLATES / "plants.csv").read_bytes()
    for path, content in files.items():
        write_atomically(path, content)
    return list(files)


def add_task(workspace: Workspace, lab: str, task: str, points: float, *, written: bool) -> Path:
    """Add a task's cells to the lab's notebook."""
    _check_name(task, "task")
    path = workspace.masters(lab)[-1]
    # Cells have ids only from format 4.5.
    master = v4.upgrade(read_master(path))
    worth = f"*{points:g} {'point' if points == 1 else 'points'}*"
    prompt = f"### Task 0: {task}\n\n{worth}\n\n{NO_QUESTION}"
    if written:
        added = cells.written(task, points, prompt, "Write the model answer and mark scheme here.")
    else:
        added = cells.task(lab, task, points, prompt, "# Write your solution here.")
    taken = {name for cell in master.cells for name in (grade_id(cell), cell.get("id"))}
    if clash := taken & {cell.id for cell in added}:
        raise CourseError(f"{path} has a cell '{min(clash)}' already. Choose another id.")
    at = _place_for_task(master.cells, written=written)
    master.cells[at:at] = added
    _number_headings(master.cells, at)
    write_atomically(path, to_bytes(master))
    return path


def _place_for_task(notebook: list[NotebookNode], *, written: bool) -> int:
    """After the last task. Code goes before the written questions with which a lab closes."""
    graded = [
        at for at, cell in enumerate(notebook) if cell.metadata.get("nbgrader", {}).get("grade")
    ]
    if not graded:
        return len(notebook) - sum(cell.source == "summary()" for cell in notebook[-1:])
    place = graded[-1] + 1
    while not written and graded and notebook[graded[-1]].cell_type == "markdown":
        answer = graded.pop()
        has_question = answer > 0 and notebook[answer - 1].cell_type == "markdown"
        place = answer - (has_question and answer - 1 not in graded)
    return place


def _number_headings(notebook: list[NotebookNode], start: int) -> None:
    """From `start` on, each task's heading follows the one before it."""
    number = 0
    for at, cell in enumerate(notebook):
        if cell.cell_type == "markdown" and (found := HEADING.search(cell.source)):
            number = int(found[2]) if at < start else number + 1
            cell.source = HEADING.sub(rf"\g<1>{number}", cell.source, count=1)


def key_outline(task: str) -> str:
    """What the key needs for a task, to be filled in."""
    name = task.replace("-", "_")
    return (
        f'@lab.task("{task}", "A title")\n'
        f"def {name}(w: Workings) -> list[Value]:\n"
        "    right = None  # compute the right value from w\n"
        f'    return [Number("{name}", right)]  # "{name}" is what the student calls it'
    )


def _check_name(name: str, kind: str) -> None:
    if not re.fullmatch(r"[A-Za-z][\w-]*", name, re.ASCII) or len(name) > LONGEST_NAME:
        raise CourseError(
            f"'{name[:80]}' cannot name a {kind}. Start with a letter, and use at most "
            f"{LONGEST_NAME} letters, digits, - and _, as in 'week-5'."
        )
