"""Which of a student's work each mark is for, so that a person's mark can follow that work."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import takewhile

import msgspec

from course.errors import Held
from course.gradebook.submissions import Answer
from course.grading.rebuild import Rebuilt
from course.grading.rebuild.draft import Place
from course.masters import MasterCell, lines_of
from course.results import TaskResult


@dataclass(frozen=True)
class _Question:
    graded: MasterCell
    work: list[Place]
    """What a person reads to mark it."""


def _questions(rebuilt: Rebuilt) -> Iterator[_Question]:
    code: list[Place] = []
    last_test: int | None = None
    for at, place in enumerate(rebuilt.places):
        cell, below = place.master, rebuilt.places[at + 1 :]
        if cell is None or (cell.is_answer and not cell.is_graded):
            # Tests in a row are of the same answer, until another answer begins.
            if cell and last_test is not None:
                code, last_test = code[last_test:], None
            code += [place] if place.kind == "code" else []
        elif cell.is_task:
            until_next = takewhile(lambda p: not (p.master and p.master.name), below)
            yield _Question(cell, [p for p in until_next if p.work])
        elif cell.is_answer:
            yield _Question(cell, [place])
        elif cell.is_test:
            last_test = len(code)
            yield _Question(cell, [*code, *takewhile(lambda p: p.is_added_code, below)])


def with_doubts(rebuilt: Rebuilt, tasks: Iterable[TaskResult]) -> list[TaskResult]:
    """Flag, or hold, where marks were lost and the rebuilding may have missed the work."""
    answers = {
        question.graded.name: [place.master.name for place in question.work if place.master]
        for question in _questions(rebuilt)
    }
    checked = []
    for task in tasks:
        lost_marks = task.points is not None and task.points < task.max_points
        names = answers[task.grade_id] if lost_marks else []
        if rebuilt.scrambled.intersection(names):
            raise Held(
                f"The code for '{task.id}' is in pieces that are out of order, and it could not "
                "be put together again. Open the notebook, join the pieces, and grade again."
            )
        flags = [task.flag, *(rebuilt.doubts.get(name, "") for name in names)]
        checked.append(msgspec.structs.replace(task, flag=" ".join(filter(None, flags))))
    return checked


def gradebook_answers(rebuilt: Rebuilt, tasks: Iterable[TaskResult]) -> list[Answer]:
    """An entry for each cell that takes a mark or a comment in the formgrader."""
    results = {task.grade_id: task for task in tasks}
    notebook = rebuilt.master.name
    blank = {place.master.name for place in rebuilt.places if place.master and place.is_untouched}
    entries = []
    owners: dict[Place, str] = {}
    for question in _questions(rebuilt):
        name = question.graded.name
        result = results[name]
        owners |= {place: name for place in question.work if place not in owners}
        entries.append(
            Answer(
                notebook,
                name,
                _digest(question.work),
                task=name,
                max_points=result.max_points,
                points=result.points,
                flag=result.flag,
                blank=name in blank,
            )
        )
    for place in rebuilt.places:
        if (cell := place.master) and cell.is_answer and not cell.is_graded:
            task = owners.get(place, entries[-1].task if entries else "")
            digest = _digest([place])
            entries.append(Answer(notebook, cell.name, digest, task, blank=cell.name in blank))
    return entries


def _digest(work: list[Place]) -> str:
    """Blank lines, trailing spaces and the places where cells end do not change an answer."""
    cells = [place.work for place in work if place.work and not place.is_untouched]
    lines = [line for cell in cells for line in lines_of(cell.source)]
    pictures = [cell.pictures for cell in cells if cell.pictures]
    return hashlib.sha256(json.dumps([lines, pictures]).encode()).hexdigest()
