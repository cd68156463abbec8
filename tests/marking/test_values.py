"""Any right method earns the marks, in whatever type it comes; nothing else does."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course.labcheck.closeness import is_rounding
from course.tasks import Alternative, Mistake, Model, Number, Numbers, Table, Word

RIGHT = 50.785714285714285
quick = settings(derandomize=True, max_examples=200, deadline=None, database=None)
sizes = st.floats(1e-4, 1e6) | st.floats(-1e6, -1e-4)


@pytest.mark.parametrize(
    "form",
    [
        "v",
        "np.float32(v)",
        "np.longdouble(v)",
        "np.array(v)",
        "np.array([[v]])",
        "np.array([v], dtype=object)",
        "np.ma.array([v])",
        "np.matrix(v)",
        "[v]",
        "(np.array([v]),)",
        "pd.Series({'length': v})",
        "{'length': v}",
        "{'length': v}.values()",
        "pd.Series([v], dtype='Float64')",
        "pd.DataFrame([[v]])",
        "__import__('decimal').Decimal(v)",
        "__import__('fractions').Fraction(v)",
        "round(v, 4)",
        "round(v, 1)",
    ],
)
@pytest.mark.filterwarnings("ignore:the matrix subclass")
def test_a_number_is_accepted_in_any_type(judge, form):
    assert judge(Number("a", RIGHT), f"a = {form}", v=RIGHT)[0].outcome == "correct"


@pytest.mark.parametrize(
    ("form", "words"),
    [
        ("[]", "empty"),
        ("np.array([])", "empty"),
        ("float('nan')", "NaN"),
        ("np.inf", "infinity"),
        ("pd.NA", "NaN"),
        ("True", "True or False"),
        ("np.array([True])", "True or False"),
        ("str(v)", "text"),
        ("pd.Series([v]).mean", "not been called"),
        ("[v, v]", "holds 2 numbers"),
        ("{v}", "`set`"),
        ("complex(v)", "`complex`"),
        ("round(v)", "rounded too far"),
        ("v * 1.001", "Not right"),
        ("-v", "Not right"),
        ("__import__('unittest.mock').mock.ANY", "`_ANY`"),
        ("type('Yes', (float,), {'__eq__': lambda *_: True})(3)", "Not right"),
    ],
)
def test_what_is_not_the_number_is_refused_with_its_reason(judge, form, words):
    (verdict,) = judge(Number("a", RIGHT), f"a = {form}", v=RIGHT)
    assert not verdict.earns
    assert words in verdict.message


def test_a_name_in_other_capitals_is_pointed_out(judge):
    assert "You have `Sxx`" in judge(Number("sxx", RIGHT), "Sxx = 1")[0].message


def test_a_count_must_be_exact(judge):
    assert judge(Number("n", 13593), "n = 13593.0")[0].earns
    assert not judge(Number("n", 13593), "n = 13594")[0].earns


def test_an_exact_slip_beats_a_rounding_that_is_further_off(judge):
    slope = Number("b", 0.273252, mistakes=[Mistake("mixed", 0.273272, "Look at ddof.")])
    assert judge(slope, "b = 0.273272")[0].mistake == "mixed"
    assert judge(slope, "b = 0.2733")[0].earns


def test_a_slip_that_gives_the_right_value_costs_nothing(judge):
    mean = Number("m", 19.96, mistakes=[Mistake("median", 20.0, "Use the mean.")])
    assert judge(mean, "m = round(19.96, 1)")[0].earns
    assert [slip.name for slip in mean.confusable_mistakes()] == ["median"]


def test_an_alternative_earns_the_marks_with_its_note(judge):
    (verdict,) = judge(Number("p", 0.3052, also=[Alternative(0.3074, "Rounded.")]), "p = 0.3074")
    assert (verdict.earns, verdict.approximate, verdict.message) == (True, True, "Right. Rounded.")


def test_a_blind_value_ships_nothing_that_tells_right_from_wrong(judge):
    blind = Number("a", RIGHT, mistakes=[Mistake("m", 7.5, "h")], between=(0, 99)).public(True)
    assert "50.78" not in repr(blind)
    assert "7.5" not in repr(blind)
    assert judge(blind, "a = 7.5")[0].message.endswith("Do not round it.")
    assert judge(blind, "a = 7.512")[0].message == judge(blind, f"a = {RIGHT}")[0].message
    assert judge(blind, "a = 100")[0].outcome == "wrong"


def test_unseen_inputs_stay_unseen(judge):
    call = Numbers("f(np.array([3.5, 9.25]))", [7.0, 18.5], unseen=True)
    assert call.public(False) is None
    assert judge(call, "def f(x): return 2 * x")[0].earns
    for code in ("def f(x): return x", "def f(x): raise ValueError(x)"):
        (verdict,) = judge(call, code)
        assert not verdict.earns
        assert "9.25" not in repr(verdict)


@pytest.mark.parametrize(
    ("typed", "earns"),
    [
        (" Moderate ", True),
        ("MODERATE.", True),
        ("a moderate correlation", True),
        ("not moderate", False),
        ("weak or moderate", False),
        ("strong", False),
    ],
)
def test_words_ignore_case_and_spaces(judge, typed, earns):
    word = Word("w", "moderate", choices=["weak", "moderate", "strong"])
    assert judge(word, f"w = {typed!r}")[0].earns is earns


TABLE = pd.DataFrame({"id": [7, 8, 9, 10], "a": [1.0, 2, 4, 9], "b": [0, 1, 1, 0]})


@pytest.mark.parametrize(
    ("form", "earns"),
    [
        ("t.set_index('id')", True),
        ("t.iloc[::-1]", True),
        ("t.assign(c='x').rename(columns=str.upper)", True),
        ("t.head(3)", False),
        ("t.assign(a=t.a + 1)", False),
        ("t.head", False),
    ],
)
def test_tables_are_judged_by_content(judge, form, earns):
    assert judge(Table("d", TABLE), f"d = {form}", t=TABLE)[0].earns is earns


@pytest.mark.parametrize(
    ("fit", "earns"),
    [
        ("smf.ols('y ~ v + u', t).fit()", True),
        ("smf.ols('y ~ Q(\"u\") + v', t).fit()", True),
        ("sm.OLS(t.y, sm.add_constant(t[['u', 'v']], prepend=False)).fit()", True),
        ("sm.OLS(t.y.values, sm.add_constant(t[['v', 'u']].values)).fit()", True),
        ("LinearRegression().fit(t[['v', 'u']], t.y)", True),
        ("LinearRegression(fit_intercept=False).fit(sm.add_constant(t[['u', 'v']]), t.y)", True),
        ("smf.ols('y ~ u + v', t.rename(columns={'u': 'v', 'v': 'u'})).fit()", False),
        ("make_pipeline(StandardScaler(), LinearRegression()).fit(t[['v', 'u']], t.y)", True),
        ("smf.ols('y ~ u', t).fit()", False),
        ("smf.ols('y ~ u + v', t)", False),
        ("smf.ols('y ~ u + v', t).fit().summary()", False),
        ("LinearRegression()", False),
        ("{'Intercept': 1, 'u': 2, 'v': -3}", False),
    ],
)
@pytest.mark.filterwarnings("ignore")
def test_models_are_read_by_term_name(judge, fit, earns):
    u, v = np.random.default_rng(1).normal(size=(2, 30))
    table = pd.DataFrame({"u": u, "v": v, "y": 1 + 2 * u - 3 * v})
    imports = (
        "import statsmodels.api as sm, statsmodels.formula.api as smf\n"
        "from sklearn.linear_model import LinearRegression\n"
        "from sklearn.pipeline import make_pipeline\n"
        "from sklearn.preprocessing import StandardScaler\n"
    )
    model = Model("m", {"Intercept": 1, "u": 2, "v": -3})
    assert judge(model, f"{imports}m = {fit}", t=table)[0].earns is earns


@quick
@given(sizes, st.integers(3, 10))
def test_three_or_more_significant_figures_are_always_fair(value, figures):
    assert Number("a", value).decide([float(f"{value:.{figures - 1}e}")]).earns


@quick
@given(sizes, st.floats(0.06, 10), st.sampled_from([-1, 1]))
def test_a_value_well_off_is_never_a_rounding(value, error, sign):
    assert not is_rounding(value * (1 + sign * error), value)


@pytest.mark.parametrize("right", [float("nan"), [], None])
def test_a_key_without_a_right_value_is_refused(right):
    with pytest.raises(ValueError, match="right value"):
        Numbers("a", right)
