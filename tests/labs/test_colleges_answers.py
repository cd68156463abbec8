"""Right methods and known slips in the colleges lab, as students would write them."""

import pytest

from course.labcheck.verdicts import Outcome, fraction_earned
from tests.support.labs import (
    TWIN_SEEDS,
    assert_accepted,
    bench_for,
    demo_answers,
    hints,
    mistakes,
    model_faults_on_twin,
    numbered,
)

IMPORTS = """
import math
import seaborn as sns
import statsmodels.api as sm
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, confusion_matrix
from sklearn.model_selection import LeaveOneOut, cross_val_predict
"""
COLUMNS = ["gmat", "gpa", "work_experience"]
FIT_TASKS = {1: "fit-gmat", 2: "fit-gpa", 3: "fit-all"}
P_TASKS = {1: "p-gmat", 2: "p-gpa", 3: "p-all"}


def for_model(number, code):
    """Fill in a template for the model with this many predictors."""
    used = COLUMNS[:number]
    terms = "".join(f' + b["{name}"] * row["{name}"]' for name in used)
    return code.format(
        reg=f"reg{number}",
        p=f"p{number}",
        formula=repr("admitted ~ " + " + ".join(used)),
        backwards=repr("admitted ~ " + " + ".join(reversed(used))),
        X=f"df_train[{used}]",
        y='df_train["admitted"]',
        new=f"df[{used}].tail(1)",
        z=f'b = reg{number}.params; row = df_test; z = b["Intercept"]{terms}',
        rounded_z=f'b = reg{number}.params.round(4); row = df_test; z = b["Intercept"]{terms}',
    )


RIGHT_FITS = [
    "{reg} = smf.logit({backwards}, df_train).fit(disp=0)",
    "{reg} = sm.Logit({y}, sm.add_constant({X})).fit()",
    "{reg} = sm.Logit({y}.values, sm.add_constant({X}.values, prepend=False)).fit()",
    "{reg} = smf.glm({formula}, df_train, family=sm.families.Binomial()).fit()",
    "{reg} = LogisticRegression(C=np.inf, max_iter=1000).fit({X}, {y})",
    "{reg} = LogisticRegression(C=1e9).fit({X}.to_numpy(), {y})",
]
RIGHT_PROBABILITIES = [
    "{z}; {p} = np.exp(z) / (1 + np.exp(z))",
    "{z}; {p} = 1 / (1 + math.exp(-z))",
    "{z}; {p} = round(expit(z), 3)",
    "{p} = {reg}.predict(df.tail(1))",
    "{p} = {reg}.predict(df.tail(1).reset_index())",
    "{p} = {reg}.predict(df_test).values",
    "{p} = LogisticRegression(C=np.inf).fit({X}, {y}).predict_proba({new})[0, 1]",
]
# Each: the mistake's name, a wrong fit, its prediction, and what that is for the three models.
PREDICT = "{p} = {reg}.predict(df.tail(1))"
WRONG_FITS = [
    (
        "fitted on all rows",
        "{reg} = smf.logit({formula}, df).fit()",
        PREDICT,
        "0.2835 0.0635 0.2022",
    ),
    (
        "split twice",
        "{reg} = smf.logit({formula}, df_train[:-1]).fit()",
        PREDICT,
        "0.3002 0.0740 0.3114",
    ),
    (
        "straight line",
        "{reg} = smf.ols({formula}, df_train).fit()",
        PREDICT,
        "0.3657 0.2396 0.4819",
    ),
    (
        "no intercept",
        "{reg} = sm.Logit({y}, {X}).fit()",
        "{p} = {reg}.predict({new})",
        "0.5431 0.2611 0.6151",
    ),
    (
        "default penalty",
        "{reg} = LogisticRegression().fit({X}, {y})",
        "{p} = {reg}.predict_proba({new})[0, 1]",
        "- 0.2009 0.5194",
    ),
]
WRONG_PROBABILITIES = [
    *((name, f"{fit}; {predict}", figures) for name, fit, predict, figures in WRONG_FITS),
    ("wrong row held out", "{p} = {reg}.predict(df_train.tail(1))", "0.7465 0.9039 0.9345"),
    ("log-odds", "{z}; {p} = z", "-0.8227 -2.5686 -0.7846"),
    ("odds", "{z}; {p} = np.exp(z)", "0.4392 0.0766 0.4563"),
    ("chance of rejection", "{z}; {p} = 1 / (1 + np.exp(z))", "0.6948 0.9288 0.6867"),
    (
        "denominator without brackets",
        "{z}; {p} = np.exp(z) / 1 + np.exp(z)",
        "0.8785 0.1533 0.9126",
    ),
    ("intercept left out", '{z}; {p} = expit(z - b["Intercept"])', "1 1 1"),
    (
        "decision, not probability",
        "{p} = LogisticRegression(C=np.inf).fit({X}, {y}).predict({new})",
        "0 0 0",
    ),
    ("stale coefficients", "p1 = expit(-9.331645569620253 + 0.8327707454289733 * 620)", "1 - -"),
    (
        "stale coefficients",
        'b0, b1 = reg1.params; p2 = expit(b0 + b1 * 620 + reg2.params["gpa"] * 2.7)',
        "- 0.9999 -",
    ),
    (
        "stale coefficients",
        "p3 = expit([*reg2.params, reg3.params.iloc[3]] @ np.array([1, 620, 2.7, 5]))",
        "- - 0.9171",
    ),
    (
        "last term left out",
        "b = {reg}.params[:-1]; {p} = expit(b @ [1, 620, 2.7][: len(b)])",
        "- 0.000003 0.0032",
    ),
    ("coefficients swapped", "p3 = expit(reg3.params @ [1, 620, 5, 2.7])", "- - 0.9882"),
    ("earlier model", "{p} = reg1.predict(df_test)", "- 0.3052 -"),
    ("earlier model", "{p} = reg2.predict(df_test)", "- - 0.0712"),
]

SCATTER = 'plt.scatter(df_train.gmat, df_train.admitted); plt.xlabel("GMAT"); plt.ylabel("p")\n'
GRID = "b0, b1 = reg1.params; g = np.linspace(540, 780, 100); z = b0 + b1 * g\n"
SLOPE = "b0, b1 = reg1.params; odds_ratio_50 = np.exp(50 * b1); gmat_even = -b0 / b1\n"
LOOP = (
    "p_loo = []\nfor i in {rows}:\n    m = smf.logit('admitted ~ gmat', {table}).fit()\n    {keep}"
)
KEEP = "p_loo.append(m.predict(df.iloc[[i]]))"
SCORED = (
    "real, guess = df.admitted, np.array(p_loo) > 0.5\n"
    "accuracy = accuracy_score(real, guess); confusion = confusion_matrix(real, guess)\n"
)

VARIANTS = [
    ("load", 'df = pd.read_csv("./colleges.csv"); df["row"] = df.index; df.head()'),
    ("load", 'from pathlib import Path; df = pd.read_csv(Path.cwd() / "colleges.csv")'),
    (
        "curve",
        "df_train.plot.scatter('gmat', 'admitted').twinx()\n"
        "g = np.linspace(540, 780); plt.plot(g, reg1.predict({'gmat': g}))",
    ),
    ("split", "df_train, df_test = df[:-1], df[-1:]"),
    ("split", "df_train, df_test = df.iloc[:29], df.iloc[29]"),
    ("split", "df_train, df_test = df.head(29), df.tail(1).reset_index()"),
    ("split", "df_train, df_test = df.drop(29), df.loc[[29]]"),
    ("split", "df_test = df.iloc[-1]; df_train = df = df[:-1]"),
    *((FIT_TASKS[n], for_model(n, code)) for n in FIT_TASKS for code in RIGHT_FITS),
    *((P_TASKS[n], for_model(n, code)) for n in P_TASKS for code in RIGHT_PROBABILITIES),
    ("p-gmat", for_model(1, "p1 = LogisticRegression().fit({X}, {y}).predict_proba({new})[:, 1]")),
    ("curve", SCATTER + GRID + "plt.plot(g, np.exp(z) / (1 + np.exp(z)), 'r'); plt.show()"),
    ("curve", SCATTER + "s = df_train.sort_values('gmat'); plt.plot(s.gmat, reg1.predict(s))"),
    ("curve", SCATTER + "g = np.arange(200, 801); plt.plot(g, expit(-17.6764 + 0.0272 * g))"),
    ("curve", GRID + "ax = df.plot.scatter('gmat', 'admitted'); ax.plot(g, expit(z))"),
    (
        "curve",
        "sns.regplot(df_train, x='gmat', y='admitted', logistic=True, ci=None, y_jitter=.03)",
    ),
    (
        "curve",
        GRID + "sns.scatterplot(df_train, x='gmat', y='admitted', hue='admitted')\n"
        "sns.lineplot(x=g, y=expit(z)); plt.axhline(0.5)",
    ),
    ("odds", SLOPE + "odds_ratio_50 = round(np.exp(b1) ** 50, 2); gmat_even = round(gmat_even)"),
    (
        "odds",
        "p = reg1.predict({'gmat': [600, 650]}); o = p / (1 - p); odds_ratio_50 = o[1] / o[0]\n"
        "from scipy.optimize import brentq\n"
        "gmat_even = brentq(lambda g: reg1.predict({'gmat': [g]})[0] - 0.5, 500, 800)",
    ),
    ("odds", "odds_ratio_50 = np.exp(50 * 0.0272); gmat_even = 17.6764 / 0.0272"),
    (
        "odds",
        for_model(1, "m = LogisticRegression().fit({X}, {y})\n")
        + "odds_ratio_50 = np.exp(50 * m.coef_); gmat_even = -m.intercept_ / m.coef_",
    ),
    ("leave-one-out", LOOP.format(rows="range(30)", table="df[df.index != i]", keep=KEEP)),
    (
        "leave-one-out",
        "p_loo = cross_val_predict(LogisticRegression(), df[['gmat']], df.admitted,"
        " cv=LeaveOneOut(), method='predict_proba')[:, 1]",
    ),
    ("holdout", SCORED),
    ("holdout", SCORED + "confusion = pd.crosstab(real, guess, margins=True)"),
    (
        "curve",
        GRID + SCATTER.replace(".admitted", ".admitted * 100") + "plt.plot(g, 100 * expit(z))",
    ),
    ("holdout", SCORED + "accuracy = round(accuracy, 2); confusion = pd.crosstab(real, guess)"),
    (
        "holdout",
        SCORED + "accuracy = 100 * np.trace(confusion) / 30; confusion = confusion.tolist()",
    ),
]

# Each: the task, the code, the mistake's name, and the share of the marks that is left.
SLIPS = [
    ("load", 'df = pd.read_csv("colleges.csv").tail()', "kept the tail", 0),
    ("load", 'df = pd.read_csv("colleges.csv").head()', "kept the head", 0),
    ("split", "df_train, df_test = df.loc[:29], df.loc[29]", "fitted on all rows", 1 / 2),
    ("split", "df_train, df_test = df[:28], df.iloc[-1]", "split twice", 1 / 2),
    ("split", "df_train, df_test = df[1:], df.iloc[-1]", "first row dropped", 1 / 2),
    ("split", "df_train = df[:-1]; df_test = df_train.iloc[-1]", "wrong row held out", 1 / 2),
    ("split", "df_train, df_test = df[:-1], df.head(1)", "first row held out", 1 / 2),
    *(
        (FIT_TASKS[n], for_model(n, fit), name, 0)
        for name, fit, _, figures in WRONG_FITS
        for n, figure in enumerate(figures.split(), 1)
        if figure != "-"
    ),
    ("p-gmat", "p1 = 100 * reg1.predict(df_test)", "percentage", 0),
    ("p-gmat", "p1 = expit(reg1.predict(df_test))", "converted twice", 0),
    (
        "p-gpa",
        for_model(2, "p2 = LogisticRegression(C=np.inf).fit({X}, {y}).predict_proba({new})"),
        "both columns",
        0,
    ),
    ("fit-gpa", "reg2 = reg1", "GPA left out", 0),
    ("fit-gpa", "reg2 = smf.logit('admitted ~ gpa', df_train).fit()", "GMAT left out", 0),
    ("fit-all", "reg3 = reg2", "experience left out", 0),
    ("curve", SCATTER + GRID + "plt.plot(g, z)", "log-odds", 2 / 3),
    ("curve", SCATTER + GRID + "plt.plot(g, np.exp(z))", "odds", 2 / 3),
    ("curve", SCATTER + GRID + "plt.plot(g, expit(-z))", "chance of rejection", 2 / 3),
    (
        "curve",
        SCATTER + GRID + "plt.plot(g, np.exp(z) / 1 + np.exp(z))",
        "denominator without brackets",
        2 / 3,
    ),
    ("curve", "sns.regplot(df_train, x='gmat', y='admitted', ci=None)", "straight line", 2 / 3),
    (
        "curve",
        SCATTER + GRID + "plt.plot(g, sm.Logit(df_train.admitted, df_train.gmat).fit().predict(g))",
        "no intercept",
        2 / 3,
    ),
    (
        "curve",
        GRID + "plt.scatter(df_train.gmat, df_train.admitted); plt.plot(g, expit(z))",
        "no labels",
        2 / 3,
    ),
    ("odds", SLOPE + "odds_ratio_50 = np.exp(b1)", "one point", 1 / 2),
    ("odds", SLOPE + "odds_ratio_50 = 50 * np.exp(b1)", "factor times 50", 1 / 2),
    ("odds", SLOPE + "odds_ratio_50 = 50 * b1", "difference in log-odds", 1 / 2),
    ("odds", SLOPE + "odds_ratio_50 = np.exp(-50 * b1)", "ratio upside down", 1 / 2),
    ("odds", SLOPE + "odds_ratio_50 = np.exp(b0 + 50 * b1)", "intercept in the ratio", 1 / 2),
    ("odds", SLOPE + "gmat_even = b0 / b1", "sign lost", 1 / 2),
    ("odds", SLOPE + "gmat_even = -b1 / b0", "fraction upside down", 1 / 2),
    ("odds", SLOPE + "gmat_even = (0.5 - b0) / b1", "z set to a half", 1 / 2),
    ("odds", SLOPE.replace("reg1.params", "reg2.params[:2]"), "coefficients of reg2", 0),
    ("odds", SLOPE.replace("reg1.params", "reg3.params[:2]"), "coefficients of reg3", 0),
    ("odds", "reg1 = smf.logit('admitted ~ gmat', df).fit()\n" + SLOPE, "fitted on all rows", 0),
    (
        "leave-one-out",
        "p_loo = smf.logit('admitted ~ gmat', df).fit().predict()",
        "nobody left out",
        0,
    ),
    ("leave-one-out", "p_loo = reg1.predict(df)", "reg1 for everyone", 0),
    (
        "leave-one-out",
        LOOP.format(rows="range(29)", table="df_train.drop(i)", keep=KEEP),
        "training set only",
        0,
    ),
    (
        "leave-one-out",
        LOOP.format(rows="df.index", table="df.drop(i)", keep="p_loo = m.predict(df.loc[i])"),
        "only the last kept",
        0,
    ),
    ("holdout", SCORED + "accuracy = np.mean(real != guess)", "error rate", 3 / 5),
    ("holdout", SCORED + "accuracy = sum(real == guess)", "count, not share", 3 / 5),
    ("holdout", SCORED + "accuracy = np.mean(real == p_loo)", "probabilities compared", 3 / 5),
    ("holdout", SCORED + "confusion = pd.crosstab(guess, real)", "matrix transposed", 2 / 5),
    (
        "holdout",
        SCORED + "confusion = confusion_matrix(real, guess, labels=[1, 0])",
        "yes before no",
        2 / 5,
    ),
    ("holdout", SCORED + "confusion = pd.crosstab(real, ~guess)", "predictions reversed", 2 / 5),
    (
        "holdout",
        SCORED + "confusion = pd.crosstab(real, guess, normalize=True)",
        "shares, not counts",
        2 / 5,
    ),
]


@pytest.fixture(scope="module")
def bench():
    return bench_for("colleges")


@pytest.mark.parametrize(("task", "code"), numbered(VARIANTS))
def test_any_right_method_earns_the_marks(bench, task, code):
    assert_accepted(bench, task, IMPORTS + code)


@pytest.mark.parametrize(("task", "code", "mistake", "earned"), SLIPS)
def test_a_slip_is_named_and_costs_only_its_share(bench, task, code, mistake, earned):
    verdicts = bench.judge(task, IMPORTS + code)
    lost = {(verdict.outcome, verdict.mistake) for verdict in verdicts if not verdict.earns}
    assert lost == {(Outcome.MISTAKE, mistake)}, verdicts
    assert fraction_earned(verdicts) == pytest.approx(earned)


@pytest.mark.parametrize(("mistake", "code", "figures"), WRONG_PROBABILITIES)
def test_a_wrong_probability_is_named(bench, mistake, code, figures):
    for number, figure in enumerate(figures.split(), 1):
        if figure != "-":
            (verdict,) = bench.judge(P_TASKS[number], IMPORTS + for_model(number, code))
            assert (verdict.outcome, verdict.mistake) == (Outcome.MISTAKE, mistake)
            assert float(verdict.got) == pytest.approx(float(figure), abs=5.1e-5)


@pytest.mark.parametrize(("number", "figure"), [(1, 0.3074), (2, 0.0715), (3, 0.3101)])
def test_the_summarys_rounded_coefficients_are_accepted_with_a_note(bench, number, figure):
    (verdict,) = bench.judge(P_TASKS[number], for_model(number, "{rounded_z}; {p} = expit(z)"))
    assert verdict.outcome is Outcome.CORRECT
    assert "rounded coefficients" in verdict.message
    assert float(verdict.got) == pytest.approx(figure, abs=5e-5)


def test_the_default_penalty_is_forgiven_where_it_changes_nothing(bench):
    code = for_model(1, "reg1 = LogisticRegression().fit({X}, {y})")
    (verdict,) = bench.judge("fit-gmat", IMPORTS + code)
    assert verdict.outcome is Outcome.CORRECT
    assert "C=np.inf" in verdict.message


def test_the_made_up_class_slips_and_succeeds_where_it_should(bench):
    for kind, earns_all in (("slip", False), ("variant", True)):
        for task, code in demo_answers("colleges", kind):
            verdicts = bench.judge(task, code)
            assert (fraction_earned(verdicts) == 1) == earns_all, code
            assert bool(mistakes(verdicts)) != earns_all, code


@pytest.mark.parametrize("seed", TWIN_SEEDS)
def test_the_model_solution_is_right_on_any_twin(tmp_path, seed):
    assert model_faults_on_twin("colleges", seed, tmp_path) == {}


def test_hints(bench, snapshot):
    assert hints(bench) == snapshot
