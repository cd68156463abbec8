"""The least-squares line and how well it fits."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtr

from helpers.arrays import Floats, columns, numbers, paired, require_spread
from helpers.errors import FitError

Strength = Literal["weak", "moderate", "strong"]

NO_SLOPE = "no slope can be fitted"


class Sums(NamedTuple):
    sxx: float
    sxy: float
    syy: float


class FittedLine(NamedTuple):
    intercept: float
    slope: float

    def predict(self, x: ArrayLike) -> Floats:
        """The height of the line at `x`.

        >>> FittedLine(intercept=1, slope=2).predict([0, 10])
        array([ 1., 21.])
        """
        return self.intercept + self.slope * numbers("x", x)


class LineInference(NamedTuple):
    stderr: float
    intercept_stderr: float
    pvalue: float
    """Two-sided, against a slope of zero."""


def sums_of_squares(x: ArrayLike, y: ArrayLike) -> Sums:
    """The sums of squared deviations from the means, and of their products.

    >>> sums_of_squares([1, 2, 3], [2, 4, 9])
    Sums(sxx=2.0, sxy=7.0, syy=26.0)
    """
    dx, dy = (values - values.mean() for values in paired(x, y))
    return Sums(float(dx @ dx), float(dx @ dy), float(dy @ dy))


def fit_line(x: ArrayLike, y: ArrayLike, weights: ArrayLike | None = None) -> FittedLine:
    """The line with the least sum of squared errors, each error times its weight if given.

    >>> fit_line([1, 2, 3], [2, 4, 9])
    FittedLine(intercept=-2.0, slope=3.5)

    A weight of 2 counts a point twice, and a weight of 0 leaves it out:

    >>> fit_line([1, 2, 3], [2, 4, 9], weights=[2, 2, 0])
    FittedLine(intercept=0.0, slope=2.0)
    """
    xs, ys = paired(x, y)
    w = np.ones_like(xs) if weights is None else _weights(xs, weights)
    require_spread("x", xs[w > 0], NO_SLOPE)
    mean_x, mean_y = w @ xs / w.sum(), w @ ys / w.sum()
    weighted_dx = w * (xs - mean_x)
    slope = weighted_dx @ (ys - mean_y) / (weighted_dx @ (xs - mean_x))
    return FittedLine(float(mean_y - slope * mean_x), float(slope))


def _weights(x: Floats, weights: ArrayLike) -> Floats:
    _, w = columns([("x", x), ("weights", weights)])
    if w.min() < 0 or w.max() == 0:
        raise FitError("The weights must not be negative, nor all zero.")
    return w


def correlation(x: ArrayLike, y: ArrayLike) -> float:
    """Pearson's r.

    >>> round(correlation([1, 2, 3], [2, 4, 9]), 4)
    0.9707
    """
    for name, values in zip("xy", paired(x, y), strict=True):
        require_spread(name, values, "it has no correlation with anything")
    sxx, sxy, syy = sums_of_squares(x, y)
    return float(np.clip(sxy / np.sqrt(sxx) / np.sqrt(syy), -1, 1))


def strength(r: float) -> Strength:
    """The course's word for a correlation: strong above 0.7 in size, moderate above 0.4.

    >>> strength(0.7), strength(-0.71), strength(0.4)
    ('moderate', 'strong', 'weak')
    """
    if not abs(r) <= 1 + 1e-12:
        raise FitError(f"{r} is not a correlation: r lies between -1 and 1.")
    if abs(r) > 0.7:
        return "strong"
    return "moderate" if abs(r) > 0.4 else "weak"


def residuals(x: ArrayLike, y: ArrayLike, intercept: float, slope: float) -> Floats:
    """Each observed y less the height of the line at its x.

    >>> residuals([1, 2, 3], [2, 4, 9], intercept=-2, slope=3.5)
    array([ 0.5, -1. ,  0.5])
    """
    xs, ys = paired(x, y)
    return ys - (numbers("intercept", intercept) + numbers("slope", slope) * xs)


def r_squared(y: ArrayLike, residuals: ArrayLike) -> float:
    """The share of the variation in y that a fit with these residuals accounts for.

    >>> round(r_squared([2, 4, 9], [0.5, -1, 0.5]), 4)
    0.9423
    """
    ys, errors = columns([("y", y), ("residuals", residuals)])
    require_spread("y", ys, "there is no variation to explain")
    return float(1 - errors @ errors / np.sum((ys - ys.mean()) ** 2))


def line_inference(x: ArrayLike, y: ArrayLike) -> LineInference:
    """The classical standard errors of the line, which assume an even spread about it.

    >>> [round(value, 3) for value in line_inference([1, 2, 3], [2, 4, 9])]
    [0.866, 1.871, 0.154]
    """
    xs, ys = paired(x, y)
    line = fit_line(xs, ys)
    require_spread("y", ys, "there is no slope to test")
    freedom = degrees_of_freedom(len(xs), coefficients=2)
    errors = residuals(xs, ys, *line)
    stderr = float(np.sqrt(errors @ errors / freedom / sums_of_squares(xs, ys).sxx))
    return LineInference(
        stderr, stderr * float(np.sqrt(np.mean(xs**2))), t_test(line.slope, stderr, freedom)
    )


def degrees_of_freedom(rows: int, coefficients: int) -> int:
    if rows <= coefficients:
        raise FitError(
            f"{rows} rows are too few: {coefficients} coefficients fit them exactly, "
            "which leaves nothing from which to estimate the error."
        )
    return rows - coefficients


def t_test(estimate: float, stderr: float, freedom: int) -> float:
    """The two-sided p-value of an estimate against zero."""
    if stderr == 0:
        return float(estimate == 0)
    return float(2 * stdtr(freedom, -abs(estimate / stderr)))
