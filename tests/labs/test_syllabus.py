"""The syllabus promises what the notebooks promise."""

import re
from pathlib import Path

import nbformat
import pytest

ROOT = Path(__file__).parents[2]
SYLLABUS = (ROOT / "docs" / "syllabus.md").read_text(encoding="utf-8")


def objectives(text):
    return re.findall(r"^- .*", text.replace("$R^2$", "R²"), re.MULTILINE)


@pytest.mark.parametrize("master", sorted(ROOT.glob("source/*/*.ipynb")), ids=lambda p: p.stem)
def test_time_and_objectives(master):
    title = nbformat.read(master, as_version=4).cells[0].source
    time = re.search(r"\*\*Time:\*\* ([^.,]+)", title)[1]
    assert re.search(rf"^\| \d \| `{master.stem}` \|.*\| {time} \|$", SYLLABUS, re.MULTILINE)
    section = SYLLABUS.split(f". `{master.stem}`\n")[1].split("\n## ")[0]
    assert objectives(section) == objectives(title) != []
