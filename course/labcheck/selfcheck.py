"""What the student calls: `start()`, `check(task)` and `summary()`."""

import functools
import os
import re
from pathlib import Path
from typing import Any

from . import CHECKS_FILE
from .errorhelp import explain, missing_name
from .notices import BAD, GOOD, NOTE, OPEN, Tone, notify
from .probe import columns, probe
from .scheme import Scheme, Task
from .verdicts import Outcome, Verdict

_TONES = {Outcome.CORRECT: GOOD, Outcome.PLAUSIBLE: NOTE, Outcome.NOT_ATTEMPTED: OPEN}
_passed: dict[str, list[Verdict]] = {}


class CheckFailed(Exception):
    """Raised only under nbgrader's Validate, which passes any cell that does not raise."""


def start() -> None:
    """Get ready to check this lab. It is safe to run again."""
    if probe.grading:
        return
    if _scheme().stand_in:
        notice = (
            "They are made up, so your figures will differ from those quoted for the real data."
        )
        notify(NOTE, "This copy of the lab uses stand-in data.", [(NOTE, notice)])


def check(task_id: str) -> None:
    """Say which of a task's values are right, and what to look at in the others."""
    if probe.grading:
        return
    task = _scheme().task(task_id)
    if task is None:
        known = ", ".join(f"`{task.id}`" for task in _scheme().tasks)
        notify(BAD, f"There is no task `{task_id}`.", [(NOTE, f"The tasks are {known}.")])
        return
    verdicts = _judge(task)
    tone, state = _state(verdicts)
    _passed.pop(task.id, None)
    if tone in (GOOD, NOTE):
        _passed[task.id] = verdicts
    lines = [] if tone is OPEN else [_line(verdict) for verdict in verdicts]
    notify(tone, f"{_headed(task, state)}.", lines or _what_is_awaited(verdicts))
    if task.id not in _passed and os.environ.get("NBGRADER_EXECUTION") == "validate":
        raise CheckFailed("\n".join([_headed(task, state), *(text for _, text in lines)]))


def summary() -> None:
    """Sum up the lab so far."""
    if probe.grading:
        return
    # A task that passed stays passed, since later cells may reuse its names.
    states = [(task, *_state(_passed.get(task.id) or _judge(task))) for task in _scheme().tasks]
    done = sum(tone in (GOOD, NOTE) for _, tone, _ in states)
    notify(
        GOOD if done == len(states) else NOTE,
        f"{done} of {len(states)} tasks done. Written answers are not checked here.",
        [(tone, _headed(task, state)) for task, tone, state in states],
    )


@functools.cache
def _scheme() -> Scheme:
    path = Path(__file__).resolve().parent.parent / CHECKS_FILE
    if not path.exists():
        raise FileNotFoundError(f"{path} is missing. Unpack the whole handout into one folder.")
    scheme = Scheme.from_json(path.read_text(encoding="utf-8"))
    probe.recorder.worked = set(scheme.worked)
    probe.recorder.answer_cells = scheme.answer_cells
    probe.attach()
    if probe.shell is not None:
        probe.shell.set_custom_exc((NameError,), _on_name_error)
        probe.shell.events.register("pre_run_cell", _take_back_check)
        probe.shell.events.register("post_run_cell", _help_with_error)
    return scheme


def _judge(task: Task) -> list[Verdict]:
    return task.judge(probe.observe(task.id, task.questions()))


def _state(verdicts: list[Verdict]) -> tuple[Tone, str]:
    outcomes = [verdict.outcome for verdict in verdicts]
    if set(outcomes) == {Outcome.NOT_ATTEMPTED}:
        return OPEN, "not attempted yet"
    if set(outcomes) == {Outcome.CORRECT}:
        return GOOD, "all correct"
    if set(outcomes) <= {Outcome.CORRECT, Outcome.PLAUSIBLE}:
        return NOTE, "answered, and marked when you hand in"
    right = outcomes.count(Outcome.CORRECT)
    return BAD, f"{right} of {len(outcomes)} right so far" if right else "not there yet"


def _headed(task: Task, state: str) -> str:
    return f"{task.title.rstrip('?.:')}: {state}"


def _line(verdict: Verdict) -> tuple[Tone, str]:
    subject = f"{verdict.label} ({verdict.got})" if verdict.got else verdict.label
    return _TONES.get(verdict.outcome, BAD), f"{subject}: {verdict.message}"


def _what_is_awaited(verdicts: list[Verdict]) -> list[tuple[Tone, str]]:
    """For an untouched task: one calm line, not one complaint for each value."""
    subjects = dict.fromkeys(verdict.label.partition(": ")[0] for verdict in verdicts)
    lines = [(OPEN, f"Waiting for: {', '.join(subjects)}.")]
    return lines + [(OPEN, v.message) for v in verdicts if "`None`" in v.message][:1]


def _take_back_check(info: Any) -> None:
    """A student's own `check = ...` must not break the cells that call ours."""
    called = re.match(r"\s*(check|summary)\((\"[\w-]+\")?\)\s*(#|$)", info.raw_cell)
    if called:
        probe.namespace[called[1]] = {"check": check, "summary": summary}[called[1]]


def _waits_for_task(error: BaseException) -> bool:
    needed = missing_name(str(error)) if isinstance(error, NameError) else ""
    return probe.recorder.in_worked_cell and needed in _scheme().makers


def _on_name_error(shell: Any, kind: type, error: NameError, trace: Any, **options: Any) -> None:
    if _waits_for_task(error):
        task = _scheme().makers[missing_name(str(error))]
        notify(OPEN, f'This cell will work once you have done the task "{task}".')
    else:
        shell.showtraceback((kind, error, trace), **options)


def _help_with_error(result: Any) -> None:
    error = result.error_before_exec or result.error_in_exec
    if error is None or _waits_for_task(error):
        return
    code = result.info.raw_cell
    if advice := explain(type(error).__name__, str(error), code, _scheme().makers, columns()):
        notify(NOTE, "What this error usually means", [(NOTE, advice)])
