"""`course demo`, the made-up class and `course lab`."""

import json
import socket
import urllib.request

import pytest

from course.demo.self_study import working_copies
from course.demo.students import made_up_class
from course.files import files_under
from course.marks import class_marks
from course.workspace import Workspace
from tests.support.browser import eventually, free_port, jupyter_server


def test_the_demo_needs_no_confinement_and_a_second_run_loses_nothing(
    course, tmp_path, monkeypatch, no_real_data
):
    monkeypatch.setattr("course.kernel.confinement.confinement_problem", lambda: "Unsafe here.")
    demo = ("demo", "--lab", "birthweight")
    assert course(*demo, cwd=tmp_path)[0] == 0
    workspace = Workspace(tmp_path / "course-demo")
    marks = class_marks(workspace, "birthweight")
    (workspace.root / "deadlines.toml").write_text("# mine")
    files = {path: path.read_bytes() for path in files_under(workspace.root / "submitted")}

    status, printed = course(*demo, cwd=tmp_path)
    assert status == 0
    assert "made-up stand-ins" in printed
    assert class_marks(workspace, "birthweight") == marks
    assert (workspace.root / "deadlines.toml").read_text() == "# mine"

    # Code that somebody else put there is a stranger's, and is neither run nor replaced.
    changed = next(iter(files))
    files[changed] = files[changed].replace(b"Handed in", b"Changed")
    changed.write_bytes(files[changed])
    assert course(*demo, cwd=tmp_path) == (1, "Error: Unsafe here.\n")
    assert {path: path.read_bytes() for path in files} == files


def test_the_demo_keeps_out_of_a_real_workspace(course, workspace):
    status, printed = course("demo", ".", cwd=workspace.root)
    assert status == 1
    assert "must not be mixed with a made-up class" in printed
    assert not (workspace.root / "submitted").exists()


def test_a_made_up_class_is_distinct_and_repeatable(workspace):
    def hand_in(seed):
        students = made_up_class(workspace, "birthweight", 12, seed)
        folders = [workspace.submitted(student, "birthweight") for student in students]
        return [(folder / "birthweight.ipynb").read_bytes() for folder in folders]

    assert len(set(hand_in(1))) == 12
    assert hand_in(1) == hand_in(1) != hand_in(2)


def test_working_copies_are_never_overwritten(tmp_path, no_real_data):
    (copy,) = working_copies(tmp_path, "birthweight")
    assert (copy.is_new, copy.stand_in) == (True, True)
    handout, data = copy.notebook.read_bytes(), copy.notebook.with_name("Birthweight.csv")
    copy.notebook.write_text("my work")
    data.unlink()
    (copy,) = working_copies(tmp_path, "birthweight")
    assert (copy.is_new, copy.notebook.read_text(), data.exists()) == (False, "my work", True)

    old = copy.notebook.rename(copy.notebook.with_name("old.ipynb"))
    working_copies(tmp_path, "birthweight")
    assert (copy.notebook.read_bytes(), old.read_text()) == (handout, "my work")


@pytest.mark.real_data
def test_a_copy_begun_on_stand_ins_gets_no_real_data_mixed_in(tmp_path, monkeypatch):
    with monkeypatch.context() as without:
        without.setenv("COURSE_DATA", str(tmp_path / "nothing"))
        (copy,) = working_copies(tmp_path, "birthweight")
    copy.notebook.with_name("Birthweight.csv").unlink()
    (copy,) = working_copies(tmp_path, "birthweight")
    assert copy.stand_in
    assert not copy.notebook.with_name("Birthweight.csv").exists()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_course_lab_serves_the_working_copy(tmp_path):
    port = free_port()
    options = ["--no-browser", "--ip=127.0.0.1", f"--port={port}"]
    with jupyter_server(["course", "lab", "--lab", "colleges", *options], tmp_path) as address:
        page, _, token = address.partition("?")
        assert page.endswith("/lab/tree/colleges/colleges.ipynb")
        eventually(lambda: is_listening(port))
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"{page.replace('lab/tree', 'api/contents')}?{token}") as answer:
            cells = json.load(answer)["content"]["cells"]
    assert any("# YOUR CODE HERE" in cell["source"] for cell in cells)
    assert (tmp_path / "my-labs" / "colleges" / "colleges.ipynb").exists()
