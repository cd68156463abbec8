"""What a person waits for: a student's `check`, and `course --help`."""

import json
import random
import statistics
from collections.abc import Iterator

from nbclient import NotebookClient
from nbformat import v4

from benchmarks.bench import Bench, Row
from course.demo.students import Pupil

CHECK_MS, HELP_SHARE, REPEATS = 50, 0.2, 5
TIMED = """\
from time import perf_counter as _now
_started = _now()
{test}
_times = [*globals().get("_times", []), (_now() - _started) * 1000]"""


def run(bench: Bench, labs: list[str]) -> Iterator[Row]:
    for lab in labs:
        first, *rest = _check_times(bench, lab)
        measured = f"median {statistics.median(rest):.0f} ms, slowest {max(rest):.0f} ms"
        yield Row(f"`check` in {lab}: the first", f"{first:.0f} ms")
        yield Row(
            f"`check` in {lab}: the rest", measured, f"under {CHECK_MS} ms", max(rest) < CHECK_MS
        )
    ours, theirs = (
        statistics.median(bench.run(bench.folder, *command).wall for _ in range(REPEATS))
        for command in (("course", "--help"), ("nbgrader", "--version"))
    )
    measured = f"{ours:.2f} s, {ours / theirs:.0%} of the {theirs:.2f} s of `nbgrader --version`"
    yield Row("`course --help`", measured, f"under {HELP_SHARE:.0%}", ours / theirs < HELP_SHARE)


def _check_times(bench: Bench, lab: str) -> list[float]:
    """In milliseconds, in an ordinary kernel, as a student works through the handout."""
    pupil = Pupil(bench.released, lab)
    notebook = pupil.notebook("student-01", pupil.right_answers(random.Random(bench.seed)))
    for cell in notebook.cells:
        if cell.cell_type == "code" and cell.source.startswith("check("):
            cell.source = TIMED.format(test=cell.source)
    notebook.cells.append(v4.new_code_cell("print(_times)"))
    folder = bench.workspace(lab).release(lab)
    NotebookClient(notebook, resources={"metadata": {"path": str(folder)}}).execute()
    return list(json.loads(notebook.cells[-1].outputs[0].text))
