"""Ordering and joining the cells that an answer has been split into."""

import re
from collections.abc import Sequence
from itertools import combinations, permutations

from course.grading.rebuild.code import (
    draws,
    is_cut_in_two,
    is_decoration,
    is_indented,
    is_part,
    names_in,
)
from course.grading.rebuild.draft import Draft, Place, names_defined, unlabelled
from course.masters import MasterCell, lines_of

MOST_REORDERED = 5
LONGEST_REORDERED = 5000

# Names that a line binds. It must work on a fragment, which cannot be parsed.
_BOUND = re.compile(r"^[ \t]*(?:def (.*):|for (.*?) in |import (.*)|([\w, ]+)=(?!=))", re.MULTILINE)


def join_fragments(draft: Draft) -> None:
    for place, answer in draft.answers("code"):
        pieces = draft.code_around(place)
        if pieces and pieces != [place]:
            texts = _Order(draft, answer, pieces).best(_distinct(place, pieces))
            _replace(draft, place, pieces, _joined(texts))
    _note_orphans(draft)


def _distinct(place: Place, pieces: list[Place]) -> list[str]:
    """Without repeats, and without a stub that the student has written out again."""
    texts = list(dict.fromkeys(piece.source for piece in pieces if piece is not place))
    defined = {name for text in texts for name in names_in(text).defines}
    if not place.is_untouched or not names_in(place.source).defines <= defined:
        at = pieces.index(place) if place in pieces else 0
        texts = list(dict.fromkeys([*texts[:at], place.source, *texts[at:]]))
    if len(texts) > MOST_REORDERED:
        return texts
    wholes = [t for t in texts if not any(is_part(t, u) and not is_part(u, t) for u in texts)]
    return wholes or texts


class _Order:
    """Keeps the student's order of an answer's pieces, unless another is plainly better."""

    def __init__(self, draft: Draft, answer: MasterCell, pieces: list[Place]) -> None:
        self._draft, self._answer = draft, answer
        self._labelled = {p.source for p in pieces if p.work and p.work.name == answer.name}
        self._earlier = names_defined(draft.places[: draft.places.index(pieces[0])])

    def best(self, texts: list[str]) -> Sequence[str]:
        if len(texts) > MOST_REORDERED or sum(map(len, texts)) > LONGEST_REORDERED:
            return texts
        wrong_way = {pair for pair in permutations(texts, 2) if self._must_follow(*pair)}

        def disorder(order: Sequence[str]) -> tuple[int, int]:
            broken = sum(not names_in(text).is_python for text in _joined(order))
            return broken, len(wrong_way.intersection(combinations(order, 2)))

        best = min(permutations(texts), key=disorder)
        if disorder(best)[0] < disorder(texts)[0]:
            self._draft.scrambled.add(self._answer.name)
        return best

    def _must_follow(self, first: str, second: str) -> bool:
        model = self._answer.source
        if is_part(first, model) and is_part(second, model):
            lines = lines_of(model)
            return lines.index(lines_of(first)[0]) > lines.index(lines_of(second)[0])
        ours, theirs = names_in(first), names_in(second)
        if not (ours.is_python and theirs.is_python):
            return bool(_words(first) & _bound(second) - _bound(first) - self._earlier)
        if ours.defines & theirs.defines:
            return False  # two tries: the later one stands
        is_split = {first, second} <= self._labelled
        ends_figure = is_decoration(first) or (is_split and "show()" in first)
        too_soon = ours.needs & theirs.defines - self._earlier
        return bool(too_soon) or (ends_figure and is_cut_in_two(second, first))


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def _bound(text: str) -> set[str]:
    return _words(" ".join(" ".join(groups) for groups in _BOUND.findall(text)))


def _joined(texts: Sequence[str]) -> list[str]:
    joined: list[str] = []
    for text in texts:
        while joined and is_cut_in_two(joined[-1], text):
            text = f"{joined.pop()}\n{text}"
        joined.append(text)
    return joined


def _replace(draft: Draft, place: Place, pieces: list[Place], texts: list[str]) -> None:
    if texts == [piece.source for piece in pieces] and place in pieces:
        return
    main = next((text for text in texts if is_part(place.source, text)), texts[0])
    place.work = unlabelled("code", main)
    new = [place if text is main else Place(None, unlabelled("code", text)) for text in texts]
    at = draft.places.index(place)
    draft.places[at : at + 1] = new
    draft.places = [p for p in draft.places if p is place or p not in pieces]


def _note_orphans(draft: Draft) -> None:
    """The end of a figure or of a function, far from any beginning, could be any answer's."""
    answers = list(draft.answers("code"))
    near = {piece for place, _ in answers if draws(place.source) for piece in draft.around(place)}
    for orphan in (place for place in draft.places if place.is_added_code):
        if is_decoration(orphan.source) and orphan not in near:
            unfinished = (a for p, a in answers if draws(p.source) and "xlabel" not in p.source)
            draft.scrambled |= {answer.name for answer in unfinished}
        elif is_indented(orphan.source) and "return " in orphan.source:
            draft.scrambled |= {answer.name for _, answer in answers if "def " in answer.source}
