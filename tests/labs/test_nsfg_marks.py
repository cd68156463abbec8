"""Whole notebooks: follow-through, nonsense, pasted numbers, and the model solution on twins."""

import pytest

from course.labcheck.verdicts import Outcome
from helpers import have_real_data
from tests.support.answers import mark
from tests.support.labs import TWIN_SEEDS, demo_answers, model_faults_on_twin, outcomes, points_lost

# The two bootstraps take most of a run's time, so tests that do not need them leave them out.
NO_BOOTSTRAP = dict.fromkeys(["bootstrap", "bootstrap-1000", "figure"])
WEIGH = 'live["totalwgt_lb"] = live["birthwgt_lb"] + live["birthwgt_oz"] / 16\n'


def marked(answers, real=None):
    results = mark("nsfg", answers, real=have_real_data() if real is None else real)
    return {
        task: result
        for task, result in results.items()
        if not result.written and answers.get(task, "") is not None
    }


def test_a_slip_in_the_first_task_costs_only_that_task():
    answers = {"filter": WEIGH + 'df = live.query("0 < totalwgt_lb < 20")', "audit": "n_coded = 46"}
    results = marked(answers)
    assert points_lost(results) == {"filter": 2}
    for task in ("predict", "bootstrap", "spread", "weighted", "audit", "refit"):
        assert Outcome.FOLLOW_THROUGH in outcomes(results[task]), task
    assert not any(result.flag for result in results.values())


def test_a_wrong_function_costs_only_its_own_task():
    wrong = (
        "def compute_residuals(x, y, alpha, beta):\n    return y - alpha + beta * x\n"
        "residuals = compute_residuals(x, y, alpha, beta)"
    )
    assert points_lost(marked(NO_BOOTSTRAP | {"residuals": wrong})) == {"residuals": 2}


def test_a_student_who_spots_the_fault_at_once_loses_nothing():
    early = WEIGH + 'df = live.query("birthwgt_oz < 16 and 0 < totalwgt_lb < 20")\n'
    early += 'df = df[df["prglngth"].between(27, 44)]'
    assert points_lost(marked(NO_BOOTSTRAP | {"filter": early})) == {}


def test_self_consistent_nonsense_earns_nothing():
    nonsense = {
        "least-squares": "def least_squares(x, y):\n    return 1, 2\nalpha, beta = 1, 2",
        "predict": "weight_39 = 1 + 2 * 39",
        "residuals": "def compute_residuals(x, y, a, b):\n    return 0 * y\nresiduals = 0 * y",
        "r-squared": "def r_squared(y, residuals):\n    return 1\nr2 = 1",
        "bootstrap": "boot_slopes = np.full(2000, beta)\nci_lo = ci_hi = beta",
        "spread": "sd_preterm = sd_term = 0",
        "weighted": "beta_weighted = beta",
        "refit": "alpha_clean, beta_clean, r2_clean = alpha, beta, r2",
    }
    results = marked(NO_BOOTSTRAP | nonsense)
    assert {task: results[task].points for task in nonsense} == dict.fromkeys(nonsense, 0)


@pytest.mark.real_data
def test_pasted_numbers_earn_nothing():
    pasted = {
        "least-squares": "alpha, beta = -3.2386, 0.2733",
        "predict": "weight_39 = 7.418",
        "r-squared": "r2 = 0.1975",
        "bootstrap": "ci_lo, ci_hi = 0.2597, 0.2871",
        "spread": "sd_preterm = 1.60\nsd_term = 1.21",
        "bootstrap-1000": "ci_1000 = [0.2592, 0.2864]",
        "weighted": "beta_weighted = 0.27606",
        "clustered": "se_clustered = 0.0083",
        "refit": "alpha_clean, beta_clean, r2_clean = -3.311749, 0.274417, 0.216318",
    }
    results = marked(pasted | {"figure": None, "audit": "n_coded = 45"}, real=True)
    assert {task: results[task].points for task in pasted} == dict.fromkeys(pasted, 0)
    for task in ("predict", "spread", "weighted", "clustered", "refit"):
        assert outcomes(results[task]) == {Outcome.PASTED}, task
    assert outcomes(results["audit"]) == {Outcome.CORRECT}


def test_other_right_methods_and_honest_literals_are_not_called_pasted():
    answers = dict(demo_answers("nsfg", "variant"))
    answers["predict"] = "weight_39 = round(alpha + beta * 39, 3)\nprint(weight_39, 'vs', 7.418)"
    answers["least-squares"] += "print('The chapter has', -3.2386, 0.2733)"
    results = marked(answers | {"bootstrap-1000": None})
    assert {task: outcomes(result) for task, result in results.items()} == {
        task: {Outcome.CORRECT} for task in results
    }
    assert not any(result.flag for result in results.values())


@pytest.mark.parametrize("seed", TWIN_SEEDS)
def test_the_model_solution_gets_full_marks_on_twins(seed, tmp_path):
    assert model_faults_on_twin("nsfg", seed, tmp_path) == {}
