"""Right answers by many methods, and the named mistakes, as students would write them."""

from textwrap import dedent

import pytest

from course.labcheck.verdicts import Outcome, fraction_earned
from tests.support.answers import Bench, staged
from tests.support.labs import (
    assert_accepted,
    bench_for,
    demo_answers,
    hints,
    mistakes,
    numbered,
)


@pytest.fixture(scope="module")
def bench():
    return bench_for("nsfg")


TOTAL = "live.birthwgt_lb + live.birthwgt_oz / 16"
WEEKS = "27 <= prglngth <= 44"
SM = "import statsmodels.api as sm\n"
SNS = "import seaborn as sns\n"
SKLEARN = "from sklearn.linear_model import LinearRegression\n"
W = "w = df['finalwgt'].to_numpy()\n"
FIT_LABELS = "\nplt.xlabel('Length (weeks)'); plt.ylabel('Weight (lbs)')"
RESIDUAL_LABELS = "\nplt.xlabel('Weeks'); plt.ylabel('Residual in pounds')"
LINE = "\nplt.plot([27, 44], [alpha + 27 * beta, alpha + 44 * beta])"


def births(total=TOTAL, keep=f"0 < totalwgt_lb < 20 and {WEEKS}"):
    return f"live['totalwgt_lb'] = {total}\ndf = live.query('{keep}')"


def line(*body, first=""):
    steps = "".join(f"    {step}\n" for step in body)
    return f"{first}def least_squares(x, y):\n{steps}alpha, beta = least_squares(x, y)"


def with_slope(slope, intercept="y.mean() - b * x.mean()"):
    return line("dx, dy = x - x.mean(), y - y.mean()", f"b = {slope}", f"return {intercept}, b")


def misses(result, call="compute_residuals(x, y, alpha, beta)"):
    return f"def compute_residuals(x, y, alpha, beta):\n    return {result}\nresiduals = {call}"


def explained(result="1 - e @ e / np.sum((y - y.mean()) ** 2)", call="r_squared(y, residuals)"):
    return f"def r_squared(y, e):\n    return {result}\nr2 = {call}"


def resampled(step="rows = np.random.choice(n, n)", slope="least_squares(x[rows], y[rows])[1]"):
    return dedent(f"""
        n, rng, boot_1000 = len(x), np.random.default_rng(5), []
        np.random.seed(5)
        for i in range(1000):
            {step}
            boot_1000.append({slope})
        ci_1000 = np.percentile(boot_1000, [2.5, 97.5])
    """)


def interval(ends):
    return f"boot_1000 = boot_slopes[1000:]\nci_1000 = {ends}"


def sds(of, preterm="x < 37"):
    return f"early = {preterm}\nsd_preterm, sd_term = ({of} for g in (early, ~early))"


def clustered(groups, weights="df.finalwgt"):
    return (
        f"fit = smf.wls('totalwgt_lb ~ prglngth', df, weights={weights})"
        f".fit(cov_type='cluster', cov_kwds={{'groups': {groups}}})\nse_clustered = fit.bse.iloc[1]"
    )


def refitted(table):
    return dedent(f"""
        kept = {table}
        fit = stats.linregress(kept.prglngth, kept.totalwgt_lb)
        alpha_clean, beta_clean, r2_clean = fit.intercept, fit.slope, fit.rvalue**2
    """)


VARIANTS = [
    ("filter", births()),
    ("filter", births() + "[['prglngth', 'totalwgt_lb']].dropna().reset_index(drop=True)"),
    ("filter", births() + ".sort_values('prglngth').set_index('caseid')"),
    ("filter", births(keep=f"totalwgt_lb < 20 and birthwgt_oz < 16 and {WEEKS}")),
    ("least-squares", with_slope("np.mean(dx * dy) / np.mean(dx**2)")),
    ("least-squares", with_slope("np.corrcoef(x, y)[0, 1] * y.std() / x.std()")),
    ("least-squares", with_slope("np.cov(x, y)[0, 1] / np.var(x, ddof=1)")),
    ("least-squares", with_slope("sum(p * q for p, q in zip(dx, dy)) / sum(p * p for p in dx)")),
    ("least-squares", line("fit = stats.linregress(x, y)", "return fit.intercept, fit.slope")),
    ("least-squares", line("return np.polyfit(x, y, 1)[::-1]")),
    ("least-squares", line("return np.linalg.lstsq(np.c_[np.ones(len(x)), x], y)[0]")),
    ("least-squares", line("return sm.OLS(y, sm.add_constant(x)).fit().params", first=SM)),
    ("least-squares", line("return smf.ols('y ~ x', {'x': x, 'y': y}).fit().params")),
    (
        "least-squares",
        line(
            "fit = LinearRegression().fit(x.reshape(-1, 1), y.reshape(-1, 1))",
            "return fit.intercept_, fit.coef_",
            first=SKLEARN,
        ),
    ),
    ("least-squares", with_slope("dx @ dy / (dx @ dx)") + "\nbeta = round(beta, 4)"),
    ("filter", births(f"({TOTAL}).round(2)")),
    ("predict", "weight_39 = round(alpha, 4) + round(beta, 4) * 39"),
    ("residuals", misses("y - alpha - beta * x", "y - round(alpha, 4) - round(beta, 4) * x")),
    ("predict", "weight_39 = np.polyval([beta, alpha], [39])"),
    ("predict", "weight_39 = round(y.mean() + beta * (39 - x.mean()), 2)"),
    ("fit-plot", "plt.plot(x, y, '.'); plt.plot(x, alpha + beta * x)" + FIT_LABELS),
    ("fit-plot", "plt.scatter(x, y); plt.axline((0, alpha), slope=beta)" + FIT_LABELS),
    ("fit-plot", "df.plot.scatter('prglngth', 'totalwgt_lb', alpha=0.1)" + LINE + FIT_LABELS),
    ("fit-plot", "plt.scatter(x + np.linspace(-0.4, 0.4, len(x)), y)" + LINE + FIT_LABELS),
    ("fit-plot", "plt.hexbin(x, y, gridsize=30)" + LINE + FIT_LABELS),
    ("fit-plot", SNS + "sns.regplot(x=x, y=y, ci=None)" + FIT_LABELS),
    ("residuals", misses("y - alpha - beta * x")),
    ("residuals", misses("[yi - (alpha + beta * xi) for xi, yi in zip(x, y)]")),
    ("residuals", misses("(y - np.polyval([beta, alpha], x)).reshape(-1, 1)")),
    (
        "residuals",
        misses(
            "y - (alpha + beta * x)", "compute_residuals(df.prglngth, df.totalwgt_lb, alpha, beta)"
        ),
    ),
    ("r-squared", explained("1 - np.var(e) / np.var(y)")),
    ("r-squared", explained("np.corrcoef(y, y - e)[0, 1] ** 2")),
    ("r-squared", explained(call="stats.linregress(x, y).rvalue ** 2")),
    ("r-squared", explained(call="smf.ols('totalwgt_lb ~ prglngth', df).fit().rsquared")),
    (
        "r-squared",
        SKLEARN + explained(call="LinearRegression().fit(x[:, None], y).score(x[:, None], y)"),
    ),
    ("residual-plot", "plt.plot(alpha + beta * x, residuals, 'k.')" + RESIDUAL_LABELS),
    ("residual-plot", SNS + "sns.residplot(x=x, y=y)" + RESIDUAL_LABELS),
    ("residual-plot", SNS + "sns.boxplot(x=x, y=residuals)" + RESIDUAL_LABELS),
    ("residual-plot", "plt.hexbin(x, residuals)" + RESIDUAL_LABELS),
    ("residual-plot", "plt.hist2d(x, residuals, bins=30)" + RESIDUAL_LABELS),
    ("residual-plot", SNS + "sns.histplot(x=x, y=residuals)" + RESIDUAL_LABELS),
    ("residual-plot", SNS + "sns.violinplot(x=x, y=residuals)" + RESIDUAL_LABELS),
    (
        "residual-plot",
        "plt.violinplot([residuals[x == w] for w in np.unique(x)], np.unique(x))" + RESIDUAL_LABELS,
    ),
    (
        "residual-plot",
        "plt.scatter(np.random.default_rng(0).normal(x, 0.15), residuals)" + RESIDUAL_LABELS,
    ),
    ("spread", sds("pd.Series(residuals)[g].std()")),
    ("spread", sds("np.std(residuals[g], ddof=2)", preterm="x <= 36")),
    ("spread", sds("round(residuals[g].std(), 2)")),
    ("bootstrap-1000", resampled("rows = rng.integers(0, n, n)")),
    ("bootstrap-1000", interval("tuple(np.quantile(boot_1000, [0.025, 0.975]).round(3))")),
    ("bootstrap-1000", interval("pd.Series(boot_1000).quantile([0.025, 0.975])")),
    ("bootstrap-1000", interval("[sorted(boot_1000)[24], sorted(boot_1000)[974]]")),
    (
        "bootstrap-1000",
        resampled(
            "new = df[['prglngth', 'totalwgt_lb']].sample(frac=1, replace=True, random_state=i)",
            "least_squares(*new.to_numpy().T)[1]",
        ),
    ),
    (
        "bootstrap-1000",
        "found = stats.bootstrap((x, y), lambda a, b: least_squares(a, b)[1], paired=True,"
        " n_resamples=1000, batch=50, method='percentile', random_state=1)\n"
        "boot_1000, ci_1000 = found.bootstrap_distribution, found.confidence_interval",
    ),
    (
        "weighted",
        SM + W + "beta_weighted = sm.WLS(y, sm.add_constant(x), weights=w).fit().params[1]",
    ),
    (
        "weighted",
        SM + W + "beta_weighted = sm.GLM(y, sm.add_constant(x), freq_weights=w).fit().params[1]",
    ),
    ("weighted", W + "beta_weighted = np.polyfit(x, y, 1, w=np.sqrt(w / w.sum()))[0]"),
    ("weighted", SKLEARN + W + "beta_weighted = LinearRegression().fit(x[:, None], y, w).coef_"),
    ("weighted", W + "c = np.cov(x, y, aweights=w)\nbeta_weighted = c[0, 1] / c[0, 0]"),
    (
        "weighted",
        W + "dx = x - np.average(x, weights=w)\n"
        "beta_weighted = np.average(dx * y, weights=w) / np.average(dx**2, weights=w)",
    ),
    (
        "weighted",
        W + "counts = np.random.default_rng(1).multinomial(len(x), w / w.sum(), size=1000)\n"
        "beta_weighted = np.mean([least_squares(x.repeat(c), y.repeat(c))[1] for c in counts])",
    ),
    ("clustered", clustered("df.groupby(['sest', 'secu_p']).ngroup()", "df.finalwgt / 1000")),
    (
        "clustered",
        W + "fit = smf.wls('totalwgt_lb ~ prglngth', df, weights=w).fit()\n"
        "dx = x - np.average(x, weights=w)\n"
        "z = (w * dx * fit.resid / (w @ dx**2)).groupby([df.sest, df.secu_p]).sum().unstack()\n"
        "se_clustered = np.sqrt(((z[1] - z[2]) ** 2).sum())",
    ),
    ("audit", "n_coded = len(df[df.birthwgt_oz > 15])"),
    ("audit", "n_coded = df['birthwgt_oz'].value_counts()[[99]]"),
    ("refit", refitted("df[df.birthwgt_oz != 99]")),
    ("refit", refitted("df.replace({'birthwgt_oz': {99: np.nan}}).dropna()")),
]

# The task, the student's code, the mistake that it is named as, and the share of the marks left.
MISTAKES = [
    ("filter", births(keep="0 < totalwgt_lb < 20"), "no week filter", 0),
    (
        "filter",
        births(keep="0 < totalwgt_lb < 20 and 27 < prglngth < 44"),
        "strict inequalities",
        0,
    ),
    ("filter", births(keep="0 < totalwgt_lb < 20 and 27 < prglngth <= 44"), "week 27 left out", 0),
    ("filter", births(keep="0 < totalwgt_lb < 20 and 27 <= prglngth < 44"), "week 44 left out", 0),
    ("filter", births(keep=WEEKS), "no weight filter", 0),
    ("filter", births("live.birthwgt_lb"), "pounds only", 0),
    ("filter", births("live.birthwgt_lb + live.birthwgt_oz"), "ounces as pounds", 0),
    ("filter", births("live.birthwgt_lb + live.birthwgt_oz / 10"), "ounces as tenths", 0),
    ("filter", births("(live.birthwgt_lb + live.birthwgt_oz) / 16"), "pounds divided too", 0),
    ("least-squares", line("return np.polyfit(y, x, 1)[::-1]"), "x and y swapped", 0),
    ("least-squares", line("return np.polyfit(x, y, 1)"), "slope first", 0),
    ("least-squares", with_slope("np.cov(x, y)[0, 1] / np.var(x)"), "mixed divisors", 0),
    ("least-squares", line("return 0, sm.OLS(y, x).fit().params[0]", first=SM), "no intercept", 0),
    ("least-squares", with_slope("dx @ dx / (dx @ dy)"), "slope upside down", 0),
    ("least-squares", with_slope("np.mean(dx * dy) / x.std()"), "divided by the SD", 0),
    (
        "least-squares",
        with_slope("dx @ dy / (dx @ dx)", "y.mean() + b * x.mean()"),
        "plus for minus",
        1 / 4,
    ),
    (
        "least-squares",
        with_slope("dx @ dy / (dx @ dx)", "x.mean() - b * y.mean()"),
        "means swapped",
        1 / 4,
    ),
    (
        "least-squares",
        line("return np.polyfit(df.prglngth, df.totalwgt_lb, 1)[::-1]"),
        "arguments ignored",
        1 / 2,
    ),
    ("predict", "weight_39 = round(alpha, 2) + round(beta, 2) * 39", "rounded coefficients", 0),
    ("predict", "weight_39 = beta * 39", "intercept left out", 0),
    ("predict", "weight_39 = alpha * 39 + beta", "slope and intercept swapped", 0),
    ("predict", "weight_39 = (alpha + beta) * 39", "brackets round the sum", 0),
    ("predict", "weight_39 = y[x == 39].mean()", "mean of the week", 0),
    (
        "fit-plot",
        "plt.scatter(x, y); plt.plot(x, beta * x)" + FIT_LABELS,
        "intercept left out",
        0.6,
    ),
    (
        "fit-plot",
        "plt.scatter(x, y); plt.plot(x, alpha * x + beta)" + FIT_LABELS,
        "slope and intercept swapped",
        0.6,
    ),
    ("fit-plot", "plt.scatter(x, y)" + LINE, "no labels", 0.8),
    ("residuals", misses("alpha + beta * x - y"), "sign reversed", 0),
    ("residuals", misses("y - alpha + beta * x"), "brackets left out", 0),
    ("residuals", misses("alpha + beta * x"), "fitted values", 0),
    ("residuals", misses("abs(y - alpha - beta * x)"), "absolute residuals", 0),
    ("residuals", misses("(y - alpha - beta * x) ** 2"), "squared residuals", 0),
    ("residuals", misses("y - np.polyval(np.polyfit(x, y, 1), x)"), "line refitted", 1 / 2),
    ("r-squared", explained(call="np.corrcoef(x, y)[0, 1]"), "r, not squared", 1 / 2),
    ("r-squared", explained("e @ e / np.sum((y - y.mean()) ** 2)"), "unexplained share", 0),
    ("r-squared", explained("1 - e @ e / np.sum(y**2)"), "SST not centred", 0),
    (
        "r-squared",
        explained("1 - e.sum() ** 2 / np.sum((y - y.mean()) ** 2)"),
        "residuals added first",
        0,
    ),
    ("r-squared", explained("1 - e.std() / y.std()"), "SDs, not squares", 0),
    ("r-squared", explained("1 - y.var() / e.var()"), "fraction upside down", 0),
    ("r-squared", explained("100 * (1 - e.var() / y.var())"), "a percentage", 0),
    ("r-squared", explained("df.prglngth.corr(df.totalwgt_lb) ** 2"), "arguments ignored", 1 / 2),
    ("r-squared", SM + explained(call="sm.OLS(y, x).fit().rsquared"), "no intercept", 1 / 2),
    (
        "residual-plot",
        "plt.scatter(y, residuals); plt.xlabel('Weight (lb)'); plt.ylabel('Residual (lb)')",
        "residuals against y",
        0.2,
    ),
    ("spread", sds("residuals[g].var()"), "variance", 0),
    ("spread", sds("residuals[g].max() - residuals[g].min()"), "range", 0),
    ("spread", sds("pd.Series(y[g]).std()"), "SD of the weights", 0),
    ("spread", sds("residuals[g].std()", preterm="x <= 37"), "week 37 misplaced", 0),
    ("spread", sds("residuals[g].std()", preterm="x >= 37"), "groups swapped", 0),
    ("spread", sds("residuals.std()"), "all the births", 0),
    (
        "bootstrap-1000",
        resampled("pass", "least_squares(rng.choice(x, n), rng.choice(y, n))[1]"),
        "resampled separately",
        0,
    ),
    (
        "bootstrap-1000",
        resampled("rows = rng.choice(n, n, replace=False)"),
        "every resample alike",
        0,
    ),
    (
        "bootstrap-1000",
        resampled("np.random.seed(42); rows = np.random.choice(n, n)"),
        "every resample alike",
        0,
    ),
    ("bootstrap-1000", resampled("rows = rng.choice(n, size=1000)"), "resamples too small", 0),
    (
        "bootstrap-1000",
        resampled("pass", "least_squares(x, alpha + beta * x + rng.choice(residuals, n))[1]"),
        "even spread assumed",
        0,
    ),
    (
        "bootstrap-1000",
        resampled(slope="least_squares(x[rows], y[rows])[0]"),
        "intercepts collected",
        0,
    ),
    ("bootstrap-1000", interval("np.percentile(boot_1000, [5, 95])"), "90% interval", 1 / 2),
    ("bootstrap-1000", interval("np.percentile(boot_1000, [25, 75])"), "middle half", 1 / 2),
    ("bootstrap-1000", interval("np.percentile(boot_1000, [2.5, 95])"), "unequal tails", 0.5),
    (
        "bootstrap-1000",
        interval("np.percentile(boot_1000, [0.025, 0.975])"),
        "fractions for percentiles",
        1 / 2,
    ),
    (
        "bootstrap-1000",
        interval("smf.ols('totalwgt_lb ~ prglngth', df).fit().conf_int().loc['prglngth']"),
        "classical interval",
        1 / 2,
    ),
    ("weighted", "beta_weighted = beta", "weights ignored", 0),
    ("weighted", W + "beta_weighted = np.polyfit(x, y, 1, w=w)[0]", "weights squared", 0),
    ("weighted", W + "beta_weighted = np.polyfit(x, y, 1, w=w**0.25)[0]", "root of the weights", 0),
    (
        "weighted",
        "beta_weighted = smf.wls('totalwgt_lb ~ prglngth', df, weights=1 / df.finalwgt)"
        ".fit().params['prglngth']",
        "weights inverted",
        0,
    ),
    (
        "weighted",
        W + "beta_weighted = least_squares(x, y * w / w.mean())[1]",
        "y times the weights",
        0,
    ),
    (
        "weighted",
        W + "beta_weighted = least_squares(x * w, y * w)[1]",
        "x and y times the weights",
        0,
    ),
    (
        "weighted",
        W
        + "dx, dy = x - x.mean(), y - y.mean()\nbeta_weighted = sum(w * dx * dy) / sum(w * dx**2)",
        "unweighted means",
        0,
    ),
    ("weighted", W + "beta_weighted = np.polyfit(x, y, 1, w=w**0.5)[1]", "the intercept", 0),
    ("weighted", W + "beta_weighted = np.polyfit(y, x, 1, w=w**0.5)[0]", "x and y swapped", 0),
    ("clustered", "se_clustered = model.fit().bse['prglngth']", "clusters ignored", 0),
    ("clustered", "se_clustered = stats.linregress(x, y).stderr", "classical error", 0),
    (
        "clustered",
        SM + W + "se_clustered = sm.GLM(y, sm.add_constant(x), freq_weights=w).fit().bse[1]",
        "frequency weights",
        0,
    ),
    ("clustered", clustered("df.secu_p"), "secu_p alone", 0),
    ("clustered", clustered("df.sest"), "sest alone", 0),
    ("clustered", clustered("df[['sest', 'secu_p']]"), "two-way clustering", 0),
    ("clustered", clustered("df.sest + df.secu_p"), "cluster numbers collide", 0),
    ("clustered", clustered("10 * df.sest + df.secu_p", weights="1.0"), "weights ignored", 0),
    ("audit", "n_coded = (live.birthwgt_oz == 99).sum()", "no week filter", 0),
    ("audit", "n_coded = (live.birthwgt_oz >= 97).sum()", "among all live births", 0),
    ("audit", "n_coded = (y > 12).sum()", "heavy babies counted", 0),
    ("audit", "n_coded = (df[y > 12].birthwgt_oz == 99).sum()", "only the heavy ones", 0),
    ("audit", "n_coded = (df.birthwgt_lb >= 97).sum()", "pounds searched", 0),
    ("audit", "n_coded = df.birthwgt_oz.max()", "the code itself", 0),
    ("audit", "n_coded = len(df.birthwgt_oz == 99)", "every row counted", 0),
    ("audit", "n_coded = (df.birthwgt_oz < 16).sum()", "sound births counted", 0),
    ("refit", refitted("df[df.birthwgt_lb < 97]"), "not cleaned", 0),
    ("refit", refitted("df[df.totalwgt_lb <= 12]"), "heavy babies dropped", 0),
    (
        "refit",
        refitted("df.assign(totalwgt_lb=df.birthwgt_lb + df.birthwgt_oz.replace(99, 0) / 16)"),
        "codes taken as zero",
        0,
    ),
    ("refit", refitted("live.query('birthwgt_oz < 16 and birthwgt_lb < 20')"), "no week filter", 0),
    ("refit", refitted("df[df.birthwgt_oz == 99]"), "faulty births kept", 0),
    (
        "refit",
        refitted("df[df.birthwgt_oz < 16]")
        + "beta_clean, alpha_clean = np.polyfit(kept.totalwgt_lb, kept.prglngth, 1)",
        "x and y swapped",
        1 / 3,
    ),
    (
        "refit",
        refitted("df[df.birthwgt_oz < 16]") + "r2_clean = r_squared(kept.totalwgt_lb, residuals)",
        "old residuals",
        2 / 3,
    ),
]


@pytest.mark.parametrize(("task", "code"), numbered(VARIANTS))
def test_any_right_method_earns_the_marks(bench, task, code):
    assert_accepted(bench, task, code)


@pytest.mark.parametrize(("task", "code", "name", "left"), numbered(MISTAKES))
def test_a_slip_is_named_and_costs_its_share(bench, task, code, name, left):
    verdicts = bench.judge(task, code)
    first = next(verdict for verdict in verdicts if not verdict.earns)
    assert (first.outcome, first.mistake) == (Outcome.MISTAKE, name), verdicts
    assert fraction_earned(verdicts) == pytest.approx(left)


@pytest.mark.parametrize("name", ["no week filter", "strict inequalities", "pounds only"])
def test_a_slope_from_the_wrong_births_points_back_at_them(bench, name):
    code = next(row[1] for row in MISTAKES if row[2] == name)
    arrays = "\nx, y = df.prglngth.to_numpy(), df.totalwgt_lb.to_numpy()\n"
    verdicts = bench.judge("least-squares", code + arrays + bench.solution("least-squares"))
    assert mistakes(verdicts) == {name}


PANELS = {
    "fit": "sns.regplot(data=df, x='prglngth', y='totalwgt_lb', ci=None)" + FIT_LABELS,
    "residuals": "plt.plot(x, residuals, ',')" + RESIDUAL_LABELS,
    "slopes": "pd.Series(boot_slopes).plot.hist(); plt.xlabel('lbs/week')",
    "bell": "sns.histplot(residuals, stat='density', bins=30); plt.xlabel('Error (lb)')\n"
    "t = np.linspace(-5, 5, 50); plt.plot(t, stats.norm.pdf(t, 0, residuals.std()))",
}


def panels(*drawings):
    return SNS + "\n".join(f"plt.subplot(2, 2, {n})\n{code}" for n, code in enumerate(drawings, 1))


def test_the_four_panels_may_come_in_any_order_and_style(bench):
    assert fraction_earned(bench.judge("figure", panels(*reversed(PANELS.values())))) == 1


@pytest.mark.parametrize("left_out", PANELS)
def test_each_panel_earns_a_quarter_and_none_earns_for_another(bench, left_out):
    drawn = (code for name, code in PANELS.items() if name != left_out)
    assert fraction_earned(bench.judge("figure", panels(*drawn))) == pytest.approx(3 / 4)


def test_each_slip_of_the_made_up_class_is_a_named_one(bench):
    unnamed = [
        task for task, code in demo_answers("nsfg", "slip") if not mistakes(bench.judge(task, code))
    ]
    assert unnamed == []


def test_hints(snapshot):
    assert hints(Bench("nsfg", staged("nsfg", real=False).source("nsfg"))) == snapshot


@pytest.mark.parametrize("drawn", ["y", "-residuals", "2 * residuals", "np.flip(residuals)"])
def test_violins_of_other_values_are_not_the_residuals(bench, drawn):
    code = SNS + f"sns.violinplot(x=x, y={drawn})" + RESIDUAL_LABELS
    assert not bench.judge("residual-plot", code)[0].earns
