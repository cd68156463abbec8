"""One notebook's run, in which a bad cell costs nothing but itself."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import msgspec

from course.errors import CourseError, Held
from course.kernel import confinement
from course.kernel.connection import Connection, KernelLost
from course.kernel.messages import (
    MAX_NOTES,
    MB,
    TEXT_CHARACTERS,
    Call,
    Display,
    Error,
    Failure,
    Output,
    Reply,
    Run,
    Test,
    Work,
)
from course.kernel.outputs import NotebookOutputs
from course.settings import Settings

if TYPE_CHECKING:
    from nbformat import NotebookNode

MAX_RESTARTS = 3


class NoAnswer(Exception):
    """A call gave no usable answer. The message says why."""


@dataclass(frozen=True)
class CellRun:
    outputs: list["NotebookNode"]
    execution_count: int
    failure: Failure | None


class Session:
    """A fresh kernel in a fresh folder that holds copies of `files`. Use it in a `with` block.

    When a cell takes the kernel down, the next request gets a new one, in which all the earlier
    work has been run again without that cell.
    """

    def __init__(self, files: Mapping[str, Path], settings: Settings) -> None:
        problem = confinement.confinement_problem()
        if problem and not settings.allow_unconfined:
            raise CourseError(problem)
        self.notes: list[str] = []
        """For the student: a path redirected, a line skipped, output cut."""
        self._files, self._settings, self._confined = dict(files), settings, not problem
        self._kernel: Connection | None = None
        self._history: list[Work] = []
        self._losses: list[Failure] = []
        self._outputs = NotebookOutputs()
        self._room = int(settings.limits.output_mb * MB)
        self._seconds_left = settings.limits.notebook_seconds
        self._cells = 0

    def __enter__(self) -> Self:
        self._running_kernel()
        return self

    def __exit__(self, *_: object) -> None:
        if self._kernel:
            self._kernel.close()
        self._kernel = None

    def run(self, source: str, figures: bool = True) -> CellRun:
        """Run a cell as Jupyter would. Without `figures` they are built but never rendered."""
        return self._cell(Run(source, self._cells + 1, figures))

    def test(self, source: str) -> CellRun:
        """Run a test cell past any hooks. It fails unless its own source ran to the end."""
        return self._cell(Test(source, self._cells + 1))

    def call(self, module: str, function: str, argument: Any) -> Any:
        """Call a function in the kernel. Its argument and its answer travel as JSON."""
        reply = self._ask(Call(module, function, json.dumps(argument)))
        if failure := reply.failure:
            raise NoAnswer(
                failure.message if failure.stopped else f"{failure.name}: {failure.message}"
            )
        try:
            return json.loads(reply.answer)
        except (ValueError, RecursionError) as error:
            raise NoAnswer("The kernel's answer could not be read.") from error

    def _cell(self, work: Run | Test) -> CellRun:
        reply = self._ask(work)
        self._cells += 1
        outputs, failure = reply.outputs, reply.failure
        if reply.cut:
            limit = f"the output limit of {self._settings.limits.output_mb:g} MB for a notebook"
            self._note(f"Some output was cut short, because it passed {limit}.")
        if isinstance(work, Test):
            outputs = _with_only_result(outputs, reply.answer[:TEXT_CHARACTERS])
        if failure and (failure.stopped or reply.cut):
            # The cause takes the place of the KeyboardInterrupt or SystemExit that it became.
            kept = [output for output in outputs if not isinstance(output, Error)]
            summary = f"{failure.name}: {failure.message}"
            outputs = [*kept, Error(failure.name, failure.message, [summary])]
        return CellRun(self._outputs.convert(outputs, self._cells), self._cells, failure)

    def _ask(self, work: Work, first_try: bool = True) -> Reply:
        kernel, limits = self._running_kernel(), self._settings.limits
        try:
            reply = kernel.ask(work, self._room, min(limits.cell_seconds, self._seconds_left))
        except KernelLost as lost:
            self._kernel = None
            if lost.perhaps_innocent and first_try:
                return self._ask(work, first_try=False)
            self._losses.append(lost.failure)
            reply = Reply("", lost.failure)
        self._seconds_left -= kernel.seconds
        self._hold_if_spent()
        if reply.outputs and not self._room:
            reply = msgspec.structs.replace(reply, outputs=[], cut=True)
        elif reply.outputs:
            self._room = max(0, self._room - kernel.reply_bytes)
        if self._kernel and not (reply.failure and reply.failure.name == "TimeLimit"):
            self._history.append(work)
        for note in reply.notes:
            self._note(note)
        return reply

    def _hold_if_spent(self) -> None:
        if self._seconds_left <= 0:
            raise Held(
                "The notebook was stopped at the time limit of "
                f"{self._settings.limits.notebook_seconds:g} seconds for a whole notebook. Look "
                "for endless loops in it, or raise `notebook_seconds` in course.toml."
            )
        if len(self._losses) > MAX_RESTARTS:
            raise Held(
                f"The notebook brought Python down {len(self._losses)} times. The last time: "
                f"{self._losses[-1].message} Look at the notebook, and mark it by hand or ask "
                "for a mended copy."
            )

    def _running_kernel(self) -> Connection:
        if self._kernel is None:
            self._kernel = Connection(self._files, self._settings, self._confined)
            self._replay(self._kernel)
        return self._kernel

    def _replay(self, kernel: Connection) -> None:
        """Bring a new kernel to where the lost one stood. The time is not charged twice."""
        for work in self._history:
            unseen = msgspec.structs.replace(work, figures=False) if isinstance(work, Run) else work
            try:
                reply = kernel.ask(unseen, 0, self._settings.limits.cell_seconds)
                if reply.failure and reply.failure.name == "TimeLimit":
                    raise KernelLost(reply.failure)
            except KernelLost as lost:
                raise Held(
                    "The notebook had to be restarted, and then a cell that had run well failed: "
                    f"{lost} Look at the notebook, and mark it by hand or ask for a mended copy."
                ) from lost

    def _note(self, note: str) -> None:
        if note not in self.notes and len(self.notes) < MAX_NOTES:
            self.notes.append(note)


def _with_only_result(outputs: list[Output], result: str) -> list[Output]:
    """Partial credit is read from a test's result, so no other output may crowd or push it out."""
    others = [o for o in outputs if not (isinstance(o, Display) and o.kind == "execute_result")]
    shown = Display("execute_result", {"text/plain": result}, {}, "")
    return [*others, shown] if result else others
