"""The instructor's guide works as it is written."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.lms import Student, make_download

GUIDE = Path(__file__).parents[2] / "docs" / "instructors.md"


@pytest.mark.real_data
def test_a_week(released, tmp_path):
    handout = (released.release("birthweight") / "birthweight.ipynb").read_bytes()
    students = [Student(1, {"birthweight.ipynb": handout}), Student(7)]
    make_download(tmp_path / "Downloads", "blackboard", students, "Lab 1")
    text = GUIDE.read_text("utf-8")
    script = "".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL))
    [deadlines] = re.findall(r"```toml\n(.*?)```", text, re.DOTALL)
    script = script.replace("~/", f"{tmp_path}/").replace(
        "course collect", f"printf %s '{deadlines}' > deadlines.toml\ncourse collect", 1
    )
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=os.environ | {"PATH": path}, check=True)

    office = tmp_path / "regression"
    upload = (office / "upload.csv").read_text("utf-16")
    assert '"student-01"' in upload and "after the deadline" in upload
    assert "student-07,missing" in (office / "marks.csv").read_text()
    assert list(office.glob("report*.html"))
