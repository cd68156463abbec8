"""Running one function on many items in worker processes that never outlive this one."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from course.kernel.launch import can_fork

Output = TypeVar("Output")

_work: Callable[[str], Any]


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return min(os.cpu_count() or 1, 32)


def run_all(
    work: Callable[[str], Output], items: Iterable[str], jobs: int
) -> Generator[tuple[str, Output | None], None, None]:
    """Each item with its output, as they finish. None stands for one that kills its worker."""
    waiting = deque(items)
    while waiting:
        suspects = yield from _run_until_broken(work, waiting, min(jobs, len(waiting)))
        for suspect in suspects:
            if (yield from _run_until_broken(work, deque([suspect]), jobs=1)):
                yield suspect, None


def _run_until_broken(
    work: Callable[[str], Output], waiting: deque[str], jobs: int
) -> Generator[tuple[str, Output], None, list[str]]:
    """Returns the items that were under way when a worker died."""
    running: dict[Future[Output], str] = {}
    with suppress(BrokenProcessPool), _pool(work, jobs) as pool:
        while waiting or running:
            # Only a few at a time, so that finished notebooks cannot pile up in memory.
            while waiting and len(running) < 2 * jobs:
                running[pool.submit(_do, waiting[0])] = waiting[0]
                waiting.popleft()
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running[future], future.result()
                del running[future]
    return list(running.values())


@contextmanager
def _pool(work: Callable[[str], Any], jobs: int) -> Iterator[ProcessPoolExecutor]:
    """Forked workers start with this process's imports and share its warm kernel parent."""
    context = multiprocessing.get_context("fork" if can_fork() else "spawn")
    lifeline, our_end = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(jobs, context, _start_worker, (work, lifeline, our_end))
    try:
        yield pool
        pool.shutdown()
    finally:
        our_end.close()
        lifeline.close()
        pool.shutdown(cancel_futures=True)


def _start_worker(work: Callable[[str], Any], lifeline: Connection, their_end: Connection) -> None:
    global _work
    _work = work
    their_end.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The inherited streams may be a progress bar's, whose lock another thread held at the fork.
    sys.stdout = sys.stderr = os.fdopen(2, "w", closefd=False)
    threading.Thread(target=_exit_when_cut, args=[lifeline], daemon=True).start()


def _exit_when_cut(lifeline: Connection) -> None:
    with suppress(EOFError, OSError):
        lifeline.recv()
    os._exit(1)


def _do(item: str) -> Any:
    return _work(item)
