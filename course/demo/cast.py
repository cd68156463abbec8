"""The demo's class: one student for each thing that a grader meets in a real one."""

import copy
import random
from collections.abc import Iterator

from nbformat import NotebookNode

from course.authoring.notebooks import grade_id, to_bytes
from course.code_cells import TEST_SUFFIX, names_made
from course.demo.students import Pupil, student_ids
from course.files import write_atomically
from course.labcheck import CHECKS_FILE
from course.labcheck.scheme import Scheme
from course.roster import Person, Roster, save_roster
from course.tasks import Number
from course.workspace import Workspace

STUDENTS = student_ids(10)
SLIPS = {1: (2,), 2: (0, 1), 3: (0, 3), 4: (1, 4)}
"""By student, which of the lab's slips they make. The commonest ones recur."""
UNFINISHED, PASTES, DAMAGED, UNREADABLE, MISSING = range(5, 10)


def hand_in_class(workspace: Workspace, lab: str) -> None:
    people = [Person(system="", key=s, student=s, name=s) for s in STUDENTS]
    save_roster(workspace, lab, Roster(people))
    for student, name, content in _submissions(workspace, lab):
        write_atomically(workspace.submitted(student, lab) / name, content)


def _submissions(workspace: Workspace, lab: str) -> Iterator[tuple[str, str, bytes]]:
    pupil = Pupil(workspace, lab)
    for number, student in enumerate(STUDENTS[:MISSING]):
        answers = pupil.right_answers(random.Random(f"{lab} {number}"))
        answers |= pupil.slips(SLIPS.get(number, ()))
        if number == UNFINISHED:
            answers = {task: answers[task] for task in list(pupil.model)[:-2]}
        if number == PASTES:
            answers |= _pasted(workspace, lab, pupil)
        notebook, name = pupil.notebook(student, answers), pupil.file_name
        if number == DAMAGED:
            _damage(notebook)
            name = name.replace(".ipynb", " (1).ipynb")
        content = to_bytes(notebook)
        yield student, name, content[: len(content) // 3] if number == UNREADABLE else content


def _pasted(workspace: Workspace, lab: str, pupil: Pupil) -> dict[str, str]:
    """One task answered by typing in the numbers that the self-check holds."""
    checks = (workspace.release(lab) / CHECKS_FILE).read_text(encoding="utf-8")
    choices = []
    for task in Scheme.from_json(checks).tasks:
        typed = {
            value.expression: f"{value.expression} = {value.right[0]:.8g}"
            for value in task.values
            if isinstance(value, Number) and value.right and value.expression.isidentifier()
        }
        if len(typed) == len(task.values):
            left_out = names_made(pupil.model[task.id]) - set(typed)
            choices.append((len(left_out), task.id, "\n".join(typed.values())))
    return {task: code for _, task, code in sorted(choices)[:1]}


def _damage(notebook: NotebookNode) -> None:
    """An answer cell is copied, and a test cell deleted."""
    cells = notebook.cells
    first, second = [at for at, c in enumerate(cells) if grade_id(c).endswith(TEST_SUFFIX)][:2]
    del cells[second]
    cells.insert(first, copy.deepcopy(cells[first - 1]))
    cells[first].id = "copied"
