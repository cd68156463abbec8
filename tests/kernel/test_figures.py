"""Figures reach feedback whole, whatever backend the student asked for."""

import base64
import io

import numpy as np
import pytest
from PIL import Image

SHAPES = {
    "plain": "plt.plot([1, 2]); plt.xlabel('x'); plt.title('title')",
    "short": "plt.figure(figsize=(5, 1.5)); plt.plot([1, 2]); plt.xlabel('falls below')",
    "legend beside": "plt.plot([1], label='long name ' * 4); plt.legend(loc=(1.02, 0.5))",
    "legend far off": "plt.plot([1], label='name'); plt.legend(loc=(1.8, 0.5))",
    "text far off": "plt.plot([1, 2]); plt.text(2, 1, 'far')",
    "long ticks": "plt.barh(['a rather long name for a bar'], [1]); plt.ylabel('y')",
    "constrained": "plt.subplots(2, 2, layout='constrained'); plt.suptitle('all')",
    "colour bar": "plt.colorbar(plt.imshow([[1, 2]]))",
    "dark": "plt.style.use('dark_background'); plt.plot([1, 2])",
    "saved clear": "plt.rcParams['savefig.transparent'] = True; plt.plot([1, 2])",
}


def pictures(run):
    encoded = [output.data["image/png"] for output in run.outputs if "data" in output]
    return [Image.open(io.BytesIO(base64.b64decode(png))) for png in encoded]


def ink(picture):
    """The size of what is drawn, and whether a border surrounds it."""
    pixels = np.asarray(picture.convert("RGBA"))
    rows, columns = np.nonzero((pixels != pixels[0, 0]).any(axis=2))
    inside = rows.min() > 0 and columns.min() > 0
    inside &= rows.max() < picture.height - 1 and columns.max() < picture.width - 1
    return (np.ptp(columns), np.ptp(rows)), inside


@pytest.mark.parametrize("source", SHAPES.values(), ids=SHAPES)
def test_a_figure_shows_all_that_jupyter_would(session, source):
    [ours] = pictures(session.run(source + ";"))
    stock = "from IPython.core.pylabtools import print_figure\n"
    stock += "png = print_figure(plt.gcf(), base64=True); display({'image/png': png}, raw=True)"
    [theirs] = pictures(session.run(f"{source}\n{stock}", figures=False))
    size, has_border = ink(ours)
    assert has_border
    assert size == pytest.approx(ink(theirs)[0], abs=3)


@pytest.mark.parametrize(
    "line",
    [
        *(f"%matplotlib {name}" for name in ("", "inline", "widget", "notebook", "qt", "tk")),
        "import matplotlib; matplotlib.use('TkAgg')",
        "%config InlineBackend.figure_format = 'svg'",
        "%config InlineBackend.figure_format = 'retina'",
    ],
)
def test_every_backend_shows_each_figure_once(session, line):
    assert len(pictures(session.run(f"{line}\nplt.plot([1]); plt.show(); plt.plot([2]);"))) == 2
    assert session.run("plt.plot([1]);", figures=False).outputs == []
    assert session.run("x = 1").outputs == []


def test_a_poster_is_shown_at_a_size_for_a_page(session):
    [picture] = pictures(session.run("plt.figure(figsize=(300, 200), dpi=300); plt.plot([1]);"))
    assert picture.width < 2000


def test_a_label_that_cannot_be_drawn_does_not_stop_the_cell(session):
    run = session.run(r"plt.title('$\\nonsense$'); plt.show(); print('on')")
    assert run.failure is None
    assert run.outputs[0].output_type == "error"
