"""For follow-through: puts the model solution's values in place of a student's wrong ones.

Only the grader calls this, in a run that the student never sees.
"""

import builtins
import contextlib
import copy
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from .closeness import close
from .probe import BUILTINS, PYPLOT, probe
from .readers import read_model, read_numbers, read_table


def repair(request: dict[str, Any]) -> list[str]:
    """Run the model's `cells` apart, then hand over the names that the last one makes and uses.

    The student's own `steps` that rest on those names are then done again, so that a slip does not
    live on under a name of their choosing. Returns the names that now hold the model's work.
    """
    _restore_functions()
    model: dict[str, Any] = {"__name__": "__main__", "__builtins__": builtins}
    probe.recorder.in_worked_cell = True
    for cell in request["cells"]:
        exec(cell, model)
    right = {name: model[name] for name in request["makes"] + request["uses"] if name in model}
    made_here = set(request["makes"]) & set(right)
    own_names = {name for step in request["steps"] for name in step["makes"]}
    aliases = _aliases(own_names & set(probe.namespace), made_here, right)
    right |= {alias: right[name] for alias, name in aliases.items()}
    mended = _redo(request["steps"], right, made_here | set(aliases))
    _restore_functions()
    plt.close("all")
    return sorted(mended | set(right))


def _aliases(own_names: set[str], made_here: set[str], right: dict[str, Any]) -> dict[str, str]:
    """The student's other names for the task's values. Their one fit stands for the model's one."""
    own, chosen = probe.namespace, sorted(own_names - set(right))
    shared = sorted(made_here & set(own))
    aliases = {alias: name for alias in chosen for name in shared if own[alias] is own[name]}
    own_fits = [name for name in chosen if _is_fit(own[name])]
    right_fits = [name for name in made_here - own_names if _is_fit(right[name])]
    if len(own_fits) == len(right_fits) == 1:
        aliases[own_fits[0]] = right_fits[0]
    return aliases


def _is_fit(value: Any) -> bool:
    return hasattr(value, "rvalue") or read_model(value)["found"] == "model"


def _redo(steps: list[dict[str, Any]], right: dict[str, Any], made_here: set[str]) -> set[str]:
    """Hand over, and repeat the assignments that this touches. Returns the names so mended."""
    changed, guilty = _hand_over(right, made_here), set()
    for step in steps:
        if step["code"] and changed.intersection(step["uses"]):
            with contextlib.suppress(Exception):
                exec(step["code"], probe.namespace)
                changed.update(step["makes"])
            if _hand_over({n: right[n] for n in step["makes"] if n in right}, made_here):
                guilty.update(step["uses"])
    return changed - guilty


def _hand_over(right: dict[str, Any], made_here: set[str]) -> set[str]:
    own = probe.namespace
    wrong = {n for n in right if n not in own or not _will_do(own[n], right[n], n in made_here)}
    for name in wrong:
        own[name] = _in_form_of(own.get(name), right[name], name in made_here)
    return wrong


def _is_column(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.ndim == 2 and len(value) == value.size > 1


def _in_form_of(own: Any, model: Any, made_here: bool) -> Any:
    """The model's value in the container or library that the student's later code expects."""
    if isinstance(model, pd.DataFrame | pd.Series | np.ndarray | list):
        model = model.copy()
    if isinstance(own, pd.DataFrame) and isinstance(model, pd.Series) and model.index.dtype != int:
        return model.to_frame().T
    if isinstance(model, np.ndarray) and model.ndim == 1:
        if isinstance(own, pd.Series):
            return pd.Series(model, own.index if len(own) == len(model) else None, name=own.name)
        if isinstance(own, pd.DataFrame) and own.shape[1] == 1:
            return pd.DataFrame(model, columns=own.columns)
        # In a task that only uses a column, its shape may be the very slip.
        if _is_column(own) and made_here:
            return model[:, None]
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
    if terms and hasattr(own, "params"):
        with contextlib.suppress(Exception):
            if _will_do(refit := _refitted(own, model.model), model, made_here):
                return refit
    return model


def _refitted(own: Any, right: Any) -> Any:
    """The right statsmodels fit, with its terms named and ordered as in the student's."""
    if formula := getattr(own.model, "formula", ""):
        predictors = formula.partition("~")[2]
        return right.from_formula(f"{right.endog_names} ~ {predictors}", right.data.frame).fit()
    terms = pd.DataFrame(right.exog, columns=right.exog_names)
    terms = terms.rename(columns={"Intercept": "const"})
    if set(own.model.exog_names) == set(terms):
        terms = terms[own.model.exog_names]
    is_named = isinstance(own.params, pd.Series)
    return type(right)(right.endog, terms if is_named else terms.to_numpy()).fit()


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
        is_equal = close(read_numbers(own).get("values", []), wanted["values"])
        return is_equal and (made_here or not _is_column(own))
    return not made_here
