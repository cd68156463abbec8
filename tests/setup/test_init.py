"""`course init` and `course data`."""

import re

import pytest

from course.deadlines import read_deadlines
from course.init import create_workspace
from course.settings import Settings, read_settings
from course.workspace import Workspace
from helpers import downloads
from tests.support.examples import REPOSITORY


def test_a_workspace_has_its_own_labs_keys_and_settings(course, tmp_path, no_real_data):
    status, printed = course("init", "my course", "--stand-in", cwd=tmp_path)
    assert status == 0
    assert "made-up stand-ins" in printed
    workspace = Workspace.find(tmp_path / "my course")
    assert workspace.labs() == REPOSITORY.labs()
    assert workspace.settings == Settings(stand_in=True)
    for lab in workspace.labs():
        assert [path.name for path in workspace.source(lab).iterdir()] == [f"{lab}.ipynb"]
        assert workspace.key(lab).is_file()
        assert read_deadlines(workspace, lab).due is None


def test_the_commented_settings_are_the_defaults(tmp_path):
    text = (REPOSITORY.root / "course.toml").read_text()
    uncommented, count = re.subn(r"(?m)^# (\w+ = )", r"\1", text)
    (tmp_path / "course.toml").write_text(uncommented)
    assert read_settings(tmp_path / "course.toml") == Settings()
    assert count == len(Settings.__struct_fields__) - 1 + len(Settings().limits.__struct_fields__)


def test_without_the_real_data_it_stops_and_names_the_ways(course, tmp_path, no_real_data):
    status, printed = course("init", "mine", cwd=tmp_path)
    assert status == 1
    for way in ("`course data`", "`course data FOLDER`", "COURSE_DATA", "--stand-in"):
        assert way in printed
    assert not (tmp_path / "mine").exists()


def test_it_never_overwrites(course, tmp_path):
    (tmp_path / "deadlines.toml").write_text("mine")
    status, printed = course("init", ".", "--stand-in", cwd=tmp_path)
    assert status == 1
    assert "deadlines.toml exists already" in printed
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {
        "deadlines.toml": "mine"
    }


def test_it_leaves_other_files_alone(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    create_workspace(tmp_path, stand_in=True)
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_a_folder_that_cannot_be_made(course, tmp_path):
    (tmp_path / "file").write_text("")
    status, printed = course("init", "file/mine", "--stand-in", cwd=tmp_path)
    assert status == 1
    assert printed.startswith(f"Error: {tmp_path}/file/mine: Not a directory.")


def test_a_folder_that_is_no_workspace(course, tmp_path):
    status, printed = course("release", cwd=tmp_path)
    assert status == 1
    assert "`course init DIR`" in printed


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(downloads, "cache_folder", lambda: tmp_path / "cache")
    return tmp_path / "cache"


@pytest.mark.real_data
def test_data_are_taken_from_a_folder(course, tmp_path, monkeypatch, request):
    folder = downloads.data_folder()
    cache = request.getfixturevalue("cache")
    monkeypatch.delenv("COURSE_DATA", raising=False)
    assert course("data", folder, cwd=tmp_path)[0] == 0
    assert {path.name for path in cache.iterdir()} == set(downloads.SOURCES)
    assert course("init", "mine", cwd=tmp_path)[0] == 0


def test_altered_data_are_refused(course, tmp_path, cache):
    (tmp_path / "Birthweight.csv").write_text("length\n20\n")
    status, printed = course("data", tmp_path, cwd=tmp_path)
    assert status == 1
    assert "Birthweight.csv has been altered" in printed
