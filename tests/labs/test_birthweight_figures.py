"""The figures of the original lab, from three witnesses: a literal, helpers and the notebook."""

import pytest
from pytest import approx

import helpers
from helpers.datasets import EXPERIENCE, SALARY
from tests.support.labs import bench_for

pytestmark = pytest.mark.real_data

FIGURES = {
    "mx": 19.928571428571427,
    "my": 7.264285714285713,
    "sxx": 50.785714285714285,
    "sxy": 42.292857142857144,
    "syy": 72.49642857142857,
    "b0": -9.331645569620253,
    "b1": 0.8327707454289733,
    "r": 0.6970082792022007,
    "salary_r": 0.8109692945840655,
}
BLIND_FIGURES = {
    "weight_21": 8.156540,
    "salary_b0": 5.198719,
    "salary_b1": 0.822847,
    "gest_b0": -6.660189,
    "gest_b1": 0.355303,
    "gest_r": 0.706292,
}


@pytest.fixture(scope="module")
def bench():
    return bench_for("birthweight")


@pytest.fixture(scope="module")
def notebook(bench):
    return bench.solved()


@pytest.fixture(scope="module")
def babies():
    return helpers.load_birthweight()


@pytest.fixture(scope="module")
def reference(babies):
    x, y, weeks = babies["length"], babies["Birthweight"], babies["Gestation"]
    salaries = helpers.load_salary()
    months, pay = salaries[EXPERIENCE], salaries[SALARY]
    found = {"mx": x.mean(), "my": y.mean(), **helpers.sums_of_squares(x, y)._asdict()}
    for prefix, pair in (("", (x, y)), ("salary_", (months, pay)), ("gest_", (weeks, y))):
        found[f"{prefix}b0"], found[f"{prefix}b1"] = helpers.fit_line(*pair)
        found[f"{prefix}r"] = helpers.correlation(*pair)
    return found | {"weight_21": helpers.fit_line(x, y).predict(21)}


def test_the_table(babies, notebook):
    for table in (babies, notebook["df"]):
        assert table.shape == (42, 18)
        assert table["id"].head().tolist() == [1313, 431, 808, 300, 516]
        assert table["length"].head().tolist() == [17, 19, 19, 18, 18]
        assert table["Birthweight"].head().tolist() == [5.8, 4.2, 6.4, 4.5, 5.8]


def test_the_printed_figures(reference, notebook):
    for witness in (reference, notebook):
        assert {name: witness[name] for name in FIGURES} == approx(FIGURES, rel=1e-12)


def test_the_blind_figures(reference, notebook):
    for witness in (reference, notebook):
        assert {name: witness[name] for name in BLIND_FIGURES} == approx(BLIND_FIGURES, abs=5e-7)


def test_the_whole_result_of_linregress(babies, notebook):
    lr = notebook["lr"]
    assert lr[:3] == approx((0.8327707454289743, -9.331645569620274, 0.697008279202201), rel=1e-12)
    printed = (0.13546119087983002, 2.7036545086005135, 2.9301969030655954e-07)
    assert (lr.stderr, lr.intercept_stderr, lr.pvalue) == approx(printed, rel=1e-9, abs=0)
    inference = helpers.line_inference(babies["length"], babies["Birthweight"])
    assert inference == approx(printed, rel=1e-9, abs=0)


def test_r_is_only_just_moderate(reference, notebook):
    assert helpers.strength(reference["r"]) == notebook["strength"] == "moderate"
    assert (notebook["r_low"], notebook["r_high"]) == approx((0.50, 0.83), abs=0.005)


def test_the_five_babies_of_the_picture(notebook):
    five = notebook["five_lengths"], notebook["five_weights"]
    assert helpers.sums_of_squares(*five)[:2] == (10, 7)
    assert helpers.fit_line(*five) == approx((-6.6, 0.7))
    assert notebook["on_line"] == approx(helpers.fit_line(*five).predict(five[0]))


@pytest.mark.parametrize(
    ("task", "name", "figures"),
    [
        ("means", "five rows kept", [18.2, 5.34]),
        ("means", "median", [20, 7.25]),
        ("sums", "mean, not sum", [1.2092, 1.0070, 1.7261]),
        ("sums", "divided by n − 1", [1.2387, 1.0315, 1.7682]),
        ("sums", "not centred", [16731, 6122.5, 2288.83]),
        ("sums", "shortcut without n", [16333.85, 5977.73, 2236.06]),
        ("sums", "^ for a power", [-15827.21]),
        ("sums", "rounded means", [48.394, 45.444, 75.111]),
        ("line", "slope upside down", [1.2008, -16.666]),
        ("line", "x and y swapped", [0.58338, 15.691]),
        ("line", "mixed divisors", [0.85308, -9.7364]),
        ("line", "rescaled polynomial", [2.0819, 6.9074]),
        ("line", "no intercept", [0.36594, 0]),
        ("line", "rounded slope", [-9.2764]),
        ("correlation", "root of sxx alone", [430.24]),
        ("salary", "x and y swapped", [4.7994, 0.79926]),
    ],
)
def test_what_the_mistakes_come_to(bench, task, name, figures):
    values = bench.tasks[task].values
    found = [slip.value[0] for value in values for slip in value.mistakes if slip.name == name]
    assert found == approx(figures, rel=5e-5)
