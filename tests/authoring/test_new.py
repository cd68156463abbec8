import json
import re

import nbformat
import pytest

from course.authoring.new import add_task, new_lab
from course.authoring.notebooks import grade_id
from course.errors import CourseError


@pytest.mark.parametrize("name", ["", "../up", "two words", "5", 'a"b', "a\n", "x" * 51])
def test_names_that_cannot_be_used(author, name):
    with pytest.raises(CourseError, match="cannot name a lab"):
        new_lab(author.workspace, name)
    with pytest.raises(CourseError, match="cannot name a task"):
        add_task(author.workspace, author.lab, name, 1, written=False)


@pytest.mark.parametrize("name", ["week-5", "Week-5", "orphan"])
def test_new_never_overwrites(author, name):
    author.workspace.key("orphan").write_text("mine")
    with pytest.raises(CourseError, match="exists already"):
        new_lab(author.workspace, name)
    assert author.workspace.key("orphan").read_text() == "mine"


def test_a_task_is_added_in_its_place_and_only_once(author, course):
    root = author.workspace.root
    status, printed = course("add", "task", "week-5", "tall-one", "--points", "3", cwd=root)
    assert status == 0
    assert "def tall_one(w: Workings)" in printed
    course("add", "task", "week-5", "why", "--written", cwd=root)
    notebook = nbformat.read(author.path, as_version=4)
    nbformat.validate(notebook)
    points = {grade_id(c): c.metadata.nbgrader.get("points") for c in notebook.cells[-9:]}
    assert list(points.items()) == [
        ("intercept-test", 2),
        ("tall-one-prompt", None),
        ("tall-one", None),
        ("tall-one-test", 3),
        ("interpret-prompt", None),
        ("interpret", 2),
        ("why-prompt", None),
        ("why", 1),
        ("summary", None),
    ]
    headings = re.findall(r"### Task (\d+): (.*)", "\n".join(c.source for c in notebook.cells))
    assert headings[-3:] == [("5", "tall-one"), ("6", "Say what it means"), ("7", "why")]
    status, printed = course("add", "task", "week-5", "why", cwd=root)
    assert status == 1
    assert "has a cell 'why' already" in printed


def test_a_task_is_added_to_a_notebook_of_an_older_format(author):
    author.notebook.nbformat_minor = 4
    for cell in author.notebook.cells:
        del cell["id"]
    author.save()
    add_task(author.workspace, author.lab, "why", 1, written=True)
    assert nbformat.validator.isvalid(json.loads(author.path.read_bytes()))


def test_an_empty_lab_is_led_step_by_step_to_its_release(author, course):
    def say(*arguments):
        return course(*arguments, cwd=author.workspace.root)[1]

    say("new", "bare", "--empty")
    key, (path,) = author.workspace.key("bare"), author.workspace.masters("bare")
    assert "The key has no tasks yet" in say("release", "bare")
    outline = say("add", "task", "bare", "third").partition("\n\n")[2]
    key.write_text(f"{key.read_text()}\n\n{outline}")
    assert "the right value of `third` is None" in say("release", "bare")
    key.write_text(key.read_text().replace("right = None", "right = 1 / 3"))
    assert "The solution fails its own test" in say("release", "bare")
    path.write_text(path.read_text().replace("# Write your solution here.", "third = 2 / 6"))
    assert 'Students would read "Ask your question here."' in say("release", "bare")
    path.write_text(path.read_text().replace("Ask your question here.", "Divide 1 by 3."))
    assert "Released bare." in say("release", "bare")
