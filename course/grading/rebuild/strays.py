"""Returning to an answer the parts of it that lie elsewhere in the notebook."""

import re

from course.grading.rebuild.code import is_cut_in_two, is_part, names_in
from course.grading.rebuild.draft import Draft, Place, Repair
from course.masters import MasterCell, lines_of

MOST_STRAYS = 4


def return_strays(draft: Draft) -> None:
    for place, answer in draft.answers("code"):
        for _ in range(MOST_STRAYS):
            if (stray := _next_stray(draft, place, answer)) is None:
                break
            draft.note(Repair.FETCHED, answer)
            if not place.is_untouched:
                draft.scrambled.add(answer.name)
            draft.places.remove(stray)
            draft.places.insert(draft.places.index(place) + 1, stray)


def _next_stray(draft: Draft, place: Place, answer: MasterCell) -> Place | None:
    around = draft.around(place)
    own = [p.source for p in draft.code_around(place) if lines_of(p.source)]
    for other in draft.places:
        if not other.work or not other.is_added_code or other in around:
            continue
        text = other.source
        if other.work.name == answer.name:
            belongs = _is_continuation(text, own, answer)
        else:
            belongs = not other.work.name and _fills_a_gap(text, own, place, answer)
        if belongs and not _is_at_home(draft, other, answer):
            return other
    return None


def _is_continuation(text: str, own: list[str], answer: MasterCell) -> bool:
    """Of a cell with the answer's label. Students also paste such cells for other uses."""
    if any(is_part(text, source) or is_part(source, text) for source in own):
        return True
    names, ours = names_in(text), [names_in(source) for source in own]
    if any(names.defines & theirs.defines for theirs in ours):
        return False  # another try, not another part
    wanted = names_in(answer.source).defines.union(*(theirs.needs for theirs in ours))
    joins = any(is_cut_in_two(text, source) or is_cut_in_two(source, text) for source in own)
    in_model = set(lines_of(text)) <= set(lines_of(answer.source))
    return joins or in_model or not names.is_python or bool(names.defines & wanted)


def _fills_a_gap(text: str, own: list[str], place: Place, answer: MasterCell) -> bool:
    """Of a cell with no label, which only its content can place."""
    lines, defines = set(lines_of(text)), names_in(text).defines
    is_new = lines.isdisjoint(line for source in own for line in lines_of(source))
    if is_new and lines <= {*lines_of(answer.source), *lines_of(answer.shown)}:
        return True
    begun = names_in(answer.shown).defines
    written = [names_in(s).defines for s in own if s != place.source or not place.is_untouched]
    if begun and begun <= defines and not any(begun & names for names in written):
        return True  # a function that the stub would otherwise replace
    return _completes(text, own)


def _completes(text: str, own: list[str]) -> bool:
    def fit(first: str, second: str) -> bool:
        if names_in(first).is_python and names_in(second).is_python:
            return False
        shared = set(re.findall(r"\w+", first)) & set(re.findall(r"\w+", second))
        return bool(shared) and names_in(f"{first}\n{second}").is_python

    return any(fit(source, text) or fit(text, source) for source in own)


def _is_at_home(draft: Draft, piece: Place, unless: MasterCell) -> bool:
    """Whether the cell stands beside another answer that it could just as well be part of."""
    around = draft.around(piece)
    start, end = draft.places.index(around[0]), draft.places.index(around[-1])
    lines, defines = set(lines_of(piece.source)), names_in(piece.source).defines
    for place in draft.places[max(start - 1, 0) : end + 2]:
        if place.master and place.master is not unless and place.is_answer and place.kind == "code":
            model = place.master.source
            theirs = names_in(model).defines - names_in(unless.source).defines
            if piece.work and piece.work.name:
                fits = place.is_untouched
            else:
                is_new = not is_part(piece.source, place.source)
                fits = is_new and (
                    lines <= set(lines_of(model)) or _completes(piece.source, [place.source])
                )
            if fits or defines & theirs:
                return True
    return False
