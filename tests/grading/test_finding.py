"""Which file is marked, and what is held. Each case is one student in a class graded once."""

import json
import os

import pytest

from course.errors import Held
from course.files import digest, files_under
from course.grading.reading import MOST_CELLS
from course.marks import Status
from course.submitted import MOST_DEPTH, MOST_ENTRIES, submitted_files
from tests.support.tiny_lab import (
    FULL,
    LAB,
    Notebook,
    grade,
    gradebook_rows,
    hand_in,
    master,
    solved,
)

CHECKPOINT = ".ipynb_checkpoints/tiny-checkpoint.ipynb"
ENCODINGS = ["utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32"]
FOUND = {
    "renamed": {"tiny (1).ipynb": "solved"},
    "no-suffix": {"my lab": "solved"},
    "other-suffix": {"TINY.IPYNB.txt": "solved"},
    "subfolder": {"week 1/tiny/Überarbeitet.ipynb": "solved", "week 1/tiny/checks.json": "json"},
    "beside-a-blank": {"tiny.ipynb": "blank", "tiny-Copy1.ipynb": "solved"},
    "beside-an-earlier-draft": {"tiny.ipynb": "draft", "tiny-final.ipynb": "solved"},
    "twice": {"a.ipynb": "solved", "b.ipynb": "solved"},
    "beside-a-checkpoint": {"tiny.ipynb": "solved", CHECKPOINT: "wrong"},
    "beside-a-cut-checkpoint": {"tiny.ipynb": "solved", CHECKPOINT: "cut"},
    "only-in-the-checkpoint": {"tiny.ipynb": "blank", CHECKPOINT: "solved"},
    "among-litter": {
        "tiny.ipynb": "solved",
        "tiny.pdf": "pdf",
        "Untitled.ipynb": "unrelated",
        "Untitled1.ipynb": "empty",
        "__MACOSX/._tiny.ipynb": "pdf",
        "pandas.py": "script",
        "tiny.csv": "script",
    },
    "half-a-surrogate": {"tiny.ipynb": "surrogate"},
    "[a] Stüdent, 02": {"tiny.ipynb": "solved"},
    **{encoding: {"tiny.ipynb": encoding} for encoding in ENCODINGS},
}
HELD = {
    "truncated": ({"tiny.ipynb": "cut"}, "'tiny.ipynb' cannot be read as a notebook: it is cut"),
    "cut-beside-a-draft": ({"a.ipynb": "draft", "b.ipynb": "cut"}, "'b.ipynb' cannot be read"),
    "cut-beside-a-checkpoint": ({"tiny.ipynb": "cut", CHECKPOINT: "draft"}, "cut short"),
    "zero-bytes": ({"tiny.ipynb": "empty"}, "it is empty"),
    "pdf": ({"tiny.pdf": "pdf"}, "'tiny.pdf' is not a notebook"),
    "pdf-named-ipynb": ({"tiny.ipynb": "pdf"}, "it is a PDF"),
    "html-named-ipynb": ({"tiny.ipynb": "html"}, "it is a web page"),
    "blank-and-export": ({"tiny.ipynb": "blank", "work.html": "html"}, "'work.html' is not a"),
    "blank-and-own-notebook": ({"tiny.ipynb": "blank", "mine.ipynb": "unrelated"}, "'mine.ipynb'"),
    "unrelated": ({"tiny.ipynb": "unrelated"}, "not the 'tiny' handout"),
    "another-lab": ({"tiny.ipynb": "sequel"}, "is the lab 'sequel', not 'tiny'"),
    "ambiguous": ({"a.ipynb": "solved", "b.ipynb": "wrong"}, "hold different answers"),
    "only-text": ({"notes.txt": "script"}, "'notes.txt' is not a notebook"),
    "blank-and-script": ({"tiny.ipynb": "blank", "answers.py": "script"}, "'answers.py' is not"),
    "not-unicode": ({"tiny.ipynb": "cp1252"}, "not in a Unicode encoding"),
    "too-large": ({"tiny.ipynb": "large"}, "over the limit of 3 MB"),
    "too-deep": ({"tiny.ipynb": "deep"}, "nested too deeply"),
    "too-many-cells": ({"tiny.ipynb": "cells"}, "more than 2,000 cells"),
    "too-many-lines": ({"tiny.ipynb": "lines"}, "more than 200,000 lines"),
    "too-much-code": ({"tiny.ipynb": "code"}, "more than 2 MB of code"),
    "no-cells": ({"tiny.ipynb": "json"}, "no list of cells"),
    "only-the-data": ({"tiny.csv": "script"}, "among 'tiny.csv'"),
    "<b>": ({"tiny.ipynb": "solved"}, "Rename its folder"),
    "nothing": ({}, "It is empty"),
    "link": ({"tiny.ipynb": "solved"}, "'notes.txt' is a link"),
    "linked-folder": ({}, "'tiny' is a link"),
    "pipe": ({}, "It is empty"),
}

BESIDE = {
    "essay": ({"tiny.ipynb": "draft", "essay.docx": "pdf"}, "Is the answer in 'essay.docx'?"),
    "own-data": ({"tiny.ipynb": "reads", "mine.csv": "script"}, "without their 'mine.csv'"),
    "printout": ({"tiny.ipynb": "draft", "Tiny.pdf": "pdf", "environment.yml": "script"}, ""),
}


def sequel():
    """Another lab, which begins as this one does."""
    notebook = master()
    for cell in notebook.cells[6:]:
        cell.id = cell.metadata.nbgrader.grade_id = f"next-{cell.id}"
        cell.source = f"# The next {cell.id}"
    return json.dumps(notebook).encode()


def contents(workspace):
    text = solved(workspace, explain="Größer.").text()
    own = [{"cell_type": "code", "metadata": {}, "source": "import pandas as pd\nprint(1)"}]
    return {
        "solved": text.encode(),
        "blank": Notebook(workspace),
        "draft": solved(workspace, slope="", explain=""),
        "wrong": solved(workspace, slope="slope = 1"),
        "reads": solved(workspace, slope='slope = pd.read_csv("mine.csv").slope[0]'),
        "cut": text.encode()[:-200],
        "surrogate": text.replace("Größer", r"\ud83d").encode(),
        "large": text.encode() + b" " * 3 * 2**20,
        "deep": b'{"cells": ' + b"[" * 200_000,
        "cells": json.dumps({"cells": own * (MOST_CELLS + 1)}).encode(),
        "lines": solved(workspace, slope="\n" * 200_001),
        "code": solved(workspace, slope="#" * 2**21),
        "unrelated": json.dumps({"cells": own}).encode(),
        "sequel": sequel(),
        "json": b'{"tasks": []}',
        "pdf": b"%PDF-1.7\n\xff\xfe",
        "html": b"<!DOCTYPE html><html></html>",
        "script": b"raise SystemExit",
        "empty": b"",
        **{encoding: text.encode(encoding) for encoding in [*ENCODINGS, "cp1252"]},
    }


@pytest.fixture(scope="module")
def graded(copy_of_tiny):
    workspace = copy_of_tiny()
    (workspace.root / "course.toml").write_text("[limits]\nnotebook_file_mb = 3")
    workspace.source("sequel").mkdir()
    (workspace.source("sequel") / "sequel.ipynb").write_bytes(sequel())
    content = contents(workspace)
    for student, files in (
        FOUND | {name: files for name, (files, _) in (HELD | BESIDE).items()}
    ).items():
        workspace.submitted(student, LAB).mkdir(parents=True)
        for name, kind in files.items():
            hand_in(workspace, student, content[kind], name)
    (workspace.submitted("link", LAB) / "notes.txt").symlink_to(workspace.key(LAB))
    workspace.submitted("linked-folder", LAB).rmdir()
    workspace.submitted("linked-folder", LAB).symlink_to(workspace.source(LAB))
    os.mkfifo(workspace.submitted("pipe", LAB) / "tiny.ipynb")
    before = digest(files_under(workspace.root / "submitted"))
    marks = grade(workspace)
    assert digest(files_under(workspace.root / "submitted")) == before
    return workspace, marks


@pytest.mark.parametrize("student", FOUND)
def test_the_notebook_is_found_by_its_content(graded, student):
    marks = graded[1][student]
    assert marks.auto_score == FULL, marks.reason


@pytest.mark.parametrize("student", BESIDE)
def test_marks_that_may_lie_in_another_file_wait_for_a_person(graded, student):
    marks, reason = graded[1][student], BESIDE[student][1]
    assert marks.status is (Status.NEEDS_MARKING if reason else Status.GRADED)
    assert reason in marks.reason


def test_the_student_is_told_which_file_was_marked(graded):
    notes = graded[1]["beside-a-blank"].notes
    assert notes == ("The file that was marked is 'tiny-Copy1.ipynb'.",)


@pytest.mark.parametrize("student", HELD)
def test_what_cannot_be_read_is_held_and_never_0(graded, student):
    workspace, marks = graded[0], graded[1][student]
    assert (marks.status, marks.score, marks.auto_score) == (Status.HELD, None, None)
    assert HELD[student][1] in marks.reason
    assert student not in {name for name, _ in gradebook_rows(workspace)}
    assert not workspace.autograded(student, LAB).exists()


def test_a_folder_past_the_limits_is_refused(tmp_path):
    deep, wide = tmp_path / "deep", tmp_path / "wide"
    deep.joinpath(*"d" * (MOST_DEPTH + 1)).mkdir(parents=True)
    wide.mkdir()
    for number in range(MOST_ENTRIES + 1):
        (wide / str(number)).touch()
    with pytest.raises(Held, match="nested more than 20 deep"):
        submitted_files(deep)
    with pytest.raises(Held, match="more than 5,000 files"):
        submitted_files(wide)
