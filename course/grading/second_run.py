"""A run on twin data, which decides follow-through credit and whether a value was pasted.

It happens only when it could change a mark, and nobody sees its output.
"""

from collections.abc import Iterator
from dataclasses import replace

from nbformat import NotebookNode

from course.code_cells import steps
from course.errors import Held
from course.grading.attempts import Attempt, Look, better, examine
from course.grading.first_run import FirstRun, is_own_code, is_test
from course.grading.literals import Literals, Typed
from course.grading.paper import Paper
from course.kernel import NoAnswer, Session
from course.labcheck.scheme import Task
from course.labcheck.verdicts import Outcome, Verdict, fraction_earned
from course.settings import Settings

FOLLOWS = "Your method is right, and earns its marks. The value is off only because of"
PASTED = (
    "This number is typed into your code, so it stays the same when the data change. "
    "The marks are for computing it."
)


def reconsider(
    cells: list[NotebookNode], first: FirstRun, paper: Paper, settings: Settings
) -> None:
    """Revise the attempts' verdicts and flags."""
    literals = Literals(cell.source for cell in cells if is_own_code(cell))
    _carry_mistakes(first.attempts)
    hopeful = _may_follow_through(first.attempts)
    typed = {a.task.id: typed_values(a.task, a.look, literals) for a in first.attempts}
    suspect = [a for a in first.attempts if typed[a.task.id] and not paper.twin_problem]
    if hopeful or suspect:
        twin = _TwinRun(cells, first, paper)
        twin.run(settings, until=max(attempt.stops[-1] for attempt in hopeful + suspect))
        for attempt in hopeful:
            _follow_through(attempt, twin)
        for attempt in suspect:
            _weigh_literals(attempt, twin, typed[attempt.task.id])
    for attempt in first.attempts:
        attempt.verdicts = [_follow_number(v, attempt.verdicts) for v in attempt.verdicts]


def _carry_mistakes(attempts: list[Attempt]) -> None:
    """Credit the values that the key lists as the consequence of an earlier named mistake."""
    made_in: dict[str, str] = {}
    for attempt in attempts:
        for place, verdict in enumerate(attempt.verdicts):
            if verdict.carried and verdict.mistake in made_in:
                message = f'{FOLLOWS} an earlier task ("{made_in[verdict.mistake]}").'
                attempt.verdicts[place] = _credited(verdict, message)
        made_in = {v.mistake: attempt.task.title for v in attempt.verdicts if v.mistake} | made_in


def _may_follow_through(attempts: list[Attempt]) -> list[Attempt]:
    flawed = [number for number, attempt in enumerate(attempts) if attempt.may_mislead]
    later = attempts[flawed[0] + 1 :] if flawed else []
    return [
        attempt for attempt in later if attempt.own_cells and fraction_earned(attempt.verdicts) < 1
    ]


def _by_verdict(task: Task, look: Look) -> Iterator[tuple[list[dict[str, object]], list[float]]]:
    """For each verdict, what the probe found and which numbers in it ought to be computed."""
    for value in task.values:
        findings = task.findings(value, look.observations)
        for _ in value.criteria():
            yield findings[:1], value.computed_numbers(findings)


def typed_values(task: Task, look: Look, literals: Literals) -> dict[int, Typed]:
    """Which of the accepted values stand in the student's code, by the place of their verdict."""
    found = {
        place: literals.typed(numbers)
        for place, (_, numbers) in enumerate(_by_verdict(task, look))
        if look.verdicts[place].earns
    }
    return {place: how for place, how in found.items() if how is not Typed.NO}


class _TwinRun:
    def __init__(self, cells: list[NotebookNode], first: FirstRun, paper: Paper) -> None:
        self._cells, self._first, self._paper = cells, first, paper
        self._tasks = {task.id: task for task in paper.twin.tasks}
        self._looks: dict[str, Look] = {}
        self.repaired: list[Attempt] = []
        self._newly_failed: set[int] = set()
        self._unmended: dict[str, set[str]] = {}
        """By task, the names that it takes from a wrong task, for which the model has no value."""
        self._doubtful_names: set[str] = set()
        self.trouble = ""

    def run(self, settings: Settings, until: int) -> None:
        try:
            with Session(self._paper.twin_files, settings) as session:
                session.call("labcheck.probe", "begin", list(self._paper.twin.worked))
                for place, cell in enumerate(self._cells[: until + 1]):
                    if self._runs_again(place, cell):
                        failure = session.run(cell.source, figures=False).failure
                        if failure and not self._first.runs[place].failure:
                            self._newly_failed.add(place)
                    for attempt in self._first.attempts:
                        if place in attempt.stops:
                            self._stop(session, attempt, place, may_repair=place < until)
        except (Held, NoAnswer) as trouble:
            self.trouble = str(trouble)

    def _runs_again(self, place: int, cell: NotebookNode) -> bool:
        if cell.cell_type != "code" or is_test(cell):
            return False
        failure = self._first.runs[place].failure
        return not (failure and failure.stopped)

    def _stop(self, session: Session, attempt: Attempt, place: int, may_repair: bool) -> None:
        task_id = attempt.task.id
        look = examine(session, self._tasks[task_id], attempt.extra_test)
        # A late answer is judged as it stands: by then the model's values fill the gaps.
        is_late = any(attempt is repaired for repaired in self.repaired)
        self._looks[task_id] = look if is_late else better(self._looks.get(task_id, look), look)
        if place != attempt.settled_at:
            return
        own = [s for at in attempt.own_cells if at <= place for s in steps(self._cells[at].source)]
        made = {name for step in own for name in step["makes"]}
        self._doubtful_names -= made
        self._unmended[task_id] = self._doubtful_names & {n for step in own for n in step["uses"]}
        if may_repair and not look.is_exact:
            request = self._paper.solutions[task_id] | {"steps": own}
            mended = session.call("labcheck.repair", "repair", request)
            self._doubtful_names |= set() if look.is_right else made.difference(mended)
            self.repaired.append(attempt)

    def doubt(self, attempt: Attempt) -> str:
        """Why a wrong value on the twin may not be this task's fault."""
        if self._newly_failed.intersection(attempt.own_cells):
            return "its code would not run on the model solution's earlier values"
        if names := self._unmended.get(attempt.task.id):
            return f"it uses `{min(names)}` from an earlier task that went wrong"
        return ""

    def compare(self, attempt: Attempt) -> list[tuple[Verdict, bool]]:
        """For each value, its verdict on the twin and whether it stayed the same. Empty: unseen."""
        look, twin_task = self._looks.get(attempt.task.id), self._tasks[attempt.task.id]
        if look is None or len(look.verdicts) != len(attempt.verdicts):
            return []
        before, after = _by_verdict(attempt.task, attempt.look), _by_verdict(twin_task, look)
        return [
            (verdict, old == new)
            for verdict, (old, _), (new, _) in zip(look.verdicts, before, after, strict=True)
        ]


def _follow_through(attempt: Attempt, twin: _TwinRun) -> None:
    comparison = twin.compare(attempt)
    if not comparison:
        attempt.flag = f"Follow-through credit could not be worked out. {twin.trouble}".strip()
        return
    causes = [e for e in twin.repaired if e.test_at < attempt.test_at and e.may_mislead]
    if not causes or attempt.is_late:
        return
    titles = " or ".join(f'"{cause.task.title}"' for cause in causes[:3])
    for place, (on_twin, unchanged) in enumerate(comparison):
        verdict = attempt.verdicts[place]
        if unchanged or verdict.earns:
            continue
        if on_twin.earns:
            attempt.verdicts[place] = _credited(verdict, f"{FOLLOWS} an earlier task ({titles}).")
        elif verdict.outcome is Outcome.WRONG and on_twin.mistake and not on_twin.carried:
            # The earlier slip hid this one from the key.
            attempt.verdicts[place] = replace(on_twin, got=verdict.got)
    earlier_slips = {v.mistake for cause in causes for v in cause.verdicts if v.mistake}
    unexplained = any(
        not v.earns and (v.outcome is Outcome.WRONG or v.carried or v.mistake in earlier_slips)
        for v in attempt.verdicts
    )
    if unexplained and (reason := twin.doubt(attempt)):
        attempt.flag = (
            f"This may deserve follow-through credit: {reason}, so the grader cannot tell."
        )


def _follow_number(word: Verdict, verdicts: list[Verdict]) -> Verdict:
    """No second run can credit a typed word, so it follows the number that it describes."""
    understood = (Outcome.FOLLOW_THROUGH, Outcome.MISTAKE)
    if any(other.label == word.rests_on and other.outcome in understood for other in verdicts):
        return _credited(word, f"This is the right word for your {word.rests_on}, so it counts.")
    return word


def _credited(verdict: Verdict, message: str) -> Verdict:
    return replace(verdict, outcome=Outcome.FOLLOW_THROUGH, message=message, mistake="")


def _weigh_literals(attempt: Attempt, twin: _TwinRun, typed: dict[int, Typed]) -> None:
    comparison = twin.compare(attempt)
    doubtful = []
    for place, how in typed.items():
        on_twin, unchanged = comparison[place] if comparison else (None, False)
        if on_twin and (on_twin.earns or (on_twin.got and not unchanged)):
            continue
        if unchanged and how is Typed.LITERALLY:
            verdict = attempt.verdicts[place]
            attempt.verdicts[place] = replace(verdict, outcome=Outcome.PASTED, message=PASTED)
        else:
            doubtful.append(attempt.verdicts[place].label)
    if doubtful:
        attempt.flag = (
            f"{', '.join(doubtful)}: right, but perhaps typed rather than computed. A run on other "
            "data did not settle it, so the marks stand until you change them."
        )
