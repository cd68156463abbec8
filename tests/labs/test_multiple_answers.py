"""Right answers by many methods, and the named mistakes, as students would write them."""

import pytest

from tests.support.labs import (
    assert_accepted,
    assert_named,
    bench_for,
    demo_answers,
    hints,
    mistakes,
    numbered,
)


@pytest.fixture(scope="module")
def bench():
    return bench_for("multiple")


SM = "import statsmodels.api as sm\n"
SKLEARN = "from sklearn.linear_model import LinearRegression\n"
BOTH = "babies[['Gestation', 'smoker']]"
B = "b = adjusted.params\n"
WEEKS = "weeks_gap = smokers.Gestation.mean() - nonsmokers.Gestation.mean()\n"
LABELS = "\nplt.xlabel('Age in years'); plt.ylabel('Weight (lbs)')"


def on_babies(formula):
    return f"smf.ols('{formula}', babies).fit()"


def on_births(predictors):
    return f"smf.ols('totalwgt_lb ~ {predictors}', births).fit()"


def two_babies(weight):
    return B + f"weight_smoker, weight_nonsmoker = ({weight} for s in (1, 0))"


def first_gaps(gap):
    return (
        "first, later = births[births.birthord == 1], births[births.birthord > 1]\n"
        f"first_gap, age_gap = ({gap} for c in ('totalwgt_lb', 'age'))"
    )


def curve(height, ages="np.arange(11, 45)"):
    return f"a = {ages}\nplt.plot(a, {height})" + LABELS


def critic(predictors, pounds=10):
    fit = on_babies(f"Birthweight ~ {predictors}")
    return f"b = {fit}.params\nsmoker_full, per_10lb = b['smoker'], {pounds} * b['mppwt']"


VARIANTS = [
    ("gap", "gap = babies.groupby('smoker').Birthweight.mean().diff().dropna()"),
    ("gap", "gap = round(np.polyfit(babies.smoker, babies.Birthweight, 1)[0], 2)"),
    (
        "smoker-alone",
        SM + "alone = sm.OLS(babies.Birthweight, sm.add_constant(babies.smoker)).fit()",
    ),
    ("smoker-adjusted", "adjusted = " + on_babies("Birthweight ~ Gestation + C(smoker)")),
    ("smoker-adjusted", "adjusted = smf.glm('Birthweight ~ smoker + Gestation', babies).fit()"),
    ("smoker-adjusted", SKLEARN + f"adjusted = LinearRegression().fit({BOTH}, babies.Birthweight)"),
    (
        "smoker-adjusted",
        SM + f"adjusted = sm.OLS(babies.Birthweight.values, sm.add_constant({BOTH}.values)).fit()",
    ),
    ("two-babies", two_babies("adjusted.predict({'smoker': [s], 'Gestation': [40]})")),
    ("two-babies", two_babies("b.round(4) @ [1, s, 40]")),
    ("shift", WEEKS + "carried = gap - adjusted.params['smoker']"),
    ("shift", WEEKS + "carried = round(weeks_gap, 4) * round(adjusted.params['Gestation'], 4)"),
    ("first-alone", first_gaps("first[c].mean() - later[c].mean()")),
    ("first-age", "with_age = " + on_births("age + I(birthord == 1)")),
    (
        "first-curved",
        SKLEARN + "table = births.assign(square=births.age * births.age)\n"
        "m = LinearRegression().fit(table[['first', 'age', 'square']], table.totalwgt_lb)\n"
        "b0, (b_first, b_age, b_age2) = m.intercept_, m.coef_",
    ),
    (
        "first-curved",
        f"b0, b_first, b_age, b_age2 = {on_births('first + age + np.square(age)')}.params.round(6)",
    ),
    ("age-curve", curve("np.polyval([b_age2, b_age, b0], a)")),
    ("age-curve", curve("b0 + b_age * a + b_age2 * a**2", "np.linspace(0, 60)")),
    ("age-curve", curve("b0 + b_age * a + b_age2 * a**2", "np.linspace(15, 45)")),
    ("age-curve", curve("curved.fittedvalues[a.index], '.'", "births.age[births['first'] == 0]")),
    (
        "age-curve",
        "plt.scatter(births.age, births.totalwgt_lb)\n" + curve("b0 + b_age * a + b_age2 * a**2"),
    ),
    ("peak", "a = np.linspace(10, 50, 4001)\npeak_age = a[np.argmax(b_age * a + b_age2 * a**2)]"),
    ("peak", "peak_age = -round(b_age, 6) / (2 * round(b_age2, 6))"),
    ("interval", "ci_lo, ci_hi = b_first + np.array([-1.96, 1.96]) * curved.bse['first']"),
    ("interval", "ci_lo, ci_hi = curved.conf_int().loc['first'].round(3)"),
    ("critic", critic("mppwt + Gestation + smoker")),
    (
        "critic",
        f"b = {on_babies('Birthweight ~ smoker + Gestation + I(mppwt / 10)')}.params\n"
        "smoker_full, per_10lb = b.iloc[1], b.iloc[3]",
    ),
    ("critic", critic("smoker + Gestation + mppwt").replace(".params", ".params.round(4)")),
    *demo_answers("multiple", "variant"),
]

# The task, the student's code, the mistake that it is named as, and the share of the marks left.
MISTAKES = [
    (
        "gap",
        "gap = abs(smokers.Birthweight.mean() - nonsmokers.Birthweight.mean())",
        "groups reversed",
        0,
    ),
    (
        "gap",
        "gap = smokers.Birthweight.mean() - babies.Birthweight.mean()",
        "compared with everyone",
        0,
    ),
    ("gap", "gap = smokers.Birthweight.mean()", "one mean only", 0),
    ("smoker-alone", "alone = " + on_babies("smoker ~ Birthweight"), "formula reversed", 0),
    (
        "smoker-alone",
        SM + "alone = sm.OLS(babies.Birthweight, babies.smoker).fit()",
        "no intercept",
        0,
    ),
    ("smoker-adjusted", "adjusted = alone", "gestation left out", 0),
    ("smoker-adjusted", "adjusted = " + on_babies("Birthweight ~ Gestation"), "smoker left out", 0),
    (
        "smoker-adjusted",
        "adjusted = " + on_babies("Birthweight ~ smoker * Gestation"),
        "* for +",
        0,
    ),
    (
        "smoker-adjusted",
        SM + f"adjusted = sm.OLS(babies.Birthweight, {BOTH}).fit()",
        "no intercept",
        0,
    ),
    ("two-babies", two_babies("b @ [0, s, 40]"), "intercept left out", 0),
    ("two-babies", two_babies("b @ [1, 1 - s, 40]"), "the other baby", 0),
    ("two-babies", two_babies("alone.params @ [1, s]"), "earlier model", 0),
    (
        "shift",
        B + WEEKS + "weeks_gap *= -1\ncarried = b.Gestation * weeks_gap",
        "groups reversed",
        0,
    ),
    ("shift", B + WEEKS + "carried = b.smoker * weeks_gap", "wrong coefficient", 1 / 2),
    (
        "shift",
        WEEKS + f"carried = {on_babies('Birthweight ~ Gestation')}.params.Gestation * weeks_gap",
        "slope from another model",
        1 / 2,
    ),
    ("first-alone", first_gaps("later[c].mean() - first[c].mean()"), "groups reversed", 0),
    ("first-age", "with_age = " + on_births("first"), "age left out", 0),
    ("first-age", "with_age = " + on_births("age"), "first left out", 0),
    ("first-age", "with_age = " + on_births("birthord + age"), "birth order as a number", 0),
    ("first-age", "with_age = " + on_births("first + age - 1"), "no intercept", 0),
    (
        "first-curved",
        f"b0, b_first, b_age = {on_births('first + age + age**2')}.params",
        "square left out",
        0,
    ),
    (
        "first-curved",
        f"b0, b_first, b_age2 = {on_births('first + I(age**2)')}.params",
        "square in place of age",
        0,
    ),
    (
        "age-curve",
        curve("b0 + b_first + b_age * a + b_age2 * a**2"),
        "curve of first babies",
        1 / 2,
    ),
    ("age-curve", curve("b0 + b_age * a"), "square left out", 1 / 2),
    ("peak", "peak_age = b_age / (2 * b_age2)", "minus left out", 0),
    ("peak", "peak_age = -b_age / b_age2", "2 left out", 0),
    ("peak", "peak_age = -b_age / 2 * b_age2", "no brackets", 0),
    ("peak", "peak_age = -b_age2 / (2 * b_age)", "coefficients swapped", 0),
    ("interval", "ci_lo, ci_hi = with_age.conf_int().loc['first']", "square left out", 0),
    ("interval", "ci_lo, ci_hi = curved.conf_int().loc['age']", "another row", 0),
    ("interval", "ci_lo, ci_hi = curved.conf_int(0.1).loc['first']", "90% interval", 0),
    ("interval", "ci_hi, ci_lo = curved.conf_int().loc['first']", "ends swapped", 0),
    ("critic", critic("smoker + Gestation + mppwt", pounds=1), "per pound", 1 / 2),
    ("critic", critic("smoker + mppwt"), "gestation left out", 0),
    (
        "critic",
        critic("smoker + Gestation + mppwt") + "\nsmoker_full = adjusted.params['smoker']",
        "earlier model",
        1 / 2,
    ),
]


@pytest.mark.parametrize(("task", "code"), numbered(VARIANTS))
def test_any_right_method_earns_the_marks(bench, task, code):
    assert_accepted(bench, task, code)


@pytest.mark.parametrize(("task", "code", "name", "left"), numbered(MISTAKES))
def test_a_slip_is_named_and_costs_its_share(bench, task, code, name, left):
    assert_named(bench.judge(task, code), name, left)


@pytest.mark.parametrize(("task", "code"), demo_answers("multiple", "slip"))
def test_the_demo_slips_are_named_mistakes(bench, task, code):
    assert mistakes(bench.judge(task, code))


def test_hints(bench, snapshot):
    assert hints(bench) == snapshot
