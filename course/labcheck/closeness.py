"""When two numbers count as the same."""

import math

import numpy as np
from numpy.typing import ArrayLike

EXACT = 1e-9
"""All that separates two right methods in floating point."""


def close(answer: ArrayLike, target: ArrayLike, rtol: float = EXACT, atol: ArrayLike = 0) -> bool:
    given, wanted = np.asarray(answer, dtype=float), np.asarray(target, dtype=float)
    if given.shape != wanted.shape or not given.size:
        return False
    allowed = np.maximum(rtol * np.abs(wanted), atol) + EXACT
    return bool((np.abs(given - wanted) <= allowed).all())


def is_rounding(answer: ArrayLike, target: ArrayLike, *, fair: bool = True) -> bool:
    """Whether `answer` is `target` rounded.

    A fair rounding keeps three significant figures, or two of them and two decimal places.
    """
    given, wanted = np.asarray(answer, dtype=float), np.asarray(target, dtype=float)
    if given.shape != wanted.shape or not (given.size and np.isfinite(wanted).all()):
        return False
    largest = float(np.abs(wanted).max())
    if largest < EXACT:
        return False
    whole_digits = math.floor(math.log10(largest)) + 1
    fewest = min(3 - whole_digits, max(2, 2 - whole_digits)) if fair else 1 - whole_digits
    for places in range(fewest, fewest + 8):
        if close(given, given.round(places)):
            return close(given, wanted, atol=0.5 * 10.0**-places)
    return False
