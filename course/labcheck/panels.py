"""Turns a figure into plain values: what each of its panels shows, without its style."""

from collections.abc import Iterator
from itertools import islice, pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.category import StrCategoryFormatter
from matplotlib.collections import LineCollection, PathCollection, PolyCollection, QuadMesh
from matplotlib.container import BarContainer
from matplotlib.figure import Figure
from matplotlib.patches import Polygon, StepPatch

from .observations import Panel
from .readers import MOST_NUMBERS, listed

MOST_SERIES = 1000
_NO_STYLE = ("None", "none", "", " ", None)


def read_panels(figure: Figure) -> list[Panel]:
    return [
        {
            "series": list(islice(_drawn_series(axes), MOST_SERIES)),
            "histograms": [bars for bars in _histograms(axes) if bars][:MOST_SERIES],
            "bins": list(_bins(axes)),
            "violins": listed(list(_violins(axes))[:MOST_SERIES]),
            "xlabel": _label(figure, axes, "x"),
            "ylabel": _label(figure, axes, "y"),
        }
        for axes in figure.axes
        if axes.name != "3d"
    ]


def _drawn_series(axes: Axes) -> Iterator[dict[str, Any]]:
    """Of the axes, and of any that `twinx` has laid over them."""
    for layer in axes.get_shared_x_axes().get_siblings(axes):
        if layer.get_position().bounds == axes.get_position().bounds:
            yield from (series for series in _series(layer) if series["x"])


def _one_series(xy: Any, *, dots: bool, joined: bool, endless: bool = False) -> dict[str, Any]:
    points: Any = np.ma.filled(np.ma.asarray(xy, dtype=float), np.nan).reshape(-1, 2)
    x, y = points[np.isfinite(points).all(axis=1)][:MOST_NUMBERS].T
    return {"x": x.tolist(), "y": y.tolist(), "dots": dots, "joined": joined, "endless": endless}


def _series(axes: Axes) -> Iterator[dict[str, Any]]:
    for line in axes.get_lines():
        xy = line.get_xydata()
        # axline and axhline keep placeholder points, and their place in a transform.
        endless = line.get_transform() is not axes.transData
        if endless:
            xy = axes.transData.inverted().transform(line.get_transform().transform(xy))
        dots = line.get_marker() not in _NO_STYLE
        joined = line.get_linestyle() not in _NO_STYLE and line.get_linewidth() > 0
        if line.get_visible() and (dots or joined):
            yield _one_series(xy, dots=dots, joined=joined, endless=endless)
    for collection in axes.collections:
        if isinstance(collection, PathCollection) and collection.get_visible():
            yield _one_series(
                _in_data_units(axes, collection.get_offsets()), dots=True, joined=False
            )
        elif isinstance(collection, LineCollection):
            for segment in collection.get_segments()[:MOST_SERIES]:
                yield _one_series(segment, dots=False, joined=True)


def _in_data_units(axes: Axes, xy: Any) -> Any:
    """A strip plot draws the values of x at 0, 1, 2, ..., and writes them on its ticks."""
    formatter: Any = axes.xaxis.get_major_formatter()
    if not isinstance(formatter, StrCategoryFormatter):
        return xy
    x, y = np.asarray(xy, dtype=float).T
    try:
        ticks = {place: float(formatter(place)) for place in np.unique(x.round())}
    except ValueError:
        return xy
    return np.column_stack([[ticks[place] for place in x.round()], y])


def _histograms(axes: Axes) -> Iterator[list[list[float | None]]]:
    """Each set of bars, as [left, width, height]."""
    for container in axes.containers:
        if isinstance(container, BarContainer):
            yield [listed([bar.get_x(), bar.get_width(), bar.get_height()]) for bar in container]
    outlines = [p.get_path() for p in axes.patches if isinstance(p, Polygon | StepPatch)]
    for collection in axes.collections:
        if isinstance(collection, PolyCollection):
            outlines.extend(collection.get_paths()[:1])
    for outline in outlines:
        yield [
            listed([min(x0, x1), abs(x1 - x0), y0])
            for (x0, y0), (x1, y1) in pairwise(np.asarray(outline.vertices))
            if y0 == y1 and y0 > 0 and x0 != x1
        ]


def _bins(axes: Axes) -> Iterator[dict[str, Any]]:
    """Hexagons or rectangles that are coloured by how many points they hold."""
    for collection in axes.collections:
        if (colours := collection.get_array()) is None:
            continue
        centres = np.asarray(collection.get_offsets())
        if isinstance(collection, QuadMesh):
            corners = np.asarray(collection.get_coordinates())
            centres = ((corners[1:, 1:] + corners[:-1, :-1]) / 2).reshape(-1, 2)
        counts: Any = np.ma.filled(np.ma.asarray(colours, dtype=float), 0).ravel()
        if isinstance(collection, PolyCollection | QuadMesh) and len(centres) == len(counts):
            x, y = centres[counts > 0][:MOST_NUMBERS].T
            yield {"x": listed(x), "y": listed(y), "counts": listed(counts[counts > 0][: len(x)])}


def _violins(axes: Axes) -> Iterator[float]:
    """The height at which each filled shape balances. For a violin, that is its group's mean."""
    for collection in axes.collections:
        if isinstance(collection, PolyCollection) and collection.get_array() is None:
            for path in collection.get_paths()[:1]:
                x, y = np.asarray(path.vertices).T
                if x.size and (widths := np.abs(x - (x.min() + x.max()) / 2)).sum() > 0:
                    yield float(np.average(y, weights=widths))


def _label(figure: Figure, axes: Axes, axis: str) -> str:
    """An axis's own label, else that of a panel that shares the axis, else the figure's."""
    sharing = getattr(axes, f"get_shared_{axis}_axes")().get_siblings(axes)
    labels = [getattr(other, f"get_{axis}label")() for other in (axes, *sharing)]
    labels.append(getattr(figure, f"get_sup{axis}label")())
    return str(next((label for label in labels if label.strip()), ""))[:200]
