"""Feedback in the form that each system takes back."""

import hashlib
import html
import io
import json
import re
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from course.errors import CourseError
from course.lms import blackboard, moodle
from course.lms.export import Export
from course.lms.sheet import Column, Sheet
from course.marks import StudentMarks
from course.pages.feedback import feedback_notebook, feedback_path, feedback_text
from course.roster import HandIn, Person, words
from course.workspace import Workspace


class Return(NamedTuple):
    """One row's mark, on its way back."""

    person: Person
    marks: StudentMarks
    hand_in: HandIn | None


def write_feedback_zip(
    workspace: Workspace, path: Path, returns: list[Return], export: Export
) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}")
    with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for item in {item.marks.student: item for item in returns}.values():
            page = feedback_path(workspace, item.marks.student, item.marks.lab)
            if item.person.system == moodle.NAME:
                archive.write(page, _moodle_prefix(item) + "feedback.html")
            elif file := _canvas_file(workspace, item):
                archive.writestr(*file)
            else:
                advice = f"Canvas has no notebook of theirs to answer. Send {page} yourself"
                export.attention.append((item.marks.student, advice))
    draft.replace(path)


def _moodle_prefix(item: Return) -> str:
    if item.hand_in and item.hand_in.system == moodle.NAME:
        return item.hand_in.download_name
    name = " ".join(words(item.person.name)) or "Participant"
    return f"{name}_{item.person.key}_assignsubmission_file_/"


def _canvas_file(workspace: Workspace, item: Return) -> tuple[str, bytes] | None:
    """Canvas shows it under the name of the student's own file, so it must be of that type."""
    name = item.hand_in.download_name if item.hand_in else ""
    if ".ipynb" not in name.lower() and not name.lower().endswith(".zip"):
        return None
    notebook = json.dumps(feedback_notebook(workspace, item.marks), indent=1).encode()
    if not name.lower().endswith(".zip"):
        return name, notebook
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(f"{item.marks.lab}-feedback.ipynb", notebook)
    return name, content.getvalue()


def add_feedback_text(
    sheet: Sheet, column: Column, returns: list[Return], sent: dict[str, set[str]], export: Export
) -> Column:
    """Fill Blackboard's comment columns, adding them if need be. `sent` holds our earlier ones."""
    first_marks = min(other.position for other in sheet.columns)
    astray = any(at < first_marks for at in sheet.grid.find(*blackboard.COMMENTS).values())
    if astray or len(column.companions) not in (0, len(blackboard.COMMENTS)):
        raise CourseError(
            f"{sheet.grid.path}: the columns {', '.join(blackboard.COMMENTS)} must all follow "
            "their column of marks, or comments could be lost. Download the sheet again."
        )
    if not column.companions:
        width = len(sheet.grid.header)
        sheet.grid.header.extend(blackboard.COMMENTS)
        for row in sheet.rows.values():
            row.extend([""] * len(blackboard.COMMENTS))
        column = replace(column, companions=tuple(range(width, len(sheet.grid.header))))
        export.notes.append(
            "The sheet came without comments, so the upload may replace any that Blackboard "
            'holds for this column. To keep those, download with "Include Comments".'
        )
    _, _, text_at, format_at = column.companions
    for item in returns:
        row, ours = (
            sheet.rows[item.person],
            sent.setdefault(f"{column.id} {item.person.key}", set()),
        )
        if row[text_at].strip() and _gist(row[text_at]) not in ours:
            export.attention.append((item.marks.student, "the sheet's own comment was kept"))
            continue
        row[text_at] = html.escape(feedback_text(item.marks)).replace("\n", "<br>")
        row[text_at] = row[text_at].encode("ascii", "xmlcharrefreplace").decode()
        row[format_at] = "HTML"
        ours.add(_gist(row[text_at]))
    return column


def _gist(comment: str) -> str:
    """A hash of a comment's words, which outlasts the system's tidying of its HTML."""
    text = html.unescape(re.sub("<[^<>]*>", " ", comment))
    return hashlib.sha256(" ".join(words(text)).encode()).hexdigest()[:16]
