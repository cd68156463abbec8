"""A notebook part-way through its rebuilding."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum

from course.grading.reading import StudentCell
from course.grading.rebuild.code import names_in
from course.masters import CODE_STUB, TEXT_STUB, Master, MasterCell, lines_of

PLACEHOLDERS = {CODE_STUB, TEXT_STUB, "raise NotImplementedError()"}


class Repair(Enum):
    """What the student is told. The braces stand for the cells' names."""

    UPDATED = "The lab was mended after you got it. Your answers were marked on the new version."
    UNLABELLED = "Some cells had lost their hidden labels, and were recognised by their content."
    MISSING = "Cells that were missing were restored from the handout: {}."
    EDITED = "Cells that cannot be changed were restored from the handout: {}."
    TYPED_IN = "What you typed into these cells was kept, in a cell beside each: {}."
    MERGED = "Cells that had been merged with others were parted again: {}."
    MOVED = "Cells that had been moved were put back in order: {}."
    RETYPED = "Cells whose type had been changed were changed back: {}."
    REPEATED = "Cells had been copied or split: {}. All your answers were used, each test once."
    FETCHED = "Code that stood elsewhere in your notebook was also used for: {}."
    GATHERED = "Text that you wrote outside the answer cell was shown to the marker: {}."


@dataclass(eq=False)
class Place:
    """One cell of the rebuilt notebook: the master's, the student's answer in it, or their own."""

    master: MasterCell | None
    work: StudentCell | None = None

    @property
    def is_answer(self) -> bool:
        return self.master is not None and self.master.is_answer

    @property
    def kind(self) -> str:
        return next(cell.kind for cell in (self.master, self.work) if cell)

    @property
    def source(self) -> str:
        return self.work.source if self.work else self.master.official if self.master else ""

    @property
    def is_added_code(self) -> bool:
        return self.master is None and self.kind == "code"

    @property
    def is_untouched(self) -> bool:
        """Whether this is an answer cell with no answer in it."""
        return self.master is not None and self.is_answer and is_stub(self.work, self.master)


@dataclass
class Draft:
    master: Master
    places: list[Place] = field(default_factory=list)
    repairs: dict[Repair, list[str]] = field(default_factory=lambda: defaultdict(list))
    doubts: dict[str, str] = field(default_factory=dict)
    """By an answer's grade id, why marks that it loses may be the rebuilding's fault."""
    scrambled: set[str] = field(default_factory=set)
    """The answers that had to be pieced together, so that no mark can safely be taken off."""

    def note(self, repair: Repair, cell: MasterCell) -> None:
        names = self.repairs[repair]
        if cell.name and cell.name not in names:
            names.append(cell.name)

    def answers(self, kind: str) -> Iterator[tuple[Place, MasterCell]]:
        for place in list(self.places):
            if place.master and place.is_answer and place.kind == kind:
                yield place, place.master

    def around(self, place: Place) -> list[Place]:
        """The place, and the added cells that lie between it and the master's next cells."""
        start = end = self.places.index(place)
        while start > 0 and self.places[start - 1].master is None:
            start -= 1
        while end + 1 < len(self.places) and self.places[end + 1].master is None:
            end += 1
        return self.places[start : end + 1]

    def code_around(self, place: Place) -> list[Place]:
        return [piece for piece in self.around(place) if piece.kind == "code" and piece.work]


def is_stub(work: StudentCell | None, answer: MasterCell) -> bool:
    """Whether the cell says nothing that the handout, now or before a mend, did not."""
    if work is None:
        return True
    lines = [line.strip() for line in lines_of(work.source)]
    if work.as_handed_out and PLACEHOLDERS.intersection(lines):
        return True
    said = [line for line in lines if line not in PLACEHOLDERS]
    stub = [line.strip() for line in lines_of(answer.shown)]
    return not said or said == [line for line in stub if line not in PLACEHOLDERS]


def names_defined(places: list[Place]) -> set[str]:
    return {name for p in places if p.kind == "code" for name in names_in(p.source).defines}


def unlabelled(kind: str, source: str) -> StudentCell:
    return StudentCell(kind, source, id="", nbgrader={})
