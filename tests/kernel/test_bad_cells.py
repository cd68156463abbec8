"""A bad cell costs only itself, and each limit is named when it is passed."""

import json
import os
import signal
import subprocess
import sys

import psutil
import pytest

from course.errors import Held
from course.kernel import NoAnswer
from tests.support.kernels import new_session, printed, value

TIME, MEMORY, SCRATCH = {"cell_seconds": 0.4}, {"memory_mb": 100}, {"scratch_mb": 2}
WRITE = "open(f'{n}.bin', 'wb').write(bytes(2**20))"
STOPPED = {
    "exit()": ("exit()\nafter = 0", {}, "called exit()"),
    "quit": ("quit", {}, "called exit()"),
    "sys.exit": ("sys.exit(1)", {}, "called exit()"),
    "os._exit": ("os._exit(0)", {}, "exit status 0"),
    "segfault": ("import ctypes; ctypes.string_at(0)", {}, "segmentation fault"),
    "kills itself": ("os.kill(os.getpid(), 9)", {}, "killed"),
    "closes its pipes": ("os.closerange(0, 100)", {}, "Python"),
    "dies before its child": ("if os.fork(): os.abort()\ntime.sleep(1e9)", {}, "aborted"),
    "loop": ("while True: pass", TIME, "time limit of 0.4 seconds"),
    "sleep": ("time.sleep(1e9)", TIME, "time limit"),
    "naps": ("while True: time.sleep(0.01)", TIME, "time limit"),
    "program": ("!sleep 1000", TIME, "time limit"),
    "bare except": (
        "while True:\n    try: time.sleep(9)\n    except: pass",
        TIME,
        "time limit",
    ),
    "swallows the interrupt": ("try: time.sleep(9)\nexcept: pass", TIME, "time limit"),
    "stops itself": ("import signal; os.kill(os.getpid(), signal.SIGSTOP)", TIME, "time limit"),
    "endless printing": ("while True: print('x' * 1000)", TIME, "time limit"),
    "one huge array": ("np.ones(10**10)", {}, "memory limit of 2048 MB"),
    "fills memory": ("a = []\nwhile True: a.append(bytes(999))", MEMORY, "memory limit of 100 MB"),
    "children fill memory": (
        "for n in range(5):\n    if not os.fork(): a = np.ones(2**23); break\ntime.sleep(1e9)",
        {"memory_mb": 250},
        "memory limit",
    ),
    "one huge file": ("open('a', 'wb').write(bytes(2**23))", SCRATCH, "scratch limit of 2 MB"),
    "many files": (f"for n in range(3): {WRITE}", SCRATCH, "scratch limit"),
    "empty files": ("for n in range(999): open(str(n), 'w').close()", SCRATCH, "scratch limit"),
    "nameless files": (
        "import tempfile\nfiles = [tempfile.TemporaryFile() for n in range(3)]\n"
        "for file in files: file.write(bytes(2**20))\ntime.sleep(1e9)",
        SCRATCH,
        "scratch limit",
    ),
    "many processes": (
        "!for n in $(seq 80); do sleep 99 & done; wait",
        {},
        "limit of 64 processes",
    ),
}


@pytest.mark.parametrize(("source", "limits", "words"), STOPPED.values(), ids=STOPPED)
def test_a_stopped_cell_leaves_the_rest_as_it_was(source, limits, words):
    with new_session(**limits) as session:
        session.run("import os, sys, time, numpy as np\nafter = np.random.default_rng().random()")
        session.run("open('kept', 'a').write('once'); 1 / 0")
        session.call("sys", "setrecursionlimit", 1234)
        state = "after, open('kept').read(), sys.getrecursionlimit(), len(bytes(2**25))"
        before = value(session, state)
        run = session.run(source)
        assert run.failure.stopped
        assert words in run.failure.message
        assert run.outputs[-1].evalue == run.failure.message
        assert value(session, state) == before


@pytest.mark.parametrize("line", ["input('Name: ')", "import getpass; getpass.getpass()"])
def test_a_wait_for_input_fails_at_once(session, line):
    assert "nobody is there" in session.run(line).failure.message
    assert value(session, "sys.stdin.read()") == ""


@pytest.mark.parametrize(
    "line",
    [
        "breakpoint()",
        "import pdb; pdb.set_trace()",
        "import pdb; pdb.Pdb().set_trace()",
        "from IPython.core.debugger import set_trace; set_trace()",
        "%debug",
        "%%debug\nx = 1",
    ],
)
def test_a_debugger_is_skipped(session, line):
    assert session.run(f"{line}\nafter = 2").failure is None
    assert value(session, "after") == 2
    assert "debugger" in session.notes[0]


def test_automatic_debugging_does_not_wait(session):
    assert session.run("%pdb on\n1 / 0").failure.name == "ZeroDivisionError"


@pytest.mark.parametrize(
    "flood",
    [
        "print('x' * 50_000_000)",
        "for n in range(60_000): print('é' * 10)",
        "for n in range(30_000): print('a'); print('b', file=sys.stderr)",
        "for n in range(20): display('x' * 100_000)",
        "os.write(1, bytes(3_000_000));",
    ],
)
def test_a_flood_is_cut_and_costs_nothing(flood):
    with new_session(output_mb=1) as session:
        run = session.run(f"import os, sys\n{flood}\nafter = 2")
        assert run.failure is None
        assert len(json.dumps(run.outputs)) < 50_000
        assert "output limit of 1 MB" in session.notes[0]
        assert value(session, "after") == 2


def test_the_output_limit_is_for_the_whole_notebook():
    with new_session(output_mb=1) as session:
        sizes = [len(printed(session.run("print('x' * 300_000)"))) for _ in range(60)]
        assert sizes[:3] == [300_001] * 3
        assert sum(sizes) < 2**20 + 5000
        assert session.run("1 / 0").outputs[-1].ename == "ZeroDivisionError"


def test_an_endless_reply_is_not_read_to_its_end():
    flood = "for d in range(3, 30):\n    try:\n        while True: os.write(d, bytes(2**16))\n"
    with new_session() as session:
        assert session.run(f"import os\n{flood}    except OSError: pass").failure.stopped
        assert value(session, "1") == 1


def test_a_call_that_hangs_gives_no_answer():
    with new_session(**TIME) as session, pytest.raises(NoAnswer, match="time limit"):
        session.call("time", "sleep", 1e9)


def test_a_notebook_that_keeps_crashing_is_held(session):
    for _ in range(3):
        session.run("import os; os._exit(1)")
    with pytest.raises(Held, match="brought Python down 4 times"):
        session.run("import os; os._exit(1)")


def test_a_notebook_past_its_time_is_held():
    with new_session(cell_seconds=0.4, notebook_seconds=0.8) as session:
        session.run("import time; time.sleep(9)")
        with pytest.raises(Held, match=r"time limit of 0\.8 seconds for a whole notebook"):
            session.run("time.sleep(9)")


def test_a_kill_from_outside_costs_nothing(session):
    pid = value(session, "x = 3; os.getpid()")
    os.kill(pid, signal.SIGKILL)
    assert value(session, "x") == 3


def test_waiting_for_a_busy_processor_is_not_charged():
    """The cell needs half its allowance, and has a sixth of a processor to do it with."""
    processor = psutil.Process().cpu_affinity()[:1]
    work = "start = time.process_time()\nwhile time.process_time() < start + 0.25: pass"
    rivals = [subprocess.Popen([sys.executable, "-S", "-c", "while 1: pass"]) for _ in range(5)]
    try:
        with new_session(cell_seconds=0.5) as session:
            pid = value(session, "import os, time; os.getpid()")
            for process in (pid, *(rival.pid for rival in rivals)):
                psutil.Process(process).cpu_affinity(processor)
            assert session.run(work).failure is None
    finally:
        for rival in rivals:
            rival.kill()
            rival.wait()
