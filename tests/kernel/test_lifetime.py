"""Nothing passes from one kernel to the next, and nothing is left when one ends."""

import asyncio
import multiprocessing
import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from course.errors import CourseError
from course.kernel import launch, warm_up
from course.kernel.inside.preload import REHEARSAL
from tests.support.kernels import new_session, switch_confinement_off, value

DETACH = """
import os, subprocess
command = ["sh", "-c", "nohup sleep 999 > /dev/null 2>&1 & echo $!"]
orphan = int(subprocess.check_output(command, start_new_session=True))
"""
STATE = """
import builtins, os, random, tempfile, numpy as np, pandas as pd, matplotlib.pyplot as plt
(
    sorted(name for name in dir() if name[0] != "_"), len(In), hasattr(builtins, "mine"),
    np.isclose.__name__, plt.rcParams["font.size"], plt.get_fignums(), os.environ.get("MINE"),
    os.listdir(), os.listdir(tempfile.gettempdir()), open("Birth weights.csv").read(),
    random.random(), np.random.rand(), np.random.default_rng().random(), list({"a", "b", "c"}),
)"""
MEDDLE = """
mine = builtins.mine = 1; np.isclose = print; plt.rcParams["font.size"] = 3; plt.figure()
os.environ["MINE"] = "1"; tempfile.mkstemp(); np.random.seed(5); random.seed(5)
for name in ("mine", "Birth weights.csv"): open(name, "w").write("changed")
"""


def folder_of(pid):
    return Path(psutil.Process(pid).cwd()).parent


def as_on_macos(monkeypatch):
    switch_confinement_off(monkeypatch)
    monkeypatch.setattr(launch, "can_fork", lambda: False)


def square(number):
    with new_session() as session:
        return value(session, f"import os; {number} ** 2, os.getppid()")


def test_every_kernel_starts_alike_warm_cold_or_without_fork(files, monkeypatch):
    def first_state(cold=False):
        with new_session(files, cold=cold) as session:
            state = value(session, STATE)
            assert session.run(MEDDLE).failure is None
            assert value(session, STATE) != state
            return state

    first = first_state()
    assert first_state() == first
    assert first_state(cold=True) == first
    as_on_macos(monkeypatch)
    assert first_state() == first


def test_the_warm_parents_rehearsal_runs(session):
    """A cell that failed there would go unseen, and leave its cost to every student."""
    *cells, mistake = [session.run(source) for source in REHEARSAL]
    assert [cell.failure for cell in cells] == [None] * len(cells)
    assert mistake.outputs[-1].ename == "KeyError"


def test_a_kernel_without_fork_is_restarted_too(monkeypatch):
    as_on_macos(monkeypatch)
    with new_session() as session:
        folder = folder_of(value(session, "import os; x = 2; os.getpid()"))
        assert "exit status 7" in session.run("os._exit(7)").failure.message
        assert value(session, "x") == 2
    assert not folder.exists()


def test_processes_and_awkward_folders_go_with_the_session():
    with new_session() as session:
        pids = value(session, DETACH + "os.getpid(), orphan")
        folder = folder_of(pids[0])
        session.run("os.mkdir('shut', 0o300); open('shut/file', 'w').close()")
        session.run("for n in range(1100): os.mkdir('d'); os.chdir('d')")
        pids += (value(session, "os.getpid()"),)
        folders = [folder, *folder.parent.glob("course-*/lab/d")]
    assert not any(map(psutil.pid_exists, pids))
    assert not any(map(Path.exists, folders))


def test_nothing_is_left_when_the_grader_is_killed():
    script = f"""
from course.kernel import Session
from course.settings import Settings
with Session({{}}, Settings(allow_unconfined=True, cold_kernels=True)) as session:
    run = session.run({DETACH + "print(os.getppid(), os.getpid(), orphan)"!r})
    print(run.outputs[0].text, flush=True)
    session.run("import time; time.sleep(999)")
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as grader:
        parent, *others = [psutil.Process(int(pid)) for pid in grader.stdout.readline().split()]
        home = Path(parent.cwd())
        grader.kill()
    assert not psutil.wait_procs(others, timeout=60)[1]
    while parent.is_running() and home.exists():
        psutil.wait_procs([parent], timeout=0.05)
    assert not home.exists()


def test_the_loss_of_the_warm_parent_costs_nothing():
    with new_session() as session:
        psutil.Process(value(session, "import os; x = 2; os.getppid()")).kill()
        assert value(session, "import time; time.sleep(0.2); x") == 2


def test_a_kernel_that_cannot_start_is_no_students_fault(monkeypatch):
    monkeypatch.setattr(launch, "BOOTSTRAP", "import absent_library")
    session = new_session(cold=True)
    with pytest.raises(CourseError, match=r"could not be started.*absent_library"), session:
        pass


def test_it_works_inside_an_event_loop():
    async def main():
        return square(3)[0]

    assert asyncio.run(main()) == 9


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_forked_workers_share_one_warm_parent():
    warm_up()
    with multiprocessing.get_context("fork").Pool(2) as pool:
        squares, parents = zip(*pool.map(square, range(6)), strict=True)
    assert squares == (0, 1, 4, 9, 16, 25)
    assert set(parents) == {square(0)[1]}


def test_many_sessions_leave_no_growth():
    processes = [psutil.Process(), psutil.Process(square(0)[1])]

    def use(count):
        for number in range(count):
            square(number)
        return [(p.num_fds(), p.num_threads(), p.memory_info().rss) for p in processes]

    before = use(5)
    after = use(600 if os.environ.get("COURSE_THOROUGH") else 20)
    for (*counts, memory), (*later_counts, later_memory) in zip(before, after, strict=True):
        assert later_counts <= counts
        assert later_memory - memory < 4 * 2**20
