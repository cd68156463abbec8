"""Confinement for another user, and for other ways of installing the course."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import venv
from pathlib import Path

import pytest

import course
from course.kernel import confinement_problem

pytestmark = pytest.mark.skipif(bool(confinement_problem()), reason="needs confinement")

PACKAGES = Path(course.__file__).parents[1]
LIBRARIES = sysconfig.get_path("purelib")
NOBODY = 65534


def as_ordinary_user():
    """A Python that a user other than root can run, and the options that run it as one."""
    if os.geteuid() != 0:
        return sys.executable, {}
    user = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
    for python in (sys.executable, f"/usr/bin/python{sysconfig.get_python_version()}"):
        try:
            subprocess.run([python, "-c", "import ctypes"], check=True, cwd="/", **user)
        except (OSError, subprocess.CalledProcessError):
            continue
        return python, user
    return pytest.skip("needs this version of Python where a user other than root can run it")


def test_confinement_holds_for_a_user_who_is_not_root():
    python, user = as_ordinary_user()
    here = Path(__file__).parent
    tests = [here / "test_confinement.py", here / "test_lifetime.py", here / "test_honest_code.py"]
    chosen = "test_confinement or awkward or seaborn or n_jobs or tempfile or python"
    with tempfile.TemporaryDirectory() as home:
        Path(home).chmod(0o777)
        path = os.pathsep.join([str(PACKAGES), LIBRARIES])
        done = subprocess.run(
            [python, "-m", "pytest", "-q", "-p", "no:cacheprovider", "-k", chosen, *tests],
            env={"HOME": home, "TMPDIR": home, "PATH": os.defpath, "PYTHONPATH": path},
            cwd=home,
            capture_output=True,
            text=True,
            **user,
        )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "skipped" not in done.stdout


def test_a_venv_that_is_the_workspace_opens_only_its_libraries(tmp_path):
    """The course is installed as a wheel would be, beside an editable library and its notes."""
    workspace, project = tmp_path / "workspace", tmp_path / "project"
    venv.create(workspace, symlinks=True)
    [site] = workspace.glob("lib/python*/site-packages")
    for name in ("course", "helpers"):
        shutil.copytree(PACKAGES / name, site / name)
    (site / "more.pth").write_text(f"{LIBRARIES}\n{project}\n{workspace / 'keys'}\n")
    secrets = [
        *(site / "course" / "solutions.ipynb", site / "helpers" / "__init__.py"),
        *(workspace / "nbgrader_config.py", workspace / "source" / "lab.ipynb"),
        *(workspace / "keys" / "lab.py", project / "notes.txt", workspace / "lib/data/real.csv"),
    ]
    for path in (*secrets, site / "installed.py", project / "editable" / "__init__.py"):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    cells = ["import installed, editable, sklearn.tree", "import os; os.environ['LMS_TOKEN']"]
    cells += [f"open({str(path)!r})" for path in secrets]
    script = f"""
from course.kernel import Session
from course.settings import Settings
with Session({{}}, Settings()) as session:
    print(*(getattr(session.run(cell).failure, "name", "ran") for cell in {cells!r}))
"""
    done = subprocess.run(
        [workspace / "bin" / "python", "-c", script],
        cwd=workspace,
        env={**os.environ, "LMS_TOKEN": "secret", "COURSE_DATA": str(workspace / "lib/data")},
        capture_output=True,
        text=True,
    )
    assert done.stdout.split() == ["ran", "KeyError", *["PermissionError"] * len(secrets)], done
