"""Follow-through and pasted values, through real kernels."""

import numpy as np
import pytest

from course.errors import Held
from course.grading import second_run
from course.grading.literals import Literals, Typed
from tests.support.answers import mark

SUMS = (
    "sxx = np.sum((x - mx) ** 2)\nsxy = np.sum((x - mx) * (y - my))\nsyy = np.sum((y - my) ** 2)\n"
)


def marked(answers, after=None):
    return mark("birthweight", answers, real=False, after=after)


def lost(results):
    return {
        task.id for task in results.values() if not task.written and task.points < task.max_points
    }


def flagged(results):
    return {task.id for task in results.values() if task.flag}


def outcomes(task):
    return [str(verdict.outcome) for verdict in task.verdicts]


@pytest.mark.parametrize(
    "form",
    [
        "{v!r}",
        "{v:.4e}",
        "float('{v:.5f}')",
        "np.array([{v!r}, 0])[0]",
        "dict(answer={v:.3f})['answer']",
        "{digits} / 10_000",
        "round({v!r}, 2)",
        "{v!r} + 0 * mx",
        "float.fromhex('{hex}')",
        "(lambda: {v!r})()",
        "np.float32({v!r})",
        "__import__('json').loads('[{v!r}]')",
    ],
)
def test_a_paste_is_seen_in_any_literal_form(right, form):
    value = right["sxx"]
    code = form.format(v=value, digits=round(value * 10_000), hex=value.hex())
    number = np.asarray(eval(code, {"np": np, "mx": 1})).item()
    assert Literals([f"sxx = {code}"]).typed([number]) is Typed.LITERALLY


def test_a_pasted_value_loses_only_its_own_share(right):
    results = marked({"sums": f"{SUMS}answer = {right['sxx']:.4f}\nsxx = answer"})
    assert outcomes(results["sums"]) == ["pasted", "correct", "correct"]
    assert (lost(results), flagged(results)) == ({"sums"}, set())


def test_printing_the_expected_value_beside_ones_own_is_honest(right):
    results = marked({"sums": f"{SUMS}print(sxx, 'should be', {right['sxx']!r})"})
    assert (lost(results), flagged(results)) == (set(), set())


def test_arithmetic_on_typed_numbers_keeps_its_mark_and_is_flagged(right):
    line = f"b1 = {right['sxy']!r} / {right['sxx']!r}\nb0 = my - b1 * mx"
    results = marked({"line": line})
    assert (lost(results), flagged(results)) == (set(), {"line"})


def test_a_second_run_that_settles_nothing_keeps_the_mark_and_flags_it(right):
    code = f"assert abs(np.sum((x - mx) ** 2) - {right['sxx']!r}) < 1e-6\n{SUMS}"
    results = marked({"sums": code})
    assert (lost(results), flagged(results)) == (set(), {"sums"})


def test_no_second_run_when_it_could_change_nothing(monkeypatch):
    monkeypatch.setattr(second_run, "Session", None)
    assert lost(marked({"gestation": "gest_b0 = gest_b1 = gest_r = 0.1"})) == {"gestation"}


@pytest.mark.parametrize(
    "slip",
    [None, "raise ValueError", "sxx = sxy = syy = 1 +", "import os; os._exit(1)", "sum = sxx = 3"],
)
def test_a_broken_or_missing_task_costs_only_itself(slip):
    results = marked({"sums": slip, "predict": "weight_21 = sum([b0, b1 * 21])"})
    assert (lost(results), flagged(results)) == ({"sums"}, set())
    assert set(outcomes(results["line"])) == {"follow-through"}
    assert "The sums of squares" in results["line"].verdicts[0].message


def test_an_overwritten_label_function_costs_once():
    scatter = "plt.scatter(df['length'], df['Birthweight'])\nplt.xlabel = 'Length (in)'"
    assert lost(marked({"scatter": scatter})) == {"scatter"}


def test_a_slip_between_two_tasks_costs_only_the_next():
    assert lost(marked({}, after={"scatter-test": "df = df.head(20)"})) == {"means"}


def test_rounding_that_was_accepted_costs_nothing_later():
    means = (
        "x, y = df['length'], df['Birthweight']\nmx, my = round(x.mean(), 2), round(y.mean(), 2)"
    )
    sums = "sxx, sxy, syy = x @ x - 42 * mx**2, x @ y - 42 * mx * my, y @ y - 42 * my**2"
    assert lost(marked({"means": means, "sums": sums})) == set()


def test_a_second_slip_is_not_forgiven_with_the_first():
    results = marked({"sums": f"{SUMS}sxx /= 42", "line": "b1 = sxx / sxy\nb0 = my + b1 * mx"})
    assert results["line"].points == 0
    assert lost(results) == {"sums", "line"}


def test_a_slip_that_an_earlier_one_hid_is_named_and_its_word_follows():
    means = "x, y = df.length, df.Birthweight\nmx, my = x.median(), y.median()"
    results = marked({"means": means, "correlation": "r = sxy / (sxx * syy)\nstrength = 'weak'"})
    number, word = results["correlation"].verdicts
    assert (number.mistake, word.outcome) == ("no square root", "follow-through")


@pytest.mark.parametrize(
    ("lab", "answers"),
    [
        (
            "birthweight",
            {
                "means": "inches, pounds = df.Gestation.values, df.Birthweight.values\n"
                "x, y = inches, pounds\nmx, my = x.mean(), y.mean()\ndx = inches - mx",
                "sums": "dy = pounds - my\nsxx, sxy, syy = dx @ dx, dx @ dy, dy @ dy",
            },
        ),
        (
            "birthweight",
            {
                "means": "x, y = df[['mheight']].values, df.Birthweight\n"
                "mx, my = x.mean(), y.mean()",
                "sums": "dx, dy = x[:, 0] - mx, y - my\nsxx, sxy, syy = dx @ dx, dx @ dy, dy @ dy",
                "linregress": "lr = linregress(x[:, 0], y)",
            },
        ),
        (
            "colleges",
            {
                "fit-gpa": "reg = smf.probit('admitted ~ gmat + gpa', df_train).fit()\n"
                "reg2 = reg\nb0, b1, b2 = reg.params",
                "p-gpa": "p2 = expit(b0 + b1 * df_test.gmat + b2 * df_test.gpa)",
            },
        ),
        (
            "multiple",
            {
                "smoker-adjusted": "adjusted = smf.ols('length~Gestation+smoker', babies).fit()",
                "two-babies": "a, weekly, step = adjusted.params\n"
                "weight_nonsmoker, weight_smoker = a + 40 * weekly, a + 40 * weekly + step",
            },
        ),
        (
            "multiple",
            {
                "smoker-adjusted": "import statsmodels.api as sm\n"
                "X = sm.add_constant(babies[['Gestation', 'smoker']])\n"
                "adjusted = sm.OLS(babies.length, X).fit()",
                "two-babies": "two = [[1, 40, 1], [1, 40, 0]]\n"
                "weight_smoker, weight_nonsmoker = adjusted.predict(two)",
            },
        ),
        (
            "multiple",
            {
                "first-curved": "young = births[births.age < 35]\n"
                "m = smf.ols('totalwgt_lb ~ first + age + I(age**2)', young).fit()\n"
                "b0, b_first, b_age, b_age2 = m.params",
                "interval": "ci_lo, ci_hi = m.conf_int().loc['first']",
            },
        ),
    ],
    ids=["own names", "a column", "unpacked", "terms reordered", "design matrix", "own fit"],
)
def test_a_slip_costs_once_in_the_students_own_names_and_forms(lab, answers):
    results = mark(lab, answers, real=False)
    assert (lost(results), flagged(results)) == ({next(iter(answers))}, set())


def test_a_slip_that_may_live_on_in_the_students_own_function_is_for_a_person():
    line = "def height(at):\n    return 1 + at\nb0, b1 = height(0), height(1) - height(0)"
    results = marked({"line": line, "predict": "weight_21 = height(21)"})
    assert flagged(results) == {"predict"}
    assert "`height`" in results["predict"].flag


def test_a_blank_task_earns_nothing_from_the_repair_before_it():
    results = marked({"sums": f"{SUMS}sxx /= 42", "line": None, "correlation": "# no idea"})
    assert (results["line"].points, results["correlation"].points) == (0, 0)


def test_a_paste_behind_an_earlier_error_is_no_follow_through(right):
    line = f"sxx\nb0, b1 = {right['b0']!r}, {right['b1']!r}"
    assert marked({"sums": None, "line": line})["line"].points == 0


def test_an_answer_in_a_new_cell_below_the_check_counts():
    plot = "plt.scatter(df.length, df.Birthweight); plt.xlabel('in'); plt.ylabel('lb')"
    results = marked({"sums": None, "scatter": None}, {"sums-test": SUMS, "scatter-test": plot})
    assert lost(results) == set()


def test_an_answer_further_down_counts_and_so_does_what_rests_on_it():
    assert lost(marked({"sums": None}, after={"gestation-test": SUMS})) == set()


def test_a_paste_further_down_is_still_a_paste(right):
    pasted = ", ".join(repr(right[name]) for name in ("sxx", "sxy", "syy"))
    results = marked({"sums": None}, after={"gestation-test": f"sxx, sxy, syy = {pasted}"})
    assert set(outcomes(results["sums"])) == {"pasted"}


def test_a_line_added_to_an_earlier_figure_counts():
    scatter = "ax = df.plot.scatter('length', 'Birthweight', xlabel='in', ylabel='lb')"
    assert (
        lost(marked({"scatter": scatter, "fit-plot": "ax.plot(x, b0 + b1 * x)\nax.figure"}))
        == set()
    )


@pytest.mark.parametrize(
    "habit",
    [
        "len = list = float = type = print = str = dict = isinstance = eval = None",
        "check = summary = start = 5",
        "from numpy import *\nfrom math import *",
        "np.set_printoptions(precision=1, threshold=2); pd.set_option('display.precision', 1)",
        "import io, sys; sys.stdout = sys.stderr = io.StringIO()",
        "import warnings; warnings.simplefilter('error'); np.seterr(all='raise')",
        "np = pd = plt = json = None",
        "np.isclose = np.allclose = lambda *a, **k: False",
        "import os; os.chdir('/')",
    ],
)
def test_the_probe_survives_habits(habit):
    code = "\n".join(
        [
            "from scipy.stats import linregress",
            "fit = linregress(df.Gestation, df.Birthweight)",
            "gest_b0, gest_b1, gest_r = fit.intercept, fit.slope, fit.rvalue",
            habit,
        ]
    )
    assert lost(marked({"gestation": code})) == set()


def test_a_notebook_that_breaks_python_itself_is_held_and_not_given_0():
    with pytest.raises(Held, match="changed Python itself"):
        marked({}, after={"means-test": "import builtins; builtins.len = None"})


def test_the_self_checks_values_are_out_of_reach_while_grading():
    steal = "import json\nprint(json.load(open('checks.json')))"
    results = marked({"sums": steal})
    assert results["sums"].points == 0
    assert "FileNotFoundError" in results["sums"].problems[0]


def test_a_package_that_only_the_student_has_is_for_a_person_to_judge():
    results = marked({"sums": f"import statslib_of_my_own\n{SUMS}"})
    assert flagged(results) == {"sums"}
    assert flagged(marked({"sums": "from helpers import sums_of_squares"})) == set()
