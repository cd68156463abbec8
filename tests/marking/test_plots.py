"""Plots are marked by what they show."""

import numpy as np
import pandas as pd
import pytest
import seaborn as sns

from course.tasks import Curve, Histogram, Labels, Line, Plot, Points

RNG = np.random.default_rng(5)
X = RNG.integers(17, 24, 600).astype(float)
Y = (0.8 * X - 9 + RNG.normal(0, 0.9, 600)).round(1)
B, A = np.polyfit(X, Y, 1)
TABLE = pd.DataFrame({"x": X, "y": Y, "group": RNG.choice(["a", "b"], 600)})
NAMES = {"x": X, "y": Y, "a": A, "b": B, "t": TABLE, "sns": sns, "rng": RNG}
UNITS = Labels(x=["in", "inches"], y=["lb", "pounds"])
pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.mark.parametrize(
    "code",
    [
        "plt.scatter(x, y); plt.show()",
        "plt.plot(x, y, 'o')",
        "plt.errorbar(x, y, yerr=0.1, fmt='.')",
        "t.plot.scatter('x', 'y')",
        "t.plot(x='x', y='y', style='.')",
        "sns.scatterplot(t, x='x', y='y', hue='group')",
        "sns.jointplot(t, x='x', y='y')",
        "sns.lmplot(t, x='x', y='y', ci=None)",
        "for _, part in t.groupby('group'): plt.scatter(part.x, part.y)",
        "plt.scatter(x, y); plt.scatter(x.mean(), y.mean())",
        "plt.scatter(x + rng.uniform(-0.45, 0.45, 600), y)",
        "plt.scatter(x + rng.normal(0, 0.15, 600), y)",
        "plt.hexbin(x, y, gridsize=25)",
        "t.boxplot('y', by='x')",
        "sns.boxplot(t, x='x', y='y')",
        "sns.stripplot(t, x='x', y='y')",
        "_, (left, right) = plt.subplots(1, 2); left.hist(y); right.scatter(x, y)",
        "plt.scatter(x, y); plt.show(); plt.hist(y)",
    ],
)
def test_the_right_points_in_any_style(judge, code):
    assert judge(Plot("p", [Points((X, Y))]), code, **NAMES)[0].outcome == "correct"


@pytest.mark.parametrize(
    ("code", "mistake"),
    [
        ("plt.scatter(y, x)", "swapped axes"),
        ("plt.plot(x, y)", "points joined up"),
        ("plt.scatter(x[:5], y[:5])", ""),
        ("plt.scatter(np.sort(x), np.sort(y))", ""),
        ("plt.scatter(x, rng.permutation(y))", ""),
        ("plt.scatter(x + 0.5, y)", ""),
        ("plt.scatter(x, a + b * x)", ""),
        ("plt.scatter(x, y * 0.4536)", ""),
        ("plt.hist(y)", ""),
        ("plt.figure()", ""),
    ],
)
def test_other_points_earn_nothing(judge, code, mistake):
    (verdict,) = judge(Plot("p", [Points((X, Y))]), code, **NAMES)
    assert (verdict.earns, verdict.mistake) == (False, mistake)


@pytest.mark.parametrize(
    ("code", "earns"),
    [
        ("plt.plot([17, 23], [a + 17 * b, a + 23 * b])", True),
        ("plt.plot(x, a + b * x)", True),
        ("plt.plot([0, 40], [a, a + 40 * b], 'k--')", True),
        ("plt.axline((0, a), slope=b)", True),
        ("plt.axline((20, a + 20 * b), (21, a + 21 * b))", True),
        ("sns.regplot(x=x, y=y, scatter=False, ci=None)", True),
        ("sns.lineplot(x=x, y=a + b * x)", True),
        ("plt.plot(x, round(a, 3) + round(b, 3) * x)", True),
        ("plt.plot(x, b + a * x)", False),
        ("plt.plot(x, a + 0.3 + b * x)", False),
        ("plt.plot([17, 18], [a + 17 * b, a + 18 * b])", False),
        ("plt.axline((0, 0), slope=1)", False),
        ("plt.axhline(y.mean())", False),
        ("plt.show(); plt.plot(x, a + b * x)", False),
        ("pass", False),
    ],
)
def test_the_line(judge, code, earns):
    plot = Plot("p", [Points((X, Y)), Line((A, B))])
    points, line = judge(plot, f"plt.scatter(x, y); {code}", **NAMES)
    assert (points.earns, line.earns) == (True, earns)


@pytest.mark.parametrize("zero", ["plt.axhline(0)", "plt.hlines(0, 17, 23)", "plt.plot(x, 0 * x)"])
def test_a_level_line(judge, zero):
    assert judge(Plot("p", [Line((0, 0))]), f"plt.scatter(x, y - 7); {zero}", **NAMES)[0].earns


@pytest.mark.parametrize(
    ("code", "mistake"),
    [
        ("plt.xlabel('Length (in)'); plt.ylabel('Weight (LB)')", ""),
        ("plt.gca().set(xlabel='Length in inches', ylabel='Weight in pounds')", ""),
        ("plt.gcf().supxlabel('length/in'); plt.gcf().supylabel('weight_lb')", ""),
        ("plt.xlabel('Length in cm'); plt.ylabel('Weight (lb)')", "no units"),
        ("plt.xlabel('Infant length'); plt.ylabel('Weight (lb)')", "no units"),
        ("plt.xlabel('Weight in lb'); plt.ylabel('Length (in)')", "labels swapped"),
        ("plt.xlabel('Length (in)')", "no labels"),
        ("plt.show(); plt.xlabel('Length (in)'); plt.ylabel('Weight (lb)')", "labels after show"),
        ("plt.xlabel = 'Length (in)'", "label assigned, not called"),
    ],
)
def test_labels_need_their_units(judge, code, mistake):
    (verdict,) = judge(Plot("p", [UNITS]), f"plt.scatter(x, y); {code}", **NAMES)
    assert (verdict.earns, verdict.mistake) == (not mistake, mistake)


def test_swapped_axes_are_one_slip(judge):
    code = "plt.scatter(y, x); plt.xlabel('Weight (lb)'); plt.ylabel('Length (in)')"
    verdicts = judge(Plot("p", [Points((X, Y)), UNITS]), code, **NAMES)
    assert [verdict.earns for verdict in verdicts] == [False, True]


@pytest.mark.parametrize(
    ("code", "earns"),
    [
        ("g = np.linspace(15, 25, 30); plt.plot(g, 1 / (1 + np.exp(20 - g)))", True),
        ("g = np.linspace(17, 23); plt.plot(g, 1 - 1 / (1 + np.exp(20 - g)))", False),
        ("g = np.linspace(17, 19); plt.plot(g, 1 / (1 + np.exp(20 - g)))", False),
        ("g = np.array([17, 23]); plt.plot(g, 1 / (1 + np.exp(20 - g)))", False),
    ],
)
def test_a_curve(judge, code, earns):
    grid = np.linspace(17, 23, 60)
    assert judge(Plot("p", [Curve((grid, 1 / (1 + np.exp(20 - grid))))]), code)[0].earns is earns


@pytest.mark.parametrize(
    ("code", "earns"),
    [
        ("plt.hist(y)", True),
        ("plt.hist(y, bins=60, density=True, histtype='step')", True),
        ("plt.stairs(*np.histogram(y, 20))", True),
        ("sns.histplot(y, element='step')", True),
        ("t.y.plot.hist()", True),
        ("plt.hist(y - y.mean())", False),
        ("plt.hist(x)", False),
    ],
)
def test_a_histogram(judge, code, earns):
    assert judge(Plot("p", [Histogram(Y)]), code, **NAMES)[0].earns is earns
