"""Lines and multiple regression, against SciPy, statsmodels and the rules they must obey."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

import helpers

quick = settings(derandomize=True, max_examples=40, deadline=None, database=None)


@st.composite
def samples(draw):
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    x = random.normal(
        draw(st.floats(-100, 100)), draw(st.floats(0.1, 50)), draw(st.integers(6, 80))
    )
    y = draw(st.floats(-5, 5)) * x + random.normal(3, draw(st.floats(0.1, 50)), len(x))
    return x, y, random.uniform(0.1, 10, len(x))


@quick
@given(samples())
def test_line_agrees_with_scipy(sample):
    x, y, _ = sample
    theirs = stats.linregress(x, y)
    line = helpers.fit_line(x, y)
    assert_allclose(line, (theirs.intercept, theirs.slope))
    assert_allclose(helpers.correlation(x, y), theirs.rvalue)
    assert_allclose(helpers.r_squared(y, helpers.residuals(x, y, *line)), theirs.rvalue**2)
    assert_allclose(helpers.sums_of_squares(x, y), (len(x) - 1) * np.cov(x, y).flat[[0, 1, 3]])
    assert_allclose(
        helpers.line_inference(x, y), (theirs.stderr, theirs.intercept_stderr, theirs.pvalue), 1e-5
    )


@quick
@given(samples())
def test_weights_and_robust_error_agree_with_statsmodels(sample):
    x, y, weights = sample
    exog = sm.add_constant(x)
    assert_allclose(helpers.fit_line(x, y, weights), sm.WLS(y, exog, weights).fit().params, 1e-6)
    assert_allclose(helpers.robust_slope_error(x, y), sm.OLS(y, exog).fit().HC0_se[1])


@quick
@given(samples(), st.booleans())
def test_multiple_regression_agrees_with_statsmodels(sample, intercept):
    x, y, other = sample
    table = pd.DataFrame({"x": x, "other": other})
    theirs = sm.OLS(y, sm.add_constant(table) if intercept else table).fit()
    ours = helpers.fit_linear(table, y, intercept=intercept)
    assert list(ours.coefficients) == ["Intercept"] * intercept + ["x", "other"]
    assert_allclose(list(ours.coefficients.values()), theirs.params, 1e-6)
    assert_allclose(list(ours.standard_errors.values()), theirs.bse, 1e-6)
    assert_allclose(list(ours.p_values.values()), theirs.pvalues, 1e-5)
    assert_allclose(ours.r_squared, 1 - theirs.ssr / theirs.centered_tss)
    assert_allclose(ours.predict(table), theirs.fittedvalues, atol=1e-7)
    assert_allclose(ours.predict(table.iloc[0]), y[0] - ours.residuals[0], atol=1e-7)


@quick
@given(samples(), st.floats(-1, 1), st.floats(-1, 1))
def test_no_other_line_has_smaller_squared_errors(sample, lift, tilt):
    x, y, _ = sample
    intercept, slope = helpers.fit_line(x, y)
    best = helpers.residuals(x, y, intercept, slope)
    other = helpers.residuals(x, y, intercept + lift, slope + tilt)
    assert best @ best <= other @ other * (1 + 1e-12)
    assert best.mean() == pytest.approx(0, abs=1e-9)


@quick
@given(samples(), st.sampled_from([1e-12, 1e-3, 2.54, 1e12]), st.sampled_from([0, 1e6]))
def test_units_and_origin_of_x_change_only_the_coefficients(sample, unit, origin):
    x, y, _ = sample
    moved, slope = (x + origin) * unit, helpers.fit_line(x, y).slope
    assert_allclose(helpers.correlation(moved, y), helpers.correlation(x, y), 1e-5)
    assert_allclose(helpers.fit_line(moved, y).slope * unit, slope, 1e-5)
    assert_allclose(helpers.fit_linear({"x": moved}, y).coefficients["x"] * unit, slope, 1e-5)


@pytest.mark.parametrize(
    "container",
    [
        tuple,
        np.uint8,
        lambda values: pd.Series(values, index=values[::-1]),
        lambda values: pd.Series(values, dtype="Int64"),
        pd.DataFrame,
    ],
)
def test_any_column_of_numbers_is_read_by_position(container):
    assert helpers.fit_line(container([1, 2, 3]), container([20, 40, 90])) == (-20, 35)


def test_points_exactly_on_a_line():
    x = np.arange(10) / 10
    assert helpers.correlation(x, -3 * x) == pytest.approx(-1)
    assert helpers.strength(helpers.correlation(x, 3 * x)) == "strong"
    assert helpers.line_inference([1, 2, 3], [2, 4, 6]) == (0, 0, 0)


@pytest.mark.parametrize(
    ("r", "word"),
    [(0, "weak"), (-0.4, "weak"), (0.401, "moderate"), (-0.7, "moderate"), (0.701, "strong")],
)
def test_strength_at_its_boundaries(r, word):
    assert helpers.strength(r) == word


def test_bootstrap_repeats_numpys_seeded_draws_and_leaves_its_state_alone():
    x, y = np.random.default_rng(0).normal(size=(2, 50))
    np.random.seed(42)
    ours = helpers.bootstrap_slopes(x, y, resamples=20, seed=42)
    rows = [np.random.choice(50, size=50) for _ in range(20)]
    assert_allclose(ours, [np.polyfit(x[row], y[row], 1)[0] for row in rows])


def test_bootstrap_follows_an_uneven_spread_where_the_classical_error_does_not():
    x, noise = np.random.default_rng(0).normal(size=(2, 1000))
    y = x + x * noise
    slopes = helpers.bootstrap_slopes(x, y, resamples=500, seed=0)
    assert slopes.std() == pytest.approx(helpers.robust_slope_error(x, y), rel=0.1)
    assert slopes.std() > 1.4 * helpers.line_inference(x, y).stderr
    assert_allclose(helpers.percentile_interval(slopes), np.percentile(slopes, [2.5, 97.5]))


def test_bootstrap_draws_again_when_a_resample_has_no_slope():
    assert helpers.bootstrap_slopes([0, 1], [0, 2], resamples=30, seed=0).tolist() == [2] * 30
