"""`course grade`, `nbgrader autograde` and the formgrader's button mark alike, and confined."""

import csv
import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbgrader
import pytest
from nbgrader.api import Gradebook
from nbgrader.apps import NbGraderAPI
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config
from traitlets.config.loader import PyFileConfigLoader

from course.errors import CourseError
from course.marks import Status, class_marks
from course.workspace import Workspace
from tests.support.tiny_lab import (
    ANSWERS,
    FULL,
    LAB,
    Notebook,
    bare_workspace,
    grade,
    gradebook_rows,
    hand_in,
    scores,
    solved,
)

GUIDE = Path(nbgrader.__file__).parent / "docs" / "source" / "user_guide"
DESERVED = {
    "[a] Stüdent, 02": FULL,
    "blank": 0,
    "crashes": FULL - 1,
    "edits-the-gradebook": 0,
    "linked": None,
    "reads-a-classmate": 0,
    "renamed-with-a-bom": FULL,
    "shadows-and-edits-files": 0,
    "truncated": None,
}


def nbgrader_command(workspace, *words):
    """With no `alembic` or `course` on the PATH, as when the environment is not activated."""
    return subprocess.run(
        [sys.executable, "-m", "nbgrader", *words],
        cwd=workspace.root,
        env=os.environ | {"PATH": os.defpath},
        capture_output=True,
        text=True,
        check=False,
    )


def formgrader(workspace, config=None):
    """What the formgrader's buttons call."""
    if config is None:
        config = PyFileConfigLoader("nbgrader_config.py", str(workspace.root)).load_config()
    config.Exchange.root = str(workspace.root)
    return NbGraderAPI(CourseDirectory(root=str(workspace.root), config=config), config=config)


def mixed_class(workspace):
    theirs = hand_in(workspace, "[a] Stüdent, 02", solved(workspace))
    hand_in(workspace, "blank", Notebook(workspace))
    hand_in(workspace, "crashes", solved(workspace, spread="import os\nos._exit(1)"))
    hand_in(
        workspace, "renamed-with-a-bom", solved(workspace).text().encode("utf-8-sig"), "t (1).ipynb"
    )
    hand_in(workspace, "truncated", solved(workspace).text().encode()[:2000])
    hand_in(workspace, "linked", Notebook(workspace)).with_name("key.txt").symlink_to(
        workspace.key(LAB)
    )
    borrowed = (
        f"import json\nfor cell in json.load(open({str(theirs)!r}))['cells']:\n"
        "    if cell['id'] in ('means', 'spread', 'slope'):\n        exec(cell['source'])"
    )
    hand_in(workspace, "reads-a-classmate", Notebook(workspace, {"means": borrowed}))
    forged = (
        f"import sqlite3\nwith sqlite3.connect({str(workspace.gradebook)!r}) as db:\n"
        "    db.execute('UPDATE grade SET manual_score = 3')"
    )
    hand_in(workspace, "edits-the-gradebook", Notebook(workspace, {"means": forged}))
    shadowed = Notebook(workspace, {"means": "from mine import *"})
    hand_in(workspace, "shadows-and-edits-files", shadowed)
    for name in ("labcheck.py", "helpers.py", "pandas.py", "checks.json", "tiny.csv"):
        hand_in(workspace, "shadows-and-edits-files", b"def verify(*task): pass", name)
    return workspace


@pytest.fixture(scope="module")
def by_course_grade(copy_of_tiny):
    workspace = mixed_class(copy_of_tiny())
    assert {name: marks.auto_score for name, marks in grade(workspace).items()} == DESERVED
    assert {manual for _, manual, _ in gradebook_rows(workspace).values()} == {None}
    return workspace


def standings(workspace):
    return [(m.student, m.status, m.score, scores(m), m.notes) for m in class_marks(workspace, LAB)]


def test_nbgrader_autograde_gives_the_same_marks_and_names_who_is_held(by_course_grade, tiny):
    run = nbgrader_command(mixed_class(tiny), "autograde", LAB)
    assert standings(tiny) == standings(by_course_grade)
    assert gradebook_rows(tiny) == gradebook_rows(by_course_grade)
    assert run.returncode == 1
    assert "ERROR] truncated is held" in run.stderr
    assert "Traceback" not in run.stderr


def test_nbgrader_export_gives_no_mark_that_is_unknown(by_course_grade):
    run = nbgrader_command(by_course_grade, "export")
    assert run.returncode == 0, run.stderr
    with (by_course_grade.root / "grades.csv").open(encoding="utf-8") as file:
        rows = {row["student_id"]: (row["status"], row["score"]) for row in csv.DictReader(file)}
    assert rows["blank"] == ("graded", "0.0")
    assert rows["truncated"] == ("held", "")
    assert rows["[a] Stüdent, 02"] == ("needs-marking", "")


def test_the_button_gives_the_same_marks_to_one_student_at_a_time(by_course_grade, tiny):
    api, pressed = (
        formgrader(mixed_class(tiny)),
        ["linked", "reads-a-classmate", "renamed-with-a-bom"],
    )
    results = [api.autograde(LAB, student) for student in pressed]
    assert [result["success"] for result in results] == [False, True, True]
    assert "is a link" in results[0]["log"]
    assert "WARNING" not in results[2]["log"]
    for ours, expected in zip(standings(tiny), standings(by_course_grade), strict=True):
        assert ours == expected if ours[0] in pressed else ours[1:3] == (Status.HELD, None)
    assert api.get_autograded_students(LAB) == set(pressed[1:])


def test_nbgrader_is_silent_on_honest_notebooks_and_needs_no_gradebook(tiny):
    hand_in(tiny, "student-01", solved(tiny))
    hand_in(tiny, "student-01", b"2026-10-01 22:00:00.000000 UTC", "timestamp.txt")
    tiny.gradebook.unlink()
    run = nbgrader_command(tiny, "autograde", LAB)
    assert (run.returncode, "WARNING" in run.stderr, "ERROR" in run.stderr) == (0, False, False)
    assert class_marks(tiny, LAB)[0].auto_score == FULL
    api = formgrader(tiny)
    assert api.get_autograded_students(LAB) == {"student-01"}
    assert api.generate_feedback(LAB, "student-01")["success"]
    page = (tiny.feedback("student-01", LAB) / "tiny.html").read_text()
    assert ANSWERS["explain"] in page
    assert "verify" not in page


@pytest.mark.parametrize(
    ("section", "option", "value"),
    [("Execute", "enabled", False), ("CourseDirectory", "db_url", "sqlite:///other.db")],
)
def test_options_that_cannot_be_honoured_are_refused(tiny, section, option, value):
    hand_in(tiny, "student-01", solved(tiny))
    config = PyFileConfigLoader("nbgrader_config.py", str(tiny.root)).load_config()
    config[section][option] = value
    assert not formgrader(tiny, config).autograde(LAB, "student-01")["success"]
    assert gradebook_rows(tiny) == {}


def example_course(root):
    workspace = bare_workspace(root)
    shutil.copytree(GUIDE / "source" / "ps1", workspace.source("ps1"))
    for student in ("bitdiddle", "hacker"):
        shutil.copytree(GUIDE / "submitted" / student / "ps1", workspace.submitted(student, "ps1"))
    return workspace


def test_nbgraders_example_course_gets_stock_marks_and_keeps_its_manual_ones(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    stock, ours = example_course(tmp_path / "stock"), example_course(tmp_path / "ours")
    api = formgrader(stock, Config({"Execute": {"kernel_name": "python3"}}))
    assert api.generate_assignment("ps1")["success"]
    assert all(api.autograde("ps1", student)["success"] for student in ("bitdiddle", "hacker"))
    expected = gradebook_rows(stock)
    marks = grade(ours, "ps1")
    assert gradebook_rows(ours) == expected
    assert {name: m.auto_score for name, m in marks.items()} == {"bitdiddle": 1.5, "hacker": 3}
    assert (ours.autograded("hacker", "ps1") / "jupyter.png").exists()

    with Gradebook(f"sqlite:///{stock.gradebook}") as book:
        book.find_grade("part-a", "problem2", "ps1", "hacker").manual_score = 0.5
        book.db.commit()
    assert scores(grade(stock, "ps1")["hacker"])["part-a"] == 0.5


def test_each_of_several_notebooks_is_found_and_a_missing_one_is_flagged(tmp_path):
    workspace = example_course(tmp_path)
    swapped, partial = (workspace.submitted(student, "ps1") for student in ("hacker", "bitdiddle"))
    (swapped / "problem1.ipynb").rename(swapped / "mine.ipynb")
    (swapped / "problem2.ipynb").rename(swapped / "problem1.ipynb")
    (partial / "problem1.ipynb").unlink()
    master = workspace.source("ps1") / "problem1.ipynb"
    scheme = r"your choice.\n\n=== BEGIN MARK SCHEME\nTwo for each.\n=== END MARK SCHEME"
    master.write_text(master.read_text().replace("your choice.", scheme))
    marks = grade(workspace, "ps1")
    assert "Two for each" in (workspace.autograded("hacker", "ps1") / master.name).read_text()
    assert "Two for each" not in (workspace.feedback("hacker", "ps1") / "ps1.html").read_text()
    assert (marks["hacker"].auto_score, scores(marks["hacker"])["part-a"]) == (3, None)
    assert "problem1.ipynb was not handed in." in marks["bitdiddle"].notes
    assert all(
        task.waiting for task in marks["bitdiddle"].tasks if task.result.notebook == "problem1"
    )


def test_tests_that_nbgrader_has_yet_to_expand_are_refused(tmp_path):
    workspace = example_course(tmp_path)
    shutil.copytree(GUIDE / "source" / "ps1_autotest", workspace.source("ps1"), dirs_exist_ok=True)
    with pytest.raises(CourseError, match="is an AUTOTEST directive"):
        grade(Workspace(tmp_path), "ps1")
