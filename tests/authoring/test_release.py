import os
import shutil
import zipfile
from pathlib import Path

import nbformat
import nbgrader
import pytest

from course.authoring.findings import ReviewFailed
from course.authoring.release import release_lab, zip_path
from course.demo.students import made_up_class
from course.files import files_under
from course.marks import class_marks
from tests.support.examples import grade_own_code

EXAMPLE = Path(nbgrader.__file__).parent / "docs" / "source" / "user_guide" / "source" / "ps1"


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files_under(folder)}


def test_the_zip_holds_the_handout_and_no_more(author):
    release_lab(author.workspace, author.lab, review=False)
    with zipfile.ZipFile(zip_path(author.workspace, author.lab)) as archive:
        zipped = {name.removeprefix("week-5/"): archive.read(name) for name in archive.namelist()}
    assert zipped == contents(author.workspace.release(author.lab))
    assert "labcheck/__init__.py" in zipped
    assert {name for name in zipped if not name.startswith("labcheck/")} == {
        "week-5.ipynb",
        "plants.csv",
        "checks.json",
        "environment.yml",
    }
    for secret in (b"SOLUTION", b"HIDDEN", b"helpers", b"Model answer", b".cov("):
        assert secret not in zipped["week-5.ipynb"]


def test_the_zip_is_reproducible(author):
    release_lab(author.workspace, author.lab, review=False)
    first = zip_path(author.workspace, author.lab).read_bytes()
    shutil.rmtree(author.workspace.root / "release")
    os.utime(author.data, (0, 0))
    release_lab(author.workspace, author.lab, review=False)
    assert zip_path(author.workspace, author.lab).read_bytes() == first


def test_outputs_and_removed_files_do_not_linger(author):
    author.data.with_name("old.txt").write_text("old")
    release_lab(author.workspace, author.lab, review=False)
    author.data.with_name("old.txt").unlink()
    author.cell("slope").outputs = [nbformat.v4.new_output("stream", text="an output")]
    author.cell("interpret").attachments = {"answer.png": {"image/png": "an output"}}
    author.notebook.metadata.widgets = {"state": "an output"}
    author.save()
    release_lab(author.workspace, author.lab, review=False)
    files = contents(author.workspace.release(author.lab))
    assert "old.txt" not in files
    assert b"an output" not in files["week-5.ipynb"]


def test_nothing_is_replaced_when_the_review_fails(author):
    release_lab(author.workspace, author.lab, review=False)
    before = contents(author.workspace.root / "release"), author.workspace.gradebook.read_bytes()
    author.edit("title", "gardener", "farmer")
    author.edit("intercept", "- slope", "+ slope")
    with pytest.raises(ReviewFailed, match="week-5 has 1 problem, so it was not released"):
        release_lab(author.workspace, author.lab)
    after = contents(author.workspace.root / "release"), author.workspace.gradebook.read_bytes()
    assert after == before


def test_a_lab_can_be_mended_and_released_after_grading_has_begun(author):
    workspace, lab = author.workspace, author.lab
    release_lab(workspace, lab, review=False)
    made_up_class(workspace, lab, 1, seed=0)
    shutil.copytree(workspace.release(lab), workspace.submitted("student-02", lab))
    marks = grade_own_code(workspace, lab).marks
    assert [(m.auto_score, m.auto_max) for m in marks] == [(7, 7), (0, 7)]
    release_lab(workspace, lab)
    assert class_marks(workspace, lab) == marks
    author.cell("slope-test").metadata.nbgrader.points = 5
    author.save()
    release_lab(workspace, lab)
    assert [m.auto_score for m in grade_own_code(workspace, lab).marks] == [10, 0]


def test_an_ordinary_nbgrader_assignment(author):
    workspace = author.workspace
    shutil.copytree(EXAMPLE, workspace.source("ps1"))
    assert release_lab(workspace, "ps1") == []
    files = contents(workspace.release("ps1"))
    assert set(files) == set(contents(EXAMPLE))
    assert b"raise NotImplementedError()" in files["problem1.ipynb"]
    assert b"BEGIN" not in files["problem1.ipynb"]


def test_a_plain_test_that_a_blank_passes(author):
    shutil.copytree(EXAMPLE, author.workspace.source("ps1"))
    path = author.workspace.source("ps1") / "problem1.ipynb"
    path.write_text(path.read_text().replace("assert squares(", "assert True or squares("))
    with pytest.raises(ReviewFailed, match=r"'correct_squares'\n  A blank passes"):
        release_lab(author.workspace, "ps1")


def test_the_workspace_s_own_nbgrader_settings_are_followed(author):
    root = author.workspace.root
    header = nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell("Your name:")])
    nbformat.write(header, root / "header.ipynb")
    with (root / "nbgrader_config.py").open("a") as config:
        config.write('c.IncludeHeaderFooter.header = "header.ipynb"\n')
        config.write('c.ClearHiddenTests.begin_test_delimeter = "check("\n')
    release_lab(author.workspace, author.lab, review=False)
    handout = nbformat.read(author.workspace.release(author.lab) / author.path.name, 4)
    assert handout.cells[0].source == "Your name:"
    assert not any(cell.source.startswith("check(") for cell in handout.cells)


def test_one_bad_lab_does_not_stop_the_others(author, course):
    root = author.workspace.root
    (root / "source" / "broken").mkdir()
    (root / "source" / "broken" / "broken.ipynb").write_text("{")
    status, printed = course("release", cwd=root)
    assert status == 1
    assert "broken.ipynb is not a readable notebook" in printed
    assert "Released week-5." in printed


def test_a_mistyped_lab(author, course):
    status, printed = course("release", "week5", cwd=author.workspace.root)
    assert status == 1
    assert "Did you mean 'week-5'?" in printed
