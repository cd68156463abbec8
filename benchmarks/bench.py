"""What all parts of the benchmark share: workspaces, and running a command to see what it costs."""

import os
import resource
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import psutil

from course.authoring.release import release_lab
from course.demo.students import made_up_class
from course.init import create_workspace
from course.workspace import Workspace

SAMPLE_SECONDS = 0.25


@dataclass(frozen=True)
class Row:
    work: str
    measured: str
    target: str = ""
    met: bool = True


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    """Seconds, with those of all child processes."""
    memory_mb: float = 0
    """The peak of the whole process tree, with shared pages counted once."""

    def __add__(self, other: "Cost") -> "Cost":
        memory = max(self.memory_mb, other.memory_mb)
        return Cost(self.wall + other.wall, self.cpu + other.cpu, memory)

    def __str__(self) -> str:
        return f"{self.wall:.2f} s, {self.cpu:.2f} CPU s"


@dataclass(frozen=True)
class Bench:
    folder: Path
    released: Workspace
    jobs: int
    seed: int

    @classmethod
    def create(cls, folder: Path, labs: list[str], stand_in: bool, jobs: int, seed: int) -> Self:
        released = create_workspace(folder / "released", stand_in)
        for lab in labs:
            release_lab(released, released.labs(lab)[0], review=False)
        bench = cls(folder, released, jobs, seed)
        # Fills the disk cache and matplotlib's font cache, which a machine does only once.
        bench.run(bench.workspace(labs[0], 1).root, "course", "grade", labs[0])
        return bench

    def workspace(self, lab: str, students: int = 0) -> Workspace:
        """A fresh one, in which nothing has been graded or prepared."""
        root = Path(tempfile.mkdtemp(dir=self.folder))
        workspace = Workspace(shutil.copytree(self.released.root, root, dirs_exist_ok=True))
        made_up_class(workspace, lab, students, self.seed)
        return workspace

    @property
    def environment(self) -> dict[str, str]:
        """With this Python's commands on the PATH, and none of the user's Jupyter settings."""
        path = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
        return os.environ | {
            "PATH": path,
            "JUPYTER_CONFIG_DIR": str(self.folder / "jupyter"),
            # Were it set, stock nbgrader would compile its imports again for every student.
            "PYTHONDONTWRITEBYTECODE": "",
        }

    def run(self, folder: Path, *command: object, watch_memory: bool = False) -> Cost:
        words = [str(word) for word in command]
        with tempfile.TemporaryFile() as log:
            started, used, peak = time.perf_counter(), _cpu_of_children(), 0
            process = psutil.Popen(words, cwd=folder, env=self.environment, stdout=log, stderr=log)
            while watch_memory and process.poll() is None:
                peak = max(peak, _memory(process))
                with suppress(psutil.TimeoutExpired):
                    process.wait(SAMPLE_SECONDS)
            status = process.wait()
            cost = Cost(time.perf_counter() - started, _cpu_of_children() - used, peak / 2**20)
            if status:
                log.seek(0)
                sys.stderr.buffer.write(log.read()[-3000:])
                raise subprocess.CalledProcessError(status, words)
        return cost

    def grade(self, workspace: Workspace, lab: str, watch_memory: bool = False) -> Cost:
        command = ("course", "grade", lab, "--jobs", self.jobs)
        return self.run(workspace.root, *command, watch_memory=watch_memory)


def _cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _memory(top: psutil.Process) -> int:
    total = 0
    with suppress(psutil.Error):
        for process in (top, *top.children(recursive=True)):
            with suppress(psutil.Error):
                total += process.memory_full_info().pss
    return total
