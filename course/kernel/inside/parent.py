"""The process that kernels are forked from. It never sees a key, a submission or a file's name.

The grader sends it three descriptors for each kernel: a lifeline and two pipes. When a lifeline
closes, even because the grader was killed, that kernel's processes and folder are removed.
"""

import contextlib
import ctypes
import gc
import os
import select
import signal
import socket
import sys
import threading
import traceback
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import psutil

from course.kernel.messages import OUT_OF_MEMORY
from course.kernel.scratch import Scratch

if TYPE_CHECKING:
    from course.kernel.inside.server import Server

PR_SET_PDEATHSIG, PR_SET_CHILD_SUBREAPER = 1, 36


def main(role: str) -> NoReturn:
    home = Scratch(Path.cwd())
    if role == "kernel":
        threading.Thread(target=_die_with_grader, daemon=True).start()
        pipes = os.dup(0), os.dup(1)
        _load(rehearse=False).serve(home, *pipes)
    grader = socket.socket(fileno=0)
    try:
        _fork_on_demand(grader, _load(rehearse=role == "warm"))
    except Exception:
        traceback.print_exc(file=sys.__stderr__)
    finally:
        home.remove()
        os._exit(0)


def _load(rehearse: bool) -> "Server":
    gc.disable()
    from course.kernel.inside.server import Server

    server = Server()
    if rehearse:
        server.rehearse()
    # A collection in a kernel would write to every object, and so copy every page.
    gc.freeze()
    gc.set_threshold(20_000)
    gc.enable()
    return server


def _die_with_grader() -> None:
    psutil.Process(os.getppid()).wait()
    os._exit(1)


def _fork_on_demand(grader: socket.socket, server: "Server") -> None:
    _prctl(PR_SET_CHILD_SUBREAPER, 1)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    kernels: dict[int, tuple[int, Scratch]] = {}
    try:
        while True:
            for ready in select.select([grader.fileno(), *kernels], [], [])[0]:
                if ready in kernels:
                    _end(ready, *kernels.pop(ready))
                    continue
                message, descriptors, _, _ = socket.recv_fds(grader, 1, 3)
                if not message:
                    return
                kernels[descriptors[0]] = _fork(server, list(kernels), *descriptors)
    finally:
        for lifeline, kernel in kernels.items():
            _end(lifeline, *kernel)


def _fork(
    server: "Server", others: list[int], lifeline: int, requests: int, replies: int
) -> tuple[int, Scratch]:
    scratch = Scratch.create()
    pid = os.fork()
    if pid == 0:
        try:
            _prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            for descriptor in (lifeline, *others):
                os.close(descriptor)
            server.serve(scratch, requests, replies)
        except MemoryError:
            os._exit(OUT_OF_MEMORY)
        finally:
            os._exit(1)
    os.setpgid(pid, pid)
    os.close(requests)
    os.close(replies)
    with contextlib.suppress(OSError):
        os.write(lifeline, b"%d %b" % (pid, os.fsencode(scratch.root)))
    return pid, scratch


def _end(lifeline: int, pid: int, scratch: Scratch) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(pid, signal.SIGKILL)
    os.kill(pid, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    with contextlib.suppress(ChildProcessError):
        while True:  # Its orphans have become our children.
            os.waitpid(-pid, 0)
    scratch.remove()
    with contextlib.suppress(OSError):
        os.write(lifeline, b"%d" % status)
    os.close(lifeline)


def _prctl(option: int, value: int) -> None:
    ctypes.CDLL(None).prctl(option, ctypes.c_ulong(value), 0, 0, 0)
