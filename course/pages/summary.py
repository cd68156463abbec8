"""What one lab's marks say about the class as a whole."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from course.labcheck.verdicts import Outcome, Verdict
from course.marks import Status, StudentMarks, TaskMarks
from course.pages import wording

BANDS = 10
WEAK_PERCENT = 95
PASTED = "typed in a printed value"
STOPPED = "stopped by the same error"


@dataclass(frozen=True)
class TaskSummary:
    number: int
    title: str
    counts: Counter[wording.Badge]
    percent: float | None
    """The share of its marks that was earned, among those who have a mark."""


@dataclass(frozen=True)
class Sighting:
    marks: StudentMarks
    task: TaskMarks
    verdict: Verdict | None = None
    problem: str = ""


@dataclass(frozen=True)
class CommonMistake:
    name: str
    students: int
    example: Sighting


@dataclass(frozen=True)
class LabSummary:
    lab: str
    everyone: list[StudentMarks]
    marked: list[StudentMarks]
    automatic_only: bool
    """While some marks wait for a person, only the automatic ones can be compared."""
    percents: list[float]
    tasks: list[TaskSummary]
    mistakes: list[CommonMistake]

    def with_status(self, status: Status) -> list[StudentMarks]:
        return [marks for marks in self.everyone if marks.status is status]

    def flagged(self) -> list[tuple[StudentMarks, TaskMarks]]:
        tasks = ((marks, task) for marks in self.marked for task in marks.tasks)
        return [(marks, task) for marks, task in tasks if task.waiting and task.result.flag]

    def unmarked_answers(self) -> int:
        tasks = (task for marks in self.marked for task in marks.tasks)
        return sum(task.waiting and not task.result.flag for task in tasks)

    def quartiles(self) -> list[float]:
        if len(self.percents) == 1:
            return self.percents * 3
        return statistics.quantiles(self.percents, method="inclusive")

    def bands(self) -> list[int]:
        """How many scored 0–9%, 10–19%, and so on up to 90% or more."""
        counts = Counter(min(int(percent * BANDS // 100), BANDS - 1) for percent in self.percents)
        return [counts[band] for band in range(BANDS)]

    def weakest(self) -> list[TaskSummary]:
        weak = [t for t in self.tasks if t.percent is not None and t.percent < WEAK_PERCENT]
        return sorted(weak, key=lambda task: task.percent or 0)[:3]


def summarise(lab: str, everyone: list[StudentMarks]) -> LabSummary:
    marked = [marks for marks in everyone if marks.score is not None]
    automatic_only = any(
        marks.auto_max and task.score is None for marks in marked for task in marks.tasks
    )
    scores = [
        (marks.auto_score, marks.auto_max) if automatic_only else (marks.score, marks.max_score)
        for marks in marked
    ]
    percents = [_percent(max(score or 0, 0), most) for score, most in scores if most]
    return LabSummary(
        lab, everyone, marked, automatic_only, percents, _tasks(marked), _mistakes(marked)
    )


def _percent(score: float, most: float) -> float:
    return round(100 * score / most, 6)  # so that 70% is never 69.999...


def _tasks(marked: list[StudentMarks]) -> list[TaskSummary]:
    attempts = defaultdict(list)
    for marks in marked:
        for task in marks.tasks:
            attempts[task.result.notebook, task.result.grade_id].append(task)
    summaries = []
    for number, tasks in enumerate(attempts.values(), start=1):
        scores = [task.score for task in tasks if task.score is not None]
        most = tasks[0].result.max_points
        # Blank answers score 0 at once, so a written task's average misleads until all are marked.
        known = most and len(scores) == len(tasks)
        percent = _percent(statistics.fmean(scores), most) if known else None
        counts = Counter(map(wording.task_badge, tasks))
        summaries.append(TaskSummary(number, tasks[0].result.title, counts, percent))
    return summaries


def _mistakes(marked: list[StudentMarks]) -> list[CommonMistake]:
    """Commonest first. A slip that shows in several values of a task counts once."""
    sightings: dict[tuple[str, str, str], dict[str, Sighting]] = defaultdict(dict)
    for marks in marked:
        for task in marks.tasks:
            for name, sighting in _slips(marks, task):
                seen = sightings[task.result.id, name, sighting.problem]
                seen.setdefault(marks.student, sighting)
    # In the best of these notebooks, the mistake is least tangled with others.
    mistakes = [
        CommonMistake(name, len(seen), max(seen.values(), key=lambda s: s.marks.auto_score or 0))
        for (_, name, _), seen in sightings.items()
        if name != STOPPED or len(seen) > 1  # errors are endless in variety
    ]
    return sorted(mistakes, key=lambda mistake: -mistake.students)


def _slips(marks: StudentMarks, task: TaskMarks) -> Iterator[tuple[str, Sighting]]:
    lost = [verdict for verdict in task.result.verdicts if not verdict.earns]
    for verdict in lost:
        if name := PASTED if verdict.outcome is Outcome.PASTED else verdict.mistake:
            yield name, Sighting(marks, task, verdict=verdict)
    if task.result.problems and any(verdict.outcome is Outcome.NOT_REACHED for verdict in lost):
        yield STOPPED, Sighting(marks, task, problem=task.result.problems[0])
