"""Rebuilding a submission on its master, so that only the student's own words are theirs.

The result has the master's cells in the master's order, the student's text in the answer cells,
and no outputs. `metadata["course"]` marks cells as `added`, `untouched` or `marker_only`.
"""

import copy
import html
import re
from dataclasses import dataclass
from typing import Any

from course.grading.reading import StudentCell
from course.grading.rebuild.code_answers import gather_code
from course.grading.rebuild.draft import Draft, Place, Repair
from course.grading.rebuild.labels import Labels
from course.grading.rebuild.matching import lay_out
from course.grading.rebuild.parting import part_merged, part_typed
from course.grading.rebuild.written_answers import gather_writing
from course.masters import Master, MasterCell, lines_of

NAMES_SHOWN = 6

_DELIMITER = re.compile("(BEGIN|END) (SOLUTION|MARK SCHEME)")

Json = dict[str, Any]


@dataclass(frozen=True)
class Rebuilt:
    master: Master
    places: list[Place]
    notes: tuple[str, ...]
    """The repairs, in words for the student."""
    doubts: dict[str, str]
    """By an answer's grade id, why a person should look if it loses marks."""
    scrambled: set[str]
    """The answers that were pieced together, and can only be marked if they come out right."""

    @property
    def answered(self) -> bool:
        return any(place.is_answer and not place.is_untouched for place in self.places)

    @property
    def work(self) -> set[str]:
        """Every line that the student wrote."""
        own = (place for place in self.places if place.work and not place.is_untouched)
        return {line for place in own for line in lines_of(place.source)} - self.master.given_lines

    def notebook(self) -> Json:
        cells = []
        for number, place in enumerate(self.places):
            cells.append(_stored(place, f"cell-at-{number}"))
            if place.master and place.master.has_mark_scheme:
                cells.append(_mark_scheme(place.master, f"scheme-at-{number}"))
        metadata = copy.deepcopy(self.master.metadata)
        return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def rebuild(master: Master, cells: list[StudentCell]) -> Rebuilt:
    draft, labels = Draft(master), Labels(master)
    lay_out(draft, labels, part_typed(draft, labels, part_merged(draft, labels, cells)))
    gather_code(draft)
    gather_writing(draft)
    notes = (_note(repair, draft.repairs[repair]) for repair in Repair if repair in draft.repairs)
    return Rebuilt(master, draft.places, tuple(notes), draft.doubts, draft.scrambled)


def marker_only(cell_id: str, source: str) -> Json:
    metadata = {"course": {"marker_only": True}}
    return {"cell_type": "markdown", "id": cell_id, "metadata": metadata, "source": source}


def flag_cell(cell_id: str, flag: str) -> Json:
    """Tells the marker, in the formgrader, why a mark waits for them."""
    text = html.escape(" ".join(flag.split()))
    return marker_only(
        cell_id, f'<div class="alert alert-warning"><b>Please check:</b> {text}</div>'
    )


def _mark_scheme(answer: MasterCell, cell_id: str) -> Json:
    lines = [line for line in answer.source.splitlines() if not _DELIMITER.search(line)]
    lines = ["```python", *lines, "```"] if answer.kind == "code" else lines
    quoted = "\n".join(f"> {line}" for line in ["**For the marker only**", "", *lines])
    scheme = marker_only(cell_id, quoted)
    if "attachments" in answer.stored:
        scheme["attachments"] = answer.stored["attachments"]
    return scheme


def _stored(place: Place, spare_id: str) -> Json:
    given = place.master
    cell: Json = {"cell_type": place.kind, "id": spare_id, "source": place.source}
    if given is None:
        cell["metadata"] = {"course": {"added": True}}
    else:
        cell |= {"id": given.id or spare_id, "metadata": copy.deepcopy(given.stored["metadata"])}
        if given.name:
            cell["metadata"]["nbgrader"]["checksum"] = given.checksum(given.official)
        if place.is_untouched:
            cell["metadata"]["course"] = {"untouched": True}
        if place.is_untouched or given.is_task:
            cell["source"] = given.shown
        if "attachments" in given.stored and not given.is_answer:
            cell["attachments"] = copy.deepcopy(given.stored["attachments"])
    if place.kind == "code":
        cell |= {"outputs": [], "execution_count": None}
    elif place.work and place.work.pictures:
        cell["attachments"] = place.work.pictures
    return cell


def _note(repair: Repair, names: list[str]) -> str:
    shown = ", ".join(f"`{name}`" for name in names[:NAMES_SHOWN]) or "unnamed cells"
    more = f" and {len(names) - NAMES_SHOWN} more" if len(names) > NAMES_SHOWN else ""
    return repair.value.format(shown + more)
