"""Damage done to a notebook's cells. Each case is one student in a class that is graded once."""

import nbformat
import pytest
from nbgrader.nbgraderformat import MetadataValidator
from nbgrader.utils import determine_grade, is_grade

from course.marks import Status
from tests.support.tiny_lab import (
    ANSWERS,
    FULL,
    LAB,
    SCHEME,
    Notebook,
    autograded_cells,
    grade,
    hand_in,
    master,
    publish,
    scores,
    solved,
)

STUB = "# YOUR CODE HERE"
PLACEHOLDER = "YOUR ANSWER HERE"
WRITTEN = ANSWERS["explain"]
REPAIRED, UNREPAIRED = {}, {}


def repaired(note=""):
    """A kind of damage after which a solved notebook keeps every mark and its written answer."""
    return lambda damage: REPAIRED.setdefault(damage.__name__, (damage, note))


def case(damage):
    UNREPAIRED[damage.__name__] = damage


def halves(name, at):
    lines = ANSWERS[name].splitlines()
    return "\n".join(lines[:at]), "\n".join(lines[at:])


@repaired("copied or split")
def answer_copied(nb):
    nb.copy("means", after="means")


@repaired("copied or split")
def check_copied(nb):
    nb.copy("means-test", after="slope")


@repaired("copied or split")
def answer_split(nb):
    nb["means"]["source"], rest = halves("means", 3)
    nb.copy("means", after="means", source=rest)


@repaired("copied or split")
def function_split(nb):
    nb["spread"]["source"], rest = halves("spread", 3)
    nb.copy("spread", after="spread", source=rest)


@repaired()
def function_split_into_a_plain_cell(nb):
    nb["spread"]["source"], rest = halves("spread", 3)
    nb.add(rest, after="spread")


@repaired("copied or split")
def halves_swapped(nb):
    first, nb["slope"]["source"] = halves("slope", 2)
    nb.copy("slope", after="slope", source=first)


@repaired("elsewhere")
def second_half_at_the_top(nb):
    nb["slope"]["source"], rest = halves("slope", 2)
    nb.add(rest, after="data")


@repaired("copied or split")
def failed_attempt_then_a_copy(nb):
    nb.copy("means", after="means")
    nb["means"]["source"] = "mean_x = oops("


@repaired("copied or split")
def blank_copy_after_the_answer(nb):
    stub = 'def spread(values):\n    """The largest value less the smallest."""\n    ' + STUB
    nb.copy("spread", after="spread", source=stub)


@repaired("copied or split")
def answer_cell_pasted_as_the_start_of_another(nb):
    nb["slope"]["source"] = STUB
    nb.copy("means", after="slope", source=ANSWERS["slope"])


@repaired("elsewhere")
def answer_only_in_a_distant_copy(nb):
    nb.copy("spread", after="recap")
    nb["spread"]["source"] = ""


@repaired("type had been changed")
def answer_turned_to_markdown(nb):
    nb["means"].update(cell_type="markdown", source=f"```python\n{ANSWERS['means']}\n```")
    nb["slope"]["cell_type"] = "raw"
    nb["explain"]["cell_type"] = "code"


@repaired()
def flags_changed(nb):
    nb["means"]["metadata"]["nbgrader"].update(solution=False, locked=True, grade=True, points=50)
    nb["slope-test"]["metadata"]["nbgrader"].update(grade=False, points=50)
    nb["slope"]["metadata"]["tags"] = ["skip-execution"]


@repaired("missing")
def checks_and_locked_cells_deleted(nb):
    for name in ("setup", "data", "means-test", "slope-test", "explain-prompt"):
        nb.pop(name)


@repaired("cannot be changed")
def checks_and_locked_cells_edited(nb):
    nb["data"]["source"] = "df = None\nrows = 0"
    nb["setup"]["source"] = "raise SystemError"
    nb["means-test"]["source"] = "pass"


@repaired("moved")
def cells_moved(nb):
    nb.put(nb.pop("means-test"), after="title")
    nb.put(nb.pop("data"), after="recap")
    nb.put(nb.pop("means"), after="explain")


@repaired()
def cells_reversed(nb):
    nb.cells.reverse()


@repaired()
def metadata_stripped(nb):
    nb.strip(ids=False)


@repaired("hidden labels")
def metadata_and_ids_stripped(nb):
    nb.strip()


@repaired("hidden labels")
def stripped_and_renumbered_without_tests(nb):
    for name in ("means-test", "spread-prompt", "spread-test", "slope-test"):
        nb.pop(name)
    nb.strip()
    for number, cell in enumerate(nb.cells):
        cell["id"] = str(number)


@repaired("elsewhere")
def stripped_and_half_an_answer_put_in_the_place_of_another(nb):
    nb.put(nb.pop("spread"), after="recap")
    first, nb["slope"]["source"] = halves("slope", 1)
    nb.add(first, after="data")
    nb.pop("means-prompt")
    nb.strip()


@repaired("typed into")
def answers_typed_into_tests(nb):
    for name in ("means", "spread", "slope"):
        nb[f"{name}-test"]["source"] += "\n" + ANSWERS[name]
        nb[name]["source"] = STUB


@repaired("typed into")
def import_typed_into_a_locked_cell(nb):
    nb["setup"]["source"] += "\nimport statistics"
    nb["slope"]["source"] = "slope = statistics.linear_regression(x, y).slope"


@repaired("typed into")
def written_answer_typed_into_the_question(nb):
    nb["explain-prompt"]["source"] += "\n\n" + WRITTEN
    nb["explain"]["source"] = PLACEHOLDER


@case
def written_answer_as_a_comment_in_the_test_above(nb):
    nb["slope-test"]["source"] += f"\n# {WRITTEN}"
    nb["explain"]["source"] = PLACEHOLDER


@repaired("typed into")
def code_typed_into_the_question(nb):
    nb["slope-prompt"]["source"] += "\n" + ANSWERS["slope"]
    nb["slope"]["source"] = STUB


@repaired()
def function_written_above_its_stub(nb):
    nb.add(ANSWERS["spread"], after="spread-prompt")
    nb["spread"]["source"] = "\n".join([*ANSWERS["spread"].splitlines()[:2], f"    {STUB}"])


@repaired()
def later_cell_reuses_a_name(nb):
    nb.add("x = [0]", after="slope")


@repaired("merged")
def answer_merged_into_its_test(nb):
    nb.merge("means", "means-test", keep="means-test")


@repaired("merged")
def answer_merged_into_its_question(nb):
    nb.merge("slope-prompt", "slope", keep="slope-prompt")
    nb.merge("explain-prompt", "explain", "recap", keep="explain")


@repaired("merged")
def everything_merged(nb):
    nb.merge(*(cell["id"] for cell in nb.cells), keep="means")


@repaired("outside the answer cell")
def written_answer_in_a_new_cell(nb):
    nb["explain"]["source"] = PLACEHOLDER
    nb.add(WRITTEN, after="explain", kind="markdown")


@repaired("outside the answer cell")
def written_answer_in_a_code_cell_above(nb):
    nb["explain"]["source"] = PLACEHOLDER
    nb.add(f"# {WRITTEN}", after="explain-prompt")


@repaired()
def answer_below_its_test(nb):
    nb["means"]["source"] = STUB
    nb.add(ANSWERS["means"], after="means-test")


@repaired("elsewhere")
def helper_defined_at_the_end(nb):
    nb["slope"]["source"] = "slope = covariance(x, y) / covariance(x, x)"
    nb.add("def covariance(a, b):\n    return a.cov(b)", after="recap")


@repaired()
def odd_metadata(nb):
    nb["slope"]["metadata"]["nbgrader"].update(points=10**400, checksum=[], schema_version=99)
    nb["spread"].update(id=["x"], outputs="none", execution_count="*", attachments=3)
    nb["means"]["metadata"] = {"nbgrader": "yes", "tags": 7, "course": {"untouched": True}}
    nb.cells[0].update(metadata=None, source=None, cell_type={})
    nb.stored.update(metadata={"kernelspec": {"name": "ir"}}, nbformat="four")


@repaired()
def windows_line_ends_and_trailing_spaces(nb):
    for cell in nb.cells:
        cell["source"] = cell["source"].replace("\n", " \r\n").splitlines(keepends=True)
    nb.strip()


@repaired()
def failing_cells_added(nb):
    nb.add("1 / 0", after="means")
    nb.add("this is not Python", after="slope-prompt")


@case
def untouched(nb):
    pass


@case
def answer_deleted(nb):
    nb.pop("slope")


@case
def function_in_pieces_that_do_not_work(nb):
    nb["spread"]["source"], rest = halves("spread", 3)
    nb.copy("spread", after="recap", source=rest.replace("-", "+"))


@case
def slip_and_a_cell_pasted_for_scratch_work(nb):
    nb["means"]["source"] += "\nmean_y = 0"
    nb.copy("means", after="recap", source="df.describe()")


@case
def written_answer_far_away(nb):
    nb["explain"]["source"] = PLACEHOLDER
    nb.add("My answer is that the plants which had more water grew taller.", "data", "markdown")


@case
def written_answer_as_a_comment(nb):
    nb["explain"]["source"] = PLACEHOLDER
    nb["slope"]["source"] += f"\n# {WRITTEN}"


@case
def short_written_answer_at_the_end(nb):
    nb["explain"]["source"] = PLACEHOLDER
    nb.add(WRITTEN, "recap", "markdown")


@case
def import_in_a_later_answer(nb):
    nb["means"]["source"] = "x, y = df.x, df.y\nmean_x, mean_y = st.mean(x), st.mean(y)"
    nb["slope"]["source"] = "import statistics as st\nslope = st.linear_regression(x, y).slope"


@case
def put_right_at_the_end(nb):
    nb["slope"]["source"] = "slope = 1"
    nb.add("slope = y.cov(x) / x.var()", after="recap")


@case
def answered_in_another_cell_after_a_slip(nb):
    nb["means"]["source"] += "\noops\nslope = y.cov(x) / x.var()"
    nb["slope"]["source"] = STUB


@case
def task_skipped(nb):
    nb["spread"]["source"], nb["explain"]["source"] = "", PLACEHOLDER
    nb["slope"]["source"] = f"# Work out the slope of the line\n{ANSWERS['slope']}"
    nb.add("Handed in by student-01", "data", "markdown")


@case
def picture_as_the_answer(nb):
    nb["explain"]["source"] = "![](attachment:image.png)"
    nb["explain"]["attachments"] = {"image.png": {"image/png": "iVBORw0KGgo="}}


@pytest.fixture(scope="module")
def graded(copy_of_tiny):
    workspace = copy_of_tiny()
    for name, damage in ({k: v[0] for k, v in REPAIRED.items()} | UNREPAIRED).items():
        notebook = solved(workspace)
        damage(notebook)
        hand_in(workspace, name, notebook)
    hand_in(workspace, "blank", Notebook(workspace))
    return workspace, grade(workspace)


def written_answer(workspace, student):
    return next(
        cell.source for cell in autograded_cells(workspace, student) if cell.id == "explain"
    )


@pytest.mark.parametrize("student", REPAIRED)
def test_honest_damage_costs_nothing(graded, student):
    workspace, marks = graded[0], graded[1][student]
    assert (marks.auto_score, marks.auto_max, marks.max_score) == (FULL, FULL, FULL + 2)
    assert marks.reason == "explain: To be marked by hand."
    assert written_answer(workspace, student).strip() == WRITTEN
    assert REPAIRED[student][1] in " ".join(marks.notes)


def test_a_sound_notebook_has_no_notes(graded):
    assert graded[1]["untouched"].notes == graded[1]["blank"].notes == ()


def test_a_blank_scores_nothing_and_waits_for_nobody(graded):
    assert (graded[1]["blank"].status, graded[1]["blank"].score) == (Status.GRADED, 0)


def test_marks_that_may_be_lost_in_the_rebuilding_wait_for_a_person(graded):
    deleted, far = graded[1]["answer_deleted"], graded[1]["written_answer_far_away"]
    assert scores(deleted) == {"means": 2, "spread": 1, "slope": 0, "explain": None}
    assert "slope: The answer cell is missing" in deleted.reason
    assert far.status is Status.NEEDS_MARKING
    assert "added text elsewhere" in far.reason


@pytest.mark.parametrize(
    ("student", "reason"),
    [
        ("written_answer_as_a_comment", "explain: The cell is blank, but"),
        ("written_answer_as_a_comment_in_the_test_above", "explain: The cell is blank, but"),
        ("short_written_answer_at_the_end", "explain: The cell is blank, but"),
        ("import_in_a_later_answer", "means: The answer needs `st`"),
        ("put_right_at_the_end", "slope: A different version"),
        ("answered_in_another_cell_after_a_slip", "slope: The cell is blank, but"),
    ],
)
def test_work_in_the_wrong_place_is_not_marked_down_unseen(graded, student, reason):
    assert reason in graded[1][student].reason


def test_a_task_that_is_simply_skipped_waits_for_nobody(graded):
    marks = graded[1]["task_skipped"]
    assert (marks.status, marks.score) == (Status.GRADED, FULL - 1)


def test_only_an_answer_that_had_to_be_pieced_together_is_held_for_being_wrong(graded):
    pieced = graded[1]["function_in_pieces_that_do_not_work"]
    assert (pieced.status, "'spread' is in pieces" in pieced.reason) == (Status.HELD, True)
    assert scores(graded[1]["slip_and_a_cell_pasted_for_scratch_work"])["means"] == 1


def test_a_pasted_picture_reaches_the_marker(graded):
    assert "iVBORw0KGgo=" in written_answer(graded[0], "picture_as_the_answer")


def test_only_the_marker_sees_the_mark_scheme_and_flags(graded):
    workspace = graded[0]
    cells = autograded_cells(workspace, "answer_deleted")
    private = [cell.source for cell in cells if cell.metadata.get("course", {}).get("marker_only")]
    page = (workspace.feedback("answer_deleted", LAB) / f"{LAB}.html").read_text()
    for secret in (SCHEME, "on an older handout"):
        assert any(secret in source for source in private)
        assert secret not in page


def test_nbgrader_reads_every_rebuilt_notebook_and_finds_the_same_marks(graded):
    workspace, everyone = graded
    for student, marks in everyone.items():
        if marks.status is Status.HELD:
            continue
        notebook = nbformat.read(workspace.autograded(student, LAB) / f"{LAB}.ipynb", 4)
        nbformat.validate(notebook)
        MetadataValidator().validate_nb(notebook)
        points = [determine_grade(cell)[0] for cell in notebook.cells if is_grade(cell)]
        assert points == [task.result.points for task in marks.tasks], student


def test_a_handout_from_before_a_mend_is_marked_on_the_new_lab(tiny):
    finished, blank = solved(tiny), Notebook(tiny)
    mended = master()
    by_id = {cell.id: cell for cell in mended.cells}
    by_id["data"].source = 'df = pd.read_csv("tiny.csv")\ncount = len(df)'
    by_id["explain-prompt"].source = "What does the slope say about the plants?"
    by_id["explain"].source = "Two sentences:\n\n### BEGIN SOLUTION\nUp.\n### END SOLUTION"
    by_id["spread"].source = by_id["spread"].source.replace("less", "minus")
    mended.cells.remove(by_id["recap"])
    publish(tiny, mended)
    hand_in(tiny, "finished", finished)
    hand_in(tiny, "blank", blank)
    marks = grade(tiny)
    assert marks["finished"].auto_score == FULL
    assert [note[:18] for note in marks["finished"].notes] == ["The lab was mended"]
    assert (marks["blank"].status, marks["blank"].score) == (Status.GRADED, 0)
    assert not any(
        c.metadata.get("course", {}).get("added") for c in autograded_cells(tiny, "blank")
    )
