"""Canvas: the "Download Submissions" zip and the gradebook's export."""

import re
from collections import defaultdict
from typing import NamedTuple

from course.errors import CourseError
from course.lms.archive import Entry
from course.lms.attempt import Attempt
from course.lms.sheet import Column, Grid, Sheet, cells, whole_number
from course.lms.table import Row, number, tidy
from course.roster import HandIn, Person, spellings, words

NAME = "Canvas"
NAMES = ("Student", "LastName", "FirstName")
LOGINS = ("SIS User ID", "SIS Login ID", "Integration ID")
IDENTITY = (*NAMES, "ID", *LOGINS, "Root Account", "Section")
ANONYMOUS = re.compile(r"(late_)?(anon_[a-z\d]{5})_(\d+)_(.+)", re.IGNORECASE)
IDS = re.compile(r"(?=_([1-9]\d*)_(?:(\d+)_(.+)|((?:text|link)\.html))$)")
ASSIGNMENT = re.compile(r"(.+?) ?\((\d+)\)")


class FileName(NamedTuple):
    label: str
    late: bool
    user: str
    attachment: str
    own_name: str


def attempts(entries: list[Entry], people: list[Person]) -> list[Attempt]:
    known = {person.key for person in people}
    by_user = defaultdict(list)
    for entry in entries:
        if name := _read_name(entry.parts[-1], known):
            by_user[name.user].append((name, entry))
    # Plain files such as ann_2026_10_lab.ipynb have the same shape, but share their numbers.
    if any(len({name.label for name, _ in files}) > 1 for files in by_user.values()):
        return []
    return [_attempt(files) for files in by_user.values()]


def _read_name(text: str, known: set[str]) -> FileName | None:
    if found := ANONYMOUS.fullmatch(text):
        return FileName(found[2], bool(found[1]), found[2], found[3], found[4])
    names = []
    for ids in IDS.finditer(text):
        label, late = re.subn("_late$", "", text[: ids.start()], flags=re.IGNORECASE)
        # Past the first whole pair of ids, the name is the student's own to choose.
        if not re.search(r"_\d{3,}_\d+", label):
            names.append(FileName(label, bool(late), ids[1], ids[2] or "", ids[3] or ids[4]))
    # A group's name and the student's file name may hold numbers too, as in team_1_1234_98765_x.
    return max(names, key=lambda name: (name.user in known, len(name.user) > 2), default=None)


def _attempt(files: list[tuple[FileName, Entry]]) -> Attempt:
    def suits_feedback(file: tuple[FileName, Entry]) -> tuple[bool, bool, str]:
        name = file[0].own_name.lower()
        return ".ipynb" in name, name.endswith(".zip"), file[0].attachment.zfill(20)

    name, entry = max(files, key=suits_feedback)
    attachments = [file.attachment.zfill(20) for file, _ in files if file.attachment]
    hand_in = HandIn(
        system=NAME,
        key=name.user,
        label=name.label,
        download_name=entry.parts[-1],
        rank=max(attachments, default=""),
        late=any(file.late for file, _ in files),
    )
    student = name.label if is_anonymous(hand_in) else f"{name.label}_{name.user}"
    return Attempt(student, hand_in, {entry: (file.own_name,) for file, entry in files})


def is_anonymous(hand_in: HandIn) -> bool:
    return hand_in.system == NAME and not hand_in.key.isdigit()


def read_sheet(grid: Grid) -> Sheet | None:
    found = grid.find(*IDENTITY)
    if "ID" not in found or not found.keys() & NAMES:
        return None
    sheet = Sheet(NAME, grid, list(found.values()), [])
    name_at, maxima, entries = sheet.identity[0], [""] * len(grid.header), []
    teams = grid.find("Group", "Group Name", "Team")
    for row in grid.rows():
        if key := whole_number(tidy(row[found["ID"]])):
            if key.isdigit():
                row[found["ID"]] = key
                entries.append((_person(row, key, found, cells(row, teams, teams)), row))
            elif re.match(r"\d", key):
                raise CourseError(
                    f"{grid.path}: the ID of {row[name_at]} reads '{key}', so a spreadsheet may "
                    "have rounded it. Export the gradebook again."
                )
        elif words(row[name_at]) == ["points", "possible"]:
            row[name_at], maxima = "    Points Possible", row
            sheet.preamble.append(row)
        elif not entries and not any(maxima) and not cells(row, found, IDENTITY[len(NAMES) :]):
            sheet.preamble.append(row)
            # The label follows the user's language.
            if row[name_at].strip() and any(number(cell) for cell in row):
                row[name_at], maxima = f"    {row[name_at].strip()}", row
    if entries and sorted(words(entries[-1][0].name)) == ["student", "test"]:
        entries.pop()
    sheet.enrol(entries)
    for position, title in enumerate(grid.header):
        if assignment := ASSIGNMENT.fullmatch(tidy(title)):
            sheet.columns.append(Column(assignment[2], assignment[1], position, maxima[position]))
    return sheet


def _person(row: Row, key: str, found: dict[str, int], groups: list[str]) -> Person:
    name = ", ".join(cells(row, found, NAMES))
    logins = cells(row, found, LOGINS)
    return Person(
        system=NAME,
        key=key,
        student=re.sub(r"\W", "", name.lower()) + f"_{key}",
        name=name,
        aliases=(*logins, *(login.split("@")[0] for login in logins if "@" in login)),
        groups=tuple(groups),
    )


def group_remark(hand_in: HandIn, person: Person) -> str:
    """Canvas files a group's work under one member's id, and does not list the others."""
    label = "".join(words(hand_in.label))
    if hand_in.system != NAME or not person.name.isascii() or label in spellings(person.name):
        return ""
    return (
        f"filed as '{hand_in.label}'. If that is a group, only {person.name} gets its mark, "
        "unless you add a Group column to the sheet"
    )
