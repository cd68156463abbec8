"""The review's runs: the lab solved, left blank, run twice over, and on its twin data."""

import copy
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from nbformat import NotebookNode

from course.authoring.draft import DraftCell
from course.authoring.findings import Finding
from course.authoring.leaks import blind_numbers, leaked_values
from course.grading.attempts import examine, extra_test
from course.grading.marking import mark_notebook
from course.grading.paper import Paper
from course.grading.plain_tests import plain_points
from course.kernel import CellRun, Failure, Session
from course.labcheck.errorhelp import missing_name
from course.labcheck.scheme import Scheme
from course.labcheck.verdicts import Outcome
from course.results import TaskResult
from course.settings import Settings
from course.tasks import Numbers, Word

SNAPSHOT = {"review_snapshot.py": Path(__file__).with_name("snapshot.py")}


class Rehearsal:
    def __init__(self, cells: Sequence[DraftCell], paper: Paper, settings: Settings) -> None:
        self._cells = [cell for cell in cells if cell.is_code]
        self._paper, self._settings = paper, settings
        self._key = f"keys/{paper.lab}.py"
        self._keyed = bool(paper.scheme.tasks)

    def findings(self) -> Iterator[Finding]:
        failures = list(self._solved())
        yield from failures
        yield from self._task_by_task()
        yield from self._untouched()
        yield from self._without_blind_tasks()
        if self._keyed and not (failures or self._paper.twin_problem):
            yield from self._on_twin()

    @contextmanager
    def _kernel(self, files: dict[str, Path]) -> Iterator[Session]:
        with Session(files, self._settings) as session:
            if self._keyed:
                session.call("labcheck.probe", "begin", list(self._paper.scheme.worked))
            yield session

    def _solved(self) -> Iterator[Finding]:
        """The master, marked as any submission would be."""
        nodes = [copy.deepcopy(cell.node) for cell in self._cells]
        marking = mark_notebook(NotebookNode(cells=nodes), "", self._paper, self._settings)
        results = {result.grade_id: result for result in marking.tasks if not result.written}
        raised = False
        for cell, node in zip(self._cells, nodes, strict=True):
            error = next((o for o in node.outputs if o.output_type == "error"), None)
            if cell.is_test:
                result = results[cell.name]
                if result.points != result.max_points and not (raised and _is_knock_on(result)):
                    yield self._fails_own_test(cell, result, error)
            elif error and "raises-exception" not in cell.node.metadata.get("tags", ()):
                if not (raised and error.ename == "NameError"):
                    what = f"It raises {error.ename}: {_short(error.evalue)}"
                    cure = "Mend it. In JupyterLab, Restart Kernel and Run All shows the same."
                    yield Finding(cell.where, what, cure)
                raised = True

    def _fails_own_test(
        self, test: DraftCell, result: TaskResult, error: NotebookNode | None
    ) -> Finding:
        reasons = [
            f"{v.label}{f' ({v.got})' if v.got else ''}: {v.message}"
            for v in result.verdicts
            if not v.earns
        ]
        reasons += self._expected(test, {v.label for v in result.verdicts if not v.earns})
        reasons += [f"{error.ename}: {_short(error.evalue)}"] if error else []
        score = f"{result.points or 0:g} of {result.max_points:g}"
        what = f"The solution fails its own test, with {score} points."
        mend = f"its entry in {self._key}" if result.verdicts else "the test"
        cure = f"Mend the solution cell above it, or {mend}, until they agree."
        return Finding(test.where, "\n    ".join([what, *reasons]), cure)

    def _expected(self, test: DraftCell, labels: set[str]) -> list[str]:
        """The key's side of a disagreement, which a message meant for students never gives."""
        task = self._paper.scheme.task(test.task_id)
        return [
            f"For {criterion.label} the key has {criterion.show(criterion.right)}."
            for value in (task.values if task else ())
            for criterion in value.criteria()
            if criterion.label in labels and isinstance(criterion, Numbers | Word)
        ]

    def _task_by_task(self) -> Iterator[Finding]:
        """Each task is left blank with the earlier ones solved, and then its cells run twice."""
        with self._kernel(self._paper.files | SNAPSHOT) as session:
            for at, cell in enumerate(self._cells):
                for blank in _task_starting_at(self._cells, at):
                    if blank.is_test:
                        yield from self._must_fail(session, blank)
                    else:
                        session.run(blank.shown, figures=False)
                if cell.is_test:
                    # Looking at a task also claims its figures, so that the next cannot.
                    self._earned(session, cell, self._paper.scheme)
                else:
                    yield from self._twice(session, cell)

    def _earned(self, session: Session, test: DraftCell, scheme: Scheme) -> dict[str, bool]:
        """Whether each thing that the test looks at earns marks just now."""
        if task := scheme.task(test.task_id):
            verdicts = examine(session, task, extra_test(test.source)).verdicts
            return {v.label: v.earns for v in verdicts if v.share}
        return {"the test": plain_points(session.test(test.source), test.points)[0] > 0}

    def _must_fail(self, session: Session, test: DraftCell) -> Iterator[Finding]:
        earned = self._earned(session, test, self._paper.scheme)
        if test.points and (free := [label for label, earns in earned.items() if earns]):
            yield Finding(
                test.where,
                f"A blank passes: with this task left undone, {', '.join(free)} still earns marks.",
                "An earlier cell, or code outside BEGIN SOLUTION and END SOLUTION, does the work. "
                "Ask for a new name, or test something that only the solution gives.",
            )

    def _twice(self, session: Session, cell: DraftCell) -> Iterator[Finding]:
        if session.run(cell.source, figures=False).failure:
            return
        before = _variables(session)
        failure = session.run(cell.source, figures=False).failure
        after = _variables(session)
        changed = [f"`{name}`" for name in before if after.get(name) != before[name]]
        if failure or changed:
            effect = f"raises {_named(failure)}" if failure else f"changes {', '.join(changed)}"
            yield Finding(
                cell.where,
                f"Run twice, it gives another result: the second run {effect}.",
                "Students re-run cells. Give the result a new name (`train = df[:-1]`, not "
                "`df = df[:-1]`), and make and seed any random generator in the cell that uses it.",
                blocks=self._keyed,
            )

    def _untouched(self) -> Iterator[Finding]:
        with self._kernel(self._paper.files) as session:
            for cell in self._cells:
                if cell.is_test:
                    yield from self._must_fail(session, cell)
                    continue
                failure = session.run(cell.shown, figures=False).failure
                if failure and self._keyed and not self._is_explained(cell, failure):
                    yield Finding(
                        cell.where,
                        f"In the untouched handout it shows a traceback: {_named(failure)}",
                        "Move what needs the answer inside the solution, and give a function "
                        "that is to be filled in a docstring above its BEGIN SOLUTION.",
                        blocks=False,
                    )

    def _is_explained(self, cell: DraftCell, failure: Failure) -> bool:
        """labcheck says in words that a worked cell waits for a task."""
        waits_for = missing_name(failure.message) if failure.name == "NameError" else ""
        return cell.is_worked and waits_for in self._paper.scheme.makers

    def _without_blind_tasks(self) -> Iterator[Finding]:
        """What the worked cells print for a student who has done all but the blind tasks."""
        if not (blind := blind_numbers(self._paper.scheme.tasks)):
            return
        undone = {number.task for number in blind}
        with self._kernel(self._paper.files) as session:
            for cell in self._cells:
                if not cell.is_test:
                    code = cell.shown if cell.name in undone else cell.source
                    printed = _printed(session.run(code, figures=False))
                    if cell.is_worked:
                        yield from leaked_values(blind, f"The output of {cell.where}", printed)

    def _on_twin(self) -> Iterator[Finding]:
        with self._kernel(self._paper.twin_files) as session:
            for cell in self._cells:
                if not cell.is_test:
                    session.run(cell.source, figures=False)
                elif task := self._paper.twin.task(cell.task_id):
                    typed = {value.label for value in task.values if isinstance(value, Word)}
                    earned = self._earned(session, cell, self._paper.twin)
                    if lost := [name for name in earned if not earned[name] and name not in typed]:
                        yield Finding(
                            cell.where,
                            f"On the twin data the solution fails for {', '.join(lost)}. There "
                            "can be no follow-through credit for that, and a paste may be missed.",
                            f"Compute it from the data, in the solution and in {self._key}: "
                            "the twin has other numbers in the same rows and columns.",
                            blocks=False,
                        )


def _task_starting_at(cells: Sequence[DraftCell], at: int) -> list[DraftCell]:
    """From a task's first answer cell to its last test. Empty if no task starts there."""
    earlier = [cell for cell in cells[:at] if not cell.is_worked]
    if not cells[at].is_answer or (earlier and earlier[-1].is_answer):
        return []
    end = at
    for later, cell in enumerate(cells[at:], at):
        if cell.is_answer and end > at:
            break
        end = later + 1 if cell.is_test else end
    return list(cells[at:end])


def _variables(session: Session) -> dict[str, str]:
    run = session.run("__import__('review_snapshot').report(globals())")
    return {} if run.failure else dict(json.loads(_printed(run) or "{}"))


def _printed(run: CellRun) -> str:
    texts = (o.get("text") or o.get("data", {}).get("text/plain", "") for o in run.outputs)
    return "\n".join(texts)


def _is_knock_on(result: TaskResult) -> bool:
    """After a cell has raised, the tasks that never got their values are no news."""
    return any(v.outcome is Outcome.NOT_REACHED for v in result.verdicts)


def _named(failure: Failure) -> str:
    return f"{failure.name}: {_short(failure.message)}"


def _short(message: str) -> str:
    return message.strip().partition("\n")[0][:200]
