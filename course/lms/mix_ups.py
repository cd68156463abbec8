"""Refusing a download or a sheet that belongs elsewhere, before anything is changed."""

import re
from collections import Counter
from pathlib import Path

from course.errors import CourseError
from course.files import files_under
from course.lms import canvas
from course.lms.attempt import Attempt
from course.lms.sheet import Sheet
from course.roster import ClassIndex
from course.workspace import Workspace

GRADE_ID = re.compile(rb'"grade_id":\s*"([^"]+)"')
NOTEBOOKS_SAMPLED = 9


def check_download(download: Path, attempts: list[Attempt], sheet: Sheet | None) -> None:
    if not attempts:
        raise CourseError(
            f"{download} holds no work that can be told by student. Give the zip from Canvas, "
            "Moodle or Blackboard, or a folder of STUDENT.ipynb files or STUDENT/ folders."
        )
    if sheet is None:
        return
    first = attempts[0].hand_in
    if first.system not in ("", sheet.system):
        raise CourseError(
            f"{download} is from {first.system}, but {sheet.grid.path} is from {sheet.system}. "
            "Give the sheet that belongs to the download."
        )
    if canvas.is_anonymous(first):
        raise CourseError(
            f"{download} is anonymous, so no sheet can say whose work is whose. Collect it "
            "without --sheet, and again once Canvas shows the names: marks will carry over."
        )
    index = ClassIndex(list(sheet.rows))
    if not any(index.owners(attempt.student, attempt.hand_in) for attempt in attempts):
        raise sheet.belongs_elsewhere()


def check_lab(workspace: Workspace, lab: str, download: Path, folders: list[Path]) -> None:
    """Another lab's download would push this lab's work aside."""

    def grade_ids(notebooks: list[Path]) -> set[bytes]:
        return {found for path in notebooks for found in GRADE_ID.findall(_head(path))}

    ids = {name: grade_ids(workspace.masters(name)) for name in (lab, *workspace.labs())}
    votes: Counter[str] = Counter()
    for folder in folders[:NOTEBOOKS_SAMPLED]:
        theirs = grade_ids(notebooks_in(folder)[:NOTEBOOKS_SAMPLED])
        votes[max(ids, key=lambda name: len(ids[name] & theirs))] += 1
    [(likeliest, count)] = votes.most_common(1)
    if likeliest != lab and 2 * count > votes.total():
        raise CourseError(
            f"The notebooks in {download} are for '{likeliest}', not '{lab}'. "
            f"Nothing was changed. Did you mean `course collect {likeliest}`?"
        )


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(5 * 1024**2)


def notebooks_in(folder: Path) -> list[Path]:
    return [path for path in files_under(folder) if path.suffix.lower() == ".ipynb"]
