import csv
import io
import json
import zipfile

import pytest

from course.errors import CourseError
from course.lms.collect import collect
from course.lms.export import export_marks
from course.lms.upload import fill_sheet
from tests.lms.classroom import (
    MARK,
    hand_in,
    notebook,
    student,
    told,
    upload,
    uploaded,
    uploaded_marks,
)
from tests.support.lms import (
    ROWS,
    SYSTEMS,
    Student,
    canvas_rows,
    make_download,
    moodle_files,
    moodle_rows,
    write_rows,
    write_zip,
    zipped,
)

pytestmark = pytest.mark.usefixtures("no_kernels")
each_system = pytest.mark.parametrize("system", SYSTEMS)


def regrade(office, score):
    for path in (office.root / "submitted").rglob("*.ipynb"):
        path.write_bytes(notebook(score))


@each_system
@pytest.mark.parametrize("with_sheet", [True, False])
def test_each_mark_is_scaled_into_its_own_row(office, system, with_sheet):
    students = [
        *(student(1, 1.0025, last="X"), student(2, 0, last="X"), student(3, 10, first="Stüdent")),
        *(student(4, "unread"), Student(5, {"a.pdf": b"%PDF"}), Student(6)),
    ]
    hand_in(office, system, students, with_sheet)
    done = upload(office)
    marks = {"student-01": "2.01", "student-02": "0.00", "student-03": "20.00"}
    assert uploaded_marks(office, system) == marks
    left_out = [what.split(":")[0] for _, what in done.attention]
    assert left_out == ["left out, needs-marking", "left out, held", "left out, missing"]


@each_system
def test_work_placed_by_hand_is_matched_by_name_or_login(office, tmp_path, system):
    for score, name in enumerate(["STUDENT-01", "02, Stüdent", "Student X", "stranger"], 1):
        office.submitted(name, "lines").mkdir(parents=True)
        (office.submitted(name, "lines") / "lines.ipynb").write_bytes(notebook(score))
    students = [Student(1), Student(2), Student(3, last="X"), Student(4, last="X")]
    make_download(tmp_path / "in", system, students, "Lines")
    said = told(upload(office))
    assert uploaded_marks(office, system) == {"student-01": "2.00", "student-02": "4.00"}
    assert "Student X: left out: fits no single row" in said


@pytest.mark.parametrize(("separator", "is_told"), [("\t", True), (",", False)])
def test_blackboard_s_tabs_in_a_csv_file_are_pointed_out(office, tmp_path, separator, is_told):
    hand_in(office, "blackboard", [student(1, 1)])
    header = ["Last Name", "First Name", "Username", "Lines [Total Pts: 20 Score] |7"]
    sheet = tmp_path / "sheet.xls"
    sheet.write_text(separator.join(header) + "\n" + separator.join(["01", "S", "student-01", ""]))
    assert ("end --out in .xls" in told(upload(office, sheet))) == is_told


def test_two_folders_for_one_row_give_no_mark(office):
    hand_in(office, "canvas", [student(1, 1), student(2, 2)])
    office.submitted("student-01", "lines").mkdir(parents=True)
    (office.submitted("student-01", "lines") / "lines.ipynb").write_bytes(notebook(9))
    assert "Keep one" in told(upload(office))
    assert uploaded_marks(office, "canvas") == {"student-02": "4.00"}


@each_system
def test_another_mark_is_never_overwritten(office, system):
    standing = ["13.00", "EX", "N/A", "0", "10", ""]
    hand_in(office, system, [student(n, 5, mark=mark) for n, mark in enumerate(standing, 1)])
    assert told(upload(office)).count("the sheet already has") == 4
    assert uploaded_marks(office, system) == {"student-05": "10.00", "student-06": "10.00"}


@each_system
def test_our_own_earlier_mark_follows_a_regrade(office, tmp_path, system):
    hand_in(office, system, [student(1, 5), student(2, 6)])
    upload(office)
    regrade(office, 8)
    now = [student(1, 5, mark="10"), student(2, 6, mark="10")]
    make_download(tmp_path / "in", system, now, "Lines")
    assert "changed from 10, as exported before, to 16.00" in told(upload(office))
    assert uploaded_marks(office, system) == {"student-01": "16.00"}


@pytest.mark.parametrize(
    ("system", "title"), [("moodle", "Feedback comments"), ("blackboard", "Feedback to Learner")]
)
def test_a_comment_is_kept_and_never_fires(office, system, title):
    comments = ['See me,\n"soon"', "=1+1", "- too short"]
    hand_in(office, system, [student(n, 5, comment=text) for n, text in enumerate(comments, 1)])
    upload(office)
    written = [row[title] for row in uploaded(office, system).values()]
    assert written == ['See me,\n"soon"', " =1+1", " - too short"]


def test_our_own_blackboard_comment_follows_a_regrade(office, tmp_path):
    hand_in(office, "blackboard", [student(1, 5)])
    upload(office)
    comment = uploaded(office, "blackboard")["student-01"]["Feedback to Learner"]
    assert "5 / 10" in comment
    regrade(office, 8)
    now = [student(1, 5, mark="10.00", comment=f"<p>{comment}</p>")]
    make_download(tmp_path / "in", "blackboard", now, "Lines")
    upload(office)
    assert "8 / 10" in uploaded(office, "blackboard")["student-01"]["Feedback to Learner"]


def test_blackboards_comment_columns_are_added_if_absent(office, tmp_path):
    hand_in(office, "blackboard", [student(1, 5)])
    rows = [row[:-4] for row in ROWS["blackboard"]([student(1, 5)], "Lines")]
    assert "Include Comments" in told(upload(office, write_rows(tmp_path / "s.csv", rows)))
    [row] = uploaded(office, "blackboard", encoding="utf-8", delimiter=",").values()
    assert list(row)[6:8] == [MARK["blackboard"], "Grading Notes"]
    assert "5 / 10" in row["Feedback to Learner"]


@pytest.mark.parametrize("edit", [lambda row: row[::-1], lambda row: row[:-1]])
def test_blackboard_comments_parted_from_their_marks(office, tmp_path, edit):
    hand_in(office, "blackboard", [student(1, 5)])
    rows = map(edit, ROWS["blackboard"]([student(1, 5, comment="See me")], "Lines"))
    with pytest.raises(CourseError, match="comments could be lost"):
        upload(office, write_rows(tmp_path / "s.csv", rows))


def test_a_blackboard_username_gets_its_zeros_back(office, tmp_path):
    one = student(1, 5)
    one.login = "00123"
    download, sheet = make_download(tmp_path / "in", "blackboard", [one], "Lines")
    sheet.write_text(sheet.read_text("utf-16").replace("00123", "123"), "utf-16")
    collect(office, "lines", download, sheet)
    upload(office)
    assert uploaded_marks(office, "blackboard") == {"00123": "10.00"}


@each_system
@pytest.mark.parametrize("start", ["=", "+", "-", "@"])
def test_a_name_never_fires(office, tmp_path, system, start):
    name = f"{start}SUM(1)"
    hand_in(office, system, [student(1, 5, first=name, last=name)])
    upload(office)
    [row] = uploaded(office, system).values()
    assert row[MARK[system]] == "10.00"
    assert {cell[:2] for cell in row.values() if "SUM" in cell} == {f"'{start}"}


def test_the_plain_table(office, tmp_path):
    files = {"=1+1.ipynb": notebook(2.5), "01, Stüdent.ipynb": notebook(0), "b.pdf": b""}
    collect(office, "lines", write_zip(tmp_path / "class.zip", files))
    export_marks(office, "lines", tmp_path / "marks.csv")
    assert (tmp_path / "marks.csv").read_text("utf-8").splitlines() == [
        "student,status,auto_score,auto_max,score,max_score",
        '"01, Stüdent",graded,,,0,10',
        "'=1+1,graded,,,2.5,10",
        "b,held,,,,",
    ]


@pytest.mark.parametrize("with_sheet", [True, False])
def test_a_moodle_group_is_marked_once_for_all_its_members(office, tmp_path, with_sheet):
    # Team A's id is also the participant number of Student 03, who is in Team B.
    files = moodle_files([student(3, 1, group="Team A"), student(77, 2, group="Team B")], "")
    members = [Student(n, group=f"Team {team}") for n, team in enumerate("AABC", 1)]
    sheet = write_rows(tmp_path / "s.csv", moodle_rows(members, ""), "utf-8-sig")
    collect(office, "lines", write_zip(tmp_path / "a.zip", files), sheet if with_sheet else None)
    done = upload(office, sheet)
    assert office.students("lines") == ["team-a_5003", "team-b_5077"]
    marks = {"student-01": "2.00", "student-02": "2.00", "student-03": "4.00"}
    assert uploaded_marks(office, "moodle") == marks
    pages = [name.replace("lines.ipynb", "feedback.html") for name in files]
    assert zipfile.ZipFile(done.feedback_zip).namelist() == pages
    if with_sheet:
        export_marks(office, "lines", tmp_path / "marks.csv")
        rows = csv.DictReader((tmp_path / "marks.csv").read_text().splitlines())
        assert {row["student"][8:10]: row["score"] for row in rows} == (
            {"01": "1", "02": "1", "03": "2", "04": ""}
        )


def test_a_canvas_group_reaches_its_members_only_by_a_group_column(office, tmp_path):
    students = [student(1, 5, group="Team 1"), Student(2), Student(3)]
    assert "If that is a group" in told(hand_in(office, "canvas", students))
    upload(office)
    assert uploaded_marks(office, "canvas") == {"student-01": "10.00"}
    groups = ["Group", "", "", "Team 1", "Team 1", "Team 2", ""]
    rows = [
        [*row, group] for row, group in zip(canvas_rows(students, "Lines"), groups, strict=True)
    ]
    upload(office, write_rows(tmp_path / "s.csv", rows))
    assert uploaded_marks(office, "canvas") == {"student-01": "10.00", "student-02": "10.00"}


def test_anonymous_moodle_work_finds_its_row_once_names_are_shown(office, tmp_path):
    files = moodle_files([student(1, 5, group="Participant")], "")
    collect(office, "lines", write_zip(tmp_path / "a.zip", files))
    make_download(tmp_path / "in", "moodle", [Student(1)], "")
    upload(office)
    assert uploaded_marks(office, "moodle") == {"student-01": "10.00"}


@pytest.mark.parametrize("first_id", [8000, 5001])
def test_a_worksheet_from_another_assignment(office, tmp_path, first_id):
    students = [student(1, 1), student(2, 2)]
    hand_in(office, "moodle", students)
    with pytest.raises(CourseError, match="another assignment"):
        upload(office, write_rows(tmp_path / "s.csv", moodle_rows(students, "", first_id)))


def test_moodle_is_not_sent_what_it_would_skip(office, tmp_path):
    students = [student(1, 5), student(2, 11), student(3, 5)]
    hand_in(office, "moodle", students)
    rows = moodle_rows(students, "")
    rows[1][rows[0].index("Grade can be changed")] = "No"
    said = told(upload(office, write_rows(tmp_path / "s.csv", rows, "utf-8-sig")))
    assert "has locked" in said and "would skip 22.00" in said
    assert uploaded_marks(office, "moodle") == {"student-03": "10.00"}


def test_dates_that_moodle_may_misread_are_pointed_out(office, tmp_path):
    hand_in(office, "moodle", [student(1, 5)])
    assert not upload(office).notes
    rows = moodle_rows([student(1, 5)], "")
    rows[1][rows[0].index("Last modified (grade)")] = "02/10/2026 09:00"
    assert "rewritten the" in told(upload(office, write_rows(tmp_path / "s.csv", rows)))


def test_the_sheet_itself_is_never_the_output(office, tmp_path):
    hand_in(office, "canvas", [student(1, 1)])
    sheet = tmp_path / "in" / "grades.csv"
    before = sheet.read_bytes()
    with pytest.raises(CourseError, match="another name"):
        fill_sheet(office, "lines", sheet, tmp_path / "in" / ".." / "in" / "grades.csv")
    assert sheet.read_bytes() == before


def test_with_no_mark_ready_no_stale_upload_is_left(office):
    hand_in(office, "canvas", [student(1, 5)])
    upload(office)
    regrade(office, "unread")
    done = upload(office)
    assert "No mark is ready" in told(done)
    assert uploaded(office, "canvas") == {}
    assert zipfile.ZipFile(done.feedback_zip).namelist() == []


def canvas_sheet(folder, *titles, maximum="20"):
    columns = [f"{title} ({n})" for n, title in enumerate(titles, 1)]
    rows = [
        ["Student", "ID", "Section", *columns],
        ["    Points Possible", "", "", *[maximum] * len(titles)],
        ["01, Student", "1001", "A"],
    ]
    return write_rows(folder / "s.csv", rows)


@pytest.mark.parametrize(
    ("titles", "typed", "chosen"),
    [
        (["Lines quiz", "Lab 1: LINES"], "", "Lab 1: LINES"),
        (["Lab 1"], "", "Lab 1"),
        (["Lab 1", "Lab 2"], "lab 2", "Lab 2"),
        (["Lines", "Lab 2"], "2", "Lab 2"),
        (["Lab 1", "Lab 2"], "Lab 1 (1)", "Lab 1"),
    ],
)
def test_finding_the_column(office, tmp_path, titles, typed, chosen):
    hand_in(office, "canvas", [student(1, 1)])
    sheet = canvas_sheet(tmp_path, *titles)
    assert upload(office, sheet, typed).column == f"'{chosen}', out of 20"
    assert upload(office, sheet).column == f"'{chosen}', out of 20"


@pytest.mark.parametrize(
    "titles", [["Lab 1", "Lab 2"], ["Lines", "Lines"], ["Curves lab"], ["Lines quiz", "Lab 1"]]
)
def test_a_column_is_not_guessed(office, tmp_path, titles):
    hand_in(office, "canvas", [student(1, 1)])
    with pytest.raises(CourseError, match=f"--column 1 +{titles[0]}"):
        upload(office, canvas_sheet(tmp_path, *titles))


def test_blackboards_download_names_its_column(office, tmp_path):
    collect(office, "lines", *make_download(tmp_path / "in", "blackboard", [student(1, 1)], "Wk_3"))
    assert upload(office).column == "'Wk_3', out of 20"


@pytest.mark.parametrize("maximum", ["", "0.00", "1,000", "(read only)"])
def test_an_unusable_maximum(office, tmp_path, maximum):
    hand_in(office, "canvas", [student(1, 1)])
    with pytest.raises(CourseError, match="cannot be scaled"):
        upload(office, canvas_sheet(tmp_path, "Lines", maximum=maximum))


def test_canvas_feedback_has_the_latest_name_and_the_type_of_the_students_file(office):
    packed = Student(2, {"work.zip": zipped({"lines.ipynb": notebook(2)})})
    for attempt in (0, 1):
        files = {"lines.ipynb": notebook(1), "notes.pdf": b""}
        hand_in(office, "canvas", [Student(1, files, attempt=attempt), packed])
    with zipfile.ZipFile(upload(office).feedback_zip) as archive:
        first, second = archive.namelist()
        assert (first, second) == (
            "01student_1001_10000010_lines.ipynb",
            "02student_1002_5000020_work.zip",
        )
        assert json.loads(archive.read(first))["nbformat"] == 4
        assert zipfile.ZipFile(io.BytesIO(archive.read(second))).namelist() == [
            "lines-feedback.ipynb"
        ]


@pytest.mark.parametrize("system", SYSTEMS)
def test_plain_marks_replace_earlier_ones_but_never_the_sheet(office, tmp_path, system):
    hand_in(office, system, [student(1, 1)])
    sheet = office.root.parent / "in" / "grades.csv"
    before = sheet.read_bytes()
    with pytest.raises(CourseError, match="was left as it is"):
        export_marks(office, "lines", sheet)
    assert sheet.read_bytes() == before
    assert [export_marks(office, "lines", tmp_path / "marks.csv").written for _ in "12"] == [1, 1]
