"""Grading again: what is skipped, what is regraded, and what becomes of a person's marks."""

import shutil
from datetime import datetime

import pytest
from nbgrader.api import Gradebook
from nbgrader.utils import compute_checksum

from course.authoring import cells
from course.errors import CourseError
from course.grading.batch import grade_lab
from course.marks import Status, class_marks
from course.masters import read_masters
from course.results import result_path
from course.workspace import Workspace
from tests.support.tiny_lab import (
    FULL,
    KEY,
    LAB,
    SCHEME,
    Notebook,
    autograded_cells,
    grade,
    gradebook_rows,
    hand_in,
    mark_by_hand,
    master,
    publish,
    scores,
    solved,
)

STUDENT = "student-01"
WRONG = "slope = mean_x"


@pytest.fixture(scope="module")
def marked_once(copy_of_tiny):
    workspace = copy_of_tiny()
    hand_in(workspace, STUDENT, solved(workspace))
    grade(workspace)
    mark_by_hand(workspace, STUDENT, "explain", 1.5, "Give the units.")
    return workspace


@pytest.fixture
def marked(marked_once, tmp_path):
    """One student, graded, whose written answer has a mark of 1.5 and a comment."""
    return Workspace(shutil.copytree(marked_once.root, tmp_path / "marked"))


def standing(workspace):
    [marks] = class_marks(workspace, LAB)
    return marks


def regrade(workspace, notebook=None, **options):
    if notebook:
        hand_in(workspace, STUDENT, notebook)
    summary = grade_lab(workspace, LAB, **options)
    return summary.marks[0], [change.description for change in summary.changes]


def page(workspace):
    return (workspace.feedback(STUDENT, LAB) / f"{LAB}.html").read_text()


def test_nothing_is_regraded_when_nothing_changed_but_feedback_catches_up(marked):
    summary = grade_lab(marked, LAB)
    [marks] = summary.marks
    assert summary.graded == summary.changes == []
    assert (marks.status, marks.auto_score, marks.score) == (Status.GRADED, FULL, FULL + 1.5)
    assert "Give the units." in page(marked)


def test_a_resubmission_with_no_timestamp_is_regraded_and_keeps_its_manual_mark(marked):
    hand_in(marked, STUDENT, solved(marked, slope=WRONG))
    assert (standing(marked).status, standing(marked).score) == (Status.HELD, None)
    assert "run `course grade`" in standing(marked).reason
    marks, changes = regrade(marked)
    assert (marks.status, marks.score, marks.tasks[-1].comment) == (
        "graded",
        4.5,
        "Give the units.",
    )
    assert changes == ["6/6 → 3/6 (slope 3/3 → 0/3)"]


def test_a_changed_answer_is_marked_afresh_and_its_old_mark_is_never_lost(marked):
    old = (
        'The answer has changed since it was given a mark of 1.5 and the comment "Give the units.".'
    )
    marks, changes = regrade(marked, solved(marked, explain="A new answer."))
    assert (marks.status, marks.tasks[-1].score, marks.tasks[-1].comment) == (
        "needs-marking",
        None,
        "",
    )
    assert changes == [marks.reason] == [f"explain: {old}"]
    assert "Give the units" not in page(marked)
    assert regrade(marked, force=True) == (marks, [])
    marks, _ = regrade(marked, solved(marked))
    assert (marks.status, marks.score) == (Status.GRADED, FULL + 1.5)


def test_a_corrupt_resubmission_is_held_and_the_marks_return_with_the_file(marked):
    marks, changes = regrade(marked, solved(marked).text().encode()[:900])
    assert (marks.status, marks.score, changes) == (Status.HELD, None, ["6/6 → held"])
    assert gradebook_rows(marked) == {}
    assert "Give the units" not in page(marked)
    assert grade_lab(marked, LAB).graded == []
    marks, changes = regrade(marked, solved(marked))
    assert (marks.status, marks.score, changes) == (Status.GRADED, FULL + 1.5, ["held → 6/6"])


def test_an_override_of_a_test_follows_the_code_that_it_was_given_for(marked):
    regrade(marked, solved(marked, slope=WRONG))
    mark_by_hand(marked, STUDENT, "slope-test", 1, "Nearly.")
    marks, _ = regrade(marked, solved(marked, slope=WRONG, spread="spread = len"))
    assert (scores(marks)["slope"], marks.tasks[2].comment, marks.auto_score) == (1, "Nearly.", 2)
    marks, _ = regrade(marked, solved(marked))
    assert (scores(marks)["slope"], marks.tasks[2].comment) == (3, "")
    assert marks.reason == "slope: The answer has changed since it was given a mark of 1."


@pytest.mark.parametrize("score", [None, 2], ids=["resolved", "marked"])
def test_a_flag_waits_for_a_person_and_stays_settled(marked, score):
    notebook = solved(marked)
    notebook.pop("slope")
    assert regrade(marked, notebook)[0].status is Status.NEEDS_MARKING
    assert gradebook_rows(marked)[STUDENT, "slope-test"] == (0, None, True)
    mark_by_hand(marked, STUDENT, "slope-test", score)
    for marks in (standing(marked), regrade(marked, force=True)[0]):
        assert (marks.status, scores(marks)["slope"]) == (Status.GRADED, score or 0)


def test_a_mended_key_regrades_lists_the_changes_and_keeps_manual_marks(marked):
    marked.key(LAB).write_text(KEY.replace("df.y.mean()", "df.y.median()"))
    assert "The lab has changed" in standing(marked).reason
    marks, changes = regrade(marked)
    assert (marks.score, changes) == (FULL + 0.5, ["6/6 → 5/6 (means 2/2 → 1/2)"])


def test_a_broken_key_holds_the_class_until_it_is_mended(marked):
    marked.key(LAB).write_text(KEY.replace("df.y.mean()", "df.z.mean()"))
    marks, _ = regrade(marked)
    assert (marks.status, "tiny.py, line" in marks.reason) == (Status.HELD, True)
    marked.key(LAB).write_text(KEY)
    assert regrade(marked)[0].score == FULL + 1.5


def test_cells_can_be_added_removed_and_reweighted_after_marking(marked):
    without = master()
    without.cells[12:14] = cells.written("why", 1, "Why?", "Because.")
    publish(marked, without)
    marks, _ = regrade(marked)
    assert (marks.max_score, marks.tasks[-1].result.id, marks.tasks[-1].waiting) == (7, "why", True)
    reweighted = master()
    reweighted.cells[12:14] = cells.written("explain", 4, "What does the slope tell you?", SCHEME)
    publish(marked, reweighted)
    marks, _ = regrade(marked)
    assert (marks.score, marks.max_score) == (FULL + 1.5, FULL + 4)
    assert marks.reason == "explain: It was marked out of 2, not 4."
    assert {cell for _, cell in gradebook_rows(marked)} == {t.result.grade_id for t in marks.tasks}


@pytest.mark.parametrize("lost", ["autograded", "feedback", ".course", "gradebook.db"])
def test_what_was_deleted_is_rebuilt(marked, lost):
    path = marked.root / lost
    shutil.rmtree(path) if path.is_dir() else path.unlink()
    marks, _ = regrade(marked)
    by_hand = None if lost == "gradebook.db" else 1.5
    assert (marks.auto_score, scores(marks)["explain"]) == (FULL, by_hand)
    assert gradebook_rows(marked)[STUDENT, "explain"] == (None, by_hand, by_hand is None)
    assert autograded_cells(marked, STUDENT)
    assert "The slope" in page(marked)


def test_a_damaged_result_is_made_again(marked):
    result_path(marked, STUDENT, LAB).write_bytes(b"")
    assert regrade(marked)[0].score == FULL + 1.5


def test_a_damaged_gradebook_is_named_and_left_alone(marked):
    marked.gradebook.write_bytes(b"not a database" * 100)
    with pytest.raises(CourseError, match=r"gradebook\.db cannot be used.*move it aside"):
        grade(marked)
    assert marked.gradebook.read_bytes() == b"not a database" * 100


def test_lateness_uses_the_true_instant_and_the_final_score(marked):
    hand_in(marked, STUDENT, b"2026-10-01 22:00:00 -0500", "timestamp.txt")
    rules = 'timezone = "UTC"\n[tiny]\ndue = "2026-10-02 01:00"\npercent_once = 25'
    (marked.root / "deadlines.toml").write_text(rules)
    assert regrade(marked)[0].score == FULL + 1.5 - 2
    mark_by_hand(marked, STUDENT, "explain", 2)
    assert (standing(marked).score, standing(marked).auto_score) == (FULL, FULL)
    with Gradebook(f"sqlite:///{marked.gradebook}") as book:
        assert book.find_submission(LAB, STUDENT).timestamp == datetime(2026, 10, 2, 3)


def test_nbgrader_reads_our_gradebook_as_its_own(marked):
    hand_in(marked, "student-02", Notebook(marked))
    grade(marked)
    with Gradebook(f"sqlite:///{marked.gradebook}") as book:
        found = [book.find_submission(LAB, student) for student in (STUDENT, "student-02")]
        assert [(s.score, s.max_score, s.needs_manual_grade) for s in found] == [
            (FULL + 1.5, FULL + 2, False),
            (0, FULL + 2, False),
        ]
        assert book.find_comment("means", LAB, LAB, "student-02").comment == "No response."


def test_our_checksum_is_nbgraders(tiny):
    [ours] = read_masters(tiny, LAB)
    checksums = [cell.checksum(cell.source) for cell in ours.cells]
    assert checksums == [compute_checksum(cell) for cell in master().cells]
