"""Turns a learner's objects into plain values, without ever asking them what they equal."""

import numbers
from collections import deque
from collections.abc import Callable, Iterator, ValuesView
from typing import Any

import numpy as np
import pandas as pd

from .observations import Observation

MOST_NUMBERS = 100_000
MOST_COLUMNS = 500
_ARRAYS = (np.ndarray, pd.Series, pd.DataFrame, pd.Index, pd.api.extensions.ExtensionArray)
_SEQUENCES = (list, tuple, deque, range, ValuesView)


def listed(values: Any) -> list[float | None]:
    """Floats for JSON, which has no NaN or infinity."""
    array: Any = np.ma.filled(np.ma.asarray(values, dtype=float), np.nan).ravel()
    plain = array.astype(object)
    plain[~np.isfinite(array)] = None
    return list(plain)


def describe(value: object) -> Observation:
    """What a value is, when it is not what was asked for."""
    if value is None or value is Ellipsis:
        return {"found": "nothing"}
    if isinstance(value, str):
        return {"found": "text", "text": str(value)[:200]}
    if isinstance(value, bool | np.bool_):
        return {"found": "truth"}
    if callable(value):
        return {"found": "function"}
    return {"found": "other", "type": type(value).__name__[:60]}


def _leaves(value: Any) -> Iterator[object]:
    if isinstance(value, _ARRAYS):
        value = list(np.asarray(value).flat)
    elif isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, _SEQUENCES):
        for item in value:
            yield from _leaves(item)
    else:
        yield value


def _is_number(value: object) -> bool:
    return isinstance(value, numbers.Number) and not isinstance(value, bool | complex)


def read_numbers(value: Any) -> Observation:
    if isinstance(value, _ARRAYS) and np.asarray(value).dtype.kind in "iuf":
        flat: Any = np.asarray(value).ravel()
    else:
        flat = [np.nan if leaf is pd.NA else leaf for leaf in _leaves(value)]
        for leaf in flat:
            if not _is_number(leaf):
                return describe(leaf)
    return {"found": "numbers", "size": len(flat), "values": listed(flat[:MOST_NUMBERS])}


def read_text(value: Any) -> Observation:
    leaves = list(_leaves(value))
    return describe(leaves[0] if len(leaves) == 1 else value)


def outline(table: pd.DataFrame) -> dict[str, Any]:
    """A table's size and two sums per numeric column: the same whatever the order of its rows."""
    columns = {}
    for name, column in table.iloc[:, :MOST_COLUMNS].items():
        values = pd.to_numeric(column, errors="coerce").to_numpy(float, na_value=np.nan)
        values = values[np.isfinite(values)]
        if values.size:
            columns[str(name)] = listed([values.sum(), (values**2).sum()])
    return {"rows": len(table), "columns": columns}


def read_table(value: Any) -> Observation:
    if isinstance(value, dict):
        value = pd.Series(value)
    if isinstance(value, pd.Series):
        value = value.to_frame().T
    elif isinstance(value, np.ndarray):
        value = pd.DataFrame(np.atleast_2d(value))
    if not isinstance(value, pd.DataFrame):
        return describe(value)
    if any(value.index.names):
        value = value.reset_index(allow_duplicates=True)
    return {"found": "table", **outline(value)}


def _comes_from(value: object, library: str) -> bool:
    return any(kind.__module__.startswith(library + ".") for kind in type(value).__mro__)


def read_model(value: Any) -> Observation:
    """The coefficients of a statsmodels or scikit-learn fit, by term."""
    if _comes_from(value, "statsmodels") and hasattr(value, "params"):
        terms = dict(zip(value.model.exog_names, listed(value.params), strict=False))
    elif _comes_from(value, "sklearn") and hasattr(value, "n_features_in_"):
        terms = _sklearn_terms(value)
    elif _comes_from(value, "statsmodels.iolib"):
        return {"found": "summary"}
    elif _comes_from(value, "statsmodels.base") or _comes_from(value, "sklearn"):
        return {"found": "unfitted"}
    else:
        return describe(value)
    named = {"Intercept" if term == "const" else str(term): size for term, size in terms.items()}
    return {"found": "model", "terms": named}


def _sklearn_terms(model: Any) -> dict[str, float | None]:
    unnamed = [f"x{number + 1}" for number in range(model.n_features_in_)]
    names = list(getattr(model, "feature_names_in_", unnamed))
    if hasattr(model, "coef_"):
        slopes, intercept = listed(model.coef_), listed(model.intercept_)[0]
    else:
        # A pipeline may scale its columns. Its predictions give the slopes in the data's units.
        corners = pd.DataFrame(np.eye(len(names) + 1, len(names), k=-1), columns=names)
        predicted = np.ravel(getattr(model, "decision_function", model.predict)(corners))
        slopes, intercept = listed(predicted[1:] - predicted[0]), listed(predicted)[0]
    terms = dict(zip(names, slopes, strict=False))
    return terms | {"Intercept": intercept} if getattr(model, "fit_intercept", True) else terms


READERS: dict[str, Callable[[Any], Observation]] = {
    "numbers": read_numbers,
    "text": read_text,
    "table": read_table,
    "model": read_model,
}
