"""Due times, extensions and late penalties, from the workspace's `deadlines.toml`."""

import math
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, tzinfo
from typing import Annotated, Any
from zoneinfo import ZoneInfo, available_timezones

import msgspec

from course.errors import CourseError
from course.roster import ClassIndex, HandIn, Person, Roster, load_roster, whole_class, words
from course.times import instant
from course.workspace import Workspace

FILE_NAME = "deadlines.toml"
TEMPLATE = """\
# Due times, extensions and late penalties. Remove the # from the lines that you need.
# Nobody loses marks unless you set a penalty.

# timezone = "Europe/London"   # for the times below, and those in a Moodle worksheet

# [birthweight]
# due = "2026-10-01 22:00"
# grace_minutes = 15           # this late still counts as on time
# percent_per_day = 10         # of the lab's full marks, for each 24 hours begun
# percent_once = 0             # for being late at all
# percent_at_most = 50

# [birthweight.extensions]     # by name, id, username or email address
# "student-07" = "2026-10-08 22:00"

# [birthweight.handed_in]      # where the download gives no time, as with Canvas
# "student-03" = "2026-10-02 09:30"
"""

Percent = Annotated[float, msgspec.Meta(ge=0, le=100)]


class Rules(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One lab's section. A time may be text or one of TOML's own dates."""

    due: Any
    timezone: str = ""
    grace_minutes: Annotated[float, msgspec.Meta(ge=0, le=1e6)] = 0
    percent_per_day: Percent = 0
    percent_once: Percent = 0
    percent_at_most: Percent = 100
    extensions: dict[str, Any] = {}
    handed_in: dict[str, Any] = {}


@dataclass(frozen=True)
class Lateness:
    description: str
    """For the student."""
    percent: float = 0

    def penalty(self, score: float, max_score: float) -> float:
        """The marks to take from the final score, which never falls below nothing."""
        return min(max(score, 0), max_score * self.percent / 100)


@dataclass
class Deadlines:
    workspace: Workspace
    lab: str
    roster: Roster
    zone: tzinfo | None = None
    rules: Rules = field(default_factory=lambda: Rules(due=None))
    due: datetime | None = None
    extensions: dict[str, datetime] = field(default_factory=dict)
    handed_in: dict[str, datetime] = field(default_factory=dict)
    strangers: list[str] = field(default_factory=list)
    """Names in the file that fit nobody who has handed in so far."""

    def submitted_at(self, student: str) -> datetime | None:
        """When the student handed in, in UTC, if that is known."""
        if student in self.handed_in:
            return self.handed_in[student]
        stamp = self.workspace.submitted(student, self.lab) / "timestamp.txt"
        with suppress(OSError, ValueError):
            text = stamp.read_text(encoding="utf-8-sig")
            # nbgrader's bare times are UTC; only a zone's name needs the course's zone.
            return instant(text, self.zone if text.strip().endswith("T") else UTC)
        with suppress(KeyError, ValueError):
            return instant(self.roster.hand_ins[student].time, self.zone)
        return None

    def lateness(self, student: str) -> Lateness | None:
        due, time = self.extensions.get(student, self.due), self.submitted_at(student)
        if due is None or time is None:
            hand_in = self.roster.hand_ins.get(student)
            if hand_in and hand_in.late and student not in self.extensions:
                return Lateness(f"{hand_in.system} marked this as late. No penalty is included.")
            return None
        # Work due at 23:59 is on time until that minute is over.
        delay = time.replace(second=0, microsecond=0) - due
        rules = self.rules
        if delay <= timedelta(minutes=rules.grace_minutes):
            return None
        days = math.ceil(delay / timedelta(days=1))
        percent = min(rules.percent_once + rules.percent_per_day * days, rules.percent_at_most)
        deadline = "your extended deadline" if student in self.extensions else "the deadline"
        shown = due.astimezone(self.zone or UTC)
        cost = f"The penalty is {percent:g}% of full marks." if percent else "There is no penalty."
        return Lateness(
            f"Handed in {_span(delay)} after {deadline}, {shown.day} {shown:%B %Y, %H:%M %Z}. "
            + cost,
            percent,
        )

    def warnings(self) -> list[str]:
        """Where the file cannot be applied as the instructor meant."""
        notes = [f"{FILE_NAME} names '{name}', who has not handed in." for name in self.strangers]
        if not (self.rules.percent_once or self.rules.percent_per_day):
            return notes
        on_time = {
            student
            for student, hand_in in self.roster.hand_ins.items()
            if hand_in.system == "Canvas" and not hand_in.late
        }
        students = self.workspace.students(self.lab)
        if untimed := [s for s in students if s not in on_time and not self.submitted_at(s)]:
            who = ", ".join(untimed) if len(untimed) <= 20 else f"{len(untimed)} students"
            notes.append(
                f"No time of handing in is known for {who}, so they have no late penalty. Give "
                f"the times under [{self.lab}.handed_in] in {FILE_NAME} or, for Moodle, collect "
                "again with a fresh --sheet."
            )
        return notes


def read_deadlines(workspace: Workspace, lab: str) -> Deadlines:
    """Read once for a class, then ask about each student."""
    deadlines = Deadlines(workspace, lab, load_roster(workspace, lab))
    path = workspace.root / FILE_NAME
    try:
        if path.exists():
            _apply(deadlines, tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except UnicodeDecodeError as error:
        raise CourseError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        raise CourseError(
            f"{path} cannot be read: {error}. Put names and times in straight quotes, and write "
            'percentages as bare numbers: due = "2026-10-31 22:00", percent_per_day = 10.'
        ) from error
    except ValueError as error:
        raise CourseError(f"{path} needs mending: {error}.") from error
    return deadlines


def course_zone(workspace: Workspace, lab: str) -> tzinfo | None:
    with suppress(CourseError):
        return read_deadlines(workspace, lab).zone
    return None


def _apply(deadlines: Deadlines, document: dict[str, Any]) -> None:
    deadlines.zone = _zone(str(document.pop("timezone", "")))
    labs = {lab.casefold() for lab in deadlines.workspace.labs()}
    for title, section in document.items():
        if title.casefold() not in labs:
            raise ValueError(
                f"'{title}' is not a lab. Put each setting under one of these headings: "
                + ", ".join(f"[{lab}]" for lab in sorted(labs))
            )
        if title.casefold() == deadlines.lab.casefold():
            _apply_rules(deadlines, _rules(title, section))


def _rules(title: str, section: object) -> Rules:
    if isinstance(section, dict):
        section = {
            name: _percent(name, value) if name.startswith("percent") else value
            for name, value in section.items()
        }
    try:
        return msgspec.convert(section, Rules, strict=False)
    except msgspec.ValidationError as error:
        known = ", ".join(Rules.__struct_fields__)
        raise ValueError(f"in [{title}]: {error}. A lab's settings are {known}") from error


def _percent(name: str, value: object) -> object:
    if isinstance(value, float) and 0 < value < 1:
        raise ValueError(
            f"{name} = {value} could mean {value * 100:g}% or {value}%. "
            f'Write {value * 100:g} or "{value}%"'
        )
    return value.rstrip("% ") if isinstance(value, str) else value


def _apply_rules(deadlines: Deadlines, rules: Rules) -> None:
    zone = deadlines.zone = _zone(rules.timezone) or deadlines.zone
    deadlines.rules = rules
    due = deadlines.due = _time("due", rules.due, zone)
    owners = whole_class(deadlines.workspace, deadlines.lab, deadlines.roster)
    granted: dict[str, list[datetime]] = defaultdict(list)
    for student, people in owners.items():
        for person in people:
            if person.extension:
                granted[student] += [due, _time(f"{student}'s extension", person.extension, zone)]
    names = _Names(deadlines, owners)
    for name, value in _by_name(rules.extensions):
        if (until := _time(name, value, zone)) < due:
            raise ValueError(f"the extension for '{name}' ends before the lab is due")
        for student in names.students(name):
            granted[student].append(until)
    deadlines.extensions = {student: max(times) for student, times in granted.items()}
    for name, value in _by_name(rules.handed_in):
        deadlines.handed_in |= dict.fromkeys(names.students(name), _time(name, value, zone))


def _by_name(table: dict[str, Any]) -> Iterator[tuple[str, object]]:
    """TOML takes a username with a dot and no quotes for a table inside a table."""
    for name, value in table.items():
        if isinstance(value, dict):
            yield from ((f"{name}.{rest}", time) for rest, time in _by_name(value))
        else:
            yield name, value


class _Names:
    """Turns a name, as an instructor typed it, into the student whom it means."""

    def __init__(self, deadlines: Deadlines, owners: dict[str, list[Person]]) -> None:
        self._deadlines = deadlines
        entries = []
        for student, people in owners.items():
            hand_in = deadlines.roster.hand_ins.get(student) or HandIn(label=student)
            aliases = [name for p in people for name in (p.key, p.student, *p.aliases)]
            entries += [
                Person(system="", key=hand_in.key, student=student, name=name, aliases=(*aliases,))
                for name in {student, hand_in.label, *(p.name for p in people)}
            ]
        self._index = ClassIndex(entries)

    def students(self, name: str) -> list[str]:
        found = sorted({person.student for person in self._index.called(name)})
        if len(found) > 1:
            raise ValueError(f"'{name}' could be {' or '.join(found)}. Write one of those instead")
        if not found and self._deadlines.roster.people:
            raise ValueError(
                f"nobody in the class is called '{name}'. Write the name, id, username or "
                "email address as the class's sheet has it"
            )
        if not found:
            self._deadlines.strangers.append(name)
        return found


def _zone(name: str) -> tzinfo | None:
    if not name:
        return None
    for known in sorted(available_timezones()):
        # Fixed zones such as EST would be an hour out all summer.
        if words(known) == words(name) and (
            known == "UTC" or ("/" in known and "GMT" not in known)
        ):
            return ZoneInfo(known)
    raise ValueError(f"'{name}' is not a place's time zone, like Europe/London or America/Chicago")


def _time(what: str, value: object, zone: tzinfo | None) -> datetime:
    text = str(value)
    try:
        if place := re.search(r" ([A-Za-z]+/[A-Za-z_/-]+)$", text):
            text, zone = text[: place.start()], _zone(place[1])
        return instant(text, zone)
    except ValueError as error:
        raise ValueError(
            f'{what} = "{value}" cannot be used, as {error}. Write a time like "2026-10-31 22:00", '
            'and a line like timezone = "Europe/London" at the top'
        ) from error


def _span(delay: timedelta) -> str:
    hours, minutes = divmod(math.ceil(delay.seconds / 60), 60)
    counts = {"day": delay.days, "hour": hours, "minute": minutes}
    return " ".join(f"{n} {unit}{'s' * (n != 1)}" for unit, n in counts.items() if n)
