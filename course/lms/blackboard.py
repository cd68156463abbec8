"""Blackboard: the "Assignment File Download" zip and the Grade Centre's file."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import takewhile

from course.lms.archive import Entry, shared_folders
from course.lms.attempt import Attempt
from course.lms.sheet import Column, Grid, Sheet, cells, whole_number
from course.lms.table import tidy
from course.roster import HandIn, Person
from course.times import tidy_time

NAME = "Blackboard"
IDENTITY = ("Last Name", "First Name", "Username", "Student ID", "Last Access", "Availability")
COMMENTS = ("Grading Notes", "Notes Format", "Feedback to Learner", "Feedback Format")
STAMPED = re.compile(r"([^_]*_.+?)_[^\W\d_]+_(\d{4}(?:-\d\d){5})(?:\.txt|_(.+))")
GRADE = re.compile(r"(.*?) ?\[[^\[\]:]*: ?([\d.,]+) ?([^\[\]]*)\] ?\| ?(\d+)")
NOT_POINTS = ("percentage", "letter", "text", "complete/incomplete")


def attempts(entries: list[Entry], people: list[Person]) -> list[Attempt]:
    named = {entry: name for entry in entries if (name := STAMPED.fullmatch(entry.parts[-1]))}
    receipts = {
        (name[1], name[2]): (entry, entry.head(1024**2).decode("utf-8-sig", "replace"))
        for entry, name in named.items()
        if not name[3]
    }
    known = {person.key for person in people}
    title = _title([name[1] for name in named.values()], receipts, known)
    found = {}
    for prefix, stamp in dict.fromkeys((name[1], name[2]) for name in named.values()):
        receipt, text = receipts.get((prefix, stamp), (None, ""))
        full_name, username = _who(text) or ("", prefix.removeprefix(title))
        hand_in = HandIn(
            system=NAME,
            key=_key(username),
            label=full_name or username,
            assignment=_field(text, "Assignment") or title.removesuffix("_"),
            download_name=username,
            rank=stamp,
            time=_time(text, stamp),
        )
        found[prefix, stamp] = Attempt(username, hand_in, receipt=receipt)
    # Blackboard sometimes rewrites a file's name, so the receipts' lists come first.
    listed = {
        tidy(stored): (key, original.strip())
        for key, (_, text) in receipts.items()
        for original, stored in re.findall(r"\tOriginal filename: (.+)\n\tFilename: (.+)", text)
    }
    for entry in entries:
        stamped = named.get(entry)
        if stamped and not stamped[3]:
            continue
        key, own_name = listed.get(tidy(entry.parts[-1]), (None, ""))
        # A student's comment is part of the receipt, so it must not claim another's file.
        if stamped and key != (stamped[1], stamped[2]):
            key, own_name = (stamped[1], stamped[2]), stamped[3]
        if key:
            found[key].files[entry] = (own_name,)
    return list(found.values())


def _title(
    prefixes: list[str], receipts: dict[tuple[str, str], tuple[Entry, str]], known: set[str]
) -> str:
    """The assignment's part of `<assignment>_<username>`; both may hold underscores."""
    for (prefix, _), (_, text) in receipts.items():
        if (who := _who(text)) and prefix.endswith(f"_{who[1]}"):
            return prefix.removesuffix(who[1])
    pieces = [tuple(prefix.split("_")) for prefix in prefixes]
    titles = ["_".join(pieces[0][: n + 1]) + "_" for n in range(shared_folders(pieces))]
    return max(
        reversed(titles),
        key=lambda title: sum(_key(prefix.removeprefix(title)) in known for prefix in prefixes),
        default="",
    )


def _key(username: str) -> str:
    return whole_number(username.casefold())


def _field(receipt: str, label: str) -> str:
    found = re.search(f"^{label}:(.*)", receipt, re.MULTILINE)
    return found[1].strip() if found else ""


def _who(receipt: str) -> tuple[str, str] | None:
    found = re.match(r"[^:\n]+: ?(.*) \(([^()]+)\)\s*$", receipt, re.MULTILINE)
    return (found[1], found[2]) if found else None


def _time(receipt: str, stamp: str) -> str:
    """Only the receipt names the zone, so the stamp alone gives no time."""
    with suppress(ValueError):
        time = tidy_time(_field(receipt, "Date Submitted"))
        stamped = datetime.strptime(stamp, "%Y-%m-%d-%H-%M-%S")
        # A UK receipt may count the hours to 12 with no AM or PM.
        on_a_short_clock = abs(stamped - datetime.fromisoformat(time[:19])) == timedelta(hours=12)
        return f"{stamped}{time[19:]}" if on_a_short_clock and "o'clock" in receipt else time
    return ""


def read_sheet(grid: Grid) -> Sheet | None:
    columns = [column for at in range(len(grid.header)) if (column := _column(grid, at))]
    found = grid.find(*IDENTITY)
    if "Username" not in found:
        # In another language, the first four columns still stand in this order.
        if not columns or columns[0].position < 6 or found:
            return None
        found = {title: position for position, title in enumerate(IDENTITY[:4])}
    elif not columns and "Last Name" not in found:
        return None
    sheet = Sheet(NAME, grid, list(found.values()), columns, key_position=found["Username"])
    entries = []
    for row in grid.rows():
        if username := tidy(row[found["Username"]]):
            person = Person(
                system=NAME,
                key=_key(username),
                student=username,
                name=" ".join(cells(row, found, ("First Name", "Last Name"))),
                aliases=tuple(cells(row, found, ("Username", "Student ID"))),
            )
            entries.append((person, row))
    sheet.enrol(entries)
    return sheet


def _column(grid: Grid, position: int) -> Column | None:
    grade = GRADE.fullmatch(tidy(grid.header[position]))
    if not grade:
        return None
    following = takewhile(lambda title: "|" not in title, grid.header[position + 1 :])
    found = replace(grid, header=list(following)).find(*COMMENTS)
    maximum = f"{grade[2]} {grade[3]}" if grade[3].casefold() in NOT_POINTS else grade[2]
    companions = tuple(position + 1 + at for at in found.values())
    return Column(grade[4], grade[1], position, maximum, companions)
