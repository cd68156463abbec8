"""Finding a lab's column in a sheet, and the number that it is marked out of."""

import re
from collections.abc import Callable

from course.errors import CourseError
from course.lms import moodle
from course.lms.sheet import Column, Sheet
from course.lms.table import number
from course.roster import words

# Words that a title may add to a lab's name. "Multiple choice quiz" is not the lab `multiple`.
FILLER = re.compile(
    r"(lab|assignment|homework|hw|week|practical|exercise|)\d*"
    r"|notebook|jupyter|regression|linear|logistic|the"
)


def choose_column(
    sheet: Sheet, lab: str, other_labs: list[str], hints: set[str], used: dict[str, str], typed: str
) -> Column:
    """`hints` are titles from the download; `used` gives the lab last written to each column."""
    if sheet.system == moodle.NAME:
        return sheet.columns[0]
    free = [column for column in sheet.columns if used.get(column.id, lab) == lab]
    tests: list[Callable[[Column], bool]] = [
        lambda column: column.id in used,
        lambda column: words(column.title) in map(words, hints),
        lambda column: _names(column.title, lab),
        lambda column: (
            len(sheet.columns) == 1
            and not hints
            and not any(
                "".join(words(other)) in "".join(words(column.title)) for other in other_labs
            )
        ),
    ]
    if typed:
        free = sheet.columns
        tests = [
            lambda column: words(typed) in ([column.id], [*words(column.title), column.id]),
            lambda column: words(typed) in map(words, (column.title, sheet.title(column))),
        ]
    found = next(filter(None, (list(filter(test, free)) for test in tests)), [])
    if len(found) == 1:
        return found[0]
    if not sheet.columns:
        raise CourseError(
            f"{sheet.grid.path} has no column of marks. Make the assignment in {sheet.system}, "
            "and export the sheet again with that column."
        )
    listing = "".join(f"\n  --column {c.id}    {c.title}" for c in found or sheet.columns)
    raise CourseError(
        f"{sheet.grid.path} has {'several columns' if found else 'no column'} named for "
        f"'{typed or lab}'. Choose one by adding its option; the choice is remembered:{listing}"
    )


def _names(title: str, lab: str) -> bool:
    own = words(lab)
    rest = [word for word in words(title) if word in own or not FILLER.fullmatch(word)]
    return "".join(own) in ("".join(rest), "".join(words(title)))


def maximum(sheet: Sheet, column: Column) -> float:
    value = number(column.maximum)
    # 1,000 is a thousand in London and one in Paris.
    if value and value > 0 and not re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", column.maximum.strip()):
        return value
    found = f"'{column.maximum}'" if column.maximum.strip() else "not in the sheet"
    raise CourseError(
        f"{sheet.grid.path}: the maximum of '{column.title}' is {found}, so marks cannot be "
        f"scaled to it. In {sheet.system}, give the assignment its points and show it as points. "
        "Then export the sheet again, and keep all its rows."
    )
