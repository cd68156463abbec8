"""A right bootstrap earns its marks under any seed, and the two commonest wrong ones do not."""

import os
from collections import Counter

import numpy as np

from course.labcheck.readers import read_numbers
from helpers import have_real_data
from helpers.labs.nsfg import Workings, lab
from tests.support.answers import staged

SEEDS = 500 if os.environ.get("COURSE_THOROUGH") else 3


def slopes(xs, ys):
    """Of the line through each row's points."""
    mean_x = xs.mean(axis=1)
    covariance = np.vecdot(xs, ys) / xs.shape[1] - mean_x * ys.mean(axis=1)
    return covariance / (np.vecdot(xs, xs) / xs.shape[1] - mean_x**2)


def bootstraps(x, y, seed):
    """2,000 slopes of resampled pairs, and 2,000 of x with the y of another resample."""
    rng = np.random.default_rng(seed)
    paired, separate = [], []
    for _ in range(200):
        rows = rng.integers(len(x), size=(10, len(x)))
        xs, ys = x[rows], y[rows]
        paired.extend(slopes(xs, ys))
        separate.extend(slopes(xs, np.roll(ys, 1, axis=0)))
    return np.array(paired), np.array(separate)


def test_seeds_never_decide_a_mark():
    workings = Workings(staged("nsfg", have_real_data()).source("nsfg"))
    tasks = {2000: "bootstrap", 1000: "bootstrap-1000"}
    tasks = {count: lab.evaluate(task, workings) for count, task in tasks.items()}
    found = Counter()
    for seed in range(SEEDS):
        paired, separate = bootstraps(workings.fit.x, workings.fit.y, seed)
        for count, task in tasks.items():
            for way, draws, ends, places in [
                ("right", paired[:count], [2.5, 97.5], 17),
                ("right, rounded", paired[:count], [2.5, 97.5], 3),
                ("90%", paired[:count], [5, 95], 17),
                ("90%, rounded", paired[:count], [5, 95], 3),
                ("separately", separate[:count], [2.5, 97.5], 17),
            ]:
                interval = np.percentile(draws, ends).round(places)
                verdicts = task.judge([read_numbers(draws), read_numbers(interval)])
                found[way, *(verdict.earns for verdict in verdicts)] += 1
    assert found == {
        ("right", True, True): 2 * SEEDS,
        ("right, rounded", True, True): 2 * SEEDS,
        ("90%", True, False): 2 * SEEDS,
        ("90%, rounded", True, False): 2 * SEEDS,
        ("separately", False, False): 2 * SEEDS,
    }
