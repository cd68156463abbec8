"""Turning what a caller passes into arrays that are safe to fit."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from helpers.errors import FitError

Floats = NDArray[np.float64]

INTERCEPT = "Intercept"
# A column counts as constant, or as explained by others, when less than this share of it is left.
NEGLIGIBLE = 1e-10


class Columns(Protocol):
    """Values by name: a DataFrame, one row of it, or a dict."""

    def keys(self) -> Iterable[Any]: ...
    def __getitem__(self, name: str, /) -> Any: ...


def numbers(name: str, values: ArrayLike) -> Floats:
    """`values` as finite floats, in the shape they came in."""
    try:
        if np.asarray(values).dtype.kind in "cmM" or np.ma.is_masked(values):
            raise TypeError("complex numbers, dates and masked values have no place in a fit")
        array = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise FitError(
            f"{name} must hold real numbers only, with none missing: {error}."
        ) from error
    for kind, found in (("missing (NaN)", np.isnan(array)), ("infinite", np.isinf(array))):
        if found.any():
            raise FitError(
                f"{name} is {kind} in {found.sum()} of {array.size} places, first at position "
                f"{found.argmax()}. Drop those rows from every column, or mend them."
            )
    return array


def columns(named: Iterable[tuple[str, ArrayLike]]) -> list[Floats]:
    """Each of the named values as a vector of finite floats, all of one length."""
    vectors = [(name, _vector(name, values)) for name, values in named]
    if len({len(vector) for _, vector in vectors}) > 1:
        lengths = ", ".join(f"{name} has {len(vector)}" for name, vector in vectors)
        raise FitError(f"The lengths are unequal: {lengths}. Each row needs a value in each.")
    return [vector for _, vector in vectors]


def paired(x: ArrayLike, y: ArrayLike) -> list[Floats]:
    return columns([("x", x), ("y", y)])


def _vector(name: str, values: ArrayLike) -> Floats:
    array = numbers(name, values)
    if array.size == 0:
        raise FitError(f"{name} is empty. Check any filter that was applied to it.")
    if array.ndim == 0 or array.size != len(array):
        raise FitError(f"{name} must be one column of numbers, but has shape {array.shape}.")
    return array.ravel()


def is_constant(values: Floats) -> bool:
    """Whether the values differ by no more than rounding error."""
    return bool(np.ptp(values) <= 4 * np.spacing(np.abs(values).max()))


def require_spread(name: str, values: Floats, consequence: str) -> None:
    if is_constant(values):
        raise FitError(f"{name} is constant (every value is {values[0]:g}), so {consequence}.")


def linear_predictor(coefficients: dict[str, float], values: Columns) -> Floats:
    """The intercept plus each coefficient times the value of its name."""
    given = list(values.keys())
    total = np.asarray(coefficients.get(INTERCEPT, 0.0))
    terms = [term for term in coefficients if term != INTERCEPT]
    if absent := [term for term in terms if term not in given]:
        raise FitError(f"The model needs {', '.join(absent)}, but was given only {given}.")
    arrays = {term: numbers(term, values[term]) for term in terms}
    columns((term, array) for term, array in arrays.items() if array.ndim == 1 and array.size > 1)
    for term, array in arrays.items():
        total = total + coefficients[term] * array
    return total


@dataclass(frozen=True)
class Design:
    """A model's predictors, recast as orthonormal columns so that their units cannot matter."""

    terms: list[str]
    basis: Floats
    to_terms: Floats
    """Turns coefficients of `basis` into coefficients of `terms`."""

    def coefficients(self, of_basis: Floats) -> dict[str, float]:
        return dict(zip(self.terms, (self.to_terms @ of_basis).tolist(), strict=True))

    def standard_errors(self, covariance: Floats) -> dict[str, float]:
        variances = np.diag(self.to_terms @ covariance @ self.to_terms.T)
        return dict(zip(self.terms, np.sqrt(variances).tolist(), strict=True))


def design(predictors: Columns, y: ArrayLike, intercept: bool) -> tuple[Design, Floats]:
    """Check a model's data, and return its design and its response."""
    is_table = hasattr(predictors, "keys") and getattr(predictors, "ndim", 2) == 2
    if not is_table or not (names := list(predictors.keys())):
        raise FitError("Give the predictors by name, as df[['gmat']] or {'gmat': values}.")
    if INTERCEPT in names:
        raise FitError(f"Leave out the column {INTERCEPT}: the fit adds its own.")
    *vectors, response = columns([*((str(name), predictors[name]) for name in names), ("y", y)])
    terms = [INTERCEPT] * intercept + [str(name) for name in names]
    if len(response) < len(terms):
        raise FitError(f"{len(response)} rows are too few to fit {len(terms)} coefficients.")
    matrix = np.column_stack([np.ones(len(response))] * intercept + vectors)
    centring = np.eye(len(terms))
    if intercept:
        for name, vector in zip(terms[1:], vectors, strict=True):
            require_spread(name, vector, "its effect cannot be told from the intercept")
        centring[0, 1:] = -matrix[:, 1:].mean(axis=0)
    centred = matrix @ centring
    basis, triangle = np.linalg.qr(centred)
    _require_independent(terms, np.abs(np.diag(triangle)), np.linalg.norm(centred, axis=0))
    return Design(terms, basis, centring @ np.linalg.inv(triangle)), response


def _require_independent(terms: list[str], unexplained: Floats, lengths: Floats) -> None:
    for position, term in enumerate(terms):
        if lengths[position] == 0:
            raise FitError(f"{term} is constant at zero, so it has no effect to estimate.")
        if unexplained[position] <= NEGLIGIBLE * lengths[position]:
            raise FitError(
                f"The predictors are collinear: {term} can be worked out from "
                f"{', '.join(terms[:position])}, so their effects cannot be told apart. "
                "Leave one of them out."
            )
