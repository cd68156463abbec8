"""Whole notebooks through the real kernel: follow-through, nonsense and pasted numbers."""

import pytest

from course.labcheck.verdicts import Outcome
from helpers import have_real_data
from tests.support.answers import mark
from tests.support.labs import TWIN_SEEDS, model_faults_on_twin, outcomes, points_lost


def marked(answers):
    results = mark("multiple", answers, real=have_real_data())
    assert [result.flag for result in results.values() if result.flag] == []
    return results


@pytest.mark.parametrize(
    ("answers", "lost", "carried_to"),
    [
        (
            {
                "smoker-adjusted": "formula = 'Birthweight ~ smoker * Gestation'\n"
                "adjusted = smf.ols(formula, babies).fit()"
            },
            {"smoker-adjusted": 3},
            ["two-babies", "shift"],
        ),
        (
            {
                "smoker-adjusted": "import statsmodels.api as sm\n"
                "adjusted = sm.OLS(babies.Birthweight, babies[['smoker', 'Gestation']]).fit()",
                "two-babies": "two = [[1, 40], [0, 40]]\n"
                "weight_smoker, weight_nonsmoker = adjusted.predict(two)",
            },
            {"smoker-adjusted": 3},
            ["two-babies", "shift"],
        ),
        (
            {
                "first-curved": "births['age2'] = births['age'] ** 2\n"
                "curved = smf.ols('totalwgt_lb ~ birthord + age + age2', births).fit()\n"
                "b0, b_first, b_age, b_age2 = curved.params",
                "interval": "ci_lo, ci_hi = curved.conf_int().iloc[1]",
            },
            {"first-curved": 4},
            ["interval"],
        ),
        (
            {
                "first-curved": "formula = 'totalwgt_lb ~ first + age + age**2'\n"
                "model = smf.ols(formula, births).fit()\n"
                "b0, b_first, b_age = model.params\nb_age2 = b_age**2",
                "interval": "ci_lo, ci_hi = model.conf_int().loc['first']",
            },
            {"first-curved": 4},
            ["age-curve", "peak", "interval"],
        ),
    ],
    ids=["star for plus", "no constant", "birth order", "bare square"],
)
def test_a_slip_costs_only_its_own_task(answers, lost, carried_to):
    results = marked(answers)
    assert points_lost(results) == pytest.approx(lost)
    assert all(Outcome.FOLLOW_THROUGH in outcomes(results[task]) for task in carried_to)


def test_self_consistent_nonsense_earns_nothing():
    results = marked(
        {
            "first-curved": "b0, b_first, b_age, b_age2 = 5, -1, 0.5, -0.01",
            "peak": "peak_age = 0.5 / (2 * 0.01)",
            "interval": "ci_lo, ci_hi = -1.5, -0.5",
        }
    )
    assert points_lost(results) == {"first-curved": 4, "peak": 2, "interval": 2}


@pytest.mark.real_data
def test_pasting_the_printed_numbers_earns_none_of_those_marks():
    answers = {
        "gap": "gap = -0.81",
        "two-babies": "weight_smoker, weight_nonsmoker = 7.2365, 7.8790",
        "first-alone": "first_gap = -0.125\nage_gap = -3.5587",
        "first-curved": "b0, b_first, b_age, b_age2 = 5.692269, -0.050, 0.11238, -0.00185",
    }
    results = marked(answers)
    assert points_lost(results) == {"gap": 2, "two-babies": 2, "first-alone": 3, "first-curved": 4}
    assert all(outcomes(results[task]) == {Outcome.PASTED} for task in answers)


@pytest.mark.parametrize("seed", TWIN_SEEDS)
def test_the_model_solution_is_right_on_a_twin(seed, tmp_path):
    assert model_faults_on_twin("multiple", seed, tmp_path) == {}
