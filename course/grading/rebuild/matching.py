"""Laying a student's cells out on the master: by label, then by content, then by position."""

from collections import defaultdict
from dataclasses import replace

from course.grading.reading import StudentCell
from course.grading.rebuild.code import is_only_words, is_part, names_in, without_fences
from course.grading.rebuild.draft import PLACEHOLDERS, Draft, Place, Repair, is_stub
from course.grading.rebuild.labels import Labels
from course.masters import MasterCell, lines_of

# The weight of each kind of evidence. No amount of a weaker kind outweighs a stronger one.
BY_LABEL, BY_TEXT, BY_POSITION = 10**8, 10**5, 10

Evidence = dict[int, float]
"""For one of the student's cells, the weight of its claim to each position in the master."""


def lay_out(draft: Draft, labels: Labels, cells: list[StudentCell]) -> None:
    """Fill the draft with the master's cells, the answers, and the added cells between them."""
    cells = [cell for cell in cells if not _is_withdrawn(cell, labels)]
    cells = _without_offcuts(draft, labels, cells)
    labelled = {labels.named(cell) for cell in cells}
    evidence = [_evidence(draft, labels, cell, labelled) for cell in cells]
    in_order = dict(_best_alignment(cells, evidence, len(draft.master.cells)))
    matched = {index: cell for cell, index in in_order.items()}
    spare = _claim_moved(draft, [c for c in cells if c not in in_order], labels, matched)
    added: dict[int, list[Place]] = defaultdict(list)
    anchors = iter([*in_order.values(), len(draft.master.cells)])
    previous, following = -1, next(anchors)
    for cell in cells:
        if cell in in_order:
            previous, following = following, next(anchors)
        elif cell in spare and (own := _own_cell(draft, labels, cell, matched)):
            added[_landing(draft, previous, following)].append(Place(None, own))
    for index, given in enumerate(draft.master.cells):
        draft.places += [*added[index], _place(draft, labels, given, matched.get(index))]
    draft.places += added[len(draft.master.cells)]


def _is_withdrawn(cell: StudentCell, labels: Labels) -> bool:
    """An untouched cell of an older handout, which the lab no longer has."""
    return cell.as_handed_out and cell.is_locked and not labels.claims(cell)


def _without_offcuts(draft: Draft, labels: Labels, cells: list[StudentCell]) -> list[StudentCell]:
    """An unlabelled part of a locked cell that was split is not the student's own code."""
    claimed = {index for cell in cells for index in labels.claims(cell)}
    edited = draft.repairs.get(Repair.EDITED, [])
    cut = [
        given.shown
        for index, given in enumerate(draft.master.cells)
        if given.is_locked and given.kind == "code"
        if index not in claimed or given.name in edited
    ]
    return [c for c in cells if labels.claims(c) or not any(is_part(c.source, t) for t in cut)]


def _evidence(
    draft: Draft, labels: Labels, cell: StudentCell, labelled: set[int | None]
) -> Evidence:
    given = draft.master.cells
    if (index := labels.named(cell)) is not None:
        # Answers weigh most, as the cells that a student adds belong with them.
        return {index: BY_LABEL * (1 + given[index].is_answer) + (cell.id == given[index].id)}
    same = labels.same_text(cell)
    evidence: Evidence = {i: BY_TEXT for i in same if not given[i].is_answer}
    if evidence:
        return evidence
    return {
        index: _likelihood(cell, answer) + BY_POSITION * (index in same)
        for index, answer in enumerate(given)
        if answer.is_answer and index not in labelled and _could_answer(draft, cell, answer)
    }


def _could_answer(draft: Draft, cell: StudentCell, answer: MasterCell) -> bool:
    if answer.kind == "code":
        return cell.kind == "code" or names_in(without_fences(cell.source)).is_python
    if cell.kind == "code" and not is_only_words(cell.source):
        return False
    lines = set(lines_of(cell.source))
    return not lines or not lines <= draft.master.given_lines or lines <= {*lines_of(answer.shown)}


def _likelihood(cell: StudentCell, answer: MasterCell) -> float:
    """Higher for a cell of the same type that shares the answer's lines or defines its names."""
    lines = set(lines_of(answer.shown) + lines_of(answer.source)) - PLACEHOLDERS
    shared = [
        len(ours & theirs) / len(ours)
        for ours, theirs in (
            (lines, set(lines_of(cell.source))),
            (names_in(answer.source).defines, names_in(cell.source).defines),
        )
        if ours
    ]
    return 1 + BY_POSITION * ((cell.kind == answer.kind) + 5 * sum(shared))


def _best_alignment(
    cells: list[StudentCell], evidence: list[Evidence], size: int
) -> list[tuple[StudentCell, int]]:
    """The heaviest set of claims that keeps both notebooks' order."""
    # best[i] is the weight and the claims of the best alignment to the master's first i cells.
    best: list[tuple[float, tuple[tuple[StudentCell, int], ...]]] = [(0, ())] * (size + 1)
    for cell, claims in zip(cells, evidence, strict=True):
        for index in sorted(claims, reverse=True):
            weight = best[index][0] + claims[index]
            chain = (*best[index][1], (cell, index))
            for later in range(index + 1, size + 1):
                if best[later][0] >= weight:
                    break
                best[later] = weight, chain
    return list(best[size][1])


def _claim_moved(
    draft: Draft, cells: list[StudentCell], labels: Labels, matched: dict[int, StudentCell]
) -> set[StudentCell]:
    """Match cells that are out of order, and give those that are still left over."""
    spare = set(cells)
    for cell in sorted(cells, key=lambda cell: labels.named(cell) is None):
        for index in labels.claims(cell):
            given = draft.master.cells[index]
            # Stubs are all alike, so one without a label could be any answer's.
            if index not in matched and (labels.named(cell) is not None or not given.is_answer):
                matched[index] = cell
                spare.remove(cell)
                draft.note(Repair.MOVED, given)
                break
    return spare


def _own_cell(
    draft: Draft, labels: Labels, cell: StudentCell, matched: dict[int, StudentCell]
) -> StudentCell | None:
    """The cell, unless it only repeats the handout or an answer."""
    given = draft.master.cells
    lines = lines_of(cell.source)
    if (index := labels.named(cell)) is not None:
        original = given[index]
        draft.note(Repair.REPEATED, original)
        repeats = is_part(cell.source, matched[index].source)
        if original.is_locked or repeats or _is_blank_copy(cell, original, matched[index]):
            return None
        return replace(_as_type(draft, cell, original), nbgrader={"grade_id": original.name})
    same = labels.same_text(cell)
    if any(not given[i].is_answer or _is_blank_copy(cell, given[i], matched.get(i)) for i in same):
        draft.note(Repair.REPEATED, given[same[0]])
        return None
    if not lines or (cell.kind != "code" and set(lines) <= draft.master.given_lines):
        return None
    return cell


def _is_blank_copy(cell: StudentCell, answer: MasterCell, matched: StudentCell | None) -> bool:
    """A stub that starts a function may instead be the first half of a split answer."""
    begun = names_in(cell.source).defines
    return is_stub(cell, answer) and begun <= names_in(matched.source if matched else "").defines


def _landing(draft: Draft, previous: int, following: int) -> int:
    """The master's cell that an added cell goes before, when others between are being restored."""
    given = draft.master.cells
    if previous >= 0 and given[previous].is_graded and not given[previous].is_test:
        return previous + 1
    gap = range(previous + 1, following)
    return next((i for i in gap if given[i].is_graded or given[i].is_answer), following)


def _place(draft: Draft, labels: Labels, given: MasterCell, cell: StudentCell | None) -> Place:
    if cell is None:
        if given.name:
            draft.note(Repair.MISSING, given)
        return Place(given)
    if given.name and labels.named(cell) is None and not draft.repairs.get(Repair.MERGED):
        draft.note(Repair.UNLABELLED, given)
    cell = _as_type(draft, cell, given)
    if given.is_answer:
        return Place(given, cell)
    is_students = not given.is_locked and not given.is_task
    if is_students and lines_of(cell.source) != lines_of(given.shown):
        return Place(None, cell)  # as in nbgrader, an unlocked cell is theirs to change
    return Place(given)


def _as_type(draft: Draft, cell: StudentCell, given: MasterCell) -> StudentCell:
    if cell.kind == given.kind or not (given.is_answer or given.is_locked):
        return cell
    draft.note(Repair.RETYPED, given)
    source = without_fences(cell.source) if given.kind == "code" else cell.source
    return replace(cell, kind=given.kind, source=source)
