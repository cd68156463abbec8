"""Random sequences of honest damage. The notebooks are seeded, and graded as one class."""

import ast
import copy
import os
import random

import pytest

from course.demo.students import Pupil
from course.marks import Status
from tests.support.tiny_lab import ANSWERS, LAB, Notebook, grade, hand_in

THOROUGH = bool(os.environ.get("COURSE_THOROUGH"))
ADDED = [
    ("code", ""),
    ("code", "print('so far so good')"),
    ("code", "scratch = [1, 2, 3]"),
    ("code", "not_defined + 1"),
    ("markdown", "A note to self."),
    ("raw", "to do"),
]


def pick(cells, rng):
    """Answers are damaged more often than prose."""
    weights = [1 + 6 * ("# YOUR" not in c["source"] and c["cell_type"] == "code") for c in cells]
    return rng.choices(range(len(cells)), weights)[0]


def sibling(cell, rng):
    """What an editor makes of a cell that it copies or splits: some keep the metadata."""
    twin = copy.deepcopy(cell) | {"id": f"{rng.getrandbits(32):08x}"}
    return twin if rng.random() < 0.7 else twin | {"metadata": {}}


def copy_cell(cells, rng):
    at = pick(cells, rng)
    cells.insert(rng.choice([at + 1, rng.randrange(len(cells))]), sibling(cells[at], rng))


def split_cell(cells, rng):
    at = pick(cells, rng)
    lines = cells[at]["source"].splitlines()
    cut = rng.randint(0, len(lines))
    cells.insert(at + rng.randint(0, 1), sibling(cells[at], rng))
    cells[at]["source"], cells[at + 1]["source"] = "\n".join(lines[:cut]), "\n".join(lines[cut:])


def move_cell(cells, rng):
    cell = cells.pop(pick(cells, rng))
    cells.insert(rng.randint(0, len(cells)), cell)


def strip_metadata(cells, rng):
    with_ids = rng.random() < 0.5
    for cell in rng.choice([cells, [cells[pick(cells, rng)]]]):
        cell["metadata"] = {}
        if with_ids:
            cell.pop("id", None)


def delete_tests(cells, rng):
    share = rng.choice([0.2, 1])
    cells[:] = [c for c in cells if not c["source"].startswith("check(") or rng.random() > share]


def add_cell(cells, rng):
    kind, source = rng.choice(ADDED)
    cells.insert(rng.randint(0, len(cells)), {"cell_type": kind, "metadata": {}, "source": source})


def damaged(notebook, seed):
    rng = random.Random(seed)
    kinds = [copy_cell, split_cell, move_cell, strip_metadata, delete_tests, add_cell]
    for damage in rng.choices(kinds, k=rng.randint(2, 8)):
        damage(notebook.cells, rng)
    return notebook


def check_class(workspace, lab, answers, count):
    for seed in range(count):
        hand_in(
            workspace,
            f"solved-{seed}",
            damaged(Notebook(workspace, answers(seed), lab), seed),
            lab=lab,
        )
    for seed in range(count // 3):
        hand_in(workspace, f"blank-{seed}", damaged(Notebook(workspace, lab=lab), seed), lab=lab)
    everyone = grade(workspace, lab)
    marked = {name: marks for name, marks in everyone.items() if marks.status is not Status.HELD}
    expected = {name: marks.auto_max * name.startswith("solved") for name, marks in marked.items()}
    assert {name: marks.auto_score for name, marks in marked.items()} == expected
    written = [(name, t) for name, m in marked.items() for t in m.tasks if t.result.written]
    assert [name for name, task in written if name.startswith("solved") and not task.waiting] == []
    assert len(marked) >= 0.95 * len(everyone), "holding everyone would be no answer"


def test_a_students_own_plot_does_not_spoil_the_answer_above_it(workspace):
    answers = Pupil(workspace, "birthweight").model
    notebook = Notebook(workspace, answers, "birthweight")
    for task in ("scatter", "fit-plot"):
        notebook[task]["source"] = answers[task].replace("plt.show()", "")
    notebook.add('plt.scatter(df["Gestation"], df["mppwt"])', after="scatter")
    notebook.add("plt.plot([0, 50], [0, 9])", after="fit-plot")
    hand_in(workspace, "student-01", notebook, lab="birthweight")
    marks = grade(workspace, "birthweight")["student-01"]
    assert marks.auto_score == marks.auto_max


def test_a_worked_plot_earns_a_blank_nothing_however_it_is_changed(workspace):
    halved, recoloured, formatted = (Notebook(workspace, lab="birthweight") for _ in range(3))
    worked = halved["line-alone"]["source"]
    halved["line-alone"]["source"], _, rest = worked.partition("\nyvalues")
    assert "plt.plot" in rest
    halved.add(f"yvalues{rest}", after="line-alone")
    recoloured["line-alone"]["source"] = worked.replace("VERMILION", '"red"')
    formatted["line-alone"]["source"] = ast.unparse(ast.parse(worked))
    formatted.strip()
    for number, notebook in enumerate([halved, recoloured, formatted]):
        hand_in(workspace, f"student-0{number}", notebook, lab="birthweight")
    assert [marks.auto_score for marks in grade(workspace, "birthweight").values()] == [0, 0, 0]


def test_the_tiny_lab_keeps_its_marks_and_a_blank_earns_none(tiny):
    check_class(tiny, LAB, lambda seed: ANSWERS, 1500 if THOROUGH else 60)


@pytest.mark.parametrize("lab", ["birthweight", "colleges"] if THOROUGH else ["birthweight"])
def test_a_real_lab_keeps_its_marks_and_a_blank_earns_none(workspace, lab):
    pupil = Pupil(workspace, lab)
    count = 150 if THOROUGH else 6
    check_class(workspace, lab, lambda seed: pupil.right_answers(random.Random(seed)), count)
