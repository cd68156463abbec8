"""A lab that is quick to grade, and the means to fill it in, hand it in and mark it by hand."""

import copy
import json
import shutil
import sqlite3
from contextlib import closing

import nbformat
from nbformat import v4

from course.authoring import cells
from course.authoring.release import release_lab
from course.grading.batch import grade_lab
from course.init import SHIPPED
from course.workspace import Workspace

LAB = "tiny"
FULL = 6
ANSWERS = {
    "means": 'x = df["x"]\ny = df["y"]\nmean_x = x.sum() / len(x)\nmean_y = y.sum() / len(y)',
    "spread": (
        'def spread(values):\n    """The largest value less the smallest."""\n'
        "    top = max(values)\n    bottom = min(values)\n    return top - bottom"
    ),
    "slope": "dx = x - mean_x\ndy = y - mean_y\nslope = (dx * dy).sum() / (dx * dx).sum()",
    "explain": "Taller plants had more water.",
}
SCHEME = "One mark for the direction, and one for the units."
DATA = "x,y\n1.37,2.91\n2.84,4.13\n3.19,7.52\n4.76,8.08\n5.53,12.64\n6.91,13.27\n"
KEY = """
import pandas as pd
from course.tasks import DataFile, Lab, Number

lab = Lab("tiny", lambda folder: pd.read_csv(folder / "tiny.csv"), data=[DataFile("tiny.csv")])

@lab.task("means", "The means")
def means(df):
    return [Number("mean_x", df.x.mean()), Number("mean_y", df.y.mean())]

@lab.task("spread", "The spread")
def spread(df):
    return [Number("spread([3, 11, 4])", 8, unseen=True)]

@lab.task("slope", "The slope")
def slope(df):
    return [Number("slope", df.x.cov(df.y) / df.x.var())]
"""


def master():
    spread = cells.task(LAB, "spread", 1, "Write the function `spread`.", "")
    spread[1].source = (
        'def spread(values):\n    """The largest value less the smallest."""\n'
        "    ### BEGIN SOLUTION\n    return max(values) - min(values)\n    ### END SOLUTION"
    )
    setup = "import pandas as pd\n\nfrom labcheck import check, start, summary\n\nstart()"
    notebook = v4.new_notebook(
        cells=[
            cells.prose("title", "# A tiny lab\n\nDoes water help plants to grow?"),
            cells.worked("setup", setup),
            cells.worked("data", 'df = pd.read_csv("tiny.csv")\nrows = len(df)'),
            *cells.task(
                LAB, "means", 2, "Find `mean_x` and `mean_y`.", "mean_x, mean_y = df.mean()"
            ),
            *spread,
            *cells.task(
                LAB, "slope", 3, "Find the `slope`.", "slope = df.x.cov(df.y) / df.x.var()"
            ),
            *cells.written("explain", 2, "What does the slope tell you?", SCHEME),
            cells.prose("recap", "## Recap\n\nThat was all."),
        ]
    )
    notebook.metadata.kernelspec = {
        "name": "python3",
        "display_name": "Python 3",
        "language": "python",
    }
    return notebook


def bare_workspace(root):
    (root / "source").mkdir(parents=True)
    shutil.copy(SHIPPED.root / "nbgrader_config.py", root)
    return Workspace(root)


def create(root):
    workspace = bare_workspace(root)
    workspace.source(LAB).mkdir()
    (workspace.source(LAB) / "tiny.csv").write_text(DATA)
    workspace.key(LAB).parent.mkdir()
    workspace.key(LAB).write_text(KEY)
    publish(workspace, master())
    return workspace


def publish(workspace, notebook):
    nbformat.write(notebook, workspace.source(LAB) / f"{LAB}.ipynb")
    release_lab(workspace, LAB, review=False)


class Notebook:
    """A student's copy of a handout, as JSON that may be damaged at will."""

    def __init__(self, workspace, answers=(), lab=LAB):
        self.stored = json.loads((workspace.release(lab) / f"{lab}.ipynb").read_bytes())
        self.cells = self.stored["cells"]
        for cell in self.cells:
            cell["source"] = dict(answers).get(name_of(cell), "".join(cell["source"]))

    def __getitem__(self, name):
        return self.cells[self.index(name)]

    def index(self, name):
        return [name_of(cell) for cell in self.cells].index(name)

    def pop(self, name):
        return self.cells.pop(self.index(name))

    def put(self, cell, after):
        self.cells.insert(self.index(after) + 1, cell)

    def add(self, source, after, kind="code"):
        self.put({"cell_type": kind, "metadata": {}, "source": source}, after)

    def copy(self, name, after, source=None):
        twin = copy.deepcopy(self[name]) | {"id": f"copy-of-{name}"}
        self.put(twin | ({} if source is None else {"source": source}), after)

    def merge(self, *names, keep):
        text = "\n\n".join(self[name]["source"] for name in names)
        self[keep]["source"] = text
        for name in set(names) - {keep}:
            self.pop(name)

    def strip(self, ids=True):
        for cell in self.cells:
            cell["metadata"] = {}
            if ids:
                cell.pop("id", None)

    def text(self):
        return json.dumps(self.stored, indent=1, ensure_ascii=False)


def name_of(cell):
    return cell["metadata"].get("nbgrader", {}).get("grade_id")


def solved(workspace, **changes):
    return Notebook(workspace, ANSWERS | changes)


def hand_in(workspace, student, content, name=None, lab=LAB):
    path = workspace.submitted(student, lab) / (name or f"{lab}.ipynb")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.text().encode() if isinstance(content, Notebook) else content)
    return path


def grade(workspace, lab=LAB, **options):
    """Each student's marks, by id."""
    return {marks.student: marks for marks in grade_lab(workspace, lab, **options).marks}


def scores(marks):
    return {task.result.id: task.score for task in marks.tasks}


def autograded_cells(workspace, student):
    path = workspace.autograded(student, LAB) / f"{LAB}.ipynb"
    return nbformat.read(path, as_version=4).cells


def mark_by_hand(workspace, student, cell, score, comment=None):
    """As the formgrader's handlers do, through nbgrader's own API."""
    from nbgrader.api import Gradebook

    with Gradebook(f"sqlite:///{workspace.gradebook}") as book:
        entry = book.find_grade(cell, LAB, LAB, student)
        entry.manual_score = score
        entry.needs_manual_grade = score is None and entry.auto_score is None
        if comment:
            answer = cell.removesuffix("-test")
            book.find_comment(answer, LAB, LAB, student).manual_comment = comment
        book.db.commit()


def gradebook_rows(workspace):
    """{(student, cell): (automatic mark, manual mark, waiting)}, from nbgrader's tables."""
    with closing(sqlite3.connect(workspace.gradebook)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert db.execute("PRAGMA foreign_key_check(grade)").fetchall() == []
        rows = db.execute(
            "SELECT student_id, base_cell.name, auto_score, manual_score, needs_manual_grade "
            "FROM grade JOIN base_cell ON base_cell.id = cell_id "
            "JOIN submitted_notebook ON submitted_notebook.id = grade.notebook_id "
            "JOIN submitted_assignment AS whole ON whole.id = submitted_notebook.assignment_id"
        )
        return {row[:2]: row[2:] for row in rows}
