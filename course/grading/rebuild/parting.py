"""Parting a student's words from the handout's, where one cell has come to hold both."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from course.grading.reading import StudentCell
from course.grading.rebuild.code import draws, names_in, statements
from course.grading.rebuild.draft import Draft, Repair, unlabelled
from course.grading.rebuild.labels import Labels
from course.masters import MasterCell, lines_of

SHORTEST_TELLING_TEXT = 8


def part_merged(draft: Draft, labels: Labels, cells: list[StudentCell]) -> list[StudentCell]:
    """Cut out of the student's cells those of the master's that are nowhere else."""
    present = {index for cell in cells for index in labels.claims(cell)}
    absent = [
        cell
        for index, cell in enumerate(draft.master.cells)
        if index not in present and not cell.is_answer and len(cell.shown) >= SHORTEST_TELLING_TEXT
    ]
    parted = []
    for cell in cells:
        index = labels.named(cell)
        own = [] if index is None or draft.master.cells[index].is_answer else [index]
        beside_gap = any(
            0 <= i + step < len(draft.master.cells) and i + step not in present
            for i in own
            for step in (-1, 1)
        )
        sought = absent + [draft.master.cells[i] for i in own if beside_gap]
        parted += _part(draft, cell, sought) if sought and not cell.as_handed_out else [cell]
    return parted


def _part(draft: Draft, cell: StudentCell, sought: list[MasterCell]) -> list[StudentCell]:
    lines = cell.source.splitlines()
    found = list(_occurrences(lines, sought))
    if not found or (len(found) == 1 and lines_of(found[0][2].shown) == lines_of(cell.source)):
        return [cell]
    mixed = any(given.kind != "code" for _, _, given in found) or cell.kind != "code"
    pieces, done = [], 0
    for start, end, given in [*found, (len(lines), len(lines), None)]:
        if text := "\n".join(lines[done:start]).strip("\n"):
            kind = "markdown" if mixed and not names_in(text).is_python else "code"
            pieces.append(replace(unlabelled(kind, text), pictures=cell.pictures))
        if given:
            draft.note(Repair.MERGED, given)
            pieces.append(StudentCell(given.kind, given.shown, given.id, given.nbgrader))
        done = end
    return pieces


def _occurrences(
    lines: list[str], sought: list[MasterCell]
) -> Iterator[tuple[int, int, MasterCell]]:
    """The range of lines that each cell's whole text takes up, blank lines aside."""
    numbers = [number for number, line in enumerate(lines) if line.strip()]
    filled = [lines[number].rstrip() for number in numbers]
    by_first_line = defaultdict(list)
    for cell in sought:
        if text := lines_of(cell.shown):
            by_first_line[text[0]].append((text, cell))
    free_from = 0
    for at, line in enumerate(filled):
        for text, cell in by_first_line.get(line, []):
            if at >= free_from and filled[at : at + len(text)] == text:
                free_from = at + len(text)
                yield numbers[at], numbers[free_from - 1] + 1, cell


def part_typed(draft: Draft, labels: Labels, cells: list[StudentCell]) -> list[StudentCell]:
    """Move what was typed into a test or locked cell to a cell of its own."""
    claims = Counter(labels.named(cell) for cell in cells)
    parted = []
    for cell in cells:
        index = labels.named(cell)
        if index is None or index in labels.same_text(cell):
            parted.append(cell)
            continue
        given = draft.master.cells[index]
        if not given.is_locked:
            parted.append(cell)
        elif cell.as_handed_out:
            draft.note(Repair.UPDATED, given)
            parted.append(cell)
        elif claims[index] > 1 and not given.is_test and _added_lines(cell, given):
            # An edited copy is a worked example made into the student's own cell.
            parted.append(replace(cell, id="", nbgrader={}))
        else:
            parted += _restore(draft, cell, given)
    return parted


def _restore(draft: Draft, cell: StudentCell, given: MasterCell) -> list[StudentCell]:
    draft.note(Repair.EDITED, given)
    restored = replace(cell, source=given.shown)
    typed = _typed_code(cell, given) if given.kind == "code" else _added_lines(cell, given)
    if not typed:
        return [restored]
    draft.note(Repair.TYPED_IN, given)
    kind = "code" if "code" in (given.kind, cell.kind) else "markdown"
    own = replace(unlabelled(kind, typed), pictures=cell.pictures)
    return [own, restored] if given.is_test else [restored, own]


def _added_lines(cell: StudentCell, given: MasterCell) -> str:
    known = set(lines_of(given.source))
    return "\n".join(s for s in cell.source.splitlines() if s.rstrip() not in known).strip("\n ")


def _typed_code(cell: StudentCell, given: MasterCell) -> str:
    """The student's own statements, but for any that would undo what a locked cell sets up."""
    if not _added_lines(cell, given):
        return ""
    known = set(statements(given.source))
    protected = frozenset() if given.is_test else names_in(given.source).defines
    typed = statements(cell.source)
    # A worked plot in another colour is still the lab's plot, not the student's.
    altered = {_call(statement) for statement in known.difference(typed) if draws(statement)}
    return "\n".join(
        statement
        for statement in typed
        if statement not in known and not names_in(statement).defines & protected
        if _call(statement) not in altered
    )


def _call(statement: str) -> str:
    return statement.partition("(")[0]
