"""Reading the dates and times that people type and that learning systems print."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache

from dateutil import parser

# Hours east of UTC. CST and IST each mean several zones, so only the course's own settles them.
ZONES = {
    **{"UTC": 0, "GMT": 0, "WET": 0, "BST": 1, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2},
    **{"EEST": 3, "SAST": 2, "SGT": 8, "HKT": 8, "JST": 9, "KST": 9, "AWST": 8, "ACST": 9.5},
    **{"ACDT": 10.5, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13, "ADT": -3, "EDT": -4},
    **{"EST": -5, "CDT": -5, "MDT": -6, "MST": -7, "PDT": -7, "PST": -8, "AKDT": -8},
    **{"AKST": -9, "HST": -10},
}
LANGUAGES = "de fr es it pt nl ca sv da nb fi pl cs hu ro el tr ru uk"
ZONE_NAME = re.compile(r"(?<=[\dMk]) ([A-Z]{2,4}T|UTC)$")
DAY_AND_MONTH = re.compile(r"(?<![\d/.-])(\d\d?)[/.-](\d\d?)[/.-](?:\d{4}|\d\d)\b")
IN_WORDS = re.compile(r"(\d\d?)\.? (?:de )?([^\W\d]+),? (?:de )?(\d{4})\D+(\d\d?)[:.](\d\d)$")


def tidy_time(text: str, day_first: bool | None = None) -> str:
    """`text` as an ISO time, followed by its offset or its zone's name if it gives one.

    A date alone means the end of that day. Raises ValueError with the cause.

    >>> tidy_time("Thursday, 1 October 2026 22:15:07 o'clock BST")
    '2026-10-01 22:15:07 BST'
    """
    text = " ".join(text.split())
    name = ZONE_NAME.search(text)
    clock = text[: name.start()] if name else text
    # dateutil reads UTC+2 the POSIX way, as two hours behind.
    clock = re.sub(r"(UTC|GMT)(?=[+-])|o'clock", "", clock)
    moment = _in_another_language(clock) or _parse(clock, day_first)
    return str(moment) + (name[0] if name else "")


def instant(text: str, zone: tzinfo | None) -> datetime:
    """The UTC instant that `text` means, read in `zone` unless it gives its own."""
    tidy = tidy_time(text)
    name = ZONE_NAME.search(tidy)
    moment = datetime.fromisoformat(tidy[: name.start()] if name else tidy)
    if moment.tzinfo:
        return moment.astimezone(UTC)
    if name:
        return _in_named_zone(moment, name[1], zone).astimezone(UTC)
    if zone is None:
        raise ValueError("it has no time zone")
    return moment.replace(tzinfo=zone).astimezone(UTC)


def day_comes_first(column: list[str]) -> bool | None:
    """The order of day and month in a column of dates like 31/01/2026, if the column shows it."""
    pairs = [(int(m[1]), int(m[2])) for m in map(DAY_AND_MONTH.search, column) if m]
    orders = {first > 12 for first, second in pairs if max(first, second) > 12}
    return orders.pop() if len(orders) == 1 else None


def _parse(text: str, day_first: bool | None) -> datetime:
    if numbers := DAY_AND_MONTH.search(text):
        first, second = int(numbers[1]), int(numbers[2])
        day_first = "." in numbers[0] or day_first
        if day_first is None and first != second and max(first, second) <= 12:
            raise ValueError("the day cannot be told from the month")
    try:
        # Whatever part is missing comes from the default, so two defaults show it up.
        one, other = (
            parser.parse(text, default=default, dayfirst=bool(numbers and day_first), tzinfos=_zone)
            for default in (datetime(2000, 1, 1, 0, 0), datetime(2004, 3, 3, 1, 0))
        )
    except (ValueError, OverflowError) as error:
        raise ValueError("it is not a date and time") from error
    if one.date() != other.date():
        raise ValueError("it lacks the day, the month or the year")
    return one if one == other else one.replace(hour=23, minute=59)


def _zone(name: str | None, seconds: int | None) -> tzinfo | None:
    if name and seconds is None:
        raise ValueError(name)
    return None if seconds is None else timezone(timedelta(seconds=seconds))


def _in_named_zone(moment: datetime, name: str, zone: tzinfo | None) -> datetime:
    for fold in (0, 1):
        if (local := moment.replace(tzinfo=zone, fold=fold)).tzname() == name:
            return local
    if name not in ZONES:
        raise ValueError(f"it is not clear which time zone {name} means")
    return moment.replace(tzinfo=timezone(timedelta(hours=ZONES[name])))


def _in_another_language(text: str) -> datetime | None:
    found = IN_WORDS.search(text)
    if not found or parser.parserinfo().month(found[2]):
        return None
    month = _months().get(found[2].casefold())
    day, year, hour, minute = (int(found[group]) for group in (1, 3, 4, 5))
    return datetime(year, month, day, hour, minute) if month else None


@cache
def _months() -> dict[str, int]:
    from babel.dates import get_month_names

    return {
        name.casefold().removeprefix("de ").removeprefix("d’"): number
        for language in LANGUAGES.split()
        for context in ("format", "stand-alone")
        for number, name in get_month_names("wide", context, language).items()
    }
