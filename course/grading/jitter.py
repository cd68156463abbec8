"""A twin for a data file that has no generator: the same text, with its measurements nudged."""

import csv
import io
import re
from collections import Counter

import numpy as np

_NUMBER = re.compile(r"\s*-?\d+(?:[.,](\d+))?\s*")
_FEWEST_LEVELS = 10
"""A column of whole numbers with fewer values than this holds codes or groups."""


def jittered(content: bytes, seed: int) -> bytes:
    """Codes, ids, words, outliers and the layout stay as they are, so the same code reads both."""
    # Latin-1 maps every byte to itself, so the file's own encoding comes through unread.
    text = content.decode("latin-1")
    separator = max("\t;,", key=lambda mark: sum(mark in line for line in text.splitlines()))
    rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))
    width = Counter(map(len, rows)).most_common(1)[0][0]
    table = [row for row in rows if len(row) == width]
    rng = np.random.default_rng(seed)
    changed = False
    for column in range(width):
        numeric = [row for row in table if _NUMBER.fullmatch(row[column])]
        cells = [row[column] for row in numeric]
        if len(numeric) > len(table) / 2 and _is_measurement(cells):
            changed = True
            for row, cell in zip(numeric, _nudged(cells, rng), strict=True):
                row[column] = cell
    if not changed:
        return content
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows(rows)
    return out.getvalue().encode("latin-1")


def _values(cells: list[str]) -> np.ndarray:
    return np.array([float(cell.replace(",", ".")) for cell in cells])


def _is_measurement(cells: list[str]) -> bool:
    values = _values(cells)
    levels = np.unique(values)
    if (values != values.round()).any():
        return len(levels) > 4
    counts_rows = len(levels) == len(values) and (np.diff(levels) == 1).all()
    return len(levels) >= _FEWEST_LEVELS and not counts_rows


def _nudged(cells: list[str], rng: np.random.Generator) -> list[str]:
    values = _values(cells)
    low, middle, high = np.percentile(values, [25, 50, 75])
    spread = high - low or values.std()
    usual = np.abs(values - middle) <= 4 * spread
    moved = values + spread * (rng.choice([-0.1, 0.1]) + rng.normal(0, 0.2, len(values)))
    moved = np.where(usual, moved.clip(values[usual].min(), values[usual].max()), values)
    places = max(len(re.sub(r"^[^.,]*.?", "", cell.strip())) for cell in cells)
    mark = "," if any("," in cell for cell in cells) else "."
    return [f"{value:.{places}f}".replace(".", mark) for value in moved]
