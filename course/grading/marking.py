"""From a rebuilt notebook to the result of each of its graded cells."""

import re
from dataclasses import dataclass, replace
from typing import Any

from nbformat import NotebookNode

from course.grading.attempts import Attempt
from course.grading.first_run import FirstRun, is_test, is_untouched, run_notebook
from course.grading.paper import Paper
from course.grading.plain_tests import plain_points
from course.grading.second_run import reconsider
from course.kernel import CellRun, Failure
from course.labcheck.errorhelp import explain
from course.labcheck.verdicts import Outcome, Verdict, fraction_earned
from course.results import TaskResult
from course.settings import Settings

_NEVER_INSTALLED = re.compile(r"'(helpers|course|labcheck)\b")


@dataclass(frozen=True)
class Marking:
    tasks: tuple[TaskResult, ...]
    notes: tuple[str, ...]


def mark_notebook(notebook: NotebookNode, name: str, paper: Paper, settings: Settings) -> Marking:
    """Run the notebook, fill in its outputs, and mark it."""
    cells = notebook.cells
    first = run_notebook(cells, paper, settings)
    reconsider(cells, first, paper, settings)
    attempts = {attempt.test_at: attempt for attempt in first.attempts}
    results, heading = [], ""
    for place, cell in enumerate(cells):
        flags = cell.metadata.get("nbgrader", {})
        if place in first.runs:
            cell.outputs = list(first.runs[place].outputs)
            cell.execution_count = first.runs[place].execution_count
        if cell.cell_type == "markdown" and flags and not flags.get("solution"):
            heading = _last_heading(cell.source) or heading
        if not (flags.get("grade") or flags.get("task")):
            continue
        common = {"notebook": name, "grade_id": flags.grade_id, "max_points": float(flags.points)}
        if place in attempts:
            result = _task_result(attempts[place], first, paper, common)
        elif is_test(cell):
            result = _plain_result(first.runs[place], _missing_package(first, place), common)
        else:
            points = 0 if is_untouched(cell) and not flags.get("task") else None
            title = heading or flags.grade_id
            result = TaskResult(
                id=flags.grade_id, title=title, points=points, written=True, **common
            )
        if is_test(cell):
            _write_mark(cell, result)
        results.append(result)
        heading = ""
    return Marking(tuple(results), tuple(first.notes))


def _last_heading(markdown: str) -> str:
    headings = re.findall(r"(?m)^#+ +(?:Task \d+: *)?(.+)$", markdown)
    return headings[-1].strip() if headings else ""


def _task_result(
    attempt: Attempt, first: FirstRun, paper: Paper, common: dict[str, Any]
) -> TaskResult:
    verdicts = [_not_reached(v) if attempt.failures else v for v in attempt.verdicts]
    earned = fraction_earned(verdicts)
    flag = attempt.flag
    if earned < 1 and attempt.failures:
        flag = _missing_package(first, attempt.stops[-1]) or flag
    problems = [
        _in_words(failure, code, paper, first.columns) for code, failure in attempt.failures
    ]
    return TaskResult(
        id=attempt.task.id,
        title=attempt.task.title,
        points=round(earned * common["max_points"], 2),
        verdicts=tuple(verdicts),
        problems=tuple(dict.fromkeys(problems)),
        flag=flag,
        **common,
    )


def _not_reached(verdict: Verdict) -> Verdict:
    if verdict.outcome is not Outcome.NOT_ATTEMPTED:
        return verdict
    message = "Your code stopped before it got this far."
    return replace(verdict, outcome=Outcome.NOT_REACHED, message=message)


def _in_words(failure: Failure, code: str, paper: Paper, columns: list[str]) -> str:
    if failure.stopped:
        return failure.message
    advice = explain(failure.name, failure.message, code, paper.scheme.makers, columns)
    summary = failure.message.strip().partition("\n")[0][:200].replace("`", "'")
    return f"Your code raised `{failure.name}: {summary}`. {advice}".strip()


def _missing_package(first: FirstRun, up_to: int) -> str:
    """Code that needs a package which only the student has may well be right."""
    for place, run in first.runs.items():
        failure = run.failure
        lacks_module = failure and failure.name == "ModuleNotFoundError"
        if (
            failure
            and lacks_module
            and place <= up_to
            and not _NEVER_INSTALLED.search(failure.message)
        ):
            return (
                f"The code could not run here: {failure.message[:100]}. If that is a real package, "
                "install it and grade again. Otherwise mark the task yourself."
            )
    return ""


def _plain_result(run: CellRun, missing_package: str, common: dict[str, Any]) -> TaskResult:
    points, flag = plain_points(run, common["max_points"])
    problems: tuple[str, ...] = ()
    if run.failure:
        # An assert's own message can quote the hidden test.
        stopped = run.failure.stopped
        problems = (
            run.failure.message if stopped else f"A test failed with `{run.failure.name}`.",
        )
        flag = missing_package
    task_id = common["grade_id"]
    return TaskResult(
        id=task_id, title=task_id, points=points, problems=problems, flag=flag, **common
    )


def _write_mark(cell: NotebookNode, result: TaskResult) -> None:
    """Leave the marker our reasons, and nbgrader a number that it reads as the points."""
    lines = [f"[{v.outcome}] {v.label}: {v.message}" for v in result.verdicts]
    kept = [
        output
        for output in cell.outputs
        if output.output_type != "execute_result" and output.get("name") != "stderr"
    ]
    if lines:
        kept.append(NotebookNode(output_type="stream", name="stdout", text="\n".join(lines) + "\n"))
    points = NotebookNode({"text/plain": repr(float(result.points or 0))})
    mark = NotebookNode(
        output_type="execute_result", data=points, metadata=NotebookNode(), execution_count=None
    )
    cell.outputs = [*kept, mark]
