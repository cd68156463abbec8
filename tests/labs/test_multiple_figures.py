"""The lab's figures, from three witnesses: a literal, helpers and the notebook."""

import pytest
import statsmodels.formula.api as smf
from pytest import approx

import helpers
from helpers.nsfg import load_births
from tests.support.labs import bench_for

pytestmark = pytest.mark.real_data


@pytest.fixture(scope="module")
def notebook():
    return bench_for("multiple").solved()


def coefficients(table, outcome, term, *steps):
    """The coefficient of `term` alone, and then as each further predictor joins."""
    models = ([term, *steps[:count]] for count in range(len(steps) + 1))
    return [helpers.fit_linear(table[m], table[outcome]).coefficients[term] for m in models]


def test_the_coefficient_of_smoking(notebook):
    babies = helpers.load_birthweight()
    reference = coefficients(babies, "Birthweight", "smoker", "Gestation", "mppwt")
    models = [notebook[name].params["smoker"] for name in ("alone", "adjusted", "full")]
    for witness in (reference, models):
        assert witness == approx([-0.8127, -0.6425, -0.6653], abs=5e-5)


def test_the_two_parts_add_up_to_the_raw_gap(notebook):
    assert notebook["carried"] == approx(-0.1703, abs=5e-5)
    assert notebook["adjusted"].params["smoker"] + notebook["carried"] == approx(notebook["gap"])


def test_the_picture_shows_the_adjusted_model(notebook):
    drawn = [notebook[name] for name in ("base", "step", "per_week")]
    assert drawn == approx(notebook["adjusted"].params.tolist())


def test_the_coefficient_of_being_first(notebook):
    births = load_births().assign(age2=lambda table: table["age"] ** 2)
    assert len(births) == len(notebook["births"]) == 9038
    reference = coefficients(births, "totalwgt_lb", "first", "age", "age2")
    models = [notebook["first_gap"], notebook["with_age"].params["first"], notebook["b_first"]]
    for witness in (reference, models):
        assert witness == approx([-0.1248, -0.0698, -0.0504], abs=5e-5)


def test_what_the_prose_and_the_model_answer_quote(notebook):
    assert notebook["age_gap"] == approx(-3.56, abs=0.005)
    assert (notebook["ci_lo"], notebook["ci_hi"]) == approx((-0.11, 0.01), abs=0.005)
    assert notebook["peak_age"] == approx(30.4, abs=0.05)


def test_only_the_true_confounder_clears_the_coffee(notebook):
    alone, reported, true = (
        smf.ols(f"weight ~ coffee{more}", notebook["world"]).fit().params["coffee"]
        for more in ("", " + reported", " + hardship")
    )
    assert alone < reported < -0.2
    assert abs(true) < 0.03
