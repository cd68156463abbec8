"""Finding a student's notebooks among their files by what they hold, not what they are called."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from course.errors import CourseError, Held
from course.grading.reading import StudentCell, read_cells
from course.grading.rebuild import Rebuilt, rebuild
from course.masters import Master, lines_of, read_masters
from course.submitted import CHECKPOINTS, RECEIPTS, submitted_files
from course.workspace import Workspace

MOST_NOTEBOOKS = 40
ENOUGH_ANSWERS = 0.5
ENOUGH_TEXT = 0.3
CLEAR_LEAD = 0.15
PRINTOUTS = {".pdf", ".html", ".htm"}


@dataclass(frozen=True)
class Syllabus:
    """What a submitted file is compared with."""

    lab: str
    masters: list[Master]
    other_labs: dict[str, list[Master]]
    handed_out: set[str]
    """The names of the files that came with the notebook."""

    @classmethod
    def read(cls, workspace: Workspace, lab: str) -> Self:
        others = {}
        for other in set(workspace.labs()) - {lab}:
            try:
                others[other] = read_masters(workspace, other)
            except CourseError:
                continue  # a lab that is still being written must not stop this one
        folders = workspace.source(lab), workspace.release(lab)
        names = {path.name for folder in folders for path in folder.rglob("*")}
        return cls(lab, read_masters(workspace, lab), others, names)


@dataclass(frozen=True)
class _Version:
    name: str
    rebuilt: Rebuilt

    @property
    def is_checkpoint(self) -> bool:
        return CHECKPOINTS in Path(self.name).parts


def find_notebooks(folder: Path, syllabus: Syllabus, limit_mb: float) -> list[Rebuilt]:
    """The student's version of each master, rebuilt. Raises Held rather than guess."""
    versions: dict[str, list[_Version]] = {master.name: [] for master in syllabus.masters}
    unusable: dict[str, Held] = {}
    for path in submitted_files(folder):
        name = path.relative_to(folder).as_posix()
        try:
            if (cells := read_cells(path, name, limit_mb)) is None:
                _refuse_own_file(path, name, syllabus)
            elif any(cell.source.strip() for cell in cells):
                master = _master_of(cells, name, syllabus)
                versions[master.name].append(_Version(name, rebuild(master, cells)))
        except Held as held:
            if CHECKPOINTS in path.parts[-2:-1]:
                continue
            if not isinstance(held, _OtherWork) and _may_be_the_lab(path, syllabus):
                raise
            unusable[name] = held
        if sum(map(len, versions.values())) > MOST_NOTEBOOKS:
            raise Held(f"There are over {MOST_NOTEBOOKS} notebooks. Keep only the one to mark.")
    if not any(versions.values()):
        raise next(iter(unusable.values()), None) or _no_notebook(folder)
    chosen = (_choose(master, versions[master.name], unusable) for master in syllabus.masters)
    return [_doubting(rebuilt, list(unusable)) for rebuilt in chosen]


class _OtherWork(Held):
    """A file that matters only if no answers are found anywhere else."""


def _refuse_own_file(path: Path, name: str, syllabus: Syllabus) -> None:
    if path.name not in syllabus.handed_out and path.name not in RECEIPTS:
        raise _OtherWork(
            f"'{name}' is not a notebook, and no notebook with answers came with it. "
            "Ask the student for the .ipynb file."
        )


def _may_be_the_lab(path: Path, syllabus: Syllabus) -> bool:
    """Whether a damaged notebook could be a later version than a sound one beside it."""
    with path.open("rb") as file:
        opening = file.read(2**20).replace(b"\0", b"")
    names = {cell.name for master in syllabus.masters for cell in master.cells} - {""}
    is_json = b'"cells"' in opening
    return is_json and any(f'"{name}"'.encode() in opening for name in names)


def _no_notebook(folder: Path) -> Held:
    names = [path.name for path in submitted_files(folder) if path.name not in RECEIPTS]
    found = ", ".join(f"'{name}'" for name in names[:5]) + ", ..." * (len(names) > 5)
    cause = f"There is no notebook with anything in it among {found}" if names else "It is empty"
    return Held(f"{cause}. Ask the student for the .ipynb file.")


def _likeness(cells: list[StudentCell], master: Master) -> tuple[float, float]:
    """The share of the master's answer cells, and of its lines of text, that are here."""
    answers = {cell.name for cell in master.cells if cell.is_answer or cell.is_graded}
    given = {line for cell in master.cells for line in lines_of(cell.shown)}
    labels = {label for cell in cells for label in (cell.name, cell.id)}
    lines = {line for cell in cells for line in lines_of(cell.source)}
    return len(answers & labels) / max(len(answers), 1), len(given & lines) / max(len(given), 1)


def _master_of(cells: list[StudentCell], name: str, syllabus: Syllabus) -> Master:
    best = max(
        syllabus.masters,
        key=lambda master: (sum(_likeness(cells, master)), master.name == Path(name).stem),
    )
    answers, text = _likeness(cells, best)
    for lab, masters in syllabus.other_labs.items():
        for other in (_likeness(cells, master) for master in masters):
            if _is_enough(*other) and sum(other) > answers + text + CLEAR_LEAD:
                raise _OtherWork(
                    f"'{name}' is the lab '{lab}', not '{syllabus.lab}'. "
                    "Ask the student for the right notebook."
                )
    if not _is_enough(answers, text):
        raise _OtherWork(
            f"'{name}' is a notebook, but not the '{syllabus.lab}' handout. "
            "Ask the student for the right one, or copy their answers into a handout."
        )
    return best


def _is_enough(answers: float, text: float) -> bool:
    return answers >= ENOUGH_ANSWERS or text >= ENOUGH_TEXT


def _choose(master: Master, versions: list[_Version], unusable: dict[str, Held]) -> Rebuilt:
    """The version that holds all the work. A checkpoint counts only if nothing else has any."""
    usual_name = f"{master.name}.ipynb"
    if unusable and not any(version.rebuilt.answered for version in versions):
        raise next(iter(unusable.values()))
    if not versions:
        return replace(rebuild(master, []), notes=(f"{usual_name} was not handed in.",))

    def standing(version: _Version) -> tuple[bool, bool, bool]:
        rebuilt = version.rebuilt
        return rebuilt.answered, bool(rebuilt.answered or rebuilt.work), not version.is_checkpoint

    top = max(map(standing, versions))
    rivals = [version for version in versions if standing(version) == top]
    best = max(rivals, key=lambda version: (len(version.rebuilt.work), version.name == usual_name))
    if differing := [v.name for v in rivals if not v.rebuilt.work <= best.rebuilt.work]:
        raise Held(
            f"'{best.name}' and '{differing[0]}' hold different answers. "
            "Ask the student which to mark, and remove the other from their folder."
        )
    if best.name == usual_name:
        return best.rebuilt
    note = f"The file that was marked is '{best.name}'."
    return replace(best.rebuilt, notes=(note, *best.rebuilt.notes))


def _doubting(rebuilt: Rebuilt, other_files: list[str]) -> Rebuilt:
    """The student's other files may hold what an answer lacks, or what their code needs."""
    work = "\n".join(rebuilt.work) if other_files else ""
    used = [name for name in other_files if Path(name).name in work]
    unread = [name for name in other_files if not _is_printout(Path(name), rebuilt.master)]
    doubts = {}
    for place in rebuilt.places:
        if place.master and place.is_untouched and unread:
            doubts[place.master.name] = f"The cell is blank. Is the answer in '{unread[0]}'?"
        elif place.master and place.is_answer and place.kind == "code" and used:
            doubts[place.master.name] = f"The student's code was run without their '{used[0]}'."
    return replace(rebuilt, doubts=doubts | rebuilt.doubts)


def _is_printout(path: Path, master: Master) -> bool:
    return path.suffix.lower() in PRINTOUTS and master.name.lower() in path.stem.lower()
