"""Filling in the instructor's own sheet, without harming what is in it."""

import re
from collections import defaultdict
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

import msgspec

from course.errors import CourseError
from course.files import write_atomically
from course.lms import blackboard, canvas, moodle
from course.lms.columns import choose_column, maximum
from course.lms.export import Export, final_marks, standing
from course.lms.returning import Return, add_feedback_text, write_feedback_zip
from course.lms.sheet import Column, Sheet
from course.lms.systems import read_sheet
from course.lms.table import Row, is_formula, number, tidy, write_table
from course.marks import Status, StudentMarks
from course.roster import Person, Roster, find_owners, load_roster
from course.workspace import Workspace

NO_MARK = {"", "-", "needs grading", "needs marking", "in progress"}


class Ledger(msgspec.Struct):
    """What earlier exports to one system wrote. That alone may be overwritten."""

    labs: dict[str, str] = {}
    """The lab last written to each column, by the column's id."""
    marks: dict[str, set[float]] = {}
    comments: dict[str, set[str]] = {}


def fill_sheet(
    workspace: Workspace, lab: str, sheet_path: Path, out: Path, column_name: str = ""
) -> Export:
    """Write the rows and the column that should change, and the feedback to go with them."""
    sheet, roster = read_sheet(sheet_path), load_roster(workspace, lab)
    if out.exists() and out.samefile(sheet_path):
        raise CourseError(
            f"--out would replace {sheet_path}, and the upload holds only this lab's marks. "
            "Give --out another name, such as upload.csv."
        )
    ledger_path = workspace.private / "exports" / f"{sheet.system.lower()}.json"
    ledger = Ledger()
    if ledger_path.exists():
        ledger = msgspec.json.decode(ledger_path.read_bytes(), type=Ledger)
    other_labs = [name for name in workspace.labs() if name != lab]
    hints = {hand_in.assignment for hand_in in roster.hand_ins.values()} - {""}
    column = choose_column(sheet, lab, other_labs, hints, ledger.labs, column_name)
    filler = Filler(sheet, column, maximum(sheet, column), _decimal_mark(sheet), ledger, lab)
    export = Export(column=f"'{column.title}', out of {filler.out_of:g}")
    returns = _match(sheet, roster, final_marks(workspace, lab, export), export)
    returns = [item for item in returns if filler.fill(item, export)]
    if not returns:
        export.notes.append(
            "No mark is ready yet, so there is nothing to upload. "
            f"Written answers and flags wait in `course mark {lab}`."
        )
    if sheet.system == blackboard.NAME:
        column = add_feedback_text(sheet, column, returns, ledger.comments, export)
    else:
        export.feedback_zip = out.with_name(f"{out.stem}-feedback.zip")
        write_feedback_zip(workspace, export.feedback_zip, returns, export)
    ledger.labs = {id_: name for id_, name in ledger.labs.items() if name != lab} | {column.id: lab}
    write_atomically(ledger_path, msgspec.json.encode(ledger))
    write_table(out, _upload_rows(sheet, column, returns), sheet.grid.form)
    export.written = len(returns)
    export.notes += _cautions(sheet, out, returns)
    export.attention.sort()
    return export


def _match(sheet: Sheet, roster: Roster, marks: list[StudentMarks], export: Export) -> list[Return]:
    """The rows that have exactly one submission, and that one graded."""
    handed_in = {m.student: m for m in marks if m.status != Status.MISSING}
    claims: dict[Person, list[str]] = defaultdict(list)
    for student, people in find_owners(handed_in, roster, list(sheet.rows)).items():
        if not people:
            export.attention.append((student, "left out: fits no single row of the sheet"))
        for person in people:
            claims[person].append(student)
    if handed_in and not claims:
        raise sheet.belongs_elsewhere()
    returns = []
    for person in sheet.rows:
        students = claims.get(person, [])
        if not students:
            export.attention.append((person.student, "left out, missing: Nothing was handed in."))
        elif len(students) > 1:
            advice = f"submitted/ has {' and '.join(students)} for them. Keep one"
            export.attention.append((person.student, f"left out: {advice}"))
        elif (own := handed_in[students[0]]).status != Status.GRADED:
            export.attention.append((own.student, f"left out, {standing(own)}"))
        else:
            returns.append(Return(person, own, roster.hand_ins.get(own.student)))
    return returns


@dataclass
class Filler:
    sheet: Sheet
    column: Column
    out_of: float
    decimal_mark: str
    ledger: Ledger
    lab: str

    def fill(self, item: Return, export: Export) -> bool:
        """Put one mark in its cell, unless somebody else's is there."""
        row, student = self.sheet.rows[item.person], item.marks.student
        mark = self._scaled(item.marks)
        standing = tidy(row[self.column.position])
        ours = self.ledger.marks.setdefault(f"{self.lab} {self.column.id} {item.person.key}", set())
        objection = ""
        if item.person.key in self.sheet.locked:
            objection = f"{self.sheet.system} has locked this mark"
        elif standing.casefold() not in NO_MARK and number(standing) not in {float(mark), *ours}:
            objection = f"the sheet already has '{standing}'. Clear that cell to give {mark}"
        elif self.sheet.system == moodle.NAME and not 0 <= mark <= self.out_of:
            objection = f"Moodle would skip {mark}, as it is not between 0 and {self.out_of:g}"
        if objection:
            export.attention.append((student, f"left out: {objection}"))
            return False
        if number(standing) not in (None, float(mark)):
            export.attention.append(
                (student, f"changed from {standing}, as exported before, to {mark}")
            )
        if item.hand_in and item.hand_in.draft:
            export.attention.append((student, "marked on a draft that was never submitted"))
        ours.add(float(mark))
        row[self.column.position] = str(mark).replace(".", self.decimal_mark)
        return True

    def _scaled(self, marks: StudentMarks) -> Decimal:
        if marks.score is None or not marks.max_score:
            raise CourseError(f"'{self.lab}' is worth no points. Give its tests some, and regrade.")
        exact = Decimal(f"{marks.score / marks.max_score * self.out_of:.8f}")
        return exact.quantize(Decimal("0.01"), ROUND_HALF_UP)


def _decimal_mark(sheet: Sheet) -> str:
    figures = [column.maximum for column in sheet.columns if sheet.system != blackboard.NAME]
    figures += [row[column.position] for row in sheet.rows.values() for column in sheet.columns]
    for text in (*figures, *(column.maximum for column in sheet.columns)):
        if found := re.fullmatch(r"\d+([.,])(\d\d?|\d{4,})", text.strip()):
            return found[1]
    return "," if sheet.grid.form.separator == ";" else "."


def _upload_rows(sheet: Sheet, column: Column, returns: list[Return]) -> list[Row]:
    """A blank or a stale mark elsewhere would be uploaded too, so the rest stays out."""
    positions = list(dict.fromkeys([*sheet.identity, column.position, *column.companions]))
    comments = {at for at in positions if at in sheet.comments or at in column.companions}
    students = [sheet.rows[item.person] for item in returns]
    if sheet.system == blackboard.NAME:
        for item, row in zip(returns, students, strict=True):
            if item.hand_in and item.hand_in.system == sheet.system and item.person.key.isdigit():
                row[sheet.key_position] = item.hand_in.download_name
    # A space defuses a comment as well as an apostrophe would, and the student never sees it.
    return [
        [f" {row[at]}" if at in comments and is_formula(row[at]) else row[at] for at in positions]
        for row in (sheet.grid.header, *sheet.preamble, *students)
    ]


def _cautions(sheet: Sheet, out: Path, returns: list[Return]) -> list[str]:
    form, notes = sheet.grid.form, []
    if out.suffix.lower() == ".xlsx":
        notes.append(f"{sheet.system} takes no .xlsx file. To upload, end --out in .csv.")
    elif sheet.system == moodle.NAME and (form.separator, form.encoding) != (",", "utf-8"):
        notes.append(
            f"Like your sheet, this is {form.encoding} separated by {form.separator!r}. Choose "
            "those on Moodle's upload page, or export again from a freshly downloaded worksheet."
        )
    elif sheet.system == blackboard.NAME and form.separator == "\t" and out.suffix == ".csv":
        notes.append(
            "Like your sheet, this is separated by tabs, and Blackboard expects commas in a "
            ".csv file. To upload, end --out in .xls."
        )
    if sheet.system == moodle.NAME and moodle.has_resaved_dates(sheet):
        notes.append(
            "A spreadsheet has rewritten the worksheet's dates, so Moodle may skip some marks "
            "as out of date. Export again from a freshly downloaded worksheet."
        )
    if sheet.system == canvas.NAME and any(item.marks.penalty for item in returns):
        notes.append("These marks include late penalties. Turn Canvas's own late policy off.")
    return notes
