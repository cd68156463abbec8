"""The standard error of a weighted slope when cases were sampled in clusters."""

import numpy as np
from numpy.typing import ArrayLike

from helpers.arrays import Floats, columns
from helpers.errors import FitError
from helpers.linear import degrees_of_freedom, fit_line, residuals


def clustered_slope_error(
    x: ArrayLike, y: ArrayLike, weights: ArrayLike, clusters: ArrayLike
) -> float:
    """The sandwich error, with the small-sample correction of statsmodels and Stata.

    Each cluster has a number of its own in `clusters`.

    >>> round(clustered_slope_error([1, 2, 3, 4], [2, 4, 9, 9], [1, 1, 2, 1], [1, 1, 2, 2]), 4)
    0.4457
    """
    pulls, groups = columns([("x", _pulls(x, y, weights)), ("clusters", clusters)])
    correction = (len(pulls) - 1) / degrees_of_freedom(len(pulls), coefficients=2)
    return float(np.sqrt(correction * _variance_of_total(pulls, groups)))


def stratified_slope_error(
    x: ArrayLike, y: ArrayLike, weights: ArrayLike, clusters: ArrayLike, strata: ArrayLike
) -> float:
    """The design-based error of survey software: clusters are compared only within a stratum."""
    named = [("x", _pulls(x, y, weights)), ("clusters", clusters), ("strata", strata)]
    pulls, groups, layers = columns(named)
    in_each = (layers == stratum for stratum in np.unique(layers))
    return float(np.sqrt(sum(_variance_of_total(pulls[rows], groups[rows]) for rows in in_each)))


def _pulls(x: ArrayLike, y: ArrayLike, weights: ArrayLike) -> Floats:
    """How far each case pulls the weighted slope up or down. The pulls add up to zero."""
    xs, ys, w = columns([("x", x), ("y", y), ("weights", weights)])
    errors = residuals(xs, ys, *fit_line(xs, ys, w))
    dx = xs - np.average(xs, weights=w)
    return np.asarray(w * dx * errors / (w @ dx**2))


def _variance_of_total(pulls: Floats, clusters: Floats) -> float:
    totals = np.bincount(np.unique_inverse(clusters).inverse_indices, weights=pulls)
    if len(totals) < 2:
        raise FitError("One cluster alone shows no variation: each stratum needs at least two.")
    return float(len(totals) * totals.var(ddof=1))
