"""How far a slope would move from sample to sample."""

import numpy as np
from numpy.typing import ArrayLike

from helpers.arrays import Floats, columns, is_constant, paired, require_spread
from helpers.errors import FitError
from helpers.linear import NO_SLOPE, fit_line, residuals


def bootstrap_slopes(
    x: ArrayLike, y: ArrayLike, resamples: int = 2000, seed: int | None = None
) -> Floats:
    """The slopes of lines through (x, y) pairs drawn with replacement.

    A seed gives the draws that `np.random.seed(seed)` and `np.random.choice` would, but leaves
    NumPy's global state alone. A resample in which x is constant has no slope and is drawn again.

    >>> bootstrap_slopes([1, 2, 3, 4], [3, 5, 7, 9], resamples=3, seed=1)
    array([2., 2., 2.])
    """
    xs, ys = paired(x, y)
    require_spread("x", xs, NO_SLOPE)
    if resamples < 1:
        raise FitError(f"The bootstrap needs at least one resample, not {resamples}.")
    random = np.random.RandomState(seed)
    slopes: list[float] = []
    while len(slopes) < resamples:
        rows = random.randint(len(xs), size=len(xs))
        if not is_constant(xs[rows]):
            slopes.append(fit_line(xs[rows], ys[rows]).slope)
    return np.array(slopes)


def percentile_interval(draws: ArrayLike, level: float = 0.95) -> tuple[float, float]:
    """The interval that holds the middle `level` of the draws.

    >>> percentile_interval(range(101), level=0.5)
    (25.0, 75.0)
    """
    if not 0 < level < 1:
        raise FitError(f"The level is a share between 0 and 1, such as 0.95, not {level}.")
    (values,) = columns([("draws", draws)])
    low, high = np.quantile(values, [(1 - level) / 2, (1 + level) / 2])
    return float(low), float(high)


def robust_slope_error(x: ArrayLike, y: ArrayLike) -> float:
    """The slope's standard error with no assumption of even spread (White's, or HC0).

    In a large sample the standard deviation of `bootstrap_slopes` tends to it, with no resampling.

    >>> round(robust_slope_error([1, 2, 3], [2, 4, 9]), 4)
    0.3536
    """
    xs, ys = paired(x, y)
    errors = residuals(xs, ys, *fit_line(xs, ys))
    dx = xs - xs.mean()
    return float(np.linalg.norm(dx * errors) / (dx @ dx))
