"""Bringing to each task the code that a student meant for it, wherever they left it."""

from dataclasses import replace

from course.grading.rebuild.code import is_cut_in_two, names_in
from course.grading.rebuild.draft import Draft, Place, Repair, unlabelled
from course.masters import MasterCell, lines_of

MOST_FETCHED = 10


def gather_code(draft: Draft) -> None:
    for place, answer in draft.answers("code"):
        _return_fragments(draft, place, answer)
    for place, answer in draft.answers("code"):
        if place.is_untouched:
            _adopt_copies(draft, place, answer)
        _join_halves(draft, place)
    _Fetcher(draft).run()
    for place, answer in draft.answers("code"):
        _record_doubts(draft, place, answer)


def _pieces(draft: Draft, place: Place) -> list[Place]:
    return [piece for piece in draft.around(place) if piece.kind == "code" and piece.work]


def _return_fragments(draft: Draft, place: Place, answer: MasterCell) -> None:
    """Put in order the parts of a split answer that can be told by the master's own lines."""
    model = "\n".join(["", *lines_of(answer.source), *lines_of(answer.shown), ""])

    def position(piece: Place) -> int:
        lines = lines_of(piece.source)
        known = all(f"\n{line}\n" in model for line in lines)
        return model.find(f"\n{lines[0]}\n") if lines and known else -1

    pieces = _pieces(draft, place)
    held = {line for piece in pieces for line in lines_of(piece.source)}
    for other in draft.places:
        stray = other.is_added_code and other not in pieces and position(other) >= 0
        if stray and held.isdisjoint(lines_of(other.source)) and not _is_home(draft, other):
            pieces.append(other)
            held.update(lines_of(other.source))
    parts = [piece for piece in pieces if position(piece) >= 0]
    in_order = sorted(parts, key=position)
    if place not in parts and not place.is_untouched:
        return
    if parts != in_order or not set(parts) <= set(draft.around(place)):
        draft.note(Repair.FETCHED, answer)
        place.work = unlabelled("code", "\n".join(piece.source for piece in in_order))
        draft.places = [p for p in draft.places if p is place or p not in parts]


def _is_home(draft: Draft, piece: Place) -> bool:
    """Whether the cell stands beside an answer that its lines could just as well be from."""
    lines = set(lines_of(piece.source))
    neighbours = draft.around(piece)
    start, end = (draft.places.index(neighbours[edge]) for edge in (0, -1))
    beside = [p.master for p in draft.places[max(start - 1, 0) : end + 2] if p.master]
    return any(cell.is_answer and lines <= set(lines_of(cell.source)) for cell in beside)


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


def _join_halves(draft: Draft, place: Place) -> None:
    pieces = _pieces(draft, place)
    at = 0
    while at + 1 < len(pieces):
        first, second = pieces[at : at + 2]
        if not is_cut_in_two(first.source, second.source):
            at += 1
            continue
        kept, dropped = (second, first) if second is place else (first, second)
        kept.work = unlabelled("code", f"{first.source}\n{second.source}")
        pieces.remove(dropped)
        draft.places.remove(dropped)
    # The answer cell shows an answer, even if its first copy was left blank.
    if place.is_untouched and place.work and (copy := _labelled_copy(pieces, place)):
        copy.master = place.master
        draft.places.remove(place)


def _labelled_copy(pieces: list[Place], place: Place) -> Place | None:
    name = place.master.name if place.master else ""
    return next((p for p in pieces if p is not place and p.work and p.work.name == name), None)


class _Fetcher:
    """Follows names down the notebook, and fetches added cells that define what is lacking.

    In JupyterLab, cells run in any order. A fetched cell also stays where the student put it.
    """

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._added = [place for place in draft.places if place.is_added_code]
        code = (place.source for place in draft.places if place.kind == "code")
        self._known = {name for source in code for name in names_in(source).defines}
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
                self._fetch(needs, self._added, answer)
            elif answer and place.master and place.master.is_test:
                self._fetch(needs, self._added, answer)
                self._fetch(names_in(answer.source).defines, self._too_soon, answer)
            self._follow(place)
        self._draft.places = self._done

    def _follow(self, place: Place) -> None:
        self._done.append(place)
        names = names_in(place.source if place.kind == "code" else "")
        if place.master or names.needs & self._known <= self._defined:
            self._defined |= names.defines
        else:
            self._too_soon.append(place)

    def _fetch(self, names: frozenset[str], among: list[Place], answer: MasterCell) -> None:
        for name in sorted(names):
            if name in self._defined or len(self._fetched) >= MOST_FETCHED:
                continue
            place = next((p for p in among if name in names_in(p.source).defines), None)
            if place and place not in self._fetched:
                self._fetched.append(place)
                self._fetch(names_in(place.source).needs, self._added, answer)
                self._follow(replace(place))
                self._draft.note(Repair.FETCHED, answer)


def _record_doubts(draft: Draft, place: Place, answer: MasterCell) -> None:
    pieces = _pieces(draft, place)
    if not pieces:
        doubt = "The answer cell is missing. Was the work done elsewhere, or on an older handout?"
    elif _distant_copies(draft, place, answer):
        doubt = "A different version of the answer cell stands elsewhere in the notebook."
    elif answer.name in draft.repairs.get(Repair.MOVED, []) and _runs_too_soon(draft, place):
        doubt = "The answer cell had been moved, and needs a name that is defined further down."
    else:
        return
    draft.doubts[answer.name] = doubt


def _runs_too_soon(draft: Draft, place: Place) -> bool:
    at = draft.places.index(place)
    before, after = (
        {name for p in part if p.kind == "code" for name in names_in(p.source).defines}
        for part in (draft.places[:at], draft.places[at + 1 :])
    )
    return bool(names_in(place.source).needs & after - before)
