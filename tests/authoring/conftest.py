"""An author at work on the lab that `course new` writes."""

import nbformat
import pytest

from course.authoring.new import new_lab
from course.authoring.notebooks import grade_id, read_master, to_bytes
from course.authoring.review import review_lab
from course.workspace import Workspace
from tests.support.examples import REPOSITORY


class Author:
    lab = "week-5"

    def __init__(self, root):
        (root / "source").mkdir(parents=True)
        config = (REPOSITORY.root / "nbgrader_config.py").read_bytes()
        (root / "nbgrader_config.py").write_bytes(config)
        self.workspace = Workspace(root)
        self.path, self.key, self.data = new_lab(self.workspace, self.lab)
        self.workspace.private.mkdir()
        (self.workspace.private / "twin-seed").write_text("1")
        self.notebook = read_master(self.path)

    def cell(self, name):
        return next(cell for cell in self.notebook.cells if grade_id(cell) == name)

    def save(self):
        self.path.write_bytes(to_bytes(self.notebook))

    def edit(self, name, old, new):
        assert old in self.cell(name).source
        self.cell(name).source = self.cell(name).source.replace(old, new)
        self.save()

    def insert(self, after, *cells):
        cells = [nbformat.v4.new_code_cell(c) if isinstance(c, str) else c for c in cells]
        at = self.notebook.cells.index(self.cell(after)) + 1
        self.notebook.cells[at:at] = cells
        self.save()

    def remove(self, *names):
        self.notebook.cells = [c for c in self.notebook.cells if grade_id(c) not in names]
        self.save()

    def edit_key(self, old, new):
        assert old in self.key.read_text()
        self.key.write_text(self.key.read_text().replace(old, new))

    def review(self):
        """The problems and the notes, each as one line."""
        findings = review_lab(self.workspace, self.lab)
        lines = {finding: " ".join(str(finding).split()) for finding in findings}
        return (
            [line for finding, line in lines.items() if finding.blocks],
            [line for finding, line in lines.items() if not finding.blocks],
        )

    def only_problem(self):
        problems, _ = self.review()
        assert len(problems) == 1, problems
        return problems[0]


@pytest.fixture
def author(tmp_path):
    return Author(tmp_path / "workspace")
