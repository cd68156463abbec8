"""Whether a panel shows a given cloud of points: as dots, jittered dots, bins or groups."""

import numpy as np
from numpy.typing import NDArray

from .observations import Panel

Cloud = NDArray[np.float64]
"""One row of x, and one of y."""

_STRAY_DOTS = 3
"""Room for marking a point or two, such as the means."""
_MOST_LEVELS = 60


def dots_of(panel: Panel) -> list[Cloud]:
    return [np.array([s["x"], s["y"]]) for s in panel["series"] if s["dots"]]


def shows_cloud(panel: Panel, cloud: Cloud) -> bool:
    series = dots_of(panel)
    # Dots may come in one series, in one per group, or beside a series of something else.
    candidates = [*series, np.hstack(series)] if len(series) > 1 else series
    return (
        any(same_points(drawn, cloud) or _jittered(drawn, cloud) for drawn in candidates)
        or any(_binned(bins, cloud) for bins in panel["bins"])
        or _boxed(panel, cloud)
        or _as_violins(panel["violins"], cloud)
    )


def _snapped(drawn: Cloud, cloud: Cloud, reach: list[float]) -> NDArray[np.intp]:
    """Which of the cloud's places each dot is at, as one number; -1 if none is within reach."""
    places = np.zeros(drawn.shape[1], dtype=np.intp)
    lost = np.zeros(drawn.shape[1], dtype=bool)
    for values, known, allowed in zip(drawn, cloud, reach, strict=True):
        levels = np.unique(known.round(9))
        nearest = np.searchsorted((levels[1:] + levels[:-1]) / 2, values)
        lost |= np.abs(values - levels[nearest]) > allowed
        places = places * len(levels) + nearest
    return np.where(lost, -1, places)


def _unmatched(drawn: Cloud, cloud: Cloud, reach: list[float]) -> tuple[int, int]:
    """How many of the cloud's points have no dot, and how many dots lie where it has no point."""
    places, wanted = np.unique(_snapped(cloud, cloud, reach), return_counts=True)
    dots = np.sort(_snapped(drawn, cloud, reach))
    found = np.searchsorted(dots, places, side="right") - np.searchsorted(dots, places)
    return int(np.maximum(wanted - found, 0).sum()), int(len(dots) - found.sum())


def _precision(cloud: Cloud) -> list[float]:
    return [1e-3 * float(np.ptp(values)) + 1e-8 for values in cloud]


def _spans(drawn: Cloud, cloud: Cloud) -> bool:
    """A quick way to rule out most panels: dots that stop short of the cloud's edges."""
    short = np.maximum(drawn.min(axis=1) - cloud.min(axis=1), cloud.max(axis=1) - drawn.max(axis=1))
    return bool((short <= 2 * np.array(_precision(cloud))).all())


def same_points(drawn: Cloud, cloud: Cloud) -> bool:
    if drawn.shape[1] < cloud.shape[1] or not _spans(drawn, cloud):
        return False
    missing, stray = _unmatched(drawn, cloud, _precision(cloud))
    if not missing and stray <= _STRAY_DOTS:
        return True
    # Values computed from rounded coefficients drift past their neighbours, but keep their order.
    return drawn.shape == cloud.shape and all(
        np.abs(np.sort(own) - np.sort(known)).max() <= allowed
        for own, known, allowed in zip(
            (*drawn, _blend(drawn, cloud)),
            (*cloud, _blend(cloud, cloud)),
            (*_precision(cloud), 2e-3),
            strict=True,
        )
    )


def _blend(points: Cloud, cloud: Cloud) -> Cloud:
    """x and y mixed into one number, which changes if they are paired up differently."""
    return np.asarray((points / (np.ptp(cloud, axis=1, keepdims=True) + 1e-8)).sum(axis=0))


def _jittered(drawn: Cloud, cloud: Cloud) -> bool:
    if drawn.shape != cloud.shape:
        return False
    reach = _precision(cloud)
    for axis, values in enumerate(cloud):
        levels = np.unique(values.round(9))
        on_levels = np.isin(drawn[axis].round(9), levels).mean() > 0.5
        if 1 < len(levels) <= _MOST_LEVELS and not on_levels:
            reach[axis] = float(np.median(np.diff(levels)))
    shift = np.abs(drawn.mean(axis=1) - cloud.mean(axis=1))
    if reach == _precision(cloud) or (shift > 0.3 * np.array(reach)).any():
        return False
    if _unmatched(drawn, cloud, reach)[0] <= 0.1 * cloud.shape[1]:
        return True
    return cloud.shape[1] > 500 and _same_moments(drawn, np.ones(drawn.shape[1]), cloud)


def _same_moments(drawn: Cloud, counts: NDArray[np.float64], cloud: Cloud) -> bool:
    spread = cloud.std(axis=1)
    centre = np.average(drawn, axis=1, weights=counts)
    covariance = np.cov(drawn, aweights=counts)
    return bool(
        (np.abs(centre - cloud.mean(axis=1)) <= 0.15 * spread).all()
        and (np.abs(covariance - np.cov(cloud)) <= 0.2 * np.outer(spread, spread)).all()
    )


def _binned(bins: dict[str, list[float]], cloud: Cloud) -> bool:
    counts = np.nan_to_num(np.array(bins["counts"], dtype=float))
    centres = np.array([bins["x"], bins["y"]], dtype=float)
    return counts.sum() == cloud.shape[1] and _same_moments(centres, counts, cloud)


def _boxed(panel: Panel, cloud: Cloud) -> bool:
    """A box plot by x has a flat stroke at each group's median."""
    x, y = cloud
    levels = np.unique(x)
    flat = [s["y"][0] for s in panel["series"] if len(s["y"]) == 2 and s["y"][0] == s["y"][1]]
    if not 3 <= len(levels) <= min(len(flat), _MOST_LEVELS, len(x) / 10):
        return False
    medians = np.array([np.median(y[x == level]) for level in levels])
    return bool((np.abs(medians[:, None] - flat).min(axis=1) <= _precision(cloud)[1]).all())


def _as_violins(centres: list[float], cloud: Cloud) -> bool:
    x, y = cloud
    levels = np.unique(x)
    if not 3 <= len(levels) == len(centres) <= min(_MOST_LEVELS, len(x) / 10):
        return False
    means = np.array([y[x == level].mean() for level in levels])
    # matplotlib cuts a violin off at its group's extremes, which shifts a small group's balance.
    return bool(np.median(np.abs(means - np.array(centres, dtype=float))) <= 0.03 * y.std())
