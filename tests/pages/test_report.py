from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from course.labcheck.verdicts import Outcome, Verdict
from course.marks import Status, StudentMarks, TaskMarks
from course.pages import report
from course.pages.report import write_report
from course.pages.summary import PASTED, STOPPED, summarise
from course.results import TaskResult
from course.roster import Person, Roster, save_roster

LAB = "birthweight"


def read(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


def student(number, score, *verdicts, flag="", problems=()):
    result = TaskResult(
        id="sums",
        notebook=LAB,
        grade_id="sums-test",
        title="Sums",
        max_points=10,
        points=score,
        verdicts=verdicts,
        flag=flag,
        problems=problems,
    )
    return StudentMarks(
        student=f"student-{number:02}",
        lab=LAB,
        status=Status.NEEDS_MARKING if flag else Status.GRADED,
        auto_score=score,
        auto_max=10,
        score=score,
        max_score=10,
        tasks=(TaskMarks(result=result, score=score, waiting=bool(flag)),),
    )


def mistake(name, outcome=Outcome.MISTAKE):
    return Verdict("`sxx`", outcome, "Look again.", mistake=name)


def test_the_report_goes_from_attention_to_marks_to_mistakes(graded):
    absent = Person(system="Canvas", key="6", student="student-06", name="<b>Student 06</b>")
    save_roster(graded, LAB, Roster(people=[absent]))
    path = write_report(graded, [LAB])
    page = read(path)
    assert path == graded.root / "report-birthweight.html"
    headings = [heading.get_text() for heading in page.select("h2, h3")]
    assert headings[0] == "Who needs attention"
    assert headings[-3:] == ["Marks", "Success by task", "Commonest mistakes"]

    attention = {dt.text: dt.find_next("dd").text for dt in page.select(".attention dt")}
    assert list(attention) == ["1 held", "1 missing", "2 to mark"]
    assert "student-05" in attention["1 held"]
    assert "<b>Student 06</b>" in attention["1 missing"]

    [slip] = page.select(".mistake")
    assert "sxx = np.mean((x - mx) ** 2)" in slip.get_text()
    assert graded.root / slip.a["href"] == graded.feedback("student-02", LAB) / f"{LAB}.html"
    assert not page.select("script, link, [src]")


def test_a_report_on_all_labs_names_those_with_no_work_yet(graded):
    path = write_report(graded, graded.labs())
    assert path == graded.root / "report.html"
    assert "Nothing has been handed in for colleges" in read(path).get_text()


def test_a_long_list_of_flags_is_folded_and_none_is_lost(graded, monkeypatch):
    flagged = [student(number, 10, flag="May be <pasted>.") for number in range(10, 40)]
    monkeypatch.setattr(report, "class_marks", lambda *_: flagged)
    attention = read(write_report(graded, [LAB])).select_one(".attention")
    assert attention.dt.get_text() == "30 flagged"
    assert attention.summary.get_text() == "26 more"
    assert attention.get_text().count("May be <pasted>.") == 30


def test_mistakes_are_counted_once_a_student_and_not_when_they_followed_through():
    everyone = [
        student(1, 2, mistake("rare")),
        student(2, 2, mistake("common"), mistake("common")),
        student(3, 7, mistake("common"), mistake("rare", Outcome.FOLLOW_THROUGH)),
        student(4, 0, mistake("", Outcome.PASTED), mistake("", Outcome.WRONG)),
    ]
    found = summarise(LAB, everyone).mistakes
    assert [(m.name, m.students) for m in found] == [("common", 2), ("rare", 1), (PASTED, 1)]
    assert found[0].example.marks.student == "student-03"


def test_an_error_that_stops_several_students_is_a_common_mistake(graded, monkeypatch):
    stopped = mistake("", Outcome.NOT_REACHED)
    errors = ["A power is written `**`.", "A power is written `**`.", "One of a kind."]
    everyone = [student(10 + n, 0, stopped, problems=(e,)) for n, e in enumerate(errors)]
    monkeypatch.setattr(report, "class_marks", lambda *_: everyone)
    [shown] = read(write_report(graded, [LAB])).select(".mistake")
    assert shown.p.get_text() == "2 students"
    assert STOPPED in shown.h4.get_text()
    assert "A power is written **." in shown.get_text()


def test_held_students_are_never_counted_as_zeros():
    held = StudentMarks(student="student-09", lab=LAB, status=Status.HELD)
    summary = summarise(LAB, [student(1, 7), student(2, 0.1 + 4.1 + 2.8), student(3, 10), held])
    assert summary.bands() == [0, 0, 0, 0, 0, 0, 0, 2, 0, 1]
    assert summary.quartiles() == [70, 70, 85]
    assert summary.tasks[0].percent == 80


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.floats(-2, 15), min_size=1))
def test_every_graded_student_is_in_each_plot_once(scores):
    summary = summarise(LAB, [student(number, score) for number, score in enumerate(scores)])
    assert sum(summary.bands()) == summary.tasks[0].counts.total() == len(scores)
