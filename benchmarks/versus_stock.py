"""`course grade` against `nbgrader autograde` and `generate_feedback`, on the same class."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from benchmarks.bench import Bench, Row
from course.marks import class_marks
from course.workspace import Workspace

WALL_TARGET, CPU_TARGET, UNCHANGED_TARGET = 5, 2.5, 0.02
# Most of this lab's time goes in the students' own bootstrap loops, which no grader can shorten.
SLOW_LAB, SLOW_LAB_TARGET = "nsfg", 3.5


def run(bench: Bench, lab: str, students: int) -> Iterator[Row]:
    ours = bench.workspace(lab, students)
    stock = _without_our_config(ours, lab, ours.root.with_name(f"{ours.root.name}-stock"))
    bench.run(stock.root, "nbgrader", "generate_assignment", lab)
    theirs = bench.run(stock.root, "nbgrader", "autograde", lab)
    theirs += bench.run(stock.root, "nbgrader", "generate_feedback", lab)
    yield Row("Stock nbgrader", f"{theirs}; {_outcome(stock, lab)}")
    cost = bench.grade(ours, lab)
    if held := [marks.reason for marks in class_marks(ours, lab) if marks.score is None]:
        raise RuntimeError(
            f"{len(held)} submissions were held, so the time means nothing: {held[0]}"
        )
    yield Row("`course grade`", f"{cost}; {_outcome(ours, lab)}")
    wall, cpu = theirs.wall / cost.wall, theirs.cpu / cost.cpu
    target = SLOW_LAB_TARGET if lab == SLOW_LAB else WALL_TARGET
    yield Row("Faster in wall time", f"{wall:.1f}x", f"{target}x or more", wall >= target)
    if lab == SLOW_LAB:
        yield Row("Less CPU time", f"{cpu:.1f}x")
    else:
        yield Row("Less CPU time", f"{cpu:.1f}x", f"{CPU_TARGET}x or more", cpu >= CPU_TARGET)
    again = bench.grade(ours, lab).wall
    share = again / theirs.wall
    measured = f"{again:.2f} s, {share:.2%} of stock's time"
    yield Row(
        "Nothing changed", measured, f"under {UNCHANGED_TARGET:.0%}", share < UNCHANGED_TARGET
    )


def _without_our_config(workspace: Workspace, lab: str, root: Path) -> Workspace:
    stock = Workspace(root)
    shutil.copytree(workspace.source(lab), stock.source(lab))
    shutil.copytree(workspace.root / "submitted", root / "submitted")
    return stock


def _outcome(workspace: Workspace, lab: str) -> str:
    """Shows that the work was done. Stock's mean is lower: a test is all or nothing there."""
    with closing(sqlite3.connect(workspace.gradebook)) as db:
        [(points, graded)] = db.execute(
            "SELECT sum(auto_score), count(DISTINCT notebook_id) FROM grade"
        )
    pages = len(list(workspace.root.glob(f"feedback/*/{lab}/*.html")))
    return f"{graded} graded, mean {points / graded:.1f}, {pages} pages"
