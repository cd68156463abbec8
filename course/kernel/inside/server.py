"""A kernel's main loop: confine itself, then answer the grader's requests one by one."""

import contextlib
import json
import os
import random
import signal
import sys
import tempfile
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import NoReturn

import msgspec

from course.kernel import confinement
from course.kernel.inside import colab, paths, unattended, workarounds
from course.kernel.inside.preload import REHEARSAL, import_labcheck
from course.kernel.inside.recorder import Recorder
from course.kernel.inside.shell import create_shell
from course.kernel.libraries import OUR_PACKAGES, PRIVATE_FOLDERS
from course.kernel.messages import (
    ANSWER_MB,
    MB,
    TEXT_CHARACTERS,
    Call,
    Failure,
    Reply,
    Request,
    Run,
    Start,
    Test,
    Work,
    encode,
)
from course.kernel.scratch import Scratch

SEED = 0


class Server:
    def __init__(self) -> None:
        self._recorder = Recorder()
        self._shell = create_shell(self._recorder)
        # Only now: matplotlib and pandas set themselves up for the shell that they find.
        from course.kernel.inside.figures import Figures

        self._figures = Figures(self._shell)
        self._functions = {name: dict(vars(module)) for name, module in import_labcheck().items()}
        confinement.prepare(Path.cwd())
        self._own_modules = [name for name in sys.modules if name.split(".")[0] in OUR_PACKAGES]
        self._store = type(self._shell.db)
        unattended.install(self._shell, self._recorder.note)

    def rehearse(self) -> None:
        """Run some cells, and leave no trace of them but warm caches."""
        for source in REHEARSAL:
            self._answer(Request("", Run(source, 1, figures=True), MB))
        self._shell.reset()

    def serve(self, scratch: Scratch, requests: int, replies: int) -> NoReturn:
        for pipe in (requests, replies):
            os.set_inheritable(pipe, False)
        if sys.platform != "win32":
            os.register_at_fork(after_in_child=lambda: _disconnect(requests, replies))
        decoder, outgoing = msgspec.json.Decoder(Request), os.fdopen(replies, "wb")
        for line in os.fdopen(requests, "rb"):
            request = decoder.decode(line)
            if isinstance(request.work, Start):
                reply = Reply(request.token, self._start(scratch, request.work))
            else:
                reply = self._answer(request)
            outgoing.write(encode(reply))
            outgoing.flush()
        os._exit(0)

    def _start(self, scratch: Scratch, start: Start) -> Failure | None:
        try:
            self._move_in(scratch)
            confinement.apply_limits(start.limits)
            if start.confined:
                confinement.confine(scratch.root)
                workarounds.install()
        except OSError as error:
            return Failure(type(error).__name__, f"it could not be confined ({error})")
        released = paths.install(scratch, start.files, self._recorder.note)
        colab.install(released, self._recorder.note)
        _reseed()
        for name in self._own_modules:
            del sys.modules[name]
        for name in self._functions:
            # Where students have it. Ours is out of reach, and `%autoreload` would complain.
            sys.modules[name].__file__ = f"{scratch.lab}/{name.replace('.', '/')}.py"
        return None

    def _move_in(self, scratch: Scratch) -> None:
        os.chdir(scratch.lab)
        # As in Jupyter, the lab's own modules come before installed ones, such as our `helpers`.
        installed = [n for n, entry in enumerate(sys.path) if entry.endswith("-packages")]
        sys.path.insert(min(installed, default=0), "")
        os.environ.pop(PRIVATE_FOLDERS, None)
        tempfile.tempdir = str(scratch.temporary)
        os.environ.update(HOME=str(scratch.root), TMPDIR=tempfile.tempdir)
        os.environ["MPLCONFIGDIR"] = tempfile.tempdir
        self._shell.db = self._store(scratch.root / ".ipython")  # For `%cd` and `%store`.
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        self._recorder.capture_descriptors(scratch)

    def _answer(self, request: Request) -> Reply:
        assert not isinstance(request.work, Start)
        self._recorder.begin(request.room)
        failure, answer = None, ""
        try:
            with _interruptible():
                answer = self._do(request.work)
        except BaseException as error:
            failure = self._describe(error)
        outputs, cut, notes = self._recorder.end()
        if isinstance(request.work, Call):
            outputs, cut = [], False
        return Reply(request.token, failure, outputs, cut, notes, answer)

    def _do(self, work: Work) -> str:
        if isinstance(work, Call):
            self._figures.wanted = False
            return self._call(work)
        self._figures.wanted = isinstance(work, Test) or work.figures
        self._shell.execution_count = work.execution_count
        if isinstance(work, Test):
            return str(self._shell.run_test(work.source))[:TEXT_CHARACTERS]
        self._shell.run_cell(work.source, store_history=True).raise_error()
        return ""

    def _call(self, call: Call) -> str:
        # labcheck's functions as they were before any cell could replace them.
        functions = self._functions.get(call.module) or vars(import_module(call.module))
        answer = json.dumps(functions[call.function](json.loads(call.argument)))
        if len(answer) > ANSWER_MB * MB:
            raise OverflowError(f"the answer is larger than the limit of {ANSWER_MB} MB")
        return answer

    def _describe(self, error: BaseException) -> Failure:
        if isinstance(error, SystemExit):
            return Failure("Exit", "The cell called exit(), which ends Python.", stopped=True)
        name = "MemoryError" if isinstance(error, MemoryError) else type(error).__name__[:100]
        try:
            message = str(error)
        except BaseException:
            message = ""
        return Failure(name, self._recorder.anonymise(message)[:TEXT_CHARACTERS])


@contextlib.contextmanager
def _interruptible() -> Iterator[None]:
    """The watchdog's interrupt may come just late. It must not then end the kernel."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)


def _disconnect(*pipes: int) -> None:
    """A process that a cell forks must neither answer the grader nor keep it waiting."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for pipe in pipes:
        os.dup2(nowhere, pipe, inheritable=False)
    os.close(nowhere)


def _reseed() -> None:
    """Make even unseeded draws repeat, so that a notebook gets the same marks every time."""
    import numpy as np

    random.seed(SEED)
    np.random.seed(SEED)
    vars(np.random.bit_generator)["randbits"] = random.Random(SEED).getrandbits
