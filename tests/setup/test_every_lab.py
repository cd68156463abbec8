"""What must hold for every lab in source/, on the real data if they are present."""

import json
import re
import shutil
import sys

import nbformat
import pytest
from nbclient import NotebookClient
from nbgrader.api import Gradebook

from course.authoring.notebooks import grade_id, read_master, to_bytes
from course.authoring.review import review_lab
from course.demo.students import Pupil
from course.files import write_atomically
from course.init import create_workspace
from course.workspace import Workspace
from tests.support.examples import REPOSITORY, STUDENT, grade_own_code, hand_in_example
from tests.support.shell import run

LABS = REPOSITORY.labs()
every_lab = pytest.mark.parametrize("lab", LABS)
REGENERATE = "It has drifted from source/. Run `make examples`."


def solved(workspace, lab):
    pupil = Pupil(workspace, lab)
    return pupil.notebook("the lecturer", pupil.model)


def with_solution_and_blank(released, folder):
    workspace = Workspace(shutil.copytree(released.root, folder / "workspace"))
    for lab in LABS:
        path = workspace.submitted("solution", lab) / f"{lab}.ipynb"
        write_atomically(path, to_bytes(solved(workspace, lab)))
        shutil.copytree(workspace.release(lab), workspace.submitted("blank", lab))
    return workspace


def nbgrader(workspace, *arguments):
    return run(sys.executable, "-m", "nbgrader", *arguments, cwd=workspace.root)


def automatic_share(workspace, student, lab):
    """As nbgrader reads it from the gradebook."""
    with Gradebook(f"sqlite:///{workspace.gradebook}") as gradebook:
        submission = gradebook.find_submission(lab, student)
        return submission.code_score / submission.max_code_score


@pytest.fixture(scope="module")
def graded(released, tmp_path_factory):
    workspace = with_solution_and_blank(released, tmp_path_factory.mktemp("graded"))
    marks = {}
    for lab in LABS:
        hand_in_example(workspace, lab)
        marks[lab] = {m.student: m for m in grade_own_code(workspace, lab).marks}
    return workspace, marks


@every_lab
def test_course_grade_gives_the_solution_all_and_the_blank_nothing(graded, lab):
    solution, blank = graded[1][lab]["solution"], graded[1][lab]["blank"]
    assert solution.auto_score == solution.auto_max > 0
    assert (blank.score, blank.auto_max) == (0, solution.auto_max)
    assert solution.status == blank.status == "graded"


def test_nbgrader_autograde_gives_the_same(released, tmp_path):
    workspace = with_solution_and_blank(released, tmp_path)
    (workspace.root / "course.toml").write_text("allow_unconfined = true")
    nbgrader(workspace, "autograde", "*")
    for lab in LABS:
        assert automatic_share(workspace, "solution", lab) == 1
        assert automatic_share(workspace, "blank", lab) == 0


def test_the_hidden_tests_work_under_nbgrader_without_our_config(released, tmp_path):
    workspace = with_solution_and_blank(released, tmp_path)
    (workspace.root / "nbgrader_config.py").unlink()
    for lab in LABS[1:]:
        shutil.rmtree(workspace.submitted("blank", lab))
    nbgrader(workspace, "autograde", "*")
    assert {lab: automatic_share(workspace, "solution", lab) for lab in LABS} == dict.fromkeys(
        LABS, 1
    )
    assert automatic_share(workspace, "blank", LABS[0]) == 0


def test_nbval_re_executes_the_masters(workspace):
    command = ["-m", "pytest", "--nbval-lax", "--nbval-current-env", "-p", "no:cacheprovider"]
    printed = run(sys.executable, *command, "source", cwd=workspace.root)
    cells = [c for lab in LABS for c in read_master(workspace.masters(lab)[0]).cells]
    assert f" {sum(cell.cell_type == 'code' for cell in cells)} passed" in printed


@every_lab
def test_the_handout_works_without_the_course(workspace, lab):
    """In one kernel: Run All on the untouched handout, and then on the solved one."""
    folder = workspace.release(lab)
    untouched, done = read_master(folder / f"{lab}.ipynb").cells, solved(workspace, lab).cells
    bar = nbformat.v4.new_code_cell("import sys; sys.modules.update(course=None, helpers=None)")
    for cell in done:
        cell.id += "-again"
    notebook = nbformat.v4.new_notebook(cells=[bar, *untouched, *done])
    NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute()

    for cell in notebook.cells:
        for output in cell.get("outputs", ()):
            assert output.output_type != "error", (cell.id, output.evalue)
            assert output.get("name") != "stderr", (cell.id, output.text)

    def checks(cells):
        return [json.dumps(c.outputs) for c in cells if grade_id(c).endswith("-test")]

    assert checks(untouched)
    assert all("not attempted yet" in said for said in checks(untouched))
    assert all(re.search("all correct|marked when you hand in", said) for said in checks(done))


@pytest.mark.parametrize(
    "stand_in", [pytest.param(False, marks=pytest.mark.real_data, id="real"), True]
)
def test_the_review_finds_nothing(tmp_path, stand_in):
    workspace = create_workspace(tmp_path, stand_in)
    workspace.private.mkdir()
    (workspace.private / "twin-seed").write_text("1")
    assert [str(finding) for lab in LABS for finding in review_lab(workspace, lab)] == []


@every_lab
def test_the_master_is_committed_without_outputs(lab):
    assert not any(cell.get("outputs") for cell in read_master(REPOSITORY.masters(lab)[0]).cells)


@every_lab
def test_the_committed_handout_has_not_drifted(released, lab):
    kept, fresh = (read_master(w.release(lab) / f"{lab}.ipynb") for w in (REPOSITORY, released))
    assert kept == fresh, REGENERATE


def marked_text(path):
    """All but what libraries print and draw, which changes with their versions."""
    return [
        (
            cell.source,
            cell.metadata.get("nbgrader"),
            grade_id(cell).endswith("-test") and cell.outputs,
        )
        for cell in read_master(path).cells
    ]


@pytest.mark.real_data
@every_lab
def test_the_committed_example_has_not_drifted(graded, lab):
    kept, fresh = (w.autograded(STUDENT, lab) / f"{lab}.ipynb" for w in (REPOSITORY, graded[0]))
    assert marked_text(kept) == marked_text(fresh), REGENERATE


@every_lab
def test_the_committed_example_names_no_folder_of_the_machine_that_made_it(lab):
    text = (REPOSITORY.autograded(STUDENT, lab) / f"{lab}.ipynb").read_text(encoding="utf-8")
    without_images = re.sub(r'"image/png": ".*"', "", text)
    assert not re.search(
        r"site-packages|/(tmp|home|root|opt|Users|var)/|[A-Z]:\\\\", without_images
    )
