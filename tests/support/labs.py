"""What the tests of every lab ask: its figures, its hints, and its marks on twin data."""

import functools
import os
import tomllib
from pathlib import Path

import pytest

import course.demo
from course import keys
from course.grading.literals import Literals
from course.grading.second_run import typed_values
from course.labcheck.verdicts import Outcome, fraction_earned
from helpers import have_real_data
from tests.support.answers import Bench, mark, staged

TWIN_SEEDS = range(1, 101 if os.environ.get("COURSE_THOROUGH") else 4)


@functools.cache
def bench_for(lab):
    """On the real data if they are here. It is shared, so the model solution runs only once."""
    return Bench(lab, staged(lab, have_real_data()).source(lab))


def numbered(rows):
    """A table of (task, code, ...) as test cases with short names."""
    return [pytest.param(*row, id=f"{row[0]}-{number}") for number, row in enumerate(rows)]


def assert_accepted(bench, task, code):
    """Right, and not called pasted. Only a value that is typed in the code needs a kernel."""
    look = bench.look(task, code)
    assert {verdict.outcome for verdict in look.verdicts} == {Outcome.CORRECT}, look.verdicts
    others = (bench.solution(other) for other in bench.tasks if other != task)
    if typed_values(bench.tasks[task], look, Literals([code, *others])):
        result = mark(bench.lab, {task: code}, real=have_real_data())[task]
        assert outcomes(result) == {Outcome.CORRECT}, result


def assert_named(verdicts, name, left):
    assert mistakes(verdicts) == {name}, verdicts
    assert fraction_earned(verdicts) == pytest.approx(left)


def hints(bench):
    """All the words of a key, by task, for a snapshot."""
    return {
        task.id: sorted(
            {
                words
                for value in task.values
                for part in value.criteria()
                for words in (
                    part.hint,
                    *(f"{slip.name}: {slip.hint}" for slip in part.mistakes),
                    *(other.note for other in part.also),
                )
                if words
            }
        )
        for task in bench.tasks.values()
    }


def mistakes(verdicts):
    return {verdict.mistake for verdict in verdicts if verdict.outcome is Outcome.MISTAKE}


def outcomes(result):
    return {verdict.outcome for verdict in result.verdicts}


def points_lost(results):
    """By task, leaving out the tasks with full marks and those that wait for a person."""
    return {
        task: result.max_points - result.points
        for task, result in results.items()
        if not result.written and result.points != result.max_points
    }


def model_faults_on_twin(lab, seed, folder):
    """The tasks in which the model solution loses marks on the twin data of `seed`."""
    for data in keys.load_key(keys.shipped_key(lab)).data:
        keys.write_table(folder / data.name, data.simulate(seed))
    bench = Bench(lab, folder)
    judged = {task: bench.judge(task, bench.solution(task)) for task in bench.tasks}
    return {task: verdicts for task, verdicts in judged.items() if fraction_earned(verdicts) < 1}


def demo_answers(lab, kind):
    """The made-up class's answers of one kind, "slip" or "variant", as (task, code)."""
    path = Path(course.demo.__file__).with_name("slips") / f"{lab}.toml"
    return [(row["task"], row["code"]) for row in tomllib.loads(path.read_text("utf-8"))[kind]]
