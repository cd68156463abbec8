"""Renders figures for feedback, in about half the time that the inline backend takes.

That draws each figure twice, the first time only to find its edges. Here it is drawn once, with a
wide margin, and the blank part is cut off.
"""

import base64
import functools
import io
import math
from typing import Any

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
from IPython.core.interactiveshell import InteractiveShell
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.markers import MarkerStyle
from matplotlib.transforms import Bbox
from PIL import Image

MARGIN_INCHES = 0.75
CLEAR_INCHES = 0.25
"""Ink this near to the margin's end may have more beyond it."""
BORDER_INCHES = 0.1
MAX_DPI = 100
MAX_PIXELS = 2_000_000


class Figures:
    def __init__(self, shell: InteractiveShell) -> None:
        self.wanted = True
        self._shell = shell
        shell.enable_matplotlib("inline")
        # Any other backend would want a screen, or would show nothing.
        vars(matplotlib)["use"] = vars(plt)["switch_backend"] = _stay_inline
        _copy_markers_cheaply()
        # This formatter comes before those that `%config` can choose.
        formatters: Any = shell.display_formatter
        formatters.ipython_display_formatter.for_type(Figure, self._show)

    def _show(self, figure: Figure) -> None:
        if self.wanted and (figure.axes or figure.lines or figure.texts or figure.images):
            picture = base64.b64encode(render(figure)).decode()
            self._shell.display_pub.publish({"image/png": picture, "text/plain": repr(figure)})


def _stay_inline(*_: Any, **__: Any) -> None:
    pass


def _copy_markers_cheaply() -> None:
    """Each tick deep-copies three markers, which is a tenth of a figure's cost.

    A marker's parts are replaced and never changed, so they can be shared.
    """
    original = MarkerStyle.__init__

    @functools.wraps(original)
    def initialise(style: MarkerStyle, marker: Any, *args: Any, **options: Any) -> None:
        if isinstance(marker, MarkerStyle) and not args and not options:
            vars(style).update(vars(marker))
        else:
            original(style, marker, *args, **options)

    MarkerStyle.__init__ = initialise  # type: ignore[method-assign,assignment]


def render(figure: Figure) -> bytes:
    """A PNG of all that the figure draws, inside its frame or not."""
    if not isinstance(figure.canvas, FigureCanvasAgg):
        FigureCanvasAgg(figure)
    width, height = figure.get_size_inches()
    dpi = min(figure.dpi, MAX_DPI, math.sqrt(MAX_PIXELS / (width * height)))
    picture = _draw_once(figure, dpi)
    png = io.BytesIO()
    if picture is None:
        figure.savefig(png, format="png", dpi=dpi, bbox_inches="tight", facecolor="auto")
    else:
        picture.save(png, "png", compress_level=1)
    return png.getvalue()


def _draw_once(figure: Figure, dpi: float) -> Image.Image | None:
    """None if the margin may not have been wide enough."""
    canvas: Any = figure.canvas
    area = figure.bbox_inches.padded(MARGIN_INCHES)
    engine = figure.get_layout_engine()
    if engine:
        engine.execute(figure)
    # With a layout engine, saving draws twice. `set_layout_engine` would leave a placeholder.
    vars(figure)["_layout_engine"] = None
    try:
        figure.savefig(io.BytesIO(), format="rgba", dpi=dpi, bbox_inches=area, facecolor="auto")
    finally:
        vars(figure)["_layout_engine"] = engine
    pixels = np.asarray(canvas.buffer_rgba())
    colours = pixels.view(np.uint32)[..., 0]
    ink = colours != colours[0, 0]
    rows, columns = np.flatnonzero(ink.any(axis=1)), np.flatnonzero(ink.any(axis=0))
    if not rows.size:
        return None
    gaps = rows[0], columns[0], ink.shape[0] - rows[-1], ink.shape[1] - columns[-1]
    if min(gaps) < CLEAR_INCHES * dpi or _has_far_parts(figure, area, ink.shape):
        return None
    border = round(BORDER_INCHES * dpi)
    top, left = rows[0] - border, columns[0] - border
    return Image.fromarray(pixels[top : rows[-1] + border, left : columns[-1] + border])


def _has_far_parts(figure: Figure, area: Bbox, shape: tuple[int, ...]) -> bool:
    """Whether a legend, a text or a panel was put beyond the margin, leaving no ink in it."""
    legends = [*figure.legends, *filter(None, (axes.get_legend() for axes in figure.axes))]
    drawn = Bbox.from_bounds(0, 0, shape[1], shape[0])
    # A legend's frame stays where it was drawn. Asking the legend would place it all over again.
    if not all(drawn.overlaps(legend.get_frame().get_bbox()) for legend in legends):
        return True
    parts = [*figure.axes, *figure.texts, *(text for axes in figure.axes for text in axes.texts)]
    reach = area.transformed(figure.dpi_scale_trans)
    return not all(reach.overlaps(part.get_window_extent()) for part in parts)
