"""A class whose notebooks state their own marks, so that a mark can be traced to its row."""

import csv
import io
import json

from course.deadlines import read_deadlines
from course.lms.collect import collect
from course.lms.upload import fill_sheet
from course.marks import Status, StudentMarks
from course.roster import class_list
from tests.support.lms import FORMS, Student, make_download

KEY = {"canvas": "SIS Login ID", "moodle": "Email address", "blackboard": "Username"}
MARK = {
    "canvas": "Lines (456)",
    "moodle": "Grade",
    "blackboard": "Lines [Total Pts: 20 Score] |7002",
}


def notebook(score, lab="lines"):
    cell = {"metadata": {"nbgrader": {"grade_id": f"{lab}-test"}}}
    return json.dumps({"score": score, "cells": [cell]}).encode()


def student(number, score, **details):
    return Student(number, {"lines.ipynb": notebook(score)}, **details)


def scores(workspace):
    """What each folder's notebook says that it is worth, out of 10."""
    return {
        name: json.loads(path.read_bytes())["score"]
        for name in workspace.students("lines")
        for path in workspace.submitted(name, "lines").rglob("*.ipynb")
    }


def marks_as_written(workspace, lab):
    found, deadlines, marks = scores(workspace), read_deadlines(workspace, lab), []
    for name in sorted({*workspace.students(lab), *class_list(workspace, lab)}):
        details = {"status": Status.HELD if name in workspace.students(lab) else Status.MISSING}
        if found.get(name) == "unread":
            details = {"status": Status.NEEDS_MARKING, "score": 1, "max_score": 10}
        elif name in found:
            late = deadlines.lateness(name)
            penalty = late.penalty(found[name], 10) if late else 0
            details = {"status": Status.GRADED, "score": found[name] - penalty, "max_score": 10}
            details |= {"lateness": late, "penalty": penalty}
        marks.append(StudentMarks(student=name, lab=lab, **details))
    return marks


def hand_in(workspace, system, students, with_sheet=True):
    download, sheet = make_download(workspace.root.parent / "in", system, students, "Lines")
    return collect(workspace, "lines", download, sheet if with_sheet else None)


def upload(workspace, sheet=None, column=""):
    """Export, by default into the sheet of the last download."""
    folder = workspace.root.parent
    sheet = sheet or folder / "in" / "grades.csv"
    return fill_sheet(workspace, "lines", sheet, folder / "upload.csv", column)


def uploaded(workspace, system, **form):
    """The students' rows of the last upload, by login."""
    form = FORMS[system] | form
    text = (workspace.root.parent / "upload.csv").read_bytes().decode(form.get("encoding", "utf-8"))
    rows = csv.DictReader(io.StringIO(text, newline=""), delimiter=form.get("delimiter", ","))
    return {row[KEY[system]].split("@")[0]: row for row in rows if row[KEY[system]]}


def uploaded_marks(workspace, system, **form):
    return {
        login: mark
        for login, row in uploaded(workspace, system, **form).items()
        for title, mark in row.items()
        if title.strip().lower() == MARK[system].lower()
    }


def told(result):
    return "\n".join([*(f"{who}: {what}" for who, what in result.attention), *result.notes])
