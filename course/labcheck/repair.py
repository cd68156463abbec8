"""For follow-through: puts the model solution's values in place of a student's wrong ones.

Only the grader calls this, in a run that the student never sees.
"""

import builtins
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
            own[name] = model[name]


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
