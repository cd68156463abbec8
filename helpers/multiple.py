"""Least squares with several predictors."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from helpers.arrays import Columns, Floats, design, linear_predictor
from helpers.linear import degrees_of_freedom, r_squared, t_test


@dataclass(frozen=True, eq=False)
class LinearFit:
    coefficients: dict[str, float]
    """By predictor, after "Intercept"."""
    standard_errors: dict[str, float]
    p_values: dict[str, float]
    r_squared: float
    """Measured about the mean of y, even where the model has no intercept."""
    residuals: Floats = field(repr=False)

    def predict(self, values: Columns) -> Floats:
        """The fitted y for one row or for many. Columns that the model lacks are ignored."""
        return linear_predictor(self.coefficients, values)


def fit_linear(predictors: Columns, y: ArrayLike, *, intercept: bool = True) -> LinearFit:
    """The least-squares fit of y on each column of a DataFrame or dict.

    >>> fit = fit_linear({"a": [0, 1, 0, 1], "b": [0, 0, 1, 1]}, [1, 2, 4, 7])
    >>> {term: round(value, 3) for term, value in fit.coefficients.items()}
    {'Intercept': 0.5, 'a': 2.0, 'b': 4.0}
    >>> print(fit.predict({"a": 1, "b": 2}).round(3))
    10.5
    """
    model, response = design(predictors, y, intercept)
    freedom = degrees_of_freedom(len(response), len(model.terms))
    projection = model.basis.T @ response
    residuals = response - model.basis @ projection
    coefficients = model.coefficients(projection)
    errors = model.standard_errors(residuals @ residuals / freedom * np.eye(len(model.terms)))
    p_values = {term: t_test(coefficients[term], errors[term], freedom) for term in model.terms}
    return LinearFit(coefficients, errors, p_values, r_squared(response, residuals), residuals)
