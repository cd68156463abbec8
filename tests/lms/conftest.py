import pytest

from course.lms import export
from course.workspace import Workspace
from tests.lms.classroom import marks_as_written, notebook


@pytest.fixture
def office(tmp_path):
    """A bare workspace with the labs `lines` and `curves`."""
    workspace = Workspace(tmp_path / "office")
    for lab in ("lines", "curves"):
        workspace.source(lab).mkdir(parents=True)
        (workspace.source(lab) / f"{lab}.ipynb").write_bytes(notebook(10, lab))
    (workspace.root / "nbgrader_config.py").touch()
    return workspace


@pytest.fixture
def no_kernels(monkeypatch):
    monkeypatch.setattr(export, "class_marks", marks_as_written)
