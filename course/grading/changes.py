"""What a regrade did to a student's marks, in words for the instructor."""

from dataclasses import dataclass

from course.results import Result, TaskResult


@dataclass(frozen=True)
class Change:
    student: str
    description: str


def changes(before: Result | None, after: Result, notices: list[str]) -> list[Change]:
    """`notices` are of manual marks that no longer apply."""
    found = [] if before is None else _differences(before, after)
    return [Change(after.student, description) for description in found + notices]


def _differences(before: Result, after: Result) -> list[str]:
    if before.held or after.held:
        was, now = _total(before), _total(after)
        return [] if was == now else [f"{was} → {now}"]
    old, new = ({task.id: _mark(task) for task in result.tasks} for result in (before, after))
    tasks = [
        f"{task} {old.get(task, 'new')} → {new.get(task, 'removed')}"
        for task in new | old
        if old.get(task) != new.get(task)
    ]
    return [f"{_total(before)} → {_total(after)} ({', '.join(tasks)})"] if tasks else []


def _total(result: Result) -> str:
    automatic = [task for task in result.tasks if not task.written]
    points = sum(task.points or 0 for task in automatic)
    most = sum(task.max_points for task in automatic)
    return "held" if result.held else f"{round(points, 2):g}/{most:g}"


def _mark(task: TaskResult) -> str:
    return "to mark" if task.points is None else f"{round(task.points, 2):g}/{task.max_points:g}"
