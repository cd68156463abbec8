"""The run that the marks come from: every cell in order, on the released data."""

import contextlib
import re
from dataclasses import dataclass, field

from nbformat import NotebookNode

from course.code_cells import TEST_SUFFIX, names_made
from course.errors import Held
from course.grading.attempts import Attempt, better, examine, extra_test
from course.grading.paper import Paper
from course.kernel import CellRun, NoAnswer, Session
from course.settings import Settings


@dataclass
class FirstRun:
    attempts: list[Attempt]
    runs: dict[int, CellRun] = field(default_factory=dict)
    """By the cell's place in the notebook."""
    notes: list[str] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)


def is_test(cell: NotebookNode) -> bool:
    flags = cell.metadata.get("nbgrader", {})
    return bool(cell.cell_type == "code" and flags.get("grade") and not flags.get("solution"))


def is_added(cell: NotebookNode) -> bool:
    return bool(cell.metadata.get("course", {}).get("added"))


def is_untouched(cell: NotebookNode) -> bool:
    return bool(cell.metadata.get("course", {}).get("untouched"))


def is_own_code(cell: NotebookNode) -> bool:
    """Code that the student wrote."""
    is_answer = cell.metadata.get("nbgrader", {}).get("solution") and not is_untouched(cell)
    return bool(cell.cell_type == "code" and cell.source.strip() and (is_answer or is_added(cell)))


def run_notebook(cells: list[NotebookNode], paper: Paper, settings: Settings) -> FirstRun:
    first = FirstRun(_plan(cells, paper))
    probed = {attempt.test_at for attempt in first.attempts}
    with Session(paper.files, settings) as session:
        if first.attempts:
            session.call("labcheck.probe", "begin", list(paper.scheme.worked))
        for place, cell in enumerate(cells):
            if cell.cell_type == "code" and place not in probed:
                run = session.test(cell.source) if is_test(cell) else session.run(cell.source)
                first.runs[place] = run
                _require_libraries(run, cells[: place + 1])
            for attempt in first.attempts:
                if place > attempt.settled_at and _answers_late(cell, attempt):
                    attempt.stops.append(place)
                    attempt.own_cells.append(place)
                if place in attempt.stops and not (attempt.look.verdicts and attempt.look.is_right):
                    look = examine(session, attempt.task, attempt.extra_test)
                    attempt.look = better(attempt.look, look)
        if first.attempts and any(run.failure for run in first.runs.values()):
            with contextlib.suppress(NoAnswer):
                first.columns = session.call("labcheck.probe", "columns", None)
        first.notes = list(session.notes)
    for attempt in first.attempts:
        attempt.verdicts = list(attempt.look.verdicts)
        failed = ((cells[place].source, first.runs[place].failure) for place in attempt.own_cells)
        attempt.failures = [(code, failure) for code, failure in failed if failure]
    return first


def _plan(cells: list[NotebookNode], paper: Paper) -> list[Attempt]:
    attempts, start = [], 0
    for place, cell in enumerate(cells):
        if not is_test(cell):
            continue
        grade_id = cell.metadata.nbgrader.grade_id
        task = paper.scheme.task(grade_id.removesuffix(TEST_SUFFIX))
        if task is None and re.search(r"(?m)^from helpers\.labs import verify", cell.source):
            raise Held(
                f"The test cell '{grade_id}' has no task in the key of {paper.lab}. "
                f"Run `course release {paper.lab}` to see what to mend."
            )
        # Students also answer in new cells under the check.
        end = place
        while end + 1 < len(cells) and is_added(cells[end + 1]):
            end += 1
        if task:
            own = [at for at in range(start, end + 1) if is_own_code(cells[at])]
            stops = [place, *(at for at in own[-1:] if at > place)]
            attempts.append(Attempt(task, place, extra_test(cell.source), own, stops, stops[-1]))
        start = end + 1
    return attempts


def _answers_late(cell: NotebookNode, attempt: Attempt) -> bool:
    """Whether a cell further down makes a name that the task still lacks."""
    lacking = attempt.look.missing_names
    return bool(lacking and is_own_code(cell) and lacking & names_made(cell.source))


def _require_libraries(run: CellRun, so_far: list[NotebookNode]) -> None:
    if run.failure is None or is_own_code(so_far[-1]) or is_test(so_far[-1]):
        return
    if run.failure.name == "ModuleNotFoundError":
        raise Held(
            f"One of the lab's own cells failed here: {run.failure.message}. "
            "Install that package where you grade, then grade again."
        )
