"""The three commands, with real grading, from a download to what the system takes back."""

import json
import zipfile

import pytest
from typer.testing import CliRunner

from course.cli import app
from course.marks import Status, StudentMarks
from tests.lms.classroom import uploaded
from tests.support import tiny_lab
from tests.support.lms import FILES, FORMS, ROWS, SYSTEMS, Student, make_download

RULES = 'timezone = "America/New_York"\n[tiny]\ndue = "2026-10-02 22:00"\npercent_per_day = 25\n'


def course(*arguments):
    result = CliRunner().invoke(app, [str(a) for a in arguments], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def test_export_says_when_the_data_are_stand_ins(office, monkeypatch):
    marks = StudentMarks(student="student-01", lab="lines", status=Status.MISSING, stand_in=True)
    monkeypatch.setattr("course.lms.export.class_marks", lambda workspace, lab: [marks])
    monkeypatch.chdir(office.root)
    assert "stand-in data" in course("export", "lines", "--out", "marks.csv")


def feedback(system, office, students):
    """The text that each student gets back, in the order of the class."""
    if system == "blackboard":
        return [row["Feedback to Learner"] for row in uploaded(office, system).values()]
    names = list(FILES[system](students, "Tiny"))
    if system == "moodle":
        names = [name.rsplit("/", 1)[0] + "/feedback.html" for name in names]
    with zipfile.ZipFile(office.root.parent / "upload-feedback.zip") as archive:
        assert archive.namelist() == names
        texts = [archive.read(name).decode() for name in names]
    assert system == "moodle" or all(json.loads(text)["cells"] for text in texts)
    return texts


@pytest.mark.parametrize("system", SYSTEMS)
def test_from_download_to_upload(tmp_path, monkeypatch, system):
    office = tiny_lab.create(tmp_path / "office")
    monkeypatch.chdir(office.root)
    right = tiny_lab.solved(office).text().encode()
    wrong = tiny_lab.solved(office, slope="slope = 0").text().encode()
    students = [
        Student(1, {"tiny (1).ipynb": right}, last="X", late=True, attempt=1),
        Student(2, {"tiny.ipynb": wrong}, last="X"),
        Student(3, {"[red]\x1b[2J.pdf": b"%PDF"}, mark="3.00"),
        Student(4, mark="EX"),
    ]
    download, sheet = make_download(tmp_path, system, students, "Lab 1: Tiny")
    before = sheet.read_bytes()
    said = course("collect", "tiny", download, "--sheet", sheet)
    assert "3 new" in said and "[red]\\x1b[2J.pdf" in said
    course("grade", "tiny", "--jobs", "1")

    # The policy comes first and the written marks later, yet the penalty is on the final score.
    first, second = (s for s in office.students("tiny") if "03" not in s)
    times = f'[tiny.handed_in]\n"{first}" = "2026-10-02 22:15"' * (system == "canvas")
    (office.root / "deadlines.toml").write_text(RULES + times)
    export = ("export", "tiny", "--sheet", sheet, "--out", tmp_path / "upload.csv")
    assert course(*export).count("left out, needs-marking") == 2
    tiny_lab.mark_by_hand(office, first, "explain", 2, "Well put")
    tiny_lab.mark_by_hand(office, second, "explain", 1, "Which units")
    said = course(*export)
    assert "left out, held" in said and "left out, missing" in said

    originals = ROWS[system](students, "Lab 1: Tiny")
    rows = uploaded(office, system, **FORMS[system])
    assert list(rows) == ["student-01", "student-02"]
    for (login, row), mark in zip(rows.items(), ("15.00", "10.00"), strict=True):
        [original] = [line for line in originals if login in "".join(line)]
        was = dict(zip(originals[0], original, strict=True))
        changed = [cell for title, cell in row.items() if cell != was[title]]
        assert changed[0] == mark
        assert len(changed) == (3 if system == "blackboard" else 1)
        assert not any("Essay" in title for title in row)
    assert sheet.read_bytes() == before

    late, on_time = feedback(system, office, students[:2])
    assert "Well put" in late and "15 minutes after the deadline" in late
    assert "Which units" in on_time and "deadline" not in on_time

    course("export", "tiny", "--out", "marks.csv")
    header, *lines = (office.root / "marks.csv").read_text().splitlines()
    assert header == "student,status,auto_score,auto_max,score,max_score,means,spread,slope,explain"
    assert [line for line in lines if not line.endswith(",,,,,,,,")] == [
        f"{first},graded,6,6,6,8,2,1,3,2",
        f"{second},graded,3,6,4,8,2,1,0,1",
    ]
