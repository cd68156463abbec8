import re
from datetime import UTC, datetime, timedelta, timezone

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbgrader.utils import parse_utc

from course.deadlines import TEMPLATE, Lateness, read_deadlines
from course.errors import CourseError
from course.times import instant
from tests.lms.classroom import hand_in, notebook, student, told, upload, uploaded_marks
from tests.support.lms import Student

RULES = 'timezone = "America/Chicago"\n[lines]\ndue = "2026-10-01 22:00"\npercent_per_day = 10\n'


def write(office, text):
    (office.root / "deadlines.toml").write_text(text, "utf-8")


def stamped(office, stamp, name="student-01"):
    folder = office.submitted(name, "lines")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "lines.ipynb").write_bytes(notebook(8))
    (folder / "timestamp.txt").write_text(stamp, "utf-8")
    return read_deadlines(office, "lines")


@pytest.mark.parametrize(
    "stamp",
    [
        "2026-10-01 22:00:00 -0500",
        "2026-10-01T22:00:00-05:00",
        "2026-10-01 22:00:00.000000 CDT\n",
        "2026-10-02 03:00:00.000000 UTC",
        "\ufeff2026-10-02 03:00:00",
        "2026-10-02 05:00 UTC+2",
        "2026-10-02 08:30:00 +0530",
        "2026-10-02 00:00:00.000000 -03",
    ],
)
def test_a_timestamp_is_read_as_the_true_instant(office, stamp):
    write(office, RULES)
    deadlines = stamped(office, stamp)
    assert deadlines.submitted_at("student-01") == datetime(2026, 10, 2, 3, tzinfo=UTC)
    assert deadlines.lateness("student-01") is None


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.datetimes(datetime(2000, 1, 1), datetime(2099, 1, 1)), st.integers(-48, 56))
def test_any_offset_is_read_rightly(moment, quarters):
    moment = moment.replace(tzinfo=timezone(timedelta(minutes=15 * quarters)))
    assert instant(f"{moment:%Y-%m-%d %H:%M:%S.%f %z}", None) == moment


def test_nbgrader_reads_what_collect_writes(office):
    hand_in(office, "blackboard", [student(1, 1)])
    text = (office.submitted("student-01", "lines") / "timestamp.txt").read_text()
    assert parse_utc(text.strip()) == datetime(2026, 10, 2, 2, 15, 7)


@pytest.mark.parametrize(
    ("extra", "time", "percent"),
    [
        ("", "01 22:00:59", None),
        ("", "01 22:01:00", 10),
        ("", "02 22:00:00", 10),
        ("", "02 22:01:00", 20),
        ("", "30 22:00:00", 100),
        ("grace_minutes = 15", "01 22:15:00", None),
        ("grace_minutes = 15", "01 22:16:00", 10),
        ('percent_once = "5 %"', "01 23:00:00", 15),
        ('percent_once = "0.5%"', "01 23:00:00", 10.5),
        ("percent_once = 5", "01 23:00:00", 15),
        ('percent_at_most = "25"', "09 23:00:00", 25),
        ('timezone = "america/new york"', "01 21:30:00", 10),
    ],
)
def test_the_policy(office, extra, time, percent):
    write(office, RULES + extra)
    late = stamped(office, f"2026-10-{time} -0500").lateness("student-01")
    assert (late and late.percent) == percent


def test_there_is_no_penalty_unless_one_is_set(office):
    write(office, RULES.replace("percent_per_day = 10", ""))
    assert stamped(office, "2026-10-03 05:01").lateness("student-01") == Lateness(
        "Handed in 1 day 2 hours 1 minute after the deadline, 1 October 2026, 22:00 CDT. "
        "There is no penalty."
    )


def test_a_penalty_is_a_share_of_full_marks_and_stops_at_nothing():
    assert [Lateness("", 20).penalty(score, 50) for score in (40, 4, 0)] == [10, 4, 0]


def test_the_template_sets_nothing_until_its_lines_are_freed(office):
    write(office, TEMPLATE)
    assert stamped(office, "2026-10-03 12:00").lateness("student-01") is None
    write(office, re.sub(r"(?m)^# (?=[a-z\[\"])", "", TEMPLATE).replace("birthweight", "lines"))
    assert read_deadlines(office, "lines").lateness("student-01").percent == 20


@pytest.mark.parametrize(
    ("due", "utc"),
    [
        ("2026-10-01T22:00:00", "10-02 03:00"),
        ("2026-10-01 22:00:00+01:00", "10-01 21:00"),
        ('"1 Oct 2026 10pm"', "10-02 03:00"),
        ('"13/10/2026 22:00"', "10-14 03:00"),
        ('"2026-12-01 22:00 CST"', "12-02 04:00"),
        ('"2026-10-01 22:00 Europe/London"', "10-01 21:00"),
        ("2026-10-01", "10-02 04:59"),
    ],
)
def test_ways_of_typing_the_due_time(office, due, utc):
    write(office, RULES.replace('"2026-10-01 22:00"', due).replace("[lines]", "[Lines]"))
    assert f"{read_deadlines(office, 'lines').due:%m-%d %H:%M}" == utc


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("2026-10-01", "01/10/2026", "day cannot be told from the month"),
        ("2026-10-01", "1 October", "lacks the day, the month or the year"),
        ("2026-10-01", "soon", "not a date"),
        ("22:00", "22:00 IST", "which time zone IST"),
        ('timezone = "America/Chicago"', "", "has no time zone"),
        ("America/Chicago", "EST", "not a place's time zone"),
        ("[lines]", "[line]", "'line' is not a lab"),
        ("percent_per_day", "penalty", "unknown field `penalty`.*percent_per_day"),
        ("= 10", "= 110", "percent_per_day"),
        ("= 10", "= 0.1", "could mean 10% or 0.1%"),
        ("= 10", "= 10%", "line 4"),
        ("= 10", '= 10\nextensions = {a = "2025-10-08"}', "before the lab is due"),
    ],
)
def test_a_faulty_file_names_the_cause(office, old, new, cause):
    write(office, RULES.replace(old, new))
    with pytest.raises(CourseError, match=f"deadlines.toml.*{cause}"):
        read_deadlines(office, "lines")


@pytest.mark.usefixtures("no_kernels")
class TestWithADownload:
    @pytest.mark.parametrize("system", ["moodle", "blackboard"])
    @pytest.mark.parametrize("name", ["student-02", "Stüdent Two", " two, STUDENT "])
    def test_an_extension_by_any_name(self, office, system, name):
        students = [student(1, 8, attempt=2), student(2, 8, attempt=2, first="Stüdent", last="Two")]
        hand_in(office, system, students)
        write(office, f'{RULES}[lines.extensions]\n"{name}" = "2026-10-08"')
        upload(office)
        late = {"moodle": "10.00", "blackboard": "12.00"}[system]
        assert uploaded_marks(office, system) == {"student-01": late, "student-02": "16.00"}

    @pytest.mark.parametrize(
        ("name", "cause"), [("Student X", "could be student-01.* or student-02"), ("Y", "nobody")]
    )
    def test_a_name_that_is_not_one_students(self, office, name, cause):
        hand_in(office, "moodle", [student(1, 8, last="X"), Student(2, last="X")])
        write(office, f'{RULES}[lines.extensions]\n"{name}" = "2026-10-08"')
        with pytest.raises(CourseError, match=cause):
            read_deadlines(office, "lines")

    def test_with_no_class_list_a_misspelt_extension_stops_a_penalty_going_out(self, office):
        hand_in(office, "blackboard", [student(1, 8, attempt=2)], with_sheet=False)
        write(office, f'{RULES}[lines.extensions]\nstudnet-01 = "2026-10-08"')
        with pytest.raises(CourseError, match="names 'studnet-01'"):
            upload(office)

    def test_a_username_with_a_dot_needs_no_quotes(self, office):
        write(office, f'{RULES}[lines.extensions]\nstudent.one = "2026-10-08"')
        assert stamped(office, "2026-10-05 12:00", "student.one").lateness("student.one") is None

    def test_an_extension_granted_in_moodle_counts(self, office):
        status = "Submitted for grading - Extension granted until: Monday, 5 October 2026, 9:00 AM"
        write(office, RULES)
        hand_in(office, "moodle", [student(1, 8, attempt=2, status=status)])
        upload(office)
        assert uploaded_marks(office, "moodle") == {"student-01": "16.00"}

    def test_canvas_gives_no_time_and_none_is_invented(self, office):
        write(office, RULES)
        found = hand_in(office, "canvas", [student(1, 8, late=True), student(2, 8)])
        assert "No time of handing in is known for 01student_1001, so" in told(found)
        assert not list(office.root.rglob("timestamp.txt"))
        assert "No time of handing in" in told(upload(office))
        assert uploaded_marks(office, "canvas") == {"student-01": "16.00", "student-02": "16.00"}

        write(office, f'{RULES}[lines.handed_in]\n1001 = "2026-10-02 09:30"')
        assert "Canvas's own late policy" in told(upload(office))
        assert uploaded_marks(office, "canvas") == {"student-01": "14.00", "student-02": "16.00"}
