"""Putting in front of the marker all that a student wrote for a question."""

from itertools import takewhile

from course.grading.reading import StudentCell
from course.grading.rebuild.code import is_only_words
from course.grading.rebuild.draft import Draft, Place, Repair, is_stub
from course.masters import TEXT_STUB, MasterCell, lines_of

WORDS_OF_AN_ANSWER = 8
WORDS_OF_A_SHORT_ANSWER = 3


def gather_writing(draft: Draft) -> None:
    for place, answer in draft.answers("markdown"):
        _gather(draft, place, answer)
    for place, answer in draft.answers("markdown"):
        if place.work is None:
            draft.doubts[answer.name] = "The answer cell is missing. Is the answer elsewhere?"
        elif place.is_untouched and _has_words_elsewhere(draft, place):
            draft.doubts[answer.name] = "The cell is blank, but the student added text elsewhere."


def _has_words_elsewhere(draft: Draft, place: Place) -> bool:
    """Above the question a few words are a name or a heading. Below it, they may be the answer."""
    at = draft.places.index(place)
    above, below = draft.places[:at], draft.places[at + 1 :]
    near = [*_added_texts(below), _closing_comment(draft, above)]
    return any(len(text.split()) >= WORDS_OF_AN_ANSWER for text in _added_texts(above)) or any(
        len(text.split()) >= WORDS_OF_A_SHORT_ANSWER for text in near
    )


def _added_texts(places: list[Place]) -> list[str]:
    return [place.source for place in places if place.master is None and _is_prose(place)]


def _closing_comment(draft: Draft, above: list[Place]) -> str:
    """The comments that end the student's last code before a question, and so explain no code."""
    last = next((place for place in reversed(above) if place.work), None)
    if last is None or last.kind != "code":
        return ""
    known = draft.master.given_lines.union(lines_of(last.master.source if last.master else ""))
    closing = takewhile(lambda line: line.startswith("#"), reversed(lines_of(last.source)))
    return " ".join(line.lstrip("# ") for line in closing if line not in known)


def _gather(draft: Draft, place: Place, answer: MasterCell) -> None:
    near = [p for p in draft.around(place) if p is place or _is_prose(p)]
    copies = [p for p in draft.places if p not in near and p.work and p.work.name == answer.name]
    if len(near) + len(copies) == 1:
        return
    parts = [p.work for p in near + copies if p.work and not is_stub(p.work, answer)]
    if parts:
        draft.note(Repair.GATHERED, answer)
        place.work = _joined(parts)
    # A distant copy stays, as it may be the answer to another question.
    draft.places = [p for p in draft.places if p is place or p not in near]


def _is_prose(place: Place) -> bool:
    return place.kind != "code" or is_only_words(place.source)


def _joined(parts: list[StudentCell]) -> StudentCell:
    texts: list[str] = []
    pictures: dict[str, dict[str, str]] = {}
    for number, part in enumerate(parts):
        text = part.source.replace(TEXT_STUB, "").strip("\n")
        for name, picture in part.pictures.items():
            # JupyterLab calls every pasted picture image.png.
            unique = f"{number}-{name}" if name in pictures else name
            text = text.replace(f"attachment:{name}", f"attachment:{unique}")
            pictures[unique] = picture
        if part.kind == "code":
            text = "\n".join(line.lstrip("# ") for line in text.splitlines())
        texts.append(text)
    return StudentCell("markdown", "\n\n".join(dict.fromkeys(texts)), "", {}, pictures)
