"""The chapter's figures, as literals, against `helpers` and against the executed notebook."""

import re

import numpy as np
import pytest

import helpers
from course.grading.marking import mark_notebook
from course.grading.paper import prepare
from helpers import nsfg
from helpers.survey import stratified_slope_error
from tests.support.answers import answered, staged

pytestmark = pytest.mark.real_data

# Each figure as published, then cleaned, to the digits that are known of it.
FIGURES = {
    "births": ("8995", "8950"),
    "alpha": ("-3.238608", "-3.311749"),
    "beta": ("0.273252", "0.274417"),
    "weight_39": ("7.4182", "7.3905"),
    "mean residual": ("0.000000", "0.000000"),
    "residual SD": ("1.2594", "1.1945"),
    "r2": ("0.197480", "0.216318"),
    "ci_lo": ("0.2597", "0.2615"),
    "ci_hi": ("0.2871", "0.2883"),
    "ci_1000 from": ("0.2592", "0.2617"),
    "ci_1000 to": ("0.2864", "0.2891"),
    "sd_preterm": ("1.60", "1.52"),
    "sd_term": ("1.21", "1.14"),
    "beta_weighted": ("0.27606", "0.27516"),
    "classical error": ("0.0058", "0.0055"),
    "design-based error": ("0.0083", "0.0085"),
    "over 12 lb": ("50", "12"),
}
# What each cell of the notebook prints, in order.
PRINTED = {
    "load": ["13593", "9148"],
    "filter": ["8995"],
    "line-reading": ["-3.2386", "0.2733"],
    "predict": ["39", "7.418"],
    "residuals-reading": ["0.0000", "1.2594", "1.4058"],
    "fit-report": ["-3.2386", "0.2733", "0.1975", "19.7"],
    "bootstrap-reading": ["0.2733", "95", "0.2597", "0.2871"],
    "spread": ["37", "1.60", "37", "1.21"],
    "bootstrap-1000": ["0.2592", "0.2864"],
    "weighted": ["0.2761"],
    "errors-reading": ["0.0058", "0.007", "0.0092"],
    "refit-reading": ["-3.2386", "-3.3117", "0.2733", "0.2744", "0.1975", "0.2163"],
}


def like(number, figure):
    return f"{number:z.{len(figure.partition('.')[2])}f}"


@pytest.mark.parametrize("column", [0, 1], ids=["as published", "cleaned"])
def test_helpers_give_the_figures(column):
    births = nsfg.usual_lengths(nsfg.load_births(as_published=column == 0))
    x, y, w = (births[name].to_numpy() for name in ("prglngth", "totalwgt_lb", "finalwgt"))
    line = helpers.fit_line(x, y)
    errors = helpers.residuals(x, y, *line)
    slopes = helpers.bootstrap_slopes(x, y, 2000, seed=42)
    found = [
        len(births),
        *line,
        line.predict(39),
        errors.mean(),
        errors.std(),
        helpers.r_squared(y, errors),
        *helpers.percentile_interval(slopes),
        *helpers.percentile_interval(slopes[:1000]),
        errors[x < 37].std(),
        errors[x >= 37].std(),
        helpers.fit_line(x, y, w).slope,
        helpers.line_inference(x, y).stderr,
        stratified_slope_error(x, y, w, births["secu_p"], births["sest"]),
        np.sum(y > 12),
    ]
    wanted = {name: pair[column] for name, pair in FIGURES.items()}
    assert {name: like(n, wanted[name]) for name, n in zip(wanted, found, strict=True)} == wanted


def test_the_notebook_prints_the_figures():
    workspace = staged("nsfg")
    notebook = answered(workspace.masters("nsfg")[0], {})
    mark_notebook(notebook, "nsfg", prepare(workspace, "nsfg"), workspace.settings)
    text = {
        cell.id: "".join(output.get("text", "") for output in cell.get("outputs", []))
        for cell in notebook.cells
    }
    for cell, figures in PRINTED.items():
        numbers = map(float, re.findall(r"-?\d+\.?\d*", text[cell]))
        assert [like(*pair) for pair in zip(numbers, figures, strict=True)] == figures, cell
    assert "45 births have a code" in text["audit"]
