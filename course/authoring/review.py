"""The author's reviewer: everything that is wrong with a lab, at one go."""

import io
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import pandas as pd
from msgspec.structs import replace

from course import keys
from course.authoring.draft import Draft, DraftCell, read_draft
from course.authoring.findings import Finding
from course.authoring.handout import Press
from course.authoring.key_review import check_key
from course.authoring.leaks import (
    blind_numbers,
    leaked_by_checks,
    leaked_files,
    leaked_solutions,
    leaked_values,
    stray_files,
)
from course.authoring.own_data import read_own_table
from course.authoring.rehearsal import Rehearsal
from course.authoring.structure import check_against_key, check_cells
from course.errors import CourseError, Held
from course.grading.paper import Paper, prepare
from course.labcheck import CHECKS_FILE
from course.tasks import Lab, Task
from course.workspace import Workspace


def review_lab(workspace: Workspace, lab: str) -> list[Finding]:
    """Lays out the lab's data and self-check in `source/`, but touches no handout."""
    findings = list(dict.fromkeys(_Review(workspace, lab).findings()))
    if any(finding.blocks for finding in findings):
        findings += _misread_tables(workspace, lab)
    return findings


class _Review:
    def __init__(self, workspace: Workspace, lab: str) -> None:
        self._workspace, self._lab = workspace, lab
        self._press = Press(workspace, lab)
        self._drafts = [read_draft(path, self._press) for path in workspace.masters(lab)]
        # The lab is the instructor's own code, so it may run where nothing can be confined.
        self._settings = replace(workspace.settings, allow_unconfined=True)

    def findings(self) -> Iterator[Finding]:
        faults, paper = list(check_cells(self._drafts)), None
        try:
            key = keys.load_lab(self._workspace, self._lab)
            misfits = list(check_against_key(self._drafts, self._lab, key.task_ids if key else []))
            faults += misfits
            faults += self._stray_files(key)
            if key and not key.task_ids:
                cure = f"Add one with `course add task {self._lab} ID`, and its entry here."
                faults.append(Finding(f"keys/{self._lab}.py", "The key has no tasks yet.", cure))
            elif key or not misfits:
                keys.stage(self._workspace, self._lab)
                paper = prepare(self._workspace, self._lab)
        except (CourseError, Held) as error:
            cure = "The notebook cannot be tried against its key until this is mended."
            faults.append(Finding(f"keys/{self._lab}.py", str(error), cure))
        yield from faults
        yield from self._leaks(paper.scheme.tasks if paper else [])
        if paper:
            yield from check_key(paper)
            for draft in self._drafts:
                yield from self._rehearse(draft, paper, {fault.where for fault in faults})

    def _extra_files(self) -> dict[str, Path]:
        """What the author put beside the notebook, and the data."""
        return {
            name: path
            for name, path in self._press.other_files().items()
            if name.partition("/")[0] not in (keys.LABCHECK.name, CHECKS_FILE)
        }

    def _stray_files(self, key: Lab[Any] | None) -> Iterator[Finding]:
        listed = {data.name for data in key.data} if key else set()
        handout = "\n".join(cell.shown for draft in self._drafts for cell in draft.cells)
        unlisted = [name for name in self._extra_files() if name not in listed]
        return stray_files(unlisted, self._lab, unquote(handout), keyed=key is not None)

    def _leaks(self, tasks: Sequence[Task]) -> Iterator[Finding]:
        cells = [cell for draft in self._drafts for cell in draft.cells]
        in_cells = {cell.where: cell.shown for cell in cells}
        in_files = {
            f"source/{self._lab}/{name}": path.read_text(encoding="utf-8", errors="replace")
            for name, path in self._extra_files().items()
        }
        yield from leaked_files(in_files)
        yield from leaked_solutions(cells, tasks, in_cells | in_files)
        blind = blind_numbers(tasks)
        for where, text in in_cells.items():
            yield from leaked_values(blind, where, text)
        yield from leaked_by_checks(blind, tasks)

    def _rehearse(self, draft: Draft, paper: Paper, faulty: set[str]) -> Iterator[Finding]:
        def can_run(cell: DraftCell) -> bool:
            return not (cell.is_graded and cell.where in faulty)

        try:
            yield from Rehearsal([*filter(can_run, draft.cells)], paper, self._settings).findings()
        except Held as held:
            yield Finding(draft.path.name, f"It cannot be run to its end. {held}", "Mend that.")


def _misread_tables(workspace: Workspace, lab: str) -> Iterator[Finding]:
    """The likeliest cause of a puzzling failure: a CSV that pandas does not read as it looks."""
    for path in sorted(workspace.source(lab).glob("*.[cC][sS][vV]")):
        try:
            meant = pd.read_csv(io.BytesIO(read_own_table(path).to_csv()))
        except CourseError as error:
            yield Finding(f"source/{lab}/{path.name}", str(error), "Mend it, if it is the cause.")
            continue
        with suppress(ValueError):
            if pd.read_csv(path).equals(meant):
                continue
        yield Finding(
            f"source/{lab}/{path.name}",
            "A plain `pd.read_csv` misreads this file. Its separator, decimal mark or encoding "
            "is not the usual one, or it has a title, empty rows or spaces around its names.",
            f"Tidy it with `course add data {lab} {path}`.",
        )
