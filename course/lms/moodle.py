"""Moodle: the "Download all submissions" zip and the offline grading worksheet."""

import re
from contextlib import suppress

from course.errors import CourseError
from course.lms.archive import Entry
from course.lms.attempt import Attempt
from course.lms.sheet import Column, Grid, Sheet, cells
from course.lms.table import Row, number, tidy
from course.roster import HandIn, Person, words
from course.times import day_comes_first, tidy_time

NAME = "Moodle"
HANDED_IN, MARKED = "Last modified (submission)", "Last modified (grade)"
COMMENTS = "Feedback comments"
LOGINS = ("Email address", "Username", "ID number")
TITLES = (
    *("Identifier", "Full name", *LOGINS, "Status", "Group", "Marker", "Grade", "Maximum Grade"),
    *("Scale", "Marking workflow state", "Grade can be changed", HANDED_IN, "Online text", MARKED),
    COMMENTS,
)
PREFIX = re.compile(r"((.*?)(?:_(\d+))?_+assignsubmission_[a-z]+_?)(.*)")
IDENTIFIER = re.compile(r"\D+?(\d+)")


def attempts(entries: list[Entry], people: list[Person]) -> list[Attempt]:
    found: dict[str, Attempt] = {}
    for entry in entries:
        for depth, part in enumerate(entry.parts):
            if "_assignsubmission_" not in part or not (name := PREFIX.fullmatch(part)):
                continue
            prefix, label, key, rest = name[1], name[2], name[3] or "", name[4]
            own_path = (*filter(None, [rest]), *entry.parts[depth + 1 :]) or (part,)
            hand_in = HandIn(
                system=NAME, key=key, label=label, download_name=prefix + ("" if rest else "/")
            )
            # A group's id may equal a participant's, so the number alone is not enough.
            student = _student(label, key)
            found.setdefault(student, Attempt(student, hand_in)).files[entry] = own_path
            break
    return list(found.values())


def _student(name: str, key: str) -> str:
    return "_".join(filter(None, ["-".join(words(name)) or "participant", key]))


def read_sheet(grid: Grid) -> Sheet | None:
    found = grid.find(*TITLES)
    if "Identifier" in found and "Scale" in found:
        raise CourseError(
            f"{grid.path}: this assignment is marked on a scale. In Moodle, set its grade type "
            "to Point, and download the worksheet again."
        )
    if not found.keys() >= {"Identifier", "Grade", "Maximum Grade"}:
        found = _find_by_content(grid)
        if not found:
            return None
    elif MARKED not in found:
        raise CourseError(f"{grid.path} lacks '{MARKED}', which Moodle needs. Download it again.")
    rows = [row for row in grid.rows() if IDENTIFIER.fullmatch(tidy(row[found["Identifier"]]))]
    maxima = {number(text): text for row in rows for text in cells(row, found, ["Maximum Grade"])}
    if len(maxima) > 1:
        raise CourseError(
            f"{grid.path}: the maximum grade differs from row to row "
            f"({' and '.join(list(maxima.values())[:2])}). Download the worksheet again."
        )
    grade = Column("", grid.header[found["Grade"]], found["Grade"], "".join(maxima.values()))
    titled = [position for position, title in enumerate(grid.header) if title.strip()]
    sheet = Sheet(NAME, grid, titled, [grade], comments=[found.get(COMMENTS, titled[-1])])
    times = _times(sheet, ["".join(cells(row, found, [HANDED_IN])) for row in rows])
    sheet.enrol([(_person(row, found, time), row) for row, time in zip(rows, times, strict=True)])
    sheet.locked = {
        person.key
        for person, row in sheet.rows.items()
        if words(*cells(row, found, ["Grade can be changed"]) or [""]) == ["no"]
    }
    return sheet


def _find_by_content(grid: Grid) -> dict[str, int]:
    """Headers follow the user's language, but the columns' order and contents do not."""
    width = len(grid.header)
    if width < 7 or re.search(r"\d", grid.header[0]) or not all(grid.header[:7]):
        return {}
    rows = [row for row in grid.below if len(row) >= 7 and any(row)]
    if len({re.sub(r"\d+$", "0", row[0]) for row in rows}) != 1:
        return {}
    if not IDENTIFIER.fullmatch(rows[0][0]):
        return {}
    columns = list(zip(*grid.rows(), strict=True))
    for at in range(width - 4, 2, -1):
        is_maximum = len(set(columns[at])) == 1 and number(columns[at][0])
        follows_marks = all(not cell or number(cell) is not None for cell in columns[at - 1])
        dated = [n for n in range(at + 2, width) if all(map(_may_be_time, columns[n]))]
        if is_maximum and follows_marks and len(dated) >= 2:
            found = {"Identifier": 0, "Grade": at - 1, "Maximum Grade": at, HANDED_IN: dated[0]}
            emails = [n for n in range(1, at - 1) if "@" in columns[n][0]]
            status = emails[0] + 1 if emails else at - 2
            found |= {"Status": status, "Group": min(status + 1, at - 2)}
            found |= {"Full name": 1} if status > 1 else {}
            return found | ({"Email address": emails[0]} if emails else {})
    return {}


def _may_be_time(cell: str) -> bool:
    return cell.strip() == "-" or bool(re.search(r"\d[:.]\d\d", cell))


def _times(sheet: Sheet, column: list[str]) -> list[str]:
    times, day_first, fault = [], day_comes_first(column), ""
    for text in column:
        try:
            if text not in ("", "-") and not re.search(r"\d:\d\d| \d\d?\.\d\d$", text):
                raise ValueError("it has no time of day")
            times.append("" if text in ("", "-") else tidy_time(text, day_first))
        except ValueError as error:
            times.append("")
            fault = f"'{text}' cannot be used, as {error}"
    if fault:
        sheet.notes.append(
            f"Some times in {sheet.grid.path} are left unknown: {fault}. For late penalties, "
            "collect with the worksheet as Moodle gave it, before a spreadsheet has saved it."
        )
    return times


def _person(row: Row, found: dict[str, int], time: str) -> Person:
    name, status, email = (
        "".join(cells(row, found, [title])) for title in ("Full name", "Status", "Email address")
    )
    identifier = tidy(row[found["Identifier"]])
    key = re.sub(r"\D", "", identifier)
    extension = ""
    for phrase in status.split(" - "):
        # The only date in a status is the end of an extension.
        if re.search(r"\d{4}", phrase):
            with suppress(ValueError):
                extension = tidy_time(re.sub(r"^\D*?: ", "", phrase))
    logins = cells(row, found, LOGINS)
    return Person(
        system=NAME,
        key=key,
        # The participant number changes from lab to lab; a login does not.
        student=logins[0].lower() if logins else _student(name, key),
        name=name,
        aliases=(identifier, *logins, *filter(None, [email.split("@")[0]])),
        groups=tuple(cells(row, found, ["Group"])),
        time=time,
        extension=extension,
        late="late" in words(status),
        draft="draft" in words(status),
        handed_in=status.casefold().startswith("submitted"),
    )


def has_resaved_dates(sheet: Sheet) -> bool:
    """Moodle spells out the month, and compares this date with its own on upload."""
    found = sheet.grid.find(MARKED)
    dates = (text for row in sheet.rows.values() for text in cells(row, found, found))
    return any(text[0].isdigit() for text in dates)
