"""Whole notebooks through the real kernel: follow-through, nonsense and pasted numbers."""

import pytest

from course.labcheck.verdicts import Outcome
from helpers import have_real_data
from tests.support.answers import mark
from tests.support.labs import TWIN_SEEDS, model_faults_on_twin, outcomes, points_lost

MEANS = "\nmx, my = x.mean(), y.mean()"
LABELS = "\nplt.xlabel('Length (in)'); plt.ylabel('Weight (lb)')"


def marked(answers, after=None):
    results = mark("birthweight", answers, real=have_real_data(), after=after)
    assert [result.flag for result in results.values() if result.flag] == []
    return results


@pytest.mark.parametrize(
    ("answers", "lost", "carried_to"),
    [
        ({"load": "df = pd.read_csv('Birthweight.csv').head()"}, {"load": 1}, "fit-plot"),
        ({"means": "x, y = df.Gestation, df.Birthweight" + MEANS}, {"means": 1}, "linregress"),
        (
            {
                "sums": "sxx, sxy, syy = sum((x-mx)**2), sum((x-mx)*(y-my)), sum((y-mx)**2)",
                "correlation": "r = sxy / np.sqrt(sxx * syy)\nstrength = 'weak'",
            },
            {"sums": 1},
            "correlation",
        ),
        ({"line": "b1 = sxx / sxy\nb0 = my - b1 * mx"}, {"line": 2}, "predict"),
        ({"salary": "salary_b1, salary_b0, salary_r = lr[:3]"}, {"salary": 3}, "salary-plot"),
        (
            {
                "salary": "y, x = salaries.to_numpy().T\nlr = linregress(x, y)\n"
                "salary_b1, salary_b0, salary_r = lr[:3]",
                "salary-plot": "plt.scatter(x, y); plt.plot(x, lr.intercept + lr.slope * x)\n"
                "plt.xlabel('Salary (thousands)'); plt.ylabel('Experience (months)')",
            },
            {"salary": 2},
            "salary-plot",
        ),
    ],
    ids=["five rows", "wrong column", "wrong mean", "upside down", "old fit", "swapped"],
)
def test_a_slip_costs_only_its_own_task(answers, lost, carried_to):
    results = marked(answers)
    assert points_lost(results) == pytest.approx(lost)
    assert Outcome.FOLLOW_THROUGH in outcomes(results[carried_to])


def test_errors_that_cancel_keep_their_marks():
    results = marked({"sums": "sxx, sxy, syy = x.var(), np.mean((x - mx) * (y - my)), y.var()"})
    assert points_lost(results) == {"sums": 3}
    assert outcomes(results["line"]) == outcomes(results["correlation"]) == {Outcome.CORRECT}


def test_a_caret_for_a_power_is_explained_and_costs_one_task():
    results = marked({"sums": "sxx = np.sum((x - mx) ^ 2)"})
    assert points_lost(results) == {"sums": 3}
    assert "`**`" in " ".join(results["sums"].problems)


def test_self_consistent_nonsense_earns_nothing():
    results = marked(
        {
            "means": "x, y = df.length, df.Birthweight\nmx, my = 1, 2",
            "sums": "sxx, sxy, syy = 4, 2, 4",
            "line": "b1 = 0.5\nb0 = 1.5",
            "predict": "weight_21 = 12",
            "correlation": "r = 0.5\nstrength = 'strong'",
        }
    )
    assert points_lost(results) == {
        "means": 2,
        "sums": 3,
        "line": 2,
        "predict": 2,
        "correlation": 2,
    }


@pytest.mark.real_data
def test_pasting_every_printed_number_earns_none_of_those_marks():
    results = marked(
        {
            "means": "x, y = df.length, df.Birthweight\nmx = 19.928571428571427\nmy = 7.2643",
            "sums": "[sxx, sxy, syy] = [50.785714285714285, 42.292857142857144, 72.49642857142857]",
            "line": "b0 = -9.331645569620253\nb1 = float('0.8327707454289733')",
            "predict": "weight_21 = 8.16",
            "correlation": "r = 0.697\nstrength = 'moderate'",
            "linregress": "from types import SimpleNamespace\nlr = SimpleNamespace(stderr=0.135, "
            "slope=0.8327707454289743, intercept=-9.331645569620274, rvalue=0.697008279202201)",
            "salary": "salary_b0, salary_b1, salary_r = 5.198719, 0.822847, 0.8109692945840655",
        }
    )
    pasted = {"means": 2, "sums": 3, "line": 2, "predict": 2, "linregress": 1, "salary": 3}
    assert points_lost(results) == pasted | {"correlation": 1}
    assert all(outcomes(results[task]) == {Outcome.PASTED} for task in pasted)


@pytest.mark.real_data
def test_honest_work_beside_the_printed_numbers_is_not_called_pasted():
    results = marked(
        {
            "means": "x, y = df.length, df.Birthweight\nmx, my = sum(x) / 42, sum(y) / 42",
            "line": "b1, b0 = np.polyfit(x, y, 1)\nprint(b0, -9.331645569620253, b1, 0.8328)",
            "correlation": "r = x.corr(y)\nassert round(r, 3) == 0.697\nstrength = 'moderate'",
        },
        after={"sums-test": "expected = [50.785714285714285, 42.292857142857144, 72.4964285714]"},
    )
    assert points_lost(results) == {}


def test_reusing_the_names_for_the_salaries_as_the_original_lab_does():
    salary = (
        "df = pd.read_csv('Experience-Salary.csv')\nx, y = df.to_numpy().T\nlr = linregress(x, y)\n"
        "salary_b0, salary_b1, salary_r = lr.intercept, lr.slope, lr.rvalue"
    )
    assert points_lost(marked({"salary": salary})) == {}


def test_the_worked_line_earns_nothing_for_the_next_plot():
    results = marked({"fit-plot": "plt.scatter(x, y)" + LABELS})
    assert points_lost(results) == pytest.approx({"fit-plot": 1})


@pytest.mark.parametrize("seed", TWIN_SEEDS)
def test_the_model_solution_is_right_on_a_twin(seed, tmp_path):
    assert model_faults_on_twin("birthweight", seed, tmp_path) == {}
