"""A class graded as a whole: in parallel, interrupted, twice at once, and when things go wrong."""

import itertools
import json
import os
import random
import signal
import subprocess
import sys
import time

import msgspec
import psutil
import pytest
from typer.testing import CliRunner

from course.cli import app
from course.errors import CourseError
from course.grading import grader, writer
from course.grading.batch import grade_lab
from course.kernel import confinement
from course.marks import Status, class_marks
from course.settings import Settings
from tests.support.tiny_lab import (
    FULL,
    LAB,
    Notebook,
    grade,
    gradebook_rows,
    hand_in,
    mark_by_hand,
    solved,
)

COMMAND = [sys.executable, "-m", "course", "grade"]


def fill(workspace, count):
    """Right, mistaken, blank and unreadable in turn. Returns the marks that they deserve."""
    slip = solved(workspace, slope="slope = mean_y / mean_x")
    kinds = [(solved(workspace), FULL), (slip, 3), (Notebook(workspace), 0), (b"{", None)]
    deserved = {}
    for number, (content, score) in zip(range(count), itertools.cycle(kinds)):
        hand_in(workspace, f"student-{number:02}", content)
        deserved[f"student-{number:02}"] = score
    return deserved


def auto_scores(workspace):
    return {marks.student: marks.auto_score for marks in class_marks(workspace, LAB)}


def test_the_marks_are_the_same_with_one_job_two_jobs_and_cold_kernels(tiny):
    deserved = fill(tiny, 2)
    first = grade(tiny, jobs=1)
    assert auto_scores(tiny) == deserved
    assert grade(tiny, jobs=2, force=True) == first
    assert grade(tiny, jobs=2, force=True, settings=Settings(cold_kernels=True)) == first


def test_workers_that_cannot_be_forked_give_the_same_marks(tiny, monkeypatch):
    deserved = fill(tiny, 2)
    monkeypatch.setattr("course.grading.pool.can_fork", lambda: False)
    grade(tiny, jobs=1)
    assert auto_scores(tiny) == deserved


def grade_and_kill(workspace, rng):
    """Grade in a process that is killed a random time after its first result."""
    ready, signal_ready = os.pipe()
    if (pid := os.fork()) == 0:
        try:
            grade_lab(workspace, LAB, 2, on_progress=lambda *_: os.write(signal_ready, b"."))
        finally:
            time.sleep(60)
            os._exit(0)
    os.read(ready, 1)
    time.sleep(rng.uniform(0, 0.05))
    workers = psutil.Process(pid).children()
    os.kill(pid, signal.SIGKILL)
    os.waitpid(pid, 0)
    for descriptor in (ready, signal_ready):
        os.close(descriptor)
    return workers


def has_ended(process):
    for _ in range(2000):
        try:
            if process.status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.01)
    return False


def test_a_run_killed_twenty_times_ends_with_the_marks_of_an_unbroken_one(tiny, copy_of_tiny):
    unbroken, rng = copy_of_tiny(), random.Random(1)
    fill(unbroken, 4)
    grade(unbroken)
    expected = gradebook_rows(unbroken)
    size = 0
    for _ in range(20):
        # The class grows, so that there is always a run to kill.
        done = sum("course grade" not in marks.reason for marks in class_marks(tiny, LAB))
        size = max(size, done + 8)
        deserved = fill(tiny, size)
        workers = grade_and_kill(tiny, rng)
        assert all(map(has_ended, workers))
        assert all(score in (None, deserved[s]) for s, score in auto_scores(tiny).items())
    grade(tiny)
    assert auto_scores(tiny) == deserved
    assert gradebook_rows(tiny) == {
        (student, cell): row
        for number, student in enumerate(deserved)
        for (like, cell), row in expected.items()
        if like == f"student-{number % 4:02}"
    }
    assert all((tiny.feedback(student, LAB) / "tiny.html").exists() for student in deserved)


@pytest.mark.parametrize("step", ["write_atomically", "save_result"])
def test_a_run_cut_between_two_writes_is_not_believed(tiny, monkeypatch, step):
    hand_in(tiny, "student-01", solved(tiny))
    grade(tiny)
    mark_by_hand(tiny, "student-01", "explain", 2)
    hand_in(tiny, "student-01", Notebook(tiny))
    with monkeypatch.context() as patch:
        patch.setattr(writer, step, lambda *_: signal.raise_signal(signal.SIGINT))
        with pytest.raises(KeyboardInterrupt):
            grade(tiny)
    hand_in(tiny, "student-01", solved(tiny))
    assert auto_scores(tiny) == {"student-01": None}
    assert grade(tiny)["student-01"].score == FULL + 2


def test_two_runs_at_once_grade_each_student_once(tiny):
    deserved = fill(tiny, 8)
    runs = [
        subprocess.Popen(COMMAND, cwd=tiny.root, stdout=subprocess.PIPE, text=True) for _ in "ab"
    ]
    tables = [run.communicate()[0].splitlines()[1].split() for run in runs]
    assert [run.returncode for run in runs] == [0, 0]
    assert sorted(row[1] for row in tables) == ["0", "8"]
    assert auto_scores(tiny) == deserved
    assert len(gradebook_rows(tiny)) == 6 * 4


def test_a_run_with_nothing_to_do_imports_no_heavy_library(tiny):
    fill(tiny, 1)
    grade(tiny)
    script = (
        "import sys; from course.cli import app; "
        "app(['grade'], standalone_mode=False); print(*sys.modules)"
    )
    loaded = subprocess.check_output(
        [sys.executable, "-c", script], cwd=tiny.root, text=True
    ).split()
    assert "course.grading.batch" in loaded
    assert not {"numpy", "nbformat", "nbgrader", "sqlalchemy", "jinja2"} & set(loaded)


@pytest.mark.parametrize(
    ("fault", "reason"),
    [(lambda: 1 / 0, "ZeroDivisionError"), (lambda: os._exit(1), "died twice")],
    ids=["exception", "dead worker"],
)
def test_a_fault_in_the_grader_holds_one_student_until_the_next_run(
    tiny, monkeypatch, fault, reason
):
    deserved, find = fill(tiny, 3), grader.find_notebooks

    def faulty(folder, *rest):
        return fault() if folder.parent.name == "student-01" else find(folder, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(grader, "find_notebooks", faulty)
        assert reason in grade(tiny, jobs=2)["student-01"].reason
    assert auto_scores(tiny) == deserved | {"student-01": None}
    assert grade_lab(tiny, LAB).graded == ["student-01"]
    assert auto_scores(tiny) == deserved


def test_a_fault_in_storing_one_student_holds_only_that_student(tiny, monkeypatch):
    deserved, write = fill(tiny, 3), writer.write_feedback
    monkeypatch.setattr(
        writer, "write_feedback", lambda w, m: 1 / 0 if m.score == 3 else write(w, m)
    )
    assert "ZeroDivisionError" in grade(tiny)["student-01"].reason
    assert auto_scores(tiny) == deserved | {"student-01": None}


def test_names_that_are_not_text_do_not_stop_the_class(tiny):
    hand_in(tiny, os.fsdecode(b"st\xfcdent"), solved(tiny))
    hand_in(tiny, "student-01", solved(tiny), os.fsdecode(b"\xfcbung.ipynb"))
    marks = grade(tiny)
    assert marks["student-01"].auto_score == FULL
    assert "Rename its folder" in marks["st?dent"].reason


def test_a_folder_that_cannot_be_written_is_named(tiny):
    fill(tiny, 1)
    (tiny.root / "autograded").touch()
    with pytest.raises(CourseError, match=r"autograded.*cannot be written"):
        grade(tiny)


def test_a_raised_limit_lets_a_held_notebook_through(tiny):
    fill(tiny, 1)
    strict = msgspec.convert({"limits": {"notebook_file_mb": 0.001}}, Settings)
    assert grade(tiny, settings=strict)["student-00"].status is Status.HELD
    assert grade(tiny)["student-00"].auto_score == FULL


@pytest.fixture
def command(tiny, monkeypatch):
    monkeypatch.chdir(tiny.root)
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    return lambda *words: CliRunner().invoke(app, ["grade", *words], catch_exceptions=False)


def test_without_confinement_nothing_runs_until_the_instructor_opts_in(tiny, command, monkeypatch):
    fill(tiny, 1)
    monkeypatch.setattr(confinement, "confinement_problem", lambda: "No confinement here.")
    with pytest.raises(CourseError, match="No confinement here"):
        command()
    assert gradebook_rows(tiny) == {}
    assert command("--allow-unconfined").exit_code == 0
    (tiny.root / "course.toml").write_text("allow_unconfined = true")
    assert command("--force").exit_code == 0
    assert auto_scores(tiny) == {"student-00": FULL}


def test_the_summary_lists_who_is_held_as_plain_text_and_exits_0(tiny, command):
    assert "Nothing has been handed in" in command().output
    fill(tiny, 3)
    hand_in(tiny, "[red]x", json.dumps({}).encode(), "\x1b[2J.ipynb")
    result = command("tiny", "--jobs", "1")
    assert result.exit_code == 0
    assert result.output.splitlines()[1].split() == [
        "tiny",
        "4",
        "1",
        "2",
        "1",
        "0",
        "3.0",
        "/",
        "6",
    ]
    assert r"[red]x: '\x1b[2J.ipynb' cannot be read" in result.output
    assert command("--student", "student-01", "--force").output.splitlines()[1].split()[1] == "1"
    with pytest.raises(CourseError, match="Name a student as their folder is"):
        command("--student", "nobody")


def test_work_in_no_labs_folder_is_named(tiny, command):
    hand_in(tiny, "student-01", solved(tiny), lab="tiny lab")
    for name in ("loose.ipynb", ".DS_Store"):
        (tiny.root / "submitted" / name).touch()
    listed = " ".join(command().output.partition("in no lab's folder")[2].split())
    assert listed.startswith("submitted/loose.ipynb, submitted/student-01/tiny lab: Move it")
