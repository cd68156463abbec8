"""The course installed outside the checkout, in an environment that is not on PATH.

To stay offline, the new environment borrows this one's other packages.
"""

import csv
import html
import os
import site
import sys
import sysconfig
import venv
import zipfile

import pytest

from course.authoring.notebooks import grade_id, read_master, to_bytes
from course.demo.students import Pupil
from course.files import write_atomically
from course.results import load_result
from course.workspace import Workspace
from tests.support.examples import REPOSITORY
from tests.support.shell import code_blocks, copy_of_repository, run, run_script

LABS = REPOSITORY.labs()
TOOLS = {"PATH": os.environ["PATH"]}


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """A copy that has been used as a workspace, so that data lie beside its notebooks."""
    folder = copy_of_repository(tmp_path_factory.mktemp("checkout") / "regression")
    (folder / "source" / LABS[0] / "labcheck").mkdir(exist_ok=True)
    for staged in ("data.csv", "checks.json", "labcheck/probe.py"):
        (folder / "source" / LABS[0] / staged).write_text("staged")
    return folder


def install(requirement, folder):
    """Returns the new environment's folder of programs."""
    venv.create(folder, symlinks=True)
    packages = sysconfig.get_path("purelib", "venv", {"base": folder, "platbase": folder})
    (folder / packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--ignore-installed"]
    python = folder / "bin" / "python"
    run(python, "-m", "pip", "install", *offline, requirement, cwd=folder, env=TOOLS)
    found = run(
        python,
        "-c",
        "import course, helpers; print(*course.__path__, *helpers.__path__)",
        cwd=folder,
    )
    assert found.split() == [f"{packages}/course", f"{packages}/helpers"]
    return python.parent


@pytest.fixture(scope="module")
def wheel(checkout, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, cwd=checkout)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def programs(wheel, tmp_path_factory):
    return install(wheel, tmp_path_factory.mktemp("environment"))


def test_the_wheel_carries_the_notebooks_and_config_but_no_staged_data(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
    assert {name.removeprefix("course/shipped/") for name in names if "/shipped/" in name} == {
        "course.toml",
        "nbgrader_config.py",
        *(f"source/{lab}/{lab}.ipynb" for lab in LABS),
    }
    assert {name.split("/")[0] for name in names if ".dist-info" not in name} == {
        "course",
        "helpers",
    }
    tables = {name.rpartition("/")[2] for name in names if name.endswith(".csv")}
    assert tables == {"colleges.csv", "plants.csv"}


def test_the_demo_runs_from_the_wheel(programs, tmp_path, no_real_data):
    # The README's test runs the whole demo, so one lab is enough here.
    labs = LABS if os.environ.get("COURSE_THOROUGH") else ["colleges"]
    printed = run(programs / "course", "demo", *["--lab", *labs] * (labs != LABS), cwd=tmp_path)
    assert "This demo uses made-up stand-ins" in printed
    assert printed.split()[-1] == str(next((tmp_path / "course-demo").glob("report*.html")))
    for lab in labs:
        with (tmp_path / "course-demo" / "marks" / f"{lab}.csv").open() as marks:
            first = next(csv.DictReader(marks))
        assert float(first["auto_score"]) == float(first["auto_max"]) > 0


def test_the_demo_runs_from_a_git_url(checkout, tmp_path):
    identity = ["-c", "user.name=student-01", "-c", "user.email=student-01@example.org"]
    for command in (
        ["init"],
        ["add", "."],
        [*identity, "commit", "--no-gpg-sign", "-m", "Add all"],
    ):
        run("git", *command, cwd=checkout, env=TOOLS)
    programs = install(f"git+{checkout.as_uri()}", tmp_path / "environment")
    printed = run(programs / "course", "demo", "--lab", "birthweight", cwd=tmp_path)
    assert printed.split()[-1].endswith(".html")
    assert load_result(Workspace(tmp_path / "course-demo"), "student-01", "birthweight").tasks


def test_following_the_authoring_guide(programs, tmp_path):
    run(programs / "course", "init", "--stand-in", "mine", cwd=tmp_path)
    workspace, lab = Workspace(tmp_path / "mine"), "week-5"
    (workspace.root / "course.toml").write_text("allow_unconfined = true")
    for kind, text in code_blocks(REPOSITORY.root / "docs" / "authoring.md"):
        if kind == "sh":
            if text.startswith("course grade"):
                hand_in_two_slips(workspace, lab)
            assert "Note:" not in run_script(text, programs, cwd=workspace.root)
        elif kind == "python key":
            workspace.key(lab).write_text(f"{workspace.key(lab).read_text()}\n\n{text}")
        elif name := {"markdown question": "predict-prompt", "python solution": "predict"}.get(
            kind
        ):
            master = read_master(workspace.masters(lab)[0])
            next(cell for cell in master.cells if grade_id(cell) == name).source = text.strip()
            workspace.masters(lab)[0].write_bytes(to_bytes(master))

    def outcome(student):
        tasks = {task.id: task.points for task in load_result(workspace, student, lab).tasks}
        page = (workspace.feedback(student, lab) / f"{lab}.html").read_text(encoding="utf-8")
        return (tasks["slope"], tasks["predict"]), html.unescape(page)

    points, feedback = outcome("student-01")
    assert points == (2, 0)
    assert "The line does not start from zero." in feedback
    points, feedback = outcome("student-02")
    assert points == (0, 2)
    assert "The two columns have changed places." in feedback
    assert "Your method is right" in feedback


def hand_in_two_slips(workspace, lab):
    pupil = Pupil(workspace, lab)
    for student, slip in {
        "student-01": {"predict": "height_100 = slope * 100"},
        "student-02": {"slope": "slope = df.water.cov(df.height) / df.height.var()"},
    }.items():
        notebook = to_bytes(pupil.notebook(student, pupil.model | slip))
        write_atomically(workspace.submitted(student, lab) / pupil.file_name, notebook)
