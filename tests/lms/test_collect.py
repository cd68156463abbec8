import os
import zipfile

import pytest

from course.deadlines import read_deadlines
from course.errors import CourseError
from course.files import files_under
from course.lms.collect import collect
from course.roster import class_list
from tests.lms.classroom import hand_in, notebook, scores, student, told
from tests.support.lms import (
    FILES,
    SYSTEMS,
    Student,
    blackboard_files,
    make_download,
    moodle_files,
    moodle_rows,
    write_rows,
    write_zip,
    zipped,
)

each_system = pytest.mark.parametrize("system", SYSTEMS)
ONE, TWO = notebook(1), notebook(2)


def take(office, files, sheet=None):
    return collect(office, "lines", write_zip(office.root.parent / "class.zip", files), sheet)


def kept(office):
    return {path.read_bytes() for path in office.root.rglob("*") if path.is_file()}


@each_system
def test_the_sheet_tells_missing_from_held(office, system):
    found = hand_in(office, system, [student(1, 1), Student(2, {"a.pdf": b"%PDF"}), Student(3)])
    assert found.system.lower() == system
    assert len(class_list(office, "lines")) == 3
    [(held, why), (missing, what)] = found.attention
    assert "02" in held and why.startswith("held: no notebook")
    assert "03" in missing and what.startswith("missing")


@each_system
def test_every_file_is_accounted_for(office, system):
    files = FILES[system]([student(1, 1), student(2, 2), student(3, 3)], "Lines")
    files |= {"__MACOSX/._x.ipynb": b"", ".DS_Store": b"", "index.html": b""}
    found = take(office, files)
    assert {*found.skipped, *(name for a in found.attempts for name in a.files)} == set(files)
    assert len(found.skipped) == 3


@pytest.mark.parametrize(
    ("name", "folder", "file"),
    [
        ("student01_1234_98765_lines.ipynb", "student01_1234", "lines.ipynb"),
        ("student01_late_1234_98765_lines-1.ipynb.json", "student01_1234", "lines-1.ipynb"),
        ("stüdent_02_LATE_1234_98765_1_2_x.ipynb", "stüdent_02_1234", "1_2_x.ipynb"),
        ("team_1_1234_98765_lines.ipynb", "team_1_1234", "lines.ipynb"),
        ("LATE_anon_x7Kp2_98765_lines.ipynb", "anon_x7Kp2", "lines.ipynb"),
        ("student01_1234_text.html", "student01_1234", "text.html"),
        ("wrapper/student01_1234_98765_A.IPYNB", "student01_1234", "A.ipynb"),
        ("Student 01_56_assignsubmission_file_/a.ipynb", "student-01_56", "a.ipynb"),
        ("Student 01_56_assignsubmission_file_a_b.ipynb", "student-01_56", "a_b.ipynb"),
        ("Stüdent 02_56__assignsubmission_file/x/a.ipynb", "student-02_56", "a.ipynb"),
        ("Student 01_56_assignsubmission_file\\a:b?.ipynb", "student-01_56", "a_b_.ipynb"),
        ("Default group_assignsubmission_file/a.ipynb", "default-group", "a.ipynb"),
        ("Lab_1_s01_attempt_2026-10-01-22-15-07_1_2_a.ipynb", "s01", "1_2_a.ipynb"),
    ],
)
def test_each_way_of_naming_a_file(office, name, folder, file):
    take(office, {name: ONE})
    assert files_under(office.root / "submitted") == [office.submitted(folder, "lines") / file]


@pytest.mark.parametrize(
    "names",
    [
        ("student-01.ipynb", "student-02.ipynb"),
        ("all/student-01_lines.ipynb", "all/Lines - student-02 (1).ipynb"),
        ("student-01/lines.ipynb", "student-02/work/mine.ipynb"),
        ("submitted/student-01/lines/lines.ipynb", "submitted/student-02/lines/lines.ipynb"),
    ],
)
@pytest.mark.parametrize("packed", [True, False])
def test_plain_files(office, tmp_path, names, packed):
    download = write_zip(tmp_path / "class.zip", dict(zip(names, (ONE, TWO), strict=True)))
    if not packed:
        zipfile.ZipFile(download).extractall(download := tmp_path / "folder")
    collect(office, "lines", download)
    assert scores(office) == {"student-01": 1, "student-02": 2}


def test_one_students_folder(office):
    take(office, {"student-01/lines/lines.ipynb": ONE, "student-01/curves/curves.ipynb": TWO})
    assert scores(office) == {"student-01": 1}


def test_dated_plain_files_are_not_taken_for_canvas(office):
    take(office, {"studenta_2026_10_x.ipynb": ONE, "studentb_2026_10_x.ipynb": TWO})
    assert sorted(scores(office).values()) == [1, 2]


def test_an_nbgrader_timestamp_is_kept_in_utc(office):
    stamp = b"2026-10-01 22:00:00 -0500"
    take(office, {"a/lines/lines.ipynb": ONE, "a/lines/timestamp.txt": stamp, "b/x.ipynb": TWO})
    text = (office.submitted("a", "lines") / "timestamp.txt").read_text()
    assert text == "2026-10-02 03:00:00 UTC\n"


@each_system
@pytest.mark.parametrize("packed", [True, False])
def test_a_student_cannot_hand_in_their_own_time(office, system, packed):
    files = {"lines.ipynb": ONE, "TimeStamp.txt": b"2020-01-01", "timestamp.txt": b"2020-01-01"}
    hand_in(office, system, [Student(1, {"a.zip": zipped(files)} if packed else files)])
    time = read_deadlines(office, "lines").submitted_at(*office.students("lines"))
    assert time is None or time.year == 2026


def test_accents_in_a_zip_that_does_not_declare_utf8(office, tmp_path):
    content = zipped({"stXXdent02_1002_5_lines.ipynb": ONE}).replace(b"XX", "ü".encode())
    (tmp_path / "class.zip").write_bytes(content)
    collect(office, "lines", tmp_path / "class.zip")
    assert scores(office) == {"stüdent02_1002": 1}


@each_system
def test_zips_inside_zips(office, system):
    own = zipped({"lines/inner.zip": zipped({"lines.ipynb": ONE}), "__MACOSX/._lines.ipynb": b""})
    files = FILES[system]([Student(1, {"work.zip": own}), student(2, 2)], "Lines")
    take(office, {"submissions.zip": zipped(files), "grades.csv": b""})
    assert sorted(scores(office).values()) == [1, 2]


def test_a_checkpoint_in_a_students_zip_reaches_the_grader(office):
    files = {"lines/lines.ipynb": ONE, "lines/.ipynb_checkpoints/lines-checkpoint.ipynb": TWO}
    hand_in(office, "blackboard", [Student(1, {"work.zip": zipped(files)})])
    folder = office.submitted("student-01", "lines")
    assert (folder / ".ipynb_checkpoints" / "lines-checkpoint.ipynb").read_bytes() == TWO


def test_a_canvas_file_name_cannot_claim_a_classmates_row(office, tmp_path):
    _, sheet = make_download(tmp_path, "canvas", [Student(1), Student(2)], "Lines")
    take(office, {"x_1777_500_y_1002_501_a.ipynb": ONE, "01student_1001_502_a.ipynb": TWO}, sheet)
    assert scores(office) == {"x_1777": 1, "01student_1001": 2}


def test_a_folder_of_downloads_is_not_a_class(office):
    inner = zipped(moodle_files([student(1, 1), student(2, 2)], "Lines"))
    with pytest.raises(CourseError, match="Collect that zip by itself"):
        take(office, {"a.zip": inner, "b.zip": inner})


@each_system
@pytest.mark.parametrize("with_sheet", [True, False])
def test_two_students_of_one_name(office, system, with_sheet):
    hand_in(office, system, [student(1, 1, last="X"), student(2, 2, last="X")], with_sheet)
    assert sorted(scores(office).values()) == [1, 2]


@each_system
@pytest.mark.parametrize("with_sheet", [True, False])
def test_collecting_again_loses_nothing(office, system, with_sheet):
    first, second = [student(1, 1), student(2, 5)], [student(1, 2, attempt=1)]
    outcomes = [
        hand_in(office, system, students, with_sheet).attempts[0].outcome
        for students in (first, first, second, first)
    ]
    assert outcomes == ["new", "unchanged", "replaced", "older"]
    assert sorted(scores(office).values()) == [2, 5]
    assert ONE in kept(office)


@each_system
def test_an_older_download_seen_for_the_first_time_does_not_win(office, system):
    hand_in(office, system, [student(1, 2, attempt=1)])
    assert "is newer, and stays" in told(hand_in(office, system, [student(1, 1)]))
    assert list(scores(office).values()) == [2]
    assert ONE in kept(office)


def test_without_a_worksheet_the_files_dates_order_moodle_downloads(office):
    name = "Student 01_5001_assignsubmission_file/lines.ipynb"
    take(office, {zipfile.ZipInfo(name, (2026, 10, 3, 9, 0, 0)): TWO})
    take(office, {zipfile.ZipInfo(name, (2026, 10, 1, 9, 0, 0)): ONE})
    assert list(scores(office).values()) == [2]


def test_new_work_does_not_take_its_time_from_an_old_worksheet(office):
    (office.root / "deadlines.toml").write_text('timezone = "UTC"')
    for score, attempt, day in [(1, 0, 1), (2, 0, None), (2, 2, 3)]:
        hand_in(office, "moodle", [student(1, score, attempt=attempt)])
        time = read_deadlines(office, "lines").submitted_at("student-01@example.org")
        assert (time and time.day) == day


@each_system
def test_a_sheet_given_later_adds_no_second_folder(office, system):
    for with_sheet in (False, True, False):
        hand_in(office, system, [student(1, 1), Student(2)], with_sheet)
    assert len(office.students("lines")) == 1
    assert len(class_list(office, "lines")) == 2


@each_system
@pytest.mark.parametrize("by_hand", [True, False])
def test_a_notebook_sent_in_place_of_a_pdf_survives(office, tmp_path, system, by_hand):
    pdf = [Student(1, {"lines.pdf": b"%PDF"})]
    hand_in(office, system, pdf)
    [name] = office.students("lines")
    if by_hand:
        (office.submitted(name, "lines") / "lines.ipynb").write_bytes(ONE)
    else:
        (tmp_path / "Student 01.ipynb").write_bytes(ONE)
        os.utime(tmp_path / "Student 01.ipynb", (1e9, 1e9))
        collect(office, "lines", tmp_path / "Student 01.ipynb")
    hand_in(office, system, pdf)
    assert scores(office) == {name: 1}
    (office.root / "deadlines.toml").write_text('timezone = "UTC"')
    assert bool(read_deadlines(office, "lines").submitted_at(name)) == (system != "canvas")


def test_work_placed_by_hand_is_kept_when_a_download_replaces_it(office):
    office.submitted("student-01", "lines").mkdir(parents=True)
    (office.submitted("student-01", "lines") / "lines.ipynb").write_bytes(ONE)
    hand_in(office, "canvas", [student(1, 2)])
    assert scores(office) == {"student-01": 2}
    assert ONE in kept(office)


def test_blackboards_latest_attempt_with_files_counts(office):
    attempts = [student(1, 2, attempt=1), student(1, 1)]
    files = blackboard_files(attempts, "Lab_1")
    files["Lab_1_student-01_attempt_2026-10-04-10-00-00.txt"] = b"Name: Student 01 (student-01)\n"
    assert "3 attempts" in told(take(office, files))
    assert scores(office) == {"student-01": 2}
    assert ONE in kept(office)
    stamp = office.submitted("student-01", "lines") / "timestamp.txt"
    assert stamp.read_text() == "2026-10-03 02:15:07 UTC\n"


def test_blackboards_receipt_is_trusted_over_file_names(office):
    receipt = (
        "Name: Student 01 (s_01)\r\nAssignment: Lab_1\r\n"
        "Date Submitted: Thursday, 1 October 2026 10:15:07 o'clock BST\r\n"
        "Files:\r\n\tOriginal filename: mine.ipynb\r\n\tFilename: Lab1_rewritten.ipynb\r\n"
    )
    take(
        office, {"Lab_1_s_01_attempt_2026-10-01-22-15-07.txt": receipt, "Lab1_rewritten.ipynb": ONE}
    )
    assert scores(office) == {"s_01": 1}
    assert str(read_deadlines(office, "lines").submitted_at("s_01")) == "2026-10-01 21:15:07+00:00"


def test_a_moodle_student_keeps_one_id_from_lab_to_lab(office, tmp_path):
    for lab, first_id in (("lines", 5000), ("curves", 8000)):
        students = [Student(1, {"a.ipynb": notebook(1, lab)})]
        download = write_zip(tmp_path / "a.zip", moodle_files(students, lab, first_id))
        sheet = write_rows(tmp_path / "a.csv", moodle_rows(students, lab, first_id))
        collect(office, lab, download, sheet)
    assert office.students("lines") == office.students("curves") == ["student-01@example.org"]


def test_canvas_names_revealed_later_go_to_the_anonymous_folder(office):
    take(office, {"anon_x7Kp2_5000010_lines.ipynb": ONE})
    hand_in(office, "canvas", [student(1, 1)])
    take(office, {"anon_x7Kp2_5000010_lines.ipynb": ONE})
    assert class_list(office, "lines") == {"anon_x7Kp2": "01, Student"}


def test_a_draft_and_a_file_left_out_of_the_zip_are_pointed_out(office):
    students = [student(1, 1, status="Draft (not submitted)"), Student(2, status="Submitted")]
    said = told(hand_in(office, "moodle", students))
    assert "01@example.org: a draft" in said
    assert "02@example.org: missing, though the sheet says submitted" in said


def test_the_wrong_download_or_sheet_changes_nothing(office, tmp_path):
    download, sheet = make_download(tmp_path, "moodle", [student(1, 1)], "Lines")
    _, canvas_sheet = make_download(tmp_path / "other", "canvas", [student(1, 1)], "Lines")
    write_rows(sheet, moodle_rows([student(1, 1)], "Curves", first_id=8000))
    for arguments, cause in [
        (("curves", download), "are for 'lines', not 'curves'"),
        (("lines", download, sheet), "another assignment"),
        (("lines", download, canvas_sheet), "from Moodle, but .* from Canvas"),
        (("lines", sheet), "not a zip"),
        (("lines", tmp_path / "absent.zip"), "no file or folder"),
        (("lines", tmp_path), "holds the workspace itself"),
        (("lines", write_zip(tmp_path / "empty.zip", {})), "holds no work"),
    ]:
        with pytest.raises(CourseError, match=cause):
            collect(office, *arguments)
    assert not (office.root / "submitted").exists()
