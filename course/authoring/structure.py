"""The review's first part: do the cells' ids, kinds and markers fit each other and the key?"""

import difflib
import re
from collections.abc import Iterator, Sequence

from nbgrader.nbgraderformat import MetadataValidator, SchemaTooNewError, SchemaTooOldError
from nbgrader.nbgraderformat import ValidationError as MetadataError

from course.authoring.draft import Draft, DraftCell
from course.authoring.findings import Finding
from course.authoring.new import NO_QUESTION, key_outline
from course.code_cells import TEST_SUFFIX

PANEL = "JupyterLab's Create Assignment panel"
MARKERS = [
    f"{end} {part}"
    for part in ("SOLUTION", "HIDDEN TESTS", "MARK SCHEME")
    for end in ("BEGIN", "END")
]


def check_cells(drafts: Sequence[Draft]) -> Iterator[Finding]:
    validator = MetadataValidator()
    for draft in drafts:
        yield from _repeated_ids(draft.cells)
        for cell in draft.cells:
            yield from _markers(cell)
            if NO_QUESTION in cell.shown:
                what = f'Students would read "{NO_QUESTION}"'
                yield Finding(cell.where, what, "Write the question in its place.")
            try:
                validator.validate_cell(cell.node)
            except (SchemaTooNewError, SchemaTooOldError):
                what = "Its nbgrader settings were written by another version of nbgrader."
                yield Finding(cell.where, what, f"Run `nbgrader update {draft.path}`.")
            except MetadataError as error:
                what = f"nbgrader refuses its settings: {error.message.splitlines()[0][:100]}."
                yield Finding(cell.where, what, f"Set its type, id and points in {PANEL}.")


def _repeated_ids(cells: Sequence[DraftCell]) -> Iterator[Finding]:
    first: dict[tuple[str, str], DraftCell] = {}
    for cell in cells:
        if cell.name and (twin := first.setdefault(("grade", cell.name), cell)) is not cell:
            yield Finding(
                cell.where,
                f"The id '{cell.name}' is repeated: {twin.where} has it too.",
                f"A copied cell keeps its id. Give this one its own in {PANEL}, or delete it.",
            )
        elif "id" in cell.node and first.setdefault(("cell", cell.node.id), cell) is not cell:
            what = f"Jupyter's own cell id '{cell.node.id}' is repeated."
            yield Finding(cell.where, what, "Move its text into a new cell, and delete this one.")


def _markers(cell: DraftCell) -> Iterator[Finding]:
    if cell.fault:
        yield Finding(
            cell.where,
            f"Its BEGIN and END lines cannot be followed. nbgrader says: {cell.fault}",
            f"Give each BEGIN its END, and check the cell's type in {PANEL}.",
        )
    for line in cell.shown.splitlines():
        words = line.strip("#= \t").upper()
        if line.strip().startswith(("#", "=")) and re.match("BEG|END", words):
            for marker in difflib.get_close_matches(words, MARKERS, n=1, cutoff=0.85):
                what = f"`{line.strip()}` is not a marker, so what it should hide is leaked."
                yield Finding(cell.where, what, f"Spell it `### {marker}`.")


def check_against_key(
    drafts: Sequence[Draft], lab: str, task_ids: Sequence[str]
) -> Iterator[Finding]:
    key, tests = f"keys/{lab}.py", dict[str, tuple[Draft, DraftCell]]()
    for draft in drafts:
        answers = {cell.name for cell in draft.cells if cell.is_answer}
        for cell in draft.cells:
            if cell.task_id in task_ids:
                earlier, twin = tests.setdefault(cell.task_id, (draft, cell))
                if earlier is not draft:
                    yield Finding(
                        cell.where,
                        f"The id '{cell.name}' is repeated: {twin.where} has it too.",
                        "Every notebook in the folder is handed out. Move a spare copy away.",
                    )
                yield from _task_cells(cell, lab, answers)
            elif cell.is_code and (cell.verified or (cell.checked and _uses_labcheck(draft))):
                yield from _unknown_to_marker(cell, key, task_ids)
    for task in task_ids:
        if task not in tests:
            yield Finding(
                f"{key}, task '{task}'",
                f"The key has no task in the notebook: no test cell has the id '{task}-test'.",
                f"Add its cells with `course add task {lab} {task}`, or delete it from the key.",
            )


def _uses_labcheck(draft: Draft) -> bool:
    """An ordinary nbgrader assignment may have a `check` of its own."""
    return any(cell.is_code and "from labcheck import" in cell.source for cell in draft.cells)


def _task_cells(test: DraftCell, lab: str, answers: set[str]) -> Iterator[Finding]:
    task = test.task_id
    if task not in answers:
        what = f"The task '{task}' has a test, but no solution cell has the id '{task}'."
        cure = f"In {PANEL}, make its solution an 'Autograded answer' with that id."
        yield Finding(test.where, what, cure)
    if set(test.checked) - {task} or set(test.verified) - {(lab, task)}:
        what = f"Its `check` or `verify` names another task or lab than '{task}' of {lab}."
        yield Finding(test.where, what, f'Write `check("{task}")` and `verify("{lab}", "{task}")`.')


def _unknown_to_marker(cell: DraftCell, key: str, task_ids: Sequence[str]) -> Iterator[Finding]:
    task = cell.checked[0] if cell.checked else cell.verified[0][1]
    if task not in task_ids:
        near = difflib.get_close_matches(task, task_ids, n=1, cutoff=0.8)
        outline = key_outline(task).replace("\n", "\n    ")
        cure = f"Add it to {key}:\n    {outline}"
        if near:
            cure = f"If it is the key's '{near[0]}', spell them alike. Otherwise a{cure[1:]}"
        yield Finding(cell.where, f"The task '{task}' has no key.", cure)
    elif cell.is_test:
        what = f"It checks the task '{task}', but the marker goes by the cell's id."
        yield Finding(cell.where, what, f"Give it the id '{task}{TEST_SUFFIX}' in {PANEL}.")
