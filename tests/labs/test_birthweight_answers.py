"""Right answers by many methods, and the named mistakes, as students would write them."""

import pytest

from course.labcheck.verdicts import Outcome, fraction_earned
from tests.support.labs import (
    assert_accepted,
    assert_named,
    bench_for,
    demo_answers,
    hints,
    numbered,
)


@pytest.fixture(scope="module")
def bench():
    return bench_for("birthweight")


SM = "import statsmodels.api as sm, statsmodels.formula.api as smf\n"
SNS = "import seaborn as sns\n"
SKLEARN = "from sklearn.linear_model import LinearRegression\n"
READ = "df = pd.read_csv('Birthweight.csv')\n"
LABELS = "\nplt.xlabel('Length (in)'); plt.ylabel('Weight (lb)')\nplt.show()"
DOTS = "plt.scatter(df.length, df.Birthweight)"
LINE = "\nplt.plot(x, b0 + b1 * x)"
PAY = "months, pay = salaries.iloc[:, 0], salaries.iloc[:, 1]\n"
POSITIVE = "salaries = salaries[salaries.iloc[:, 1] > 0]\n"
PAY_DOTS = PAY + "plt.scatter(months, pay)\n"
PAY_LINE = "plt.plot(months, salary_b0 + salary_b1 * months)"
PAY_LABELS = "\nplt.xlabel('Experience in months'); plt.ylabel('Salary (1000s)')"
MODERATE = "\nstrength = 'moderate'"


def labelled(across, up):
    return f"{DOTS}\nplt.xlabel({across!r}); plt.ylabel({up!r})"


def means(of, across="df.length", up="df.Birthweight"):
    return f"mx, my = ({of} for v in ({across}, {up}))"


def sums(of):
    return f"n = len(x)\nsxx, sxy, syy = ({of} for a, b in ((x, x), (x, y), (y, y)))"


def line(slope, intercept="my - b1 * mx"):
    return f"b1 = {slope}\nb0 = {intercept}"


def fitted(prefix, result):
    return f"{prefix}_b1, {prefix}_b0, {prefix}_r = {result}[:3]"


VARIANTS = [
    ("load", "df = pd.read_csv('./Birthweight.csv')\ndf"),
    ("load", "from pathlib import Path\ndf = pd.read_csv(Path.cwd() / 'Birthweight.csv')"),
    ("load", "df = pd.read_csv('Birthweight.csv', index_col='id')\ndf.head()"),
    ("load", READ + "df['kg'] = df.Birthweight * 0.454"),
    ("load", READ + "df = df.rename(columns=str.lower).sort_values('length')"),
    ("scatter", DOTS + LABELS),
    ("scatter", DOTS + "; plt.xlabel('LengthInches'); plt.ylabel('WeightLbs')"),
    ("scatter", "plt.plot(df.length, df.Birthweight, 'go')" + LABELS),
    ("scatter", "df.plot.scatter('length', 'Birthweight')" + LABELS),
    ("scatter", "df[::-1].plot(x='length', y='Birthweight', style='x')" + LABELS),
    ("scatter", SNS + "sns.scatterplot(df, x='length', y='Birthweight', hue='smoker')" + LABELS),
    ("scatter", "for _, g in df.groupby('smoker'): plt.scatter(g.length, g.Birthweight)" + LABELS),
    (
        "scatter",
        "_, (ax, other) = plt.subplots(1, 2)\nother.hist(df.length)\n"
        "ax.scatter(df.length, df.Birthweight); ax.set(xlabel='L / inch', ylabel='W / pound')",
    ),
    ("scatter", labelled("LENGTH IN INCHES", "WEIGHT IN POUNDS")),
    ("scatter", labelled("length, in", "weight [lbs]")),
    ("scatter", labelled("Length (in.) of baby", "Birthweight(lb)")),
    ("scatter", labelled('Length (")', "Weight (Ib)")),
    ("means", means("np.mean(v)")),
    ("means", means("v.mean()")),
    ("means", means("sum(v) / len(v)")),
    ("means", "import statistics\n" + means("statistics.mean(v)")),
    ("means", means("round(v.mean(), 2)")),
    ("means", means("np.array(v.mean())")),
    ("means", means("[v.mean()]")),
    ("means", means("v.to_frame().mean()")),
    ("means", means("v.to_frame().agg(['mean'])")),
    ("means", means("v.to_numpy('float32').mean()")),
    ("sums", sums("sum(a * b) - n * a.mean() * b.mean()")),
    ("sums", sums("sum((p - a.mean()) * (q - b.mean()) for p, q in zip(a, b))")),
    ("sums", sums("(a - a.mean()) @ (b - b.mean())")),
    ("sums", sums("(n - 1) * np.cov(a, b)[0, 1]")),
    ("sums", sums("np.sum((a - a.mean().round(2)) * (b - b.mean().round(2)))")),
    ("sums", "sxx, syy = 42 * np.var(x), 42 * np.var(y)\nsxy = 42 * np.cov(x, y, ddof=0)[0, 1]"),
    (
        "sums",
        "s = df.length\nsxx, syy = 41 * s.var(), 41 * df.Birthweight.var()\nsxy = (s - mx) @ y",
    ),
    ("line", line("np.corrcoef(x, y)[0, 1] * y.std() / x.std()")),
    ("line", line("round(sxy / sxx, 3)")),
    ("line", "b1, b0, *_ = linregress(x, y)"),
    ("line", "b1, b0 = np.polyfit(x, y, 1)"),
    ("line", "b0, b1 = np.polynomial.Polynomial.fit(x, y, 1).convert().coef"),
    ("line", "b0, b1 = np.linalg.lstsq(np.c_[np.ones(42), x], y, rcond=None)[0]"),
    ("line", SM + "b0, b1 = sm.OLS(y, sm.add_constant(x)).fit().params"),
    ("line", SM + "b0, b1 = smf.ols('Birthweight ~ length', df).fit().params"),
    ("line", SKLEARN + "m = LinearRegression().fit(x[:, None], y)\nb0, b1 = m.intercept_, m.coef_"),
    (
        "line",
        SKLEARN + "m = LinearRegression().fit(df[['length']], df[['Birthweight']])\n"
        "b0, b1 = m.intercept_, m.coef_",
    ),
    ("predict", "weight_21 = np.polyval([b1, b0], [21])"),
    ("predict", "weight_21 = round(my + b1 * (21 - mx), 2)"),
    ("predict", "weight_21 = round(b0, 4) + round(b1, 4) * 21"),
    ("predict", "weight_21 = round(b0, 3) + round(b1, 3) * 21"),
    ("correlation", "r = np.corrcoef(x, y)[0, 1]" + MODERATE),
    ("correlation", "r = df.length.corr(df.Birthweight)\nstrength = ' Moderate '"),
    ("correlation", "r = pearsonr(x, y)[0]\nstrength = 'a moderate correlation'"),
    ("correlation", "r = sxy / (sxx * syy) ** 0.5" + MODERATE),
    ("correlation", "r = b1 * np.sqrt(sxx / syy)" + MODERATE),
    ("linregress", "import scipy.stats\nlr = scipy.stats.linregress(df.length, df.Birthweight)"),
    ("linregress", "lr = linregress(y=list(y), x=list(x))"),
    ("fit-plot", DOTS + LINE + LABELS),
    ("fit-plot", "plt.plot([10, 30], [b0 + 10 * b1, b0 + 30 * b1], '--')\n" + DOTS + LABELS),
    ("fit-plot", "plt.plot(x, y, 'o', xvalues, yvalues, '-')" + LABELS),
    ("fit-plot", DOTS + "\nplt.axline((0, b0), slope=b1)" + LABELS),
    ("fit-plot", DOTS + "\nplt.axline((mx, my), (0, b0)); plt.axhline(my)" + LABELS),
    ("fit-plot", SNS + "sns.regplot(x=x, y=y, n_boot=20)" + LABELS),
    ("fit-plot", SNS + "sns.lmplot(df, x='length', y='Birthweight', n_boot=20)" + LABELS),
    (
        "fit-plot",
        SNS + "sns.scatterplot(df, x='length', y='Birthweight', hue='smoker')" + LINE + LABELS,
    ),
    ("salary", PAY + fitted("salary", "linregress(months, pay)")),
    (
        "salary",
        "df = pd.read_csv('Experience-Salary.csv', header=0, names=['e', 's'])\n"
        "salary_b1, salary_b0 = np.polyfit(df.e, df.s, 1)\nsalary_r = df.corr().iloc[0, 1]",
    ),
    ("salary", POSITIVE + PAY + fitted("salary", "linregress(months, pay)")),
    (
        "salary-plot",
        POSITIVE
        + PAY_DOTS
        + fitted("salary", "linregress(months, pay)")
        + "\n"
        + PAY_LINE
        + PAY_LABELS,
    ),
    ("salary-plot", PAY_DOTS + PAY_LINE + PAY_LABELS),
    ("salary-plot", PAY + "salaries.plot.scatter(0, 1)\n" + PAY_LINE),
    ("salary-plot", PAY_DOTS + PAY_LINE + "\nplt.xlabel('Months'); plt.ylabel('Pay (£1,000)')"),
    ("gestation", fitted("gest", "np.round(linregress(df.Gestation, df.Birthweight), 3)")),
    *demo_answers("birthweight", "variant"),
]

# The task, the student's code, the mistake that it is named as, and the share of the marks left.
MISTAKES = [
    ("load", READ + "df = df.head()", "five rows kept", 0),
    ("scatter", "df = df.head()\n" + DOTS + LABELS, "five rows kept", 1 / 2),
    ("scatter", "plt.scatter(df.Gestation, df.Birthweight)" + LABELS, "Gestation as x", 1 / 2),
    ("scatter", "plt.scatter(df.Birthweight, df.length)" + LABELS, "swapped axes", 1 / 2),
    ("scatter", "plt.plot(df.length, df.Birthweight)" + LABELS, "points joined up", 1 / 2),
    ("scatter", DOTS, "no labels", 1 / 2),
    ("scatter", labelled("Length", "Weight"), "no units", 1 / 2),
    ("scatter", labelled("Infant's length in cm", "Weight (lb)"), "no units", 1 / 2),
    ("scatter", DOTS + "\nplt.show()" + LABELS, "labels after show", 1 / 2),
    ("scatter", DOTS + "\nplt.xlabel = 'Length (in)'", "label assigned, not called", 1 / 2),
    ("means", "df = df.head()\n" + means("v.mean()"), "five rows kept", 0),
    ("means", means("v.mean()", "five_lengths", "five_weights"), "the made-up babies", 0),
    (
        "sums",
        "x, y = five_lengths, five_weights\n" + sums("(a - a.mean()) @ (b - b.mean())"),
        "the made-up babies",
        0,
    ),
    ("sums", sums("np.sum(a * b - n * a.mean() * b.mean())"), "shortcut inside the sum", 0),
    ("sums", "sxx, sxy = sum(x - mx**2), sum(x - mx * y - my)", "inner brackets left out", 0),
    ("means", means("np.median(v)"), "median", 0),
    ("means", means("v.sum()"), "total, not mean", 0),
    ("means", means("v.mean()", "df.Birthweight", "df.length"), "x and y swapped", 0),
    ("means", means("v.mean()", "df.mheight"), "mheight as x", 1 / 2),
    ("sums", sums("np.mean((a - a.mean()) * (b - b.mean()))"), "mean, not sum", 0),
    ("sums", sums("np.cov(a, b)[0, 1]"), "divided by n − 1", 0),
    ("sums", sums("pd.Series(a).cov(pd.Series(b))"), "divided by n − 1", 0),
    ("sums", sums("np.sum(a * b)"), "not centred", 0),
    ("sums", sums("np.sum(a * b) - a.mean() * b.mean()"), "shortcut without n", 0),
    ("sums", sums("sum(a - a.mean()) * sum(b - b.mean())"), "deviations added first", 0),
    ("sums", sums("np.sum((a - a.mean()) * 2)"), "deviations added first", 0),
    ("sums", sums("np.sum((a[:, None] - a.mean()) * (b - b.mean()))"), "deviations added first", 0),
    ("sums", "sxx = np.sum(x ^ 2) - 42 * mx**2", "^ for a power", 0),
    ("sums", sums("np.sum((a - mx) * (b - mx))"), "the other mean", 2 / 3),
    ("sums", sums("a @ b - n * a.mean().round(2) * b.mean().round(2)"), "rounded means", 0),
    ("sums", "x, y = y, x\n" + sums("n * np.cov(a, b, ddof=0)[0, 1]"), "x and y swapped", 1 / 3),
    ("line", "b1, b0 = np.polyfit(df.Gestation, y, 1)", "Gestation as x", 0),
    ("line", "b1, b0 = np.polyfit(df.headcircumference, y, 1)", "headcircumference as x", 0),
    ("line", "b1, b0 = np.polyfit(df.mheight, y, 1)", "mheight as x", 0),
    ("line", line("sxx / sxy"), "slope upside down", 0),
    ("line", "b1, b0 = np.polyfit(y, x, 1)", "x and y swapped", 0),
    ("line", line("np.cov(x, y)[0, 1] / np.var(x)"), "mixed divisors", 0),
    ("line", line("sxy / sxx", "my + b1 * mx"), "plus for minus", 1 / 2),
    ("line", line("sxy / sxx", "mx - b1 * my"), "means swapped", 1 / 2),
    ("line", line("sxy / sxx", "my - round(b1, 2) * mx"), "rounded slope", 1 / 2),
    ("line", "b0, b1 = np.polyfit(x, y, 1)", "slope and intercept swapped", 0),
    ("line", "b0, b1 = np.polynomial.Polynomial.fit(x, y, 1).coef", "rescaled polynomial", 0),
    ("line", SM + line("sm.OLS(y, x).fit().params[0]", "0"), "no intercept", 0),
    ("predict", "weight_21 = b1 * 21", "intercept left out", 0),
    ("predict", "weight_21 = b1 + b0 * 21", "slope and intercept swapped", 0),
    ("predict", "weight_21 = (b0 + b1) * 21", "brackets round the sum", 0),
    ("predict", "weight_21 = round(b0, 2) + round(b1, 2) * 21", "rounded line", 0),
    ("correlation", "r = sxy / (sxx * syy)" + MODERATE, "no square root", 1 / 2),
    ("correlation", "r = sxy / (sxx * syy) ** 1/2" + MODERATE, "halved, not rooted", 1 / 2),
    ("correlation", "r = sxy / sxx**0.5 * syy**0.5" + MODERATE, "one root multiplied", 1 / 2),
    ("correlation", "r = sxy / np.sqrt(sxx) * syy" + MODERATE, "root of sxx alone", 1 / 2),
    ("correlation", "r = sxy**2 / (sxx * syy)" + MODERATE, "r squared", 1 / 2),
    (
        "correlation",
        "r = np.cov(x, y)[0, 1] / (x.std() * y.std())" + MODERATE,
        "mixed divisors",
        1 / 2,
    ),
    (
        "correlation",
        SM + "r = sm.OLS(y, x).fit().rsquared ** 0.5" + MODERATE,
        "no intercept",
        1 / 2,
    ),
    ("linregress", "lr = linregress(y, x)", "x and y swapped", 1 / 3),
    ("linregress", "lr = linregress(df.Gestation, y)", "Gestation as x", 0),
    ("fit-plot", DOTS + "\nplt.plot(x, b1 * x)" + LABELS, "intercept left out", 2 / 3),
    (
        "fit-plot",
        DOTS + "\nplt.plot(x, b1 + b0 * x)" + LABELS,
        "slope and intercept swapped",
        2 / 3,
    ),
    ("salary", fitted("salary", "lr"), "old fit", 0),
    ("salary", PAY + fitted("salary", "linregress(pay, months)"), "x and y swapped", 1 / 3),
    ("salary-plot", PAY_DOTS + "plt.plot(months, b0 + b1 * months)" + PAY_LABELS, "old fit", 2 / 3),
    (
        "salary-plot",
        PAY_DOTS + "plt.plot(xvalues, salary_b0 + salary_b1 * xvalues)" + PAY_LABELS,
        "line too short",
        2 / 3,
    ),
    ("salary-plot", PAY + "plt.scatter(x, y)\n" + PAY_LINE + PAY_LABELS, "old points", 2 / 3),
    ("gestation", fitted("gest", "lr"), "old fit", 0),
    ("gestation", fitted("gest", "salary_fit"), "salary fit", 0),
    ("gestation", fitted("gest", "linregress(y, df.Gestation)"), "x and y swapped", 1 / 3),
]

# Wrong for no reason that the key names, or not even a number.
NONSENSE = [
    ("load", "df = pd.read_csv('Experience-Salary.csv')"),
    ("load", "df = 'Birthweight.csv'"),
    ("means", means("v.mean")),
    ("means", means("str(v.mean())")),
    ("means", means("v[:0].to_numpy()")),
    ("means", means("np.nan")),
    ("means", means("True")),
    ("means", means("v")),
    ("sums", sums("(a - a.mean()) * (b - b.mean())")),
    ("correlation", "r = np.corrcoef(x, y)\nstrength = 'not moderate'"),
    ("linregress", "lr = linregress"),
]


@pytest.mark.parametrize(("task", "code"), numbered(VARIANTS))
def test_any_right_method_earns_the_marks(bench, task, code):
    assert_accepted(bench, task, code)


@pytest.mark.parametrize(("task", "code", "name", "left"), numbered(MISTAKES))
def test_a_slip_is_named_and_costs_its_share(bench, task, code, name, left):
    assert_named(bench.judge(task, code), name, left)


@pytest.mark.parametrize(("task", "code"), NONSENSE)
def test_nonsense_is_wrong(bench, task, code):
    assert {verdict.outcome for verdict in bench.judge(task, code)} == {Outcome.WRONG}


@pytest.mark.parametrize(("task", "code"), demo_answers("birthweight", "slip"))
def test_the_demo_slips_lose_marks(bench, task, code):
    assert fraction_earned(bench.judge(task, code)) < 1


def test_hints(bench, snapshot):
    assert hints(bench) == snapshot
