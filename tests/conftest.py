"""Fixtures for all tests, and the rule for those that need the real data or a browser."""

import os
import shutil

import pytest

from course.workspace import Workspace


def have_real_data():
    from helpers.downloads import have_real_data

    return have_real_data()


def pytest_runtest_setup(item):
    if item.get_closest_marker("real_data") and not have_real_data():
        pytest.skip("needs the real data: run `course data`, or set COURSE_DATA to their folder")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """With COURSE_NO_SKIPS=1, as in CI, only the long sweeps may skip."""
    report = yield
    if report.skipped and os.environ.get("COURSE_NO_SKIPS") and not hasattr(report, "wasxfail"):
        reason = report.longrepr[-1]
        if "COURSE_THOROUGH" not in reason:
            report.outcome, report.longrepr = "failed", f"This test may not skip here. {reason}"
    return report


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    """A workspace with every lab released, on the real data if present. Do not change it."""
    from course.authoring.release import release_lab
    from course.init import create_workspace

    workspace = create_workspace(tmp_path_factory.mktemp("released"), not have_real_data())
    for lab in workspace.labs():
        release_lab(workspace, lab, review=False)
    return workspace


@pytest.fixture
def workspace(released, tmp_path):
    """A fresh copy of `released`."""
    return Workspace(shutil.copytree(released.root, tmp_path / "workspace"))


@pytest.fixture
def course(capsys, monkeypatch):
    """Runs `course ARGUMENTS` in this process, and gives its exit status and its output."""
    from course.cli import main

    def run(*arguments, cwd):
        monkeypatch.chdir(cwd)
        monkeypatch.setattr("sys.argv", ["course", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        printed = capsys.readouterr()
        return ending.value.code, printed.out + printed.err

    return run


@pytest.fixture
def no_real_data(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("COURSE_DATA", str(tmp_path_factory.mktemp("no-data")))
