import shutil
import subprocess
import sys

import nbformat
import pytest
from bs4 import BeautifulSoup
from msgspec.structs import replace

from course.deadlines import Lateness
from course.marks import Status, class_marks
from course.pages.feedback import (
    feedback_notebook,
    feedback_page,
    feedback_path,
    feedback_text,
    refresh_feedback,
    write_feedback,
)
from course.pages.work import read_work
from tests.support.browser import new_page

LAB = "birthweight"


def marks_of(workspace, student, lab=LAB):
    return next(marks for marks in class_marks(workspace, lab) if marks.student == student)


def read(workspace, student, lab=LAB):
    return BeautifulSoup(feedback_path(workspace, student, lab).read_text("utf-8"), "html.parser")


def section(page, title):
    return next(task for task in page.select(".task") if title in task.h2.get_text())


def every_form(workspace, marks):
    """The words of the page, the notebook and the text."""
    cells = feedback_notebook(workspace, marks).cells
    notebook = "".join(f"{cell.source}{cell.get('outputs', '')}" for cell in cells)
    pages = feedback_page(workspace, marks), notebook
    return [*(BeautifulSoup(p, "html.parser").get_text() for p in pages), feedback_text(marks)]


def test_a_slip_is_shown_with_its_code_its_hint_and_its_follow_through(graded_class):
    page, marks = read(graded_class, "student-02"), marks_of(graded_class, "student-02")
    sums = next(task for task in marks.tasks if task.result.id == "sums")
    shown = section(page, "The sums of squares").get_text()
    assert "2 / 3" in shown
    assert "sxx = np.mean((x - mx) ** 2)" in shown
    assert sums.result.verdicts[0].message.replace("`", "") in shown
    assert "Full marks by follow-through" in section(page, "The slope and the intercept").get_text()
    assert page.select_one(".score").get_text() == f"{marks.score:g} out of {marks.max_score:g}"
    assert "Stand-in data" in page.get_text()


def test_plots_tables_and_formulas_are_in_the_page_itself(graded_class):
    page = read(graded_class, "student-01")
    plot = section(page, "Plot weight against length").img
    assert plot["src"].startswith("data:image/png;base64,iVBOR")
    assert "Plot weight against length" in plot["alt"]
    assert "Birthweight" in section(page, "Load the data").select_one(".output table").get_text()
    assert section(page, "Say what it means").select_one(".prose math")
    assert not page.select("script, link, [src]:not([src^='data:'])")
    assert "One task is waiting for a marker" in page.get_text()


def test_a_blank_notebook_is_shown_no_solution_test_or_mark_scheme(graded_class):
    def lines(folder):
        cells = nbformat.read(folder / f"{LAB}.ipynb", as_version=4).cells
        return {line.strip("-* ") for cell in cells for line in cell.source.splitlines()}

    handout = "\n".join(lines(graded_class.release(LAB)))
    secrets = [s for s in lines(graded_class.source(LAB)) if len(s) > 15 and s not in handout]
    assert len(secrets) > 40
    for text in every_form(graded_class, marks_of(graded_class, "student-03")):
        assert [secret for secret in secrets if secret in text] == []
        assert "Mark scheme" not in text


def test_failed_hidden_asserts_give_nothing_away(graded_class):
    marks = marks_of(graded_class, "student-01", "plain")
    assert marks.auto_score == 0
    page, *others = every_form(graded_class, marks)
    assert "return x + 1" in page
    assert "quotes a hidden test" in page
    assert "secret" not in "".join([page, *others])


def test_nbgrader_generates_our_page(graded):
    ours = feedback_path(graded, "student-01", "plain").read_text("utf-8")
    shutil.rmtree(graded.root / "feedback")
    command = [sys.executable, "-m", "nbgrader", "generate_feedback", "plain"]
    subprocess.run(command, cwd=graded.root, check=True)
    assert feedback_path(graded, "student-01", "plain").read_text("utf-8") == ours


def test_a_held_student_is_shown_no_old_mark_and_none_of_the_instructors_advice(graded):
    (graded.submitted("student-02", LAB) / f"{LAB}.ipynb").write_text("{")
    refresh_feedback(graded, LAB)
    for student in ("student-02", "student-05"):
        for text in (
            read(graded, student).get_text(),
            *every_form(graded, marks_of(graded, student)),
        ):
            assert "This is not a zero" in text
            assert not [word for word in ("out of", "sxx", "course ", "submitted") if word in text]


def test_every_form_gives_lateness_repairs_and_comments_but_no_flag(graded_class):
    marks = marks_of(graded_class, "student-02")
    first = marks.tasks[0]
    first = replace(first, comment="Neat & <tidy>.", result=replace(first.result, flag="Copied?"))
    late = replace(
        marks,
        tasks=(first, *marks.tasks[1:]),
        lateness=Lateness("Two days late.", 20),
        penalty=7.2,
        notes=("A test cell was restored.",),
    )
    for text in every_form(graded_class, late):
        for words in ("Two days late.", "penalty of 7.2", "was restored", "Neat & <tidy>."):
            assert words in text
        assert "Copied?" not in text


def test_the_notebook_is_valid_and_cannot_pass_for_a_handout(graded_class):
    for marks in class_marks(graded_class, LAB):
        notebook = feedback_notebook(graded_class, marks)
        nbformat.validate(notebook)
        assert not any(cell.metadata for cell in notebook.cells)


def test_the_notebook_gives_formulas_as_they_were_typed(graded_class):
    _, notebook, _ = every_form(graded_class, marks_of(graded_class, "student-01"))
    assert r"As \hat\beta_1 > 0 and a<b, later babies are heavier." in notebook


def test_only_pages_that_are_absent_or_out_of_date_are_written(graded):
    def written():
        return {p.parts[-3]: p.stat().st_mtime_ns for p in graded.root.glob(f"feedback/*/{LAB}/*")}

    before, marks = written(), class_marks(graded, LAB)
    feedback_path(graded, "student-01", LAB).unlink()
    marks[1] = replace(marks[1], score=1)
    marks[4] = replace(marks[4], status=Status.MISSING)
    refresh_feedback(graded, LAB, marks)
    after = written()
    assert {s for s in after if after[s] != before[s]} == {"student-01", "student-02"}
    assert "student-05" not in after


def test_nbgraders_exchange_finds_its_receipts_and_no_stale_page(graded):
    marks, folder = marks_of(graded, "student-02"), graded.feedback("student-02", LAB)
    (graded.submitted("student-02", LAB) / "timestamp.txt").write_text("2026-10-01 12:00:00 UTC")
    shutil.copy(graded.masters(LAB)[0], graded.source(LAB) / "part2.ipynb")
    for name in ("part2.html", "own-notes.html"):
        (folder / name).write_text("earlier")
    page = write_feedback(graded, marks)
    assert (folder / "timestamp.txt").read_text() == "2026-10-01 12:00:00 UTC"
    assert (folder / "part2.html").read_bytes() == page.read_bytes()
    assert (folder / "own-notes.html").read_text() == "earlier"


def test_added_cells_go_with_the_task_that_they_stand_by(tmp_path):
    def cell(source, **metadata):
        return nbformat.v4.new_code_cell(source, metadata=metadata)

    def added(source):
        return cell(source, course={"added": True})

    cells = [
        added("name"),
        cell("worked"),
        added("before"),
        cell("answer", nbgrader={"solution": True}),
        cell("test", nbgrader={"grade": True, "grade_id": "one"}),
        added("after"),
        cell("worked"),
        added("stray"),
    ]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / "lab.ipynb")
    work = read_work([tmp_path / "lab.ipynb"])
    sources = [
        ["".join(cell["source"]) for cell in group]
        for group in (work.answers["lab", "one"].cells, work.other_cells)
    ]
    assert sources == [["before", "answer", "after"], ["name", "stray"]]


@pytest.mark.parametrize("student", ["student-02", "student-04"])
def test_the_page_fits_a_phone(browser, graded_class, student):
    with new_page(browser, viewport={"width": 360, "height": 700}) as page:
        page.goto(feedback_path(graded_class, student, LAB).as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") == 360
