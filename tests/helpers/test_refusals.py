"""Numbers that have no answer give an error that names the cause."""

import numpy as np
import pandas as pd
import pytest

import helpers
from helpers import FitError

X, Y = [1, 2, 3, 4, 5], [0, 1, 0, 1, 1]

FITS = {
    "fit_line": helpers.fit_line,
    "correlation": helpers.correlation,
    "line_inference": helpers.line_inference,
    "bootstrap_slopes": helpers.bootstrap_slopes,
    "robust_slope_error": helpers.robust_slope_error,
    "fit_linear": lambda x, y: helpers.fit_linear({"x": x}, y),
    "fit_logistic": lambda x, y: helpers.fit_logistic({"x": x}, y),
    "leave_one_out": lambda x, y: helpers.leave_one_out({"x": x}, y),
}
OF_PAIRS = FITS | {
    "sums_of_squares": helpers.sums_of_squares,
    "residuals": lambda x, y: helpers.residuals(x, y, 0, 1),
}
BAD_PAIRS = [
    (X, Y[:4], "lengths are unequal: x has 5, y has 4"),
    (X, Y[:1], "lengths are unequal: x has 5, y has 1"),
    ([1, 2, np.nan, 4, np.nan], Y, r"x is missing \(NaN\) in 2 of 5 places, first at position 2"),
    (X, [0, 1, None, 1, 1], "y is missing"),
    (pd.Series([1, 2, None, 4, 5], dtype="Int64"), Y, "x is missing"),
    ([1, 2, pd.NA, 4, 5], Y, "x must hold real numbers only, with none missing"),
    (np.ma.masked_equal(X, 3), Y, "masked"),
    ([1, 2, 3, 4, np.inf], Y, "x is infinite"),
    (["1", "2", "three", "4", "5"], Y, "x must hold real numbers.*three"),
    (np.array(X) * 1j, Y, "complex"),
    ([], [], "x is empty"),
    (np.ones((5, 2)), Y, r"x must be one column of numbers, but has shape \(5, 2\)"),
    (3, Y, "x must be one column"),
]


@pytest.mark.parametrize("name", OF_PAIRS)
def test_bad_columns(name):
    for x, y, cause in BAD_PAIRS:
        with pytest.raises(FitError, match=cause):
            OF_PAIRS[name](x, y)


@pytest.mark.parametrize("name", FITS)
def test_constant_x_even_with_rounding_error(name):
    for x in ([0] * 5, [0.1] * 5, [0.3, 0.1 + 0.2, 0.3, 0.3, 0.3]):
        with pytest.raises(FitError, match="x is constant"):
            FITS[name](x, Y)


@pytest.mark.parametrize("fit", [helpers.fit_linear, helpers.fit_logistic])
@pytest.mark.parametrize(
    ("predictors", "cause"),
    [
        (
            {"inches": X, "cm": np.multiply(X, 2.54)},
            "collinear: cm can be worked out from .*inches",
        ),
        ({"boy": [1, 1, 0, 0, 1], "girl": [0, 0, 1, 1, 0]}, "collinear: girl"),
        ({"a": X, "b": [1, 2]}, "a has 5, b has 2, y has 5"),
        (pd.DataFrame(np.eye(5)).add_prefix("x"), "5 rows are too few to fit 6"),
        (np.array([X]).T, "predictors by name"),
        (pd.Series(X, name="x"), "predictors by name"),
        (pd.DataFrame({"x": X})[["x", "x"]], "x must be one column"),
        ({}, "predictors by name"),
        ({"Intercept": [1] * 5, "x": X}, "the fit adds its own"),
    ],
)
def test_bad_predictors(fit, predictors, cause):
    with pytest.raises(FitError, match=cause):
        fit(predictors, Y)


@pytest.mark.parametrize(
    ("predictors", "y", "cause"),
    [
        ({"x": X}, [0, 0, 1, 1, 1], "perfectly separated by x"),
        ({"a": [0, 1, 2, 1, 3], "b": [2, 1, 0, 2, 0]}, [0, 0, 0, 1, 1], "perfectly .* by a, b"),
        ({"x": [1, 2, 3, 3, 5]}, [0, 0, 0, 1, 1], "quasi-separated by x"),
        ({"treated": [0, 0, 0, 1, 1]}, [0, 1, 0, 1, 1], "quasi-separated by treated"),
        ({"x": X}, [1] * 5, "y is constant"),
        ({"x": X}, [1, 2, 1, 2, 2], "only 0 and 1, but holds 2"),
    ],
)
def test_outcomes_with_no_logistic_fit(predictors, y, cause):
    with pytest.raises(FitError, match=cause):
        helpers.fit_logistic(predictors, y)


MODEL = {"Intercept": 0, "a": 1, "b": 1}


@pytest.mark.parametrize(
    ("function", "arguments", "cause"),
    [
        (helpers.fit_line, (X, Y, [1, 1, -1, 1, 1]), "must not be negative"),
        (helpers.fit_line, (X, Y, [0] * 5), "nor all zero"),
        (helpers.fit_line, (X, Y, [1, 0, 0, 0, 0]), "x is constant"),
        (helpers.fit_line, (X, Y, [1, 1]), "x has 5, weights has 2"),
        (helpers.correlation, (X, [2] * 5), "y is constant"),
        (helpers.r_squared, ([2] * 5, X), "no variation to explain"),
        (helpers.r_squared, (Y, [0]), "y has 5, residuals has 1"),
        (helpers.residuals, (X, Y, np.nan, 1), "intercept is missing"),
        (helpers.line_inference, ([1, 2], [3, 5]), "2 rows are too few"),
        (helpers.strength, (50.5,), "between -1 and 1"),
        (helpers.strength, (np.nan,), "not a correlation"),
        (helpers.bootstrap_slopes, (X, Y, 0), "at least one resample"),
        (helpers.percentile_interval, (X, 95), "such as 0.95"),
        (helpers.leave_one_out, ({"x": X}, Y), "position 1 left out: .*separated"),
        (helpers.accuracy, (Y, [0.2] * 5), "predicted must hold only 0 and 1"),
        (helpers.logistic_probability, (MODEL, {"a": 1}), "needs b"),
        (helpers.logistic_probability, (MODEL, {"a": X, "b": [1, 2]}), "unequal"),
    ],
)
def test_other_refusals(function, arguments, cause):
    with pytest.raises(FitError, match=cause):
        function(*arguments)
