"""Logistic regression by maximum likelihood, and how well it classifies."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit, log_expit, ndtr

from helpers.arrays import Columns, Floats, columns, design, linear_predictor, require_spread
from helpers.errors import FitError

MOST_STEPS = 100
# Fits that exist seldom need this many steps, and by then perfect separation has shown itself.
SUSPICIOUS_STEPS = 15
NO_FIT = (
    "so no logistic fit exists: the coefficients would grow without end. "
    "Use fewer predictors or more rows."
)


@dataclass(frozen=True)
class LogisticFit:
    coefficients: dict[str, float]
    """On the log-odds scale: by predictor, after "Intercept"."""
    standard_errors: dict[str, float]
    log_likelihood: float
    null_log_likelihood: float
    """That of the model with an intercept alone."""

    @property
    def pseudo_r_squared(self) -> float:
        """McFadden's measure of fit."""
        return 1 - self.log_likelihood / self.null_log_likelihood

    @property
    def p_values(self) -> dict[str, float]:
        """Two-sided Wald tests of each coefficient against zero."""
        return {
            term: float(2 * ndtr(-abs(value / self.standard_errors[term])))
            for term, value in self.coefficients.items()
        }

    def log_odds(self, values: Columns) -> Floats:
        """For one row or for many. Columns that the model lacks are ignored."""
        return linear_predictor(self.coefficients, values)

    def probability(self, values: Columns) -> Floats:
        """The chance that the outcome is 1, for one row or for many."""
        return logistic_probability(self.coefficients, values)


def logistic_probability(coefficients: dict[str, float], values: Columns) -> Floats:
    """The probability that these coefficients give, with no overflow at extreme values.

    >>> logistic_probability({"Intercept": -2, "dose": 1}, {"dose": [2, 1000]})
    array([0.5, 1. ])
    """
    return expit(linear_predictor(coefficients, values))


def fit_logistic(
    predictors: Columns, y: ArrayLike, *, intercept: bool = True, penalty: float = 0
) -> LogisticFit:
    """The fit of outcomes of 0 and 1 on each column of a DataFrame or dict.

    A `penalty` shrinks the slopes as scikit-learn does with `C = 1 / penalty`. The standard errors
    and p-values then lose their usual meaning.

    >>> fit = fit_logistic({"revised": [0, 0, 0, 0, 1, 1, 1, 1]}, [0, 0, 0, 1, 0, 1, 1, 1])
    >>> fit.probability({"revised": [0, 1]})
    array([0.25, 0.75])
    >>> fit_logistic({"hours": [1, 2, 3, 4]}, [0, 0, 1, 1])  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    helpers.errors.FitError: The outcomes are perfectly separated by hours, so no logistic fit ...
    """
    model, outcomes = design(predictors, y, intercept)
    _require_binary("y", outcomes)
    require_spread("y", outcomes, "there is nothing to tell apart")
    if not 0 <= penalty < np.inf:
        raise FitError(f"The penalty must be zero or a positive number, not {penalty}.")
    to_slopes = model.to_terms[intercept:]
    likelihood = _Likelihood(
        model.basis * (2 * outcomes - 1)[:, np.newaxis], penalty * to_slopes.T @ to_slopes
    )
    best = _maximise(likelihood, ", ".join(model.terms[intercept:]))
    shares = np.array([outcomes.mean(), 1 - outcomes.mean()])
    return LogisticFit(
        model.coefficients(best),
        model.standard_errors(np.linalg.inv(likelihood.information(best)).astype(np.float64)),
        likelihood.log(best),
        float(len(outcomes) * shares @ np.log(shares)),
    )


@dataclass(frozen=True)
class _Likelihood:
    signed: Floats
    """The design with the rows of outcome 0 negated: `signed @ b` is each outcome's log-odds."""
    ridge: Floats

    def log(self, b: Floats) -> float:
        return float(log_expit(self.signed @ b).sum())

    def loss(self, b: Floats) -> float:
        return float(b @ self.ridge @ b / 2 - self.log(b))

    def information(self, b: Floats) -> Floats:
        margins = self.signed @ b
        return (self.signed.T * expit(margins) * expit(-margins)) @ self.signed + self.ridge

    def newton_step(self, b: Floats) -> Floats:
        gradient = self.signed.T @ expit(-self.signed @ b) - self.ridge @ b
        return np.linalg.solve(self.information(b), gradient).astype(np.float64)


def _maximise(likelihood: _Likelihood, names: str) -> Floats:
    """Newton's method. A direction that suits some rows and harms none proves separation."""
    b = np.zeros(likelihood.signed.shape[1])
    unpenalised = not likelihood.ridge.any()
    for steps in range(MOST_STEPS):
        try:
            step = likelihood.newton_step(b)
        except np.linalg.LinAlgError:
            break
        gains = likelihood.signed @ step
        if np.abs(gains).max() < 1e-9:
            return b + step
        if unpenalised and steps >= SUSPICIOUS_STEPS and gains.min() >= -1e-9 * gains.max():
            raise FitError(
                f"The outcomes are quasi-separated by {names} "
                f"(they overlap only on the dividing line), {NO_FIT}"
            )
        ceiling = likelihood.loss(b) * (1 + 1e-12)
        while likelihood.loss(b + step) > ceiling:
            step /= 2
        b += step
        margins = likelihood.signed @ b
        if unpenalised and margins.min() > 1e-9 * margins.max():
            raise FitError(f"The outcomes are perfectly separated by {names}, {NO_FIT}")
    raise FitError(f"The outcomes are separated by {names}, to within rounding error, {NO_FIT}")


def _require_binary(name: str, values: Floats) -> None:
    others = values[(values != 0) & (values != 1)]
    if others.size:
        raise FitError(f"{name} must hold only 0 and 1, but holds {others[0]:g}.")


def leave_one_out(predictors: Columns, y: ArrayLike, *, intercept: bool = True) -> Floats:
    """Each row's probability, from a logistic fit to all the other rows.

    >>> leave_one_out({"revised": [0, 0, 0, 0, 1, 1, 1, 1]}, [0, 0, 1, 1, 0, 0, 1, 1]).round(2)
    array([0.67, 0.67, 0.33, 0.33, 0.67, 0.67, 0.33, 0.33])
    """
    _, outcomes = design(predictors, y, intercept)
    table = {str(name): np.ravel(predictors[name]) for name in list(predictors.keys())}
    probabilities = np.empty(len(outcomes))
    for row in range(len(outcomes)):
        others = {name: np.delete(values, row) for name, values in table.items()}
        try:
            fit = fit_logistic(others, np.delete(outcomes, row), intercept=intercept)
        except FitError as error:
            raise FitError(f"With the row at position {row} left out: {error}") from error
        probabilities[row] = fit.probability({name: table[name][row] for name in table})
    return probabilities


def confusion_matrix(actual: ArrayLike, predicted: ArrayLike) -> NDArray[np.intp]:
    """Counts with the actual outcome (0, 1) in the rows and the predicted one in the columns.

    >>> confusion_matrix(actual=[0, 0, 0, 1], predicted=[0, 1, 1, 1]).tolist()
    [[1, 2], [0, 1]]
    """
    truth, guess = columns([("actual", actual), ("predicted", predicted)])
    _require_binary("actual", truth)
    _require_binary("predicted", guess)
    return np.bincount((2 * truth + guess).astype(int), minlength=4).reshape(2, 2)


def accuracy(actual: ArrayLike, predicted: ArrayLike) -> float:
    """The share of outcomes that were predicted rightly.

    >>> accuracy(actual=[0, 0, 0, 1], predicted=[0, 1, 1, 1])
    0.5
    """
    counts = confusion_matrix(actual, predicted)
    return float(counts.trace() / counts.sum())
