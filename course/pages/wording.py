"""The words and signs for marks, shared by every form of feedback and by the report."""

from typing import NamedTuple

from course.labcheck.verdicts import Outcome
from course.marks import StudentMarks, TaskMarks


class Badge(NamedTuple):
    """A state in three forms, so that none relies on colour."""

    sign: str
    words: str
    tone: str


FULL = Badge("✓", "Full marks", "good")
CARRIED = Badge("↳", "Full marks by follow-through", "carried")
PART = Badge("◐", "Part marks", "part")
NOTHING = Badge("✗", "No marks", "bad")
BLANK = Badge("○", "Not attempted", "quiet")
WAITING = Badge("…", "Waiting for a marker", "waiting")
UNMARKED = Badge("–", "Carries no marks", "quiet")
TASK_BADGES = (FULL, CARRIED, PART, NOTHING, BLANK, WAITING)
OUTCOMES = {
    Outcome.CORRECT: Badge("✓", "Correct", "good"),
    Outcome.FOLLOW_THROUGH: Badge("↳", "Follow-through", "carried"),
    Outcome.MISTAKE: Badge("✗", "Not right", "bad"),
    Outcome.WRONG: Badge("✗", "Not right", "bad"),
    Outcome.PASTED: Badge("✗", "Typed in", "bad"),
    Outcome.NOT_ATTEMPTED: BLANK,
    Outcome.NOT_REACHED: Badge("○", "Not reached", "quiet"),
    Outcome.PLAUSIBLE: Badge("?", "Plausible", "quiet"),
}
HELD = (
    "Your work has no mark yet. This is not a zero: it could not be marked automatically, "
    "so it is on your instructor's list to look at. If you handed in anything other than "
    "this lab's notebook (the .ipynb file), let them know."
)
STAND_IN = "This lab ran on simulated data, so its figures differ from those of the real data."


def points(value: float) -> str:
    """At most two decimals, and none that say nothing.

    >>> points(2.0), points(2 / 3), points(10)
    ('2', '0.67', '10')
    """
    return f"{round(value, 2) + 0:g}"


def task_badge(task: TaskMarks) -> Badge:
    outcomes = {verdict.outcome for verdict in task.result.verdicts}
    if task.waiting or task.score is None:
        return WAITING
    if task.score == task.result.max_points == 0:
        return UNMARKED
    if task.score >= task.result.max_points:
        return CARRIED if Outcome.FOLLOW_THROUGH in outcomes else FULL
    if task.score > 0:
        return PART
    blank = task.result.points == 0 if task.result.written else outcomes == {Outcome.NOT_ATTEMPTED}
    return BLANK if blank else NOTHING


def task_score(task: TaskMarks) -> str:
    return f"{'–' if task.score is None else points(task.score)} / {points(task.result.max_points)}"


def provisional(marks: StudentMarks) -> str:
    """What the score still waits for, if anything."""
    waiting = sum(task.waiting for task in marks.tasks)
    if not waiting:
        return ""
    tasks = "One task is" if waiting == 1 else f"{waiting} tasks are"
    return f"{tasks} waiting for a marker, so your score is not final."


def lateness(marks: StudentMarks) -> str:
    if marks.lateness is None:
        return ""
    taken = f" Your score is after a late penalty of {points(marks.penalty)}."
    return marks.lateness.description + (taken if marks.penalty else "")


def plot_description(task: TaskMarks) -> str:
    """The text alternative of a plot: its task, and what the grader saw in it."""
    seen = [f"{verdict.label}: {verdict.got}." for verdict in task.result.verdicts if verdict.got]
    return " ".join([f"Your plot for “{task.result.title}”.", *seen]).replace("`", "")
