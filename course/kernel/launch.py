"""Starts and ends kernel processes.

On Linux they are forked from a parent that lives as long as this process does, and that clears up
after them even if this process is killed. Elsewhere each is a new interpreter.
"""

import contextlib
import functools
import multiprocessing.util
import os
import signal
import socket
import subprocess
import sys
import tempfile
from abc import ABC, abstractmethod
from pathlib import Path
from typing import IO

import psutil

from course.kernel.environment import clean_environment
from course.kernel.scratch import Scratch

# The very package that is running, however it came to be on the path.
BOOTSTRAP = (
    "import sys; sys.path.insert(0, sys.argv.pop()); import course; del sys.path[0]; "
    "from course.kernel.inside.parent import main; main(sys.argv.pop())"
)


class KernelProcess(ABC):
    pid: int
    scratch: Scratch
    requests: IO[bytes]
    replies: IO[bytes]

    @abstractmethod
    def processes(self) -> list[psutil.Process]:
        """The kernel and all that it has started."""

    @abstractmethod
    def _reap(self) -> int:
        """Wait for the killed kernel, remove its folder and give its exit status."""

    def interrupt(self) -> None:
        if sys.platform != "win32":
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self.pid, signal.SIGINT)

    def kill(self, search: bool = True) -> None:
        """End its process group. `search` also finds those that left it, as unconfined code can."""
        strays = self.processes() if search else []
        if sys.platform != "win32":
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self.pid, signal.SIGKILL)
        for process in strays:
            with contextlib.suppress(psutil.Error):
                process.kill()

    def close(self, confined: bool) -> int:
        self.kill(search=not confined)
        self.replies.close()
        with contextlib.suppress(OSError):
            self.requests.close()
        return self._reap()


class ForkedKernel(KernelProcess):
    def __init__(self, parent: "Parent") -> None:
        # The parent ends the kernel when the lifeline closes, for whatever reason.
        self._lifeline, far_end = socket.socketpair()
        their_requests, requests = os.pipe()
        replies, their_replies = os.pipe()
        self.requests, self.replies = os.fdopen(requests, "wb"), os.fdopen(replies, "rb")
        with contextlib.ExitStack() as undo:
            for opened in (self._lifeline, self.requests, self.replies):
                undo.callback(opened.close)
            handed_over = [far_end.detach(), their_requests, their_replies]
            try:
                with contextlib.suppress(ConnectionError):
                    socket.send_fds(parent.socket, [b"+"], handed_over)
            finally:
                for descriptor in handed_over:
                    os.close(descriptor)
            pid, _, folder = self._lifeline.recv(8192).partition(b" ")
            if not pid:
                raise ChildProcessError(parent.last_words())
            undo.pop_all()
        self.pid, self.scratch = int(pid), Scratch(Path(os.fsdecode(folder)))

    def processes(self) -> list[psutil.Process]:
        found = set(_family(self.pid))
        for pid in psutil.pids():
            with contextlib.suppress(OSError, psutil.Error):
                if os.getpgid(pid) == self.pid:
                    found.add(psutil.Process(pid))
        return list(found)

    def _reap(self) -> int:
        with self._lifeline:
            self._lifeline.shutdown(socket.SHUT_WR)
            status = self._lifeline.recv(16)
        if not status:  # The parent is gone.
            self.scratch.remove()
        return int(status or -signal.SIGKILL)


class ColdKernel(ForkedKernel):
    """Has a parent to itself. The fork sheds any threads, which confinement would not bind."""

    def __init__(self) -> None:
        self._parent = Parent("cold")
        super().__init__(self._parent)

    def _reap(self) -> int:
        status = super()._reap()
        self._parent.stop()
        return status


class SpawnedKernel(KernelProcess):
    def __init__(self) -> None:
        self.scratch = Scratch.create()
        pipe = subprocess.PIPE
        self._process = _interpreter("kernel", self.scratch.root, pipe, pipe, subprocess.DEVNULL)
        assert self._process.stdin and self._process.stdout
        self.pid = self._process.pid
        self.requests, self.replies = self._process.stdin, self._process.stdout

    def processes(self) -> list[psutil.Process]:
        return _family(self.pid)

    def _reap(self) -> int:
        status = self._process.wait()
        self.scratch.remove()
        return status


def _family(pid: int) -> list[psutil.Process]:
    try:
        kernel = psutil.Process(pid)
        return [kernel, *kernel.children(recursive=True)]
    except psutil.Error:
        return []


class Parent:
    """The process that kernels are forked from. Pool workers forked from this one share it."""

    def __init__(self, role: str) -> None:
        self.socket, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self._home = Scratch.create()
        with theirs:
            log = self._log.fileno()
            self._process = _interpreter(role, self._home.root, theirs.fileno(), log, log)
        # Unlike atexit, this runs in pool workers too, and only in the process that asked for it.
        self.stop = multiprocessing.util.Finalize(None, self._stop, exitpriority=-100)

    def _stop(self) -> None:
        self.socket.shutdown(socket.SHUT_RDWR)
        self.socket.close()
        self._log.close()
        self._process.terminate()  # It heeds this only while it is still loading.
        self._process.wait()
        self._home.remove()

    def last_words(self) -> str:
        self._log.seek(0)
        lines = self._log.read().decode(errors="replace").strip().splitlines()
        return lines[-1] if lines else "the process that starts kernels was killed"


@functools.cache
def _warm_parent() -> Parent:
    return Parent("warm")


def can_fork() -> bool:
    """macOS has fork, but its system libraries do not survive it."""
    return sys.platform == "linux"


def warm_up() -> None:
    """Start the warm parent without waiting for it. Processes forked after this share it."""
    if can_fork():
        _warm_parent()


def launch(warm: bool) -> KernelProcess:
    if not can_fork():
        return SpawnedKernel()
    if not warm:
        return ColdKernel()
    try:
        return ForkedKernel(_warm_parent())
    except (ChildProcessError, ConnectionError):
        # Someone may have killed the parent since it was last used. This starts a new one.
        _warm_parent.cache_clear()
        return ForkedKernel(_warm_parent())


def _interpreter(
    role: str, home: Path, stdin: int, stdout: int, stderr: int
) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-c", BOOTSTRAP, role, str(Path(__file__).parents[2])],
        stdin=stdin,
        stdout=stdout,
        stderr=stderr,
        cwd=home,
        env=clean_environment(home),
        # Out of reach of Ctrl-C, and of a kill aimed at the grader's group.
        start_new_session=True,
    )
