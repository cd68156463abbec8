"""Made-up downloads and sheets, in the formats of Canvas, Moodle and Blackboard."""

import csv
import io
import re
import zipfile
from dataclasses import dataclass, field

SYSTEMS = ("canvas", "moodle", "blackboard")


@dataclass
class Student:
    number: int
    files: dict[str, bytes] = field(default_factory=dict)
    first: str = "Student"
    last: str = ""
    attempt: int = 0
    """Later attempts have greater numbers, and come a day apart."""
    late: bool = False
    group: str = ""
    status: str = ""
    mark: str = ""
    comment: str = ""

    def __post_init__(self):
        self.last = self.last or f"{self.number:02}"
        self.name = f"{self.first} {self.last}"
        self.login = f"student-{self.number:02}"


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def zipped(files):
    return write_zip(io.BytesIO(), files).getvalue()


def write_rows(path, rows, encoding="utf-8", **dialect):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def canvas_files(students, title):
    return {
        re.sub(r"\W", "", (s.group or s.last + s.first).lower())
        + f"{'_LATE' * s.late}_{1000 + s.number}_{5_000_000 * (1 + s.attempt) + 10 * s.number + n}"
        + f"_{name}": content
        for s in students
        for n, (name, content) in enumerate(s.files.items())
    }


def canvas_rows(students, title):
    return [
        [
            *("Student", "ID", "SIS User ID", "SIS Login ID", "Section"),
            *("Essay (455)", f"{title} (456)", "Current Score"),
        ],
        ["", "", "", "", "", "Manual Posting", "", ""],
        ["    Points Possible", "", "", "", "", "10.00", "20.00", "(read only)"],
        *(
            [
                *(f"{s.last}, {s.first}", str(1000 + s.number), f"S{s.number:04}", s.login),
                *("Statistics", "7.50", s.mark, "75.00"),
            ]
            for s in students
        ),
        ["Student, Test", "999", "", "0123abcd", "Statistics", "", "", ""],
    ]


def moodle_files(students, title, first_id=5000):
    return {
        f"{s.group or s.name}_{first_id + s.number}_assignsubmission_file/{name}": content
        for s in students
        for name, content in s.files.items()
    }


def moodle_rows(students, title, first_id=5000):
    groups = any(s.group for s in students)
    return [
        [
            *("Identifier", "Full name", "Email address", "Status", *["Group"] * groups, "Grade"),
            *("Maximum Grade", "Grade can be changed", "Last modified (submission)"),
            *("Last modified (grade)", "Feedback comments"),
        ],
        *(
            [
                *(f"Participant {first_id + s.number}", s.name, f"{s.login}@example.org"),
                s.status or ("Submitted for grading" if s.files else "No submission"),
                *[s.group] * groups,
                *(s.mark, "20.00", "Yes"),
                f"{_weekday(s)}, {1 + s.attempt} October 2026, 10:15 PM" if s.files else "-",
                *("-", s.comment),
            ]
            for s in students
        ),
    ]


def _weekday(student):
    return ("Thursday", "Friday", "Saturday", "Sunday")[student.attempt]


def blackboard_files(students, title):
    files = {}
    for s in students:
        prefix = f"{title}_{s.login}_attempt_2026-10-{1 + s.attempt:02}-22-15-07"
        listing = "".join(
            f"\tOriginal filename: {name}\n\tFilename: {prefix}_{name}\n\n" for name in s.files
        )
        if s.files:
            files[f"{prefix}.txt"] = (
                f"Name: {s.name} ({s.login})\nAssignment: {title}\n"
                f"Date Submitted: {_weekday(s)}, October {1 + s.attempt}, 2026 10:15:07 PM EDT\n"
                "Current Grade: Needs Grading\n\nSubmission Field:\nNo text.\n\n"
                f"Comments:\nNo comments.\n\nFiles:\n{listing}"
            ).encode()
        files |= {f"{prefix}_{name}": content for name, content in s.files.items()}
    return files


def blackboard_rows(students, title):
    return [
        [
            *("Last Name", "First Name", "Username", "Student ID", "Last Access", "Availability"),
            *("Total [Total Pts: up to 30 Score] |7000", "Essay [Total Pts: 10 Score] |7001"),
            f"{title} [Total Pts: 20 Score] |7002",
            *("Grading Notes", "Notes Format", "Feedback to Learner", "Feedback Format"),
        ],
        *(
            [
                *(s.last, s.first, s.login, f"S{s.number:04}", "2026-10-01 09:00:00", "Yes"),
                *("7.50", "7.50", s.mark or "Needs Grading" * bool(s.files)),
                *("", "", s.comment, "SMART_TEXT" * bool(s.comment)),
            ]
            for s in students
        ),
    ]


FILES = {"canvas": canvas_files, "moodle": moodle_files, "blackboard": blackboard_files}
ROWS = {"canvas": canvas_rows, "moodle": moodle_rows, "blackboard": blackboard_rows}
FORMS = {
    "canvas": {"lineterminator": "\n"},
    "moodle": {"encoding": "utf-8-sig", "lineterminator": "\n"},
    "blackboard": {"encoding": "utf-16", "delimiter": "\t", "quoting": csv.QUOTE_ALL},
}


def make_download(folder, system, students, title):
    """Write `submissions.zip` and `grades.csv` into `folder`, and return both paths."""
    folder.mkdir(parents=True, exist_ok=True)
    return (
        write_zip(folder / "submissions.zip", FILES[system](students, title)),
        write_rows(folder / "grades.csv", ROWS[system](students, title), **FORMS[system]),
    )


def students_from(workspace, lab):
    """A student for each folder under `submitted/`, handing in its notebooks."""
    return [
        Student(n, {p.name: p.read_bytes() for p in workspace.submitted(s, lab).glob("*.ipynb")})
        for n, s in enumerate(workspace.students(lab), 1)
    ]
