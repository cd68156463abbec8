"""What students read: help with exceptions, and the self-check in a real notebook."""

import nbformat
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from nbclient import NotebookClient

from course.grading.plain_tests import plain_points
from course.kernel import CellRun
from course.labcheck.errorhelp import explain
from tests.support.answers import mark, staged

TABLE = pd.DataFrame({"length": [17.0, 19, 22], "Birthweight": [5.8, 6.4, 9]})
FAILING = [
    "sxy / sxx",
    "lenght",
    "pd.read_csv",
    "(df.length.to_numpy() - 1) ^ 2",
    "df.length ^ 2",
    "2.5 ^ 2",
    "smf.ols('Birthweight ~ length', df).fit().params[0]",
    "df.length[-1]",
    "df['birthweight']",
    "df[['length', 'Birthweigth']]",
    "df.Length",
    "df['salary']",
    "smf.ols('Birthweight ~ Length', df)",
    "class plt: xlabel = 'in'\nplt.xlabel('Length (in)')",
    "sum = 0\nsum(df.length)",
    "df.length.mean * 2",
    "a, b = None",
    "float(np.ones(2))",
    "np.ones(2) + np.ones(3)",
    "df[df.length > 1 and df.length < 5]",
    "df.length.to_numpy()[0] = 1",
    "open('birthweight.cvs')",
    "x = (1 +",
    "x = 1\n  y = 2",
]


@pytest.mark.filterwarnings("ignore")
def test_common_exceptions_get_help(snapshot):
    helps = {}
    for code in FAILING:
        with pytest.raises(Exception) as caught:
            exec(code, {"df": TABLE, "np": np, "smf": smf})
        helps[code] = explain(caught.typename, str(caught.value), code, {"sxy": "Sums"}, TABLE)
    assert [code for code, advice in helps.items() if not advice] == []
    assert helps == snapshot


LOAD = "df = pd.read_csv('Birthweight.csv')\nx, y = df['length'], df['Birthweight']\n"
MEDIAN = LOAD + "mx, my = x.mean(), x.mean()"
SESSION = {
    "untouched": "check('means')",
    "wrong": MEDIAN + "\ncheck('means')",
    "right": "my = y.mean()\ncheck('means')",
    "rebind": "check = 3",
    "rebound": 'check("means")',
    "unknown": "check('maens')",
    "blind": "gest_b0, gest_b1, gest_r = -5, 0.3, 0.5\ncheck('gestation')",
    "error": "df['lenght']",
    "markup": "mx = '<script>'; strength = '<b>'; r = 0.1\ncheck('correlation')",
    "summary": "summary()",
    "validate": "import os; os.environ['NBGRADER_EXECUTION'] = 'validate'\ncheck('sums')",
}


@pytest.fixture(scope="module")
def shown():
    setup = "import pandas as pd\nfrom labcheck import check, start, summary\nstart()\nstart()"
    sources = {"setup": setup} | SESSION
    notebook = nbformat.v4.new_notebook(
        cells=list(map(nbformat.v4.new_code_cell, sources.values()))
    )
    folder = staged("birthweight", real=False).source("birthweight")
    NotebookClient(notebook, allow_errors=True, resources={"metadata": {"path": folder}}).execute()
    return {name: cell.outputs for name, cell in zip(sources, notebook.cells, strict=True)}


def text(outputs):
    return "\n".join(o.data["text/plain"] if "data" in o else o.get("ename", "") for o in outputs)


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ("setup", "stand-in data"),
        ("untouched", "not attempted yet"),
        ("wrong", "1 of 2 right so far"),
        ("right", "all correct"),
        ("rebound", "all correct"),
        ("unknown", "There is no task `maens`"),
        ("blind", "marked when you hand in"),
        ("error", "Did you mean `length`?"),
        ("summary", "The means: all correct"),
        ("validate", "CheckFailed"),
    ],
)
def test_the_self_check_answers_in_words(shown, step, words):
    assert words in text(shown[step])


def test_the_self_check_shows_a_students_text_as_text(shown):
    assert "&lt;b&gt;" in shown["markup"][0].data["text/html"]


def test_feedback_uses_the_self_checks_words(shown):
    results = mark("birthweight", {"means": MEDIAN, "sums": "df['lenght']"}, real=False)
    assert results["means"].verdicts[1].message in text(shown["wrong"])
    assert results["sums"].problems[0].endswith(text(shown["error"]).split("◆ ")[1])


@pytest.mark.parametrize(
    ("last_value", "points", "is_flagged"),
    [
        (None, 2, False),
        ("'done'", 2, False),
        ("1.5", 1.5, False),
        ("np.float64(0.0)", 0, False),
        ("False", 0, False),
        ("nan", 0, True),
        ("-1", 0, True),
        ("7", 2, True),
    ],
)
def test_a_plain_test_earns_the_number_that_it_ends_in(last_value, points, is_flagged):
    outputs = [nbformat.v4.new_output("execute_result", {"text/plain": last_value or ""})]
    earned, flag = plain_points(CellRun(outputs if last_value else [], 1, None), 2)
    assert (earned, bool(flag)) == (points, is_flagged)
