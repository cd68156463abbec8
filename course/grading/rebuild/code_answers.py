"""Bringing to each task the code that a student meant for it, wherever they left it."""

from dataclasses import replace
from itertools import dropwhile

from course.grading.rebuild.code import draws, names_in, without_fences
from course.grading.rebuild.draft import Draft, Place, Repair, names_defined, unlabelled
from course.grading.rebuild.fragments import join_fragments
from course.grading.rebuild.strays import return_strays
from course.masters import MasterCell

MOST_FETCHED = 10


def gather_code(draft: Draft) -> None:
    for place, answer in draft.answers("code"):
        if place.is_untouched:
            _adopt_text(draft, place, answer)
    return_strays(draft)
    join_fragments(draft)
    for place, answer in draft.answers("code"):
        if place.is_untouched:
            _adopt_copies(draft, place, answer)
    _Fetcher(draft).run()
    for place, answer in draft.answers("code"):
        _record_doubts(draft, place, answer)


def _adopt_text(draft: Draft, place: Place, answer: MasterCell) -> None:
    """An answer left blank may have been typed into a text cell beside it."""
    for near in draft.around(place):
        code = without_fences(near.source)
        is_code = names_in(code).defines or (names_in(code).is_python and draws(code))
        if near.kind != "code" and is_code:
            draft.note(Repair.RETYPED, answer)
            near.work = unlabelled("code", code)


def _adopt_copies(draft: Draft, place: Place, answer: MasterCell) -> None:
    """An answer left blank may have been given in a copy of its cell."""
    if copies := _distant_copies(draft, place, answer):
        draft.note(Repair.FETCHED, answer)
        at = draft.places.index(place) + 1
        draft.places[at:at] = [replace(copy) for copy in copies]


def _distant_copies(draft: Draft, place: Place, answer: MasterCell) -> list[Place]:
    near = [piece.work for piece in draft.around(place)]
    return [
        other
        for other in draft.places
        if other.work and other.is_added_code and other.work.name == answer.name
        if other.work not in near
    ]


class _Fetcher:
    """Follows names down the notebook, and fetches added cells that define what is lacking.

    In JupyterLab, cells run in any order. A fetched cell also stays where the student put it.
    """

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        # Without labels, a cell that was taken for an answer may belong to another task.
        guessed = Repair.UNLABELLED in draft.repairs
        own = (place for place in draft.places if place.work and place.kind == "code")
        self._own = [p for p in own if p.master is None or (guessed and not p.is_untouched)]
        self._known = names_defined(draft.places)
        self._defined: set[str] = set()
        self._done: list[Place] = []
        self._fetched: list[Place] = []
        self._too_soon: list[Place] = []

    def run(self) -> None:
        answer = None
        for place in self._draft.places:
            needs = names_in(place.source).needs if place.kind == "code" else frozenset()
            if place.master and place.is_answer and place.kind == "code":
                answer, self._fetched = place.master, []
                self._fetch(needs, self._movable(), answer)
            elif answer and place.master and place.master.is_test:
                self._fetch(needs, self._movable(), answer)
                self._fetch(names_in(answer.source).defines, self._too_soon, answer)
            self._follow(place)
        self._draft.places = self._done

    def _follow(self, place: Place) -> None:
        self._done.append(place)
        if place in self._own and not self._can_run(place):
            self._too_soon.append(place)
        elif place.kind == "code":
            self._defined |= names_in(place.source).defines

    def _can_run(self, place: Place) -> bool:
        return names_in(place.source).needs & self._known <= self._defined

    def _fetch(self, names: frozenset[str], among: list[Place], answer: MasterCell) -> None:
        for name in sorted(names):
            if name in self._defined or len(self._fetched) >= MOST_FETCHED:
                continue
            place = next((p for p in among if name in names_in(p.source).defines), None)
            if place is None or place in self._fetched:
                continue
            self._fetched.append(place)
            self._fetch(names_in(place.source).needs, self._movable(), answer)
            if self._can_run(place):
                self._follow(Place(None, place.work))
                self._draft.note(Repair.FETCHED, answer)

    def _movable(self) -> list[Place]:
        """An answer further down is left there: it would be marked twice."""
        return [p for p in self._own if p.master is None or p in self._too_soon]


def _record_doubts(draft: Draft, place: Place, answer: MasterCell) -> None:
    if not draft.code_around(place):
        if Repair.UNLABELLED in draft.repairs and any(p.is_added_code for p in draft.places):
            draft.scrambled.add(answer.name)
        doubt = "The answer cell is missing. Was the work done elsewhere, or on an older handout?"
    elif _distant_copies(draft, place, answer) or _is_redone_later(draft, place, answer):
        doubt = "A different version of the answer cell stands elsewhere in the notebook."
    elif place.is_untouched and _may_be_elsewhere(draft, place, answer):
        doubt = "The cell is blank, but other code of the student's may be meant for it."
    elif early := _needed_too_soon(draft, place, answer):
        doubt = f"The answer needs `{min(early)}`, which is only defined further down."
    else:
        return
    draft.doubts[answer.name] = doubt


def _is_redone_later(draft: Draft, place: Place, answer: MasterCell) -> bool:
    """Whether an added cell, beyond those under the test, sets a name that only this task sets."""
    below = draft.places[draft.places.index(place) + 1 :]
    beyond = dropwhile(lambda p: p.master is None or p.master.is_test, below)
    redone = names_defined([p for p in beyond if p.is_added_code])
    return bool(redone & _names_asked_for(draft, answer))


def _may_be_elsewhere(draft: Draft, place: Place, answer: MasterCell) -> bool:
    """Whether distant code sets a name that only this task sets, or draws where none was asked."""
    near = draft.around(place)
    own = [p for p in draft.places if p.work and p.kind == "code" and p not in near]
    unasked = (p for p in own if not (p.master and draws(p.master.source)))
    if draws(answer.source) and any(draws(p.source) for p in unasked):
        return True
    return bool(names_defined(own) & _names_asked_for(draft, answer))


def _names_asked_for(draft: Draft, answer: MasterCell) -> frozenset[str]:
    return names_in(answer.source).defines - _set_by_lab(draft, but=answer)


def _needed_too_soon(draft: Draft, place: Place, answer: MasterCell) -> set[str]:
    at = draft.places.index(place)
    before, after = names_defined(draft.places[:at]), names_defined(draft.places[at + 1 :])
    early = after & names_in(place.source).needs - before
    # A name of the lab's own is more likely missing because an earlier task was skipped.
    moved = answer.name in draft.repairs.get(Repair.MOVED, [])
    return early if moved else early - _set_by_lab(draft, but=answer)


def _set_by_lab(draft: Draft, but: MasterCell) -> set[str]:
    others = (cell for cell in draft.master.cells if cell.kind == "code" and cell is not but)
    return {name for cell in others for name in names_in(cell.source).defines}
