"""Watches a kernel from outside, and stops it when it passes a limit."""

import contextlib
import stat
import sys
import threading
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from course.kernel.confinement import MAX_PROCESSES
from course.kernel.launch import KernelProcess
from course.kernel.messages import MB, Failure
from course.settings import Limits

TICK_SECONDS = 0.25
GRACE_SECONDS = 1.0
"""How long an interrupted cell has to wind up before its kernel is killed."""
SLOWEST_CLOCK = 1 / 20
"""However busy the machine, a cell is charged this share of the time that passes."""


def memory_failure(limits: Limits) -> Failure:
    message = f"The cell needed more than the memory limit of {limits.memory_mb:g} MB."
    return Failure("MemoryLimit", message, stopped=True)


class Watchdog:
    """A thread that looks at the kernel a few times a second.

    Time is charged as it would pass on an idle machine: while the kernel computes or sleeps, but
    not while it waits its turn for a processor.
    """

    def __init__(self, kernel: KernelProcess, limits: Limits) -> None:
        self.seconds = 0.0
        """Charged to the current or latest request."""
        self.failure: Failure | None = None
        """The limit that it passed."""
        self.killed = False
        self._kernel, self._limits = kernel, limits
        self._allowed: float | None = None
        self._tick = min(TICK_SECONDS, limits.cell_seconds / 4)
        self._scratch_limit = kernel.scratch.size() + limits.scratch_mb * MB
        self._process = psutil.Process(kernel.pid)
        self._cpu = _cpu_seconds([self._process])
        self._size_at_start = self._process.memory_info().vms
        self._lock, self._closed = threading.Lock(), threading.Event()
        self._thread = threading.Thread(target=self._watch, name="kernel watchdog", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        self._thread.join()

    def is_bloated(self) -> bool:
        """Whether the kernel holds more than half of the memory that it may."""
        with contextlib.suppress(psutil.Error):
            grown = self._process.memory_info().vms - self._size_at_start
            return grown > self._limits.memory_mb * MB / 2
        return True

    @contextlib.contextmanager
    def timing(self, allowed: float) -> Iterator[None]:
        with self._lock:
            self._allowed, self.seconds = allowed, 0.0
            if not self.killed:
                self.failure = None
        try:
            yield
        finally:
            with self._lock:
                self._allowed = None
                self._check_scratch(unlinked=0)

    def _watch(self) -> None:
        before = time.monotonic()
        try:
            while not self._closed.wait(self._tick):
                with self._lock:
                    now = time.monotonic()
                    # A long gap means that the whole machine stood still.
                    self._inspect(min(now - before, 4 * self._tick))
                    before = now
        except BaseException:
            self._kernel.kill()  # A kernel must never run unwatched.
            raise

    def _inspect(self, elapsed: float) -> None:
        processes = self._kernel.processes()
        if len(processes) > MAX_PROCESSES:
            message = f"The cell passed the limit of {MAX_PROCESSES} processes."
            self._kill(Failure("ProcessLimit", message, stopped=True))
            return
        if _memory(processes) > self._limits.memory_mb * MB:
            self._kill(memory_failure(self._limits))
        self._check_scratch(_unlinked_bytes(processes))
        cpu = _cpu_seconds(processes)
        worked, self._cpu = cpu - self._cpu, cpu
        if self._allowed is not None:
            charge = min(worked, elapsed) if _wants_processor(processes) else elapsed
            self.seconds += max(charge, elapsed * SLOWEST_CLOCK)
            self._check_time(self._allowed)

    def _check_time(self, allowed: float) -> None:
        if self.seconds > allowed + GRACE_SECONDS:
            self._kill(self._timeout())
        elif self.seconds > allowed and not self.failure:
            self.failure = self._timeout()
            self._kernel.interrupt()

    def _timeout(self) -> Failure:
        limit = f"the time limit of {self._limits.cell_seconds:g} seconds for one cell"
        return Failure("TimeLimit", f"The cell was stopped at {limit}.", stopped=True)

    def _check_scratch(self, unlinked: int) -> None:
        if not self.killed and self._kernel.scratch.exceeds(self._scratch_limit - unlinked):
            limit = f"the scratch limit of {self._limits.scratch_mb:g} MB"
            self._kill(Failure("ScratchLimit", f"The cell's files passed {limit}.", stopped=True))

    def _kill(self, failure: Failure) -> None:
        if not self.killed:
            self.failure, self.killed = failure, True
        self._kernel.kill()


def _cpu_seconds(processes: list[psutil.Process]) -> float:
    total = 0.0
    for process in processes:
        with contextlib.suppress(psutil.Error):
            total += sum(process.cpu_times()[:4])
    return total


def _wants_processor(processes: list[psutil.Process]) -> bool:
    """Whether any thread is running, or waits for a processor or a disk. Only Linux tells."""
    if sys.platform != "linux":
        return False
    for process in processes:
        with contextlib.suppress(OSError):
            for thread in Path(f"/proc/{process.pid}/task").iterdir():
                if (thread / "stat").read_bytes().rpartition(b") ")[2][:1] in (b"R", b"D"):
                    return True
    return False


def _memory(processes: list[psutil.Process]) -> int:
    """Bytes in use. On Linux a lone kernel has its rlimit, and pages that are shared count once."""
    if sys.platform == "linux" and len(processes) == 1:
        return 0
    total = 0
    for process in processes:
        with contextlib.suppress(psutil.Error):
            linux = sys.platform == "linux"
            total += process.memory_full_info().pss if linux else process.memory_info().rss
    return total


def _unlinked_bytes(processes: list[psutil.Process]) -> int:
    """The size of open files that have no name, as `tempfile.TemporaryFile` makes them."""
    sizes = {}
    for process in processes:
        with contextlib.suppress(OSError):
            for descriptor in Path(f"/proc/{process.pid}/fd").iterdir():
                status = descriptor.stat()
                if stat.S_ISREG(status.st_mode) and status.st_nlink == 0:
                    sizes[status.st_ino] = status.st_size
    return sum(sizes.values())
