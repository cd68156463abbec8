"""Logistic fits, against statsmodels, scikit-learn and an exact test for separation."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import linprog
from scipy.special import expit
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

import helpers

quick = settings(derandomize=True, max_examples=30, deadline=None, database=None)
seeds = st.integers(0, 2**32)


def sample(seed, count=2):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(random.normal(size=(120, count))).add_prefix("x")
    return table, random.binomial(1, expit(0.3 + table @ random.uniform(-1, 1, count)))


def is_separated(table, y):
    """Whether some coefficients suit one row and harm none, by linear programming."""
    signed = np.column_stack([np.ones(len(y)), table]) * (2 * y - 1)[:, None]
    return linprog(-signed.sum(axis=0), -signed, np.zeros(len(y)), bounds=(-1, 1)).fun < -1e-7


@quick
@given(seeds, st.integers(1, 4), st.booleans())
def test_fit_agrees_with_statsmodels(seed, count, intercept):
    table, y = sample(seed, count)
    theirs = sm.Logit(y, sm.add_constant(table) if intercept else table).fit(disp=False)
    ours = helpers.fit_logistic(table, y, intercept=intercept)
    assert_allclose(list(ours.coefficients.values()), theirs.params)
    assert_allclose(list(ours.standard_errors.values()), theirs.bse)
    assert_allclose(list(ours.p_values.values()), theirs.pvalues, 1e-6)
    assert_allclose(ours.probability(table), theirs.predict())
    assert_allclose(ours.log_odds(table), theirs.fittedvalues, atol=1e-9)
    assert_allclose([ours.log_likelihood, ours.null_log_likelihood], [theirs.llf, theirs.llnull])
    assert_allclose(ours.pseudo_r_squared, theirs.prsquared, atol=1e-7)


@quick
@given(seeds, st.sampled_from([1e-9, 1, 1e9]), st.sampled_from([0, 1e5]))
def test_units_and_the_coding_of_the_outcome_leave_the_chances_alone(seed, unit, origin):
    table, y = sample(seed)
    moved = (table + origin) * unit
    chances = helpers.fit_logistic(table, y).probability(table)
    assert_allclose(helpers.fit_logistic(moved, y == 0).probability(moved), 1 - chances, 1e-6)
    assert chances.mean() == pytest.approx(y.mean())


@settings(quick, max_examples=200)
@given(seeds, st.integers(6, 16), st.integers(1, 3), st.sampled_from([2, 3, 1000]))
def test_a_fit_is_refused_exactly_when_the_outcomes_are_separated(seed, rows, count, levels):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(random.integers(levels, size=(rows, count))).add_prefix("x")
    y = random.binomial(1, expit(3 * (table["x0"] / (levels - 1) - 0.5)))
    assume(0 < y.sum() < rows and np.linalg.matrix_rank(table - table.mean()) == count)
    if is_separated(table, y):
        with pytest.raises(helpers.FitError, match="separated by x0"):
            helpers.fit_logistic(table, y)
    else:
        errors = y - helpers.fit_logistic(table, y).probability(table)
        assert_allclose(errors @ table / levels, 0, atol=1e-8)


@pytest.mark.parametrize("penalty", [0.01, 1, 50])
def test_a_penalty_agrees_with_scikit_learn_even_on_separated_outcomes(penalty):
    table, mixed = sample(0)
    for y in (mixed, table["x0"] > 0):
        theirs = LogisticRegression(C=1 / penalty, solver="newton-cholesky", tol=1e-12).fit(
            table, y
        )
        ours = helpers.fit_logistic(table, y, penalty=penalty)
        assert_allclose(
            list(ours.coefficients.values()), [*theirs.intercept_, *theirs.coef_[0]], 1e-6
        )
    with pytest.raises(helpers.FitError, match="penalty must be zero or a positive"):
        helpers.fit_logistic(table, mixed, penalty=-penalty)


def test_outcomes_that_barely_overlap_still_have_a_fit():
    x, y = [-900, -2, -1e-4, 1e-4, 2, 900], [0, 0, 1, 0, 1, 1]
    errors = y - helpers.fit_logistic({"x": x}, y).probability({"x": x})
    assert errors @ x == pytest.approx(0, abs=1e-12)


def test_leave_one_out_agrees_with_refitting_in_statsmodels():
    applicants = helpers.load_colleges()
    exog, y = sm.add_constant(applicants[["gmat"]]), applicants["admitted"]
    theirs = [
        sm.Logit(y.drop(row), exog.drop(row)).fit(disp=False).predict(exog.loc[[row]]).item()
        for row in applicants.index
    ]
    ours = helpers.leave_one_out(applicants[["gmat"]], y)
    assert_allclose(ours, theirs)
    assert_allclose(
        helpers.confusion_matrix(y, ours > 0.5), metrics.confusion_matrix(y, ours > 0.5)
    )
    assert helpers.accuracy(y, ours > 0.5) == metrics.accuracy_score(y, ours > 0.5)


def test_probabilities_take_a_grid_and_a_value_held_fixed():
    coefficients = {"Intercept": -1, "a": 1, "b": 2}
    grid = np.array([[1, -1e6], [1e6, 1]])
    assert helpers.logistic_probability(coefficients, {"a": grid, "b": 0}).tolist() == [
        [0.5, 0],
        [1, 0.5],
    ]
