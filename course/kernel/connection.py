"""One kernel's life, from the grader's side: start it, ask it things, end it."""

import contextlib
import secrets
import signal
import sys
from collections.abc import Mapping
from pathlib import Path

import msgspec

from course.errors import CourseError
from course.kernel.launch import launch
from course.kernel.messages import (
    ANSWER_MB,
    MB,
    OUT_OF_MEMORY,
    Call,
    Failure,
    Reply,
    Request,
    Start,
    Work,
    encode,
)
from course.kernel.watchdog import Watchdog, memory_failure
from course.settings import Settings

ENVELOPE_BYTES = 2**17
"""Room in a reply for its failure, its notes and the start of an output that was cut."""
_decoder = msgspec.json.Decoder(Reply)


class KernelLost(Exception):
    """The kernel died, or had to be killed."""

    def __init__(self, failure: Failure, perhaps_innocent: bool = False) -> None:
        super().__init__(failure.message)
        self.failure = failure
        self.perhaps_innocent = perhaps_innocent
        """Killed, and not by us: the machine may have run short of memory."""


class Connection:
    def __init__(self, files: Mapping[str, Path], settings: Settings, confined: bool) -> None:
        self._limits, self._confined = settings.limits, confined
        self._status: int | None = None
        self.reply_bytes = 0
        try:
            self._kernel = launch(warm=not settings.cold_kernels)
        except OSError as error:
            raise _cannot_start(str(error)) from error
        try:
            self._kernel.scratch.fill(files)
            reply = self._exchange(Start(list(files), settings.limits, confined), room=0)
            if reply is None or reply.failure:
                raise _cannot_start(reply.failure.message if reply and reply.failure else "it died")
            self._watchdog = Watchdog(self._kernel, settings.limits)
        except BaseException:
            self._kernel.close(confined)
            raise

    @property
    def seconds(self) -> float:
        """The time charged to the latest request."""
        return self._watchdog.seconds

    def ask(self, work: Work, room: int, seconds: float) -> Reply:
        with self._watchdog.timing(seconds):
            reply = self._exchange(work, room)
        failure = self._watchdog.failure
        if reply is None or self._watchdog.killed:
            status = self.close()
            if status == OUT_OF_MEMORY:
                failure = memory_failure(self._limits)
            killed = sys.platform != "win32" and status == -signal.SIGKILL
            raise KernelLost(failure or _crash(status), perhaps_innocent=killed and not failure)
        if not failure and reply.failure and reply.failure.name == "MemoryError":
            failure = memory_failure(self._limits)
        if failure and self._watchdog.is_bloated():  # The cells that follow would find no memory.
            self.close()
            raise KernelLost(failure)
        return msgspec.structs.replace(reply, failure=failure) if failure else reply

    def close(self) -> int:
        if self._status is None:
            self._watchdog.close()
            self._status = self._kernel.close(self._confined)
        return self._status

    def _exchange(self, work: Start | Work, room: int) -> Reply | None:
        """Blocks until the kernel answers or dies, and the watchdog sees to one or the other."""
        token = secrets.token_hex(8)
        # An answer is JSON within JSON, which can double its size.
        longest = (2 * ANSWER_MB * MB if isinstance(work, Call) else room) + ENVELOPE_BYTES
        with contextlib.suppress(OSError, msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            self._kernel.requests.write(encode(Request(token, work, room)))
            self._kernel.requests.flush()
            line = self._kernel.replies.readline(longest)
            self.reply_bytes = len(line)
            reply = _decoder.decode(line)
            if reply.token == token:
                return reply
        return None


def _cannot_start(cause: str) -> CourseError:
    return CourseError(
        f"A kernel to run the notebooks could not be started: {cause}. Check that this machine has "
        "free memory and temporary space, and that the course's libraries are installed."
    )


def _crash(status: int) -> Failure:
    if status >= 0:
        return Failure("Exit", f"The cell ended Python (exit status {status}).", stopped=True)
    cause = signal.strsignal(-status) or f"signal {-status}"
    return Failure("Crash", f"The cell crashed Python ({cause.lower()}).", stopped=True)
