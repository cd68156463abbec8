"""From a download to `submitted/STUDENT/LAB/`."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock
from msgspec.structs import replace

from course.deadlines import course_zone, read_deadlines
from course.errors import CourseError
from course.lms import canvas, moodle, plain
from course.lms.archive import MAX_FILES, Allowance, Entry
from course.lms.attempt import Attempt
from course.lms.filing import Filing
from course.lms.mix_ups import check_download, check_lab, notebooks_in
from course.lms.naming import FolderNames
from course.lms.sheet import Sheet
from course.lms.systems import open_download, read_sheet, system_attempts
from course.lms.unpacking import Unpacker
from course.roster import (
    ClassIndex,
    HandIn,
    Roster,
    is_group,
    load_roster,
    save_roster,
    whole_class,
)
from course.workspace import Workspace


@dataclass
class Collected:
    """What became of one attempt."""

    student: str
    outcome: str
    """new, replaced, unchanged or older."""
    files: dict[str, str]


@dataclass
class Collection:
    system: str
    attempts: list[Collected] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)
    """Files that were not collected, each with the reason."""
    attention: list[tuple[str, str]] = field(default_factory=list)
    """Students, each with something that the instructor should know."""
    notes: list[str] = field(default_factory=list)


def collect(
    workspace: Workspace,
    lab: str,
    download: Path,
    sheet_path: Path | None = None,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> Collection:
    """Nothing in the workspace changes until the whole download has been unpacked."""
    if workspace.root.resolve().is_relative_to(download.resolve()):
        raise CourseError(f"{download} holds the workspace itself. Name the download instead.")
    sheet = read_sheet(sheet_path) if sheet_path else None
    workspace.private.mkdir(exist_ok=True)
    # Students' own zips share this: each may hold the handout's dozen files.
    allowance = Allowance(files=5 * MAX_FILES)
    with (
        FileLock(workspace.private / "collect.lock"),
        open_download(download, allowance) as entries,
        TemporaryDirectory(dir=workspace.private) as scratch,
    ):
        roster = _with_sheet(load_roster(workspace, lab), sheet)
        work = [entry for entry in entries if not entry.is_litter]
        attempts = system_attempts(work, roster.people)
        attempts = attempts or plain.attempts(work, workspace, lab, download.resolve().name)
        check_download(download, attempts, sheet)
        unpacked = []
        for number, attempt in enumerate(attempts):
            folder = Path(scratch, str(number))
            files = attempt.files or dict.fromkeys(attempt.entries, ("receipt.txt",))
            fates = Unpacker(folder, allowance).unpack(files)
            if attempt.receipt:
                fates.setdefault(attempt.receipt.path, "read for the time of handing in")
            unpacked.append((attempt, folder, fates))
            on_progress(number + 1, len(attempts))
        check_lab(workspace, lab, download, [folder for _, folder, _ in unpacked])
        collection = Collection(attempts[0].hand_in.system, skipped=_skipped(entries, attempts))
        collection.notes += sheet.notes if sheet else []
        filing = Filing(workspace, lab, roster, course_zone(workspace, lab))
        try:
            _file_all(filing, unpacked, sheet, collection)
        finally:
            save_roster(workspace, lab, roster)
    _review(workspace, lab, roster, collection)
    return collection


def _with_sheet(roster: Roster, sheet: Sheet | None) -> Roster:
    """A sheet may cover one section only, so it adds to the class and takes nobody away."""
    if sheet:
        keys, folders = {p.key for p in sheet.rows}, {p.student for p in sheet.rows}
        others = [p for p in roster.people if p.key not in keys and p.student not in folders]
        roster.people = [p for p in others if p.system == sheet.system] + list(sheet.rows)
    return roster


def _skipped(entries: list[Entry], attempts: list[Attempt]) -> dict[str, str]:
    claimed = {entry for attempt in attempts for entry in attempt.entries}
    return {
        entry.path: "litter" if entry.is_litter else "not named as a student's work for this lab"
        for entry in entries
        if entry not in claimed
    }


def _file_all(
    filing: Filing,
    unpacked: list[tuple[Attempt, Path, dict[str, str]]],
    sheet: Sheet | None,
    collection: Collection,
) -> None:
    names = FolderNames(filing.workspace, filing.lab, filing.roster)
    fresh = ClassIndex(list(sheet.rows) if sheet else [])
    by_student = defaultdict(list)
    for attempt, folder, fates in unpacked:
        by_student[names.name(attempt)].append((attempt, folder, fates))
    for student, own in sorted(by_student.items()):
        # The latest goes first. An attempt with no files, such as a comment, displaces nothing.
        own.sort(key=lambda item: (bool(item[0].files), item[0].hand_in.rank), reverse=True)
        for place, (attempt, folder, fates) in enumerate(own):
            hand_in = _completed(attempt, fresh)
            if not attempt.files and filing.workspace.submitted(student, filing.lab).exists():
                filing.shelve(student, folder)
                outcome = "older"
            else:
                outcome = filing.file(student, hand_in, folder)
            collection.attempts.append(Collected(student, outcome, fates))
            shelf = filing.shelf(student).relative_to(filing.workspace.root)
            if outcome == "replaced":
                collection.attention.append((student, f"replaced; the earlier work is in {shelf}"))
            elif outcome == "older" and place == 0:
                advice = f"the work collected before is newer, and stays; this is in {shelf}"
                collection.attention.append((student, advice))
        if len(own) > 1:
            advice = f"{len(own)} attempts; the latest counts, and the rest are in {shelf}"
            collection.attention.append((student, advice))


def _completed(attempt: Attempt, fresh: ClassIndex) -> HandIn:
    """Moodle's times are in its worksheet, not its zip."""
    hand_in = replace(attempt.hand_in, packed=max(entry.modified for entry in attempt.entries))
    owners = fresh.owners(attempt.student, hand_in)
    if not owners or hand_in.system != moodle.NAME:
        return hand_in
    row = owners[0]
    return replace(hand_in, time=row.time, rank=row.time, late=row.late, draft=row.draft)


def _review(workspace: Workspace, lab: str, roster: Roster, collection: Collection) -> None:
    for student, people in sorted(whole_class(workspace, lab, roster).items()):
        folder, hand_in = workspace.submitted(student, lab), roster.hand_ins.get(student)
        remarks = []
        if not folder.exists():
            remarks.append("missing: nothing handed in")
            if people[0].handed_in:
                remarks = ["missing, though the sheet says submitted: download the zip again"]
        elif not notebooks_in(folder):
            remarks.append(f"held: no notebook. Ask for the .ipynb file, and put it in {folder}")
        if roster.people and not people:
            remarks.append("fits no single row of the sheet")
        if is_group(hand_in, people):
            remarks.append(f"a group, marked once for {'; '.join(p.name for p in people)}")
        elif hand_in and people and (remark := canvas.group_remark(hand_in, people[0])):
            remarks.append(remark)
        if hand_in and hand_in.late:
            remarks.append(f"{hand_in.system} marked this as late")
        if hand_in and hand_in.draft:
            remarks.append("a draft, never submitted; it is graded like the rest")
        collection.attention += [(student, remark) for remark in remarks]
    collection.attention.sort()
    try:
        collection.notes += read_deadlines(workspace, lab).warnings()
    except CourseError as error:
        collection.notes.append(str(error))
