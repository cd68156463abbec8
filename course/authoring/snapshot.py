"""Runs inside the review's kernel, to tell whether a cell has changed any variable."""

import hashlib
import json
from typing import Any

import numpy as np
import pandas as pd

DEEPEST = 4


def _content(value: Any, depth: int = 0) -> Any:
    """What a value holds, if it is data. Figures, functions and the like all look the same."""
    if isinstance(value, pd.DataFrame | pd.Series):
        frame = pd.DataFrame(value)
        columns = [column.to_numpy() for _, column in frame.items()]
        return _content([list(frame.columns), frame.index.to_numpy(), *columns])
    if isinstance(value, np.ndarray) and value.dtype != object:
        return value.shape, hashlib.sha256(value.tobytes()).hexdigest()
    if isinstance(value, int | float | complex | str | np.generic):
        return repr(value)
    if depth < DEEPEST and isinstance(value, dict):
        return _content(list(value.items()), depth)
    if depth < DEEPEST and isinstance(value, list | tuple | np.ndarray):
        items = value.ravel() if isinstance(value, np.ndarray) else value
        return [_content(item, depth + 1) for item in items]
    return None


def report(namespace: dict[str, Any]) -> None:
    """Print a short hash of each variable."""
    hashes = {
        name: hashlib.sha256(repr(_content(value)).encode()).hexdigest()[:8]
        for name, value in namespace.items()
        if not name.startswith("_") and name not in ("In", "Out")
    }
    print(json.dumps(hashes))
