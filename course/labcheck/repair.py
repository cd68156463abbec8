"""For follow-through: puts the model solution's values in place of a student's wrong ones.

Only the grader calls this, in a run that the student never sees.
"""

import builtins
import copy
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from .closeness import close
from .probe import BUILTINS, PYPLOT, probe
from .readers import read_model, read_numbers, read_table


def repair(request: dict[str, list[str]]) -> None:
    """Run the model's `cells` apart, then hand over the names that the last one makes and uses."""
    _restore_functions()
    model: dict[str, Any] = {"__name__": "__main__", "__builtins__": builtins}
    probe.recorder.in_worked_cell = True
    for cell in request["cells"]:
        exec(cell, model)
    plt.close("all")
    own = probe.namespace
    for name in set(request["makes"] + request["uses"]) & set(model):
        if name not in own or not _will_do(own[name], model[name], name in request["makes"]):
            own[name] = _in_form_of(own.get(name), model[name])


def _in_form_of(own: Any, model: Any) -> Any:
    """The model's value in the container or library that the student's later code expects."""
    if isinstance(own, pd.DataFrame) and isinstance(model, pd.Series) and model.index.dtype != int:
        return model.to_frame().T
    if isinstance(own, pd.Series) and isinstance(model, np.ndarray) and model.ndim == 1:
        return pd.Series(model, own.index if len(own) == len(model) else None, name=own.name)
    if isinstance(own, np.ndarray) and isinstance(model, pd.Series | list):
        return np.asarray(model)
    terms = read_model(model).get("terms", {})
    if "Intercept" in terms and np.size(getattr(own, "coef_", ())) == len(terms) - 1 > 0:
        refit = copy.copy(own)
        refit.intercept_ = np.full(np.shape(own.intercept_), terms.pop("Intercept"))
        names = list(getattr(own, "feature_names_in_", ()))
        order = names if set(names) == set(terms) else list(terms)
        refit.coef_ = np.reshape([terms[name] for name in order], np.shape(own.coef_))
        return refit
    return model


def _restore_functions() -> None:
    """Undo slips such as `plt.xlabel = "Length"` and `sum = 0`, which break later cells."""
    for name, function in PYPLOT.items():
        if not callable(getattr(plt, name, None)):
            setattr(plt, name, function)
    for name, value in list(probe.namespace.items()):
        if callable(BUILTINS.get(name)) and name[0] != "_" and not callable(value):
            del probe.namespace[name]


def _will_do(own: Any, model: Any, made_here: bool) -> bool:
    """A right value is kept in the student's own form, which their later code relies on."""
    if isinstance(model, pd.DataFrame):
        found, wanted = read_table(own), read_table(model)
        return found.get("rows") == wanted["rows"] and all(
            any(close(sums, needed) for sums in found["columns"].values())
            for needed in wanted["columns"].values()
        )
    if (wanted := read_model(model))["found"] == "model":
        terms = read_model(own).get("terms", {})
        return close(sorted(terms.values()), sorted(wanted["terms"].values()), 1e-3)
    if (wanted := read_numbers(model))["found"] == "numbers":
        is_column = isinstance(own, np.ndarray) and own.ndim == 2 and len(own) == own.size > 1
        return not is_column and close(read_numbers(own).get("values", []), wanted["values"])
    return not made_here
