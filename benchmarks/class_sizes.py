"""A week's commands, from the download to the report, on classes of several sizes."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing

from benchmarks.bench import Bench, Cost, Row
from benchmarks.formgrader import time_pages
from course.workspace import Workspace
from tests.support.lms import make_download, students_from

GRADE = "`grade`"
LINEAR = ("`collect`", "`export`", "`export --sheet`", "`report`")
TIME_ALLOWANCE, MEMORY_GROWTH, WORKER_MB = 1.05, 1.3, 400


def run(bench: Bench, lab: str, sizes: list[int]) -> Iterator[Row]:
    weeks = [_week(bench, lab, size) for size in sizes]
    yield Row("Students", " / ".join(map(str, sizes)))
    for work in weeks[0]:
        yield Row(work, " / ".join(f"{week[work].wall:.2f}" for week in weeks) + " s")
    memory = [week[GRADE].memory_mb for week in weeks]
    yield Row(
        f"{GRADE}, peak memory of all processes", " / ".join(f"{m:.0f}" for m in memory) + " MB"
    )
    each = max(memory) / min(bench.jobs, sizes[-1])
    yield Row(
        "That memory for each worker", f"{each:.0f} MB", f"under {WORKER_MB} MB", each < WORKER_MB
    )
    if len(sizes) > 1:
        yield from _growth(sizes[-2:], *weeks[-2:])


def _growth(sizes: list[int], small: dict[str, Cost], large: dict[str, Cost]) -> Iterator[Row]:
    scale, between = sizes[1] / sizes[0], f"{sizes[1]} against {sizes[0]}"
    for work, most in {GRADE: scale * TIME_ALLOWANCE, **dict.fromkeys(LINEAR, scale)}.items():
        growth = large[work].wall / small[work].wall
        yield Row(f"{work}, {between}", f"{growth:.1f}x", f"at most {most:g}x", growth <= most)
    growth = large[GRADE].memory_mb / small[GRADE].memory_mb
    target = f"at most {MEMORY_GROWTH}x"
    yield Row(f"Memory, {between}", f"{growth:.2f}x", target, growth <= MEMORY_GROWTH)


def _week(bench: Bench, lab: str, size: int) -> dict[str, Cost]:
    handed_in, workspace = bench.workspace(lab, size), bench.workspace(lab)
    students = students_from(handed_in, lab)  # type: ignore[no-untyped-call]
    download, sheet = make_download(handed_in.root, "moodle", students, lab)  # type: ignore[no-untyped-call]

    def course(*words: object) -> Cost:
        return bench.run(workspace.root, "course", *words)

    costs = {"`collect`": course("collect", lab, download, "--sheet", sheet)}
    costs[GRADE] = bench.grade(workspace, lab, watch_memory=True)
    costs["`grade`, nothing changed"] = bench.grade(workspace, lab)
    costs |= time_pages(bench, workspace, lab)
    _mark_written_answers(workspace)
    costs["`grade`, every written answer newly marked"] = bench.grade(workspace, lab)
    costs["`export`"] = course("export", lab, "--out", "marks.csv")
    costs["`export --sheet`"] = course("export", lab, "--sheet", sheet, "--out", "upload.csv")
    costs["`report`"] = course("report", lab)
    for used in (handed_in, workspace):
        shutil.rmtree(used.root)
    return costs


def _mark_written_answers(workspace: Workspace) -> None:
    """Only students with nothing left to mark are written to a sheet."""
    with closing(sqlite3.connect(workspace.gradebook)) as db, db:
        db.execute(
            "UPDATE grade SET manual_score = 1, needs_manual_grade = 0 WHERE needs_manual_grade"
        )
