"""The mark scheme of `birthweight`: each task's right values, named mistakes and hints."""

from pathlib import Path

import numpy as np
import pandas as pd

import helpers
from course.tasks import (
    Alternative,
    DataFile,
    Lab,
    Labels,
    Line,
    Mistake,
    Number,
    Plot,
    Points,
    Table,
    Value,
    Word,
)
from helpers.datasets import EXPERIENCE, SALARY

FIVE_MADE_UP = {"length": [16, 17, 18, 19, 20], "weight": [4.0, 6.5, 5.5, 6.5, 7.5]}


class Fit:
    """All that the lab works out from one pair of columns, under the notebook's names."""

    def __init__(self, table: pd.DataFrame, x: str, y: str) -> None:
        self.x, self.y, self.n = table[x].to_numpy(), table[y].to_numpy(), len(table)
        self.mx, self.my = self.x.mean(), self.y.mean()
        self.sxx, self.sxy, self.syy = helpers.sums_of_squares(self.x, self.y)
        self.b0, self.b1 = helpers.fit_line(self.x, self.y)
        self.r = helpers.correlation(self.x, self.y)
        self.swapped = helpers.fit_line(self.y, self.x)
        self.slope_through_zero = self.x @ self.y / (self.x @ self.x)


class Workings:
    def __init__(self, folder: Path) -> None:
        self.babies = pd.read_csv(folder / "Birthweight.csv")
        self.length = Fit(self.babies, "length", "Birthweight")
        self.gestation = Fit(self.babies, "Gestation", "Birthweight")
        salaries = pd.read_csv(folder / "Experience-Salary.csv")
        self.salary = Fit(salaries, EXPERIENCE, SALARY)
        self.positive_salary = Fit(salaries[salaries[SALARY] > 0], EXPERIENCE, SALARY)
        self.example = Fit(pd.DataFrame(FIVE_MADE_UP), "length", "weight")
        self.other_x = {
            column: Fit(self.babies, column, "Birthweight")
            for column in ("Gestation", "headcircumference", "mheight")
        }


lab = Lab(
    "birthweight",
    Workings,
    data=[
        DataFile(
            "Birthweight.csv", real=helpers.load_birthweight, simulate=helpers.simulate_birthweight
        ),
        DataFile(
            "Experience-Salary.csv", real=helpers.load_salary, simulate=helpers.simulate_salary
        ),
    ],
)

# Hints that several tasks share.
FIVE_ROWS = (
    "Only the first five babies are in this. `df.head()` is for looking: "
    "`df = df.head()` throws the other rows away. Load the file again."
)
MADE_UP = "This describes the five made-up babies. The task is about all the babies in `df`."
NEGATIVES = "You left out the negative salaries, which is fair."
WRONG_COLUMN = "This comes from another column. Which one holds the baby's length?"
SWAPPED = "The two columns have changed places. The one that you want to predict is y."
STILL_LENGTH = (
    "This still describes the babies' lengths. A name keeps its old value until you give it a "
    "new one, so fit again with this task's columns."
)
STILL_SALARY = "This still describes the salaries. Fit again with this task's columns."
UPSIDE_DOWN = "The slope's fraction is upside down. Its units should be y per x, not x per y."
MIXED_DIVISORS = (
    "Close, but two divisors are mixed: `np.cov` divides by n − 1, while `np.var` and `np.std` "
    "divide by n. The three sums need no divisor at all."
)
POLYFIT_ORDER = (
    "The slope and the intercept have changed places. "
    "Both `np.polyfit` and `linregress` give the slope first."
)
RESCALED = "`Polynomial.fit` rescales x. Call `.convert()` on it before you read `.coef`."
NO_INTERCEPT = (
    "This line is forced through (0, 0). Where is its intercept? "
    "`sm.OLS` fits one only if you add a constant column."
)
ROOT = "The square root goes over the whole product, so check your brackets."

BABY_UNITS = Labels(
    x=["in", "ins", "inch", "inches", '"'],
    y=["lb", "lbs", "pound", "pounds", "Ib", "Ibs"],  # in many fonts, l looks like I
)
SALARY_UNITS = Labels(
    x=["month", "months", "mo", "mths"],
    y=["thousand", "thousands", "k", "000", "000s", "1000", "1000s"],
)


def wrong_column(w: Workings, name: str) -> list[Mistake]:
    """What the value called `name` comes to when x is not the baby's length."""
    return [
        Mistake(f"{column} as x", getattr(fit, name), WRONG_COLUMN)
        for column, fit in w.other_x.items()
    ]


def made_up(w: Workings, name: str) -> Mistake:
    return Mistake("the made-up babies", getattr(w.example, name), MADE_UP)


def sum_slips(a: np.ndarray, b: np.ndarray) -> list[Mistake]:
    """The ways in which a sum of products of deviations goes wrong."""
    n, raw, right = len(a), a @ b, helpers.sums_of_squares(a, b).sxy
    return [
        Mistake(
            "mean, not sum",
            right / n,
            "That is the average of the terms. S is their total: it is not divided by n.",
        ),
        Mistake(
            "divided by n − 1",
            right / (n - 1),
            "That is S divided by n − 1, which is what `np.cov` and pandas' `.var()` give. "
            "S is the total, with no division.",
        ),
        Mistake("not centred", raw, "These are the raw values. Take away the mean first."),
        Mistake(
            "shortcut without n",
            raw - a.mean() * b.mean(),
            "Look again at the second form of the formula. What multiplies the means?",
        ),
        Mistake(
            "shortcut inside the sum",
            raw - n * n * a.mean() * b.mean(),
            "In the formula's second form, the means come off once, after `np.sum` has closed.",
        ),
        Mistake(
            "inner brackets left out",
            np.sum(a - a.mean() ** 2) if a is b else np.sum(a - a.mean() * b - b.mean()),
            "Python squares and multiplies before it subtracts. Put brackets round each deviation.",
        ),
        Mistake(
            "deviations added first",
            0,
            "Deviations always add up to zero. Square (`** 2`) or multiply them first, inside "
            "the brackets of `np.sum`. If you did, check that `x.shape` and `y.shape` are alike.",
        ),
        Mistake(
            "rounded means",
            raw - n * round(a.mean(), 2) * round(b.mean(), 2),
            "The second form of the formula magnifies any rounding of the means. "
            "Use `mx` and `my` with all their digits.",
        ),
    ]


def slope_slips(f: Fit) -> list[Mistake]:
    return [
        Mistake("slope upside down", f.sxx / f.sxy, UPSIDE_DOWN),
        Mistake("x and y swapped", f.swapped.slope, SWAPPED),
        Mistake("mixed divisors", f.b1 * f.n / (f.n - 1), MIXED_DIVISORS),
        Mistake("slope and intercept swapped", f.b0, POLYFIT_ORDER),
        Mistake("rescaled polynomial", f.b1 * np.ptp(f.x) / 2, RESCALED),
        Mistake("no intercept", f.slope_through_zero, NO_INTERCEPT),
    ]


def intercept_slips(f: Fit) -> list[Mistake]:
    through_the_means = "At x̄, the line must give ȳ."
    return [
        Mistake("slope upside down", f.my - f.sxx / f.sxy * f.mx, UPSIDE_DOWN),
        Mistake("x and y swapped", f.swapped.intercept, SWAPPED),
        Mistake("mixed divisors", f.my - f.b1 * f.n / (f.n - 1) * f.mx, MIXED_DIVISORS),
        Mistake("slope and intercept swapped", f.b1, POLYFIT_ORDER),
        Mistake("rescaled polynomial", f.b0 + f.b1 * (f.x.min() + f.x.max()) / 2, RESCALED),
        Mistake("no intercept", 0, NO_INTERCEPT),
        Mistake("plus for minus", f.my + f.b1 * f.mx, f"Check the sign. {through_the_means}"),
        Mistake("means swapped", f.mx - f.b1 * f.my, f"Which mean goes where? {through_the_means}"),
        Mistake(
            "rounded slope",
            f.my - round(f.b1, 2) * f.mx,
            "This comes from a rounded slope. Use the slope's name, which keeps all its digits.",
        ),
    ]


def correlation_slips(f: Fit) -> list[Mistake]:
    too_big = f"A correlation cannot be more than 1. {ROOT}"
    return [
        Mistake("no square root", f.sxy / (f.sxx * f.syy), "The square root is missing."),
        Mistake(
            "halved, not rooted",
            f.sxy / (f.sxx * f.syy) / 2,
            "Python reads `** 1/2` as 'to the power 1, then divide by 2'. Use `np.sqrt`.",
        ),
        Mistake("one root multiplied", f.sxy / np.sqrt(f.sxx) * np.sqrt(f.syy), too_big),
        Mistake("root of sxx alone", f.sxy / np.sqrt(f.sxx) * f.syy, too_big),
        Mistake("r squared", f.r**2, "That is r squared, often written R². We want r itself."),
        Mistake("mixed divisors", f.r * f.n / (f.n - 1), MIXED_DIVISORS),
        Mistake("no intercept", f.x @ f.y / np.sqrt((f.x @ f.x) * (f.y @ f.y)), NO_INTERCEPT),
    ]


@lab.task("load", "Load the data")
def load(w: Workings) -> list[Value]:
    needed = w.babies[["length", "Birthweight", "Gestation"]]
    return [
        Table(
            "df",
            needed,
            mistakes=[Mistake("five rows kept", needed.head(), FIVE_ROWS)],
            hint="`df` should hold the whole of Birthweight.csv, just as `pd.read_csv` reads it.",
        )
    ]


def baby_points(w: Workings) -> Points:
    x, y = w.length.x, w.length.y
    others = [Mistake(f"{name} as x", (f.x, y), WRONG_COLUMN) for name, f in w.other_x.items()]
    return Points(
        (x, y),
        mistakes=[Mistake("five rows kept", (x[:5], y[:5]), FIVE_ROWS), *others],
        hint="These are other points. Plot two whole columns of `df`: length across, weight up.",
    )


@lab.task("scatter", "Plot weight against length")
def scatter(w: Workings) -> list[Value]:
    return [Plot("the scatter plot", parts=[baby_points(w), BABY_UNITS])]


@lab.task("means", "The means")
def means(w: Workings) -> list[Value]:
    def slips(column: np.ndarray, other: np.ndarray) -> list[Mistake]:
        return [
            Mistake("five rows kept", column[:5].mean(), FIVE_ROWS),
            Mistake(
                "median", np.median(column), "That is the median. The bar stands for the mean."
            ),
            Mistake("total, not mean", column.sum(), "That is the total. A mean divides it by n."),
            Mistake("x and y swapped", other.mean(), SWAPPED),
        ]

    f = w.length
    return [
        Number(
            "mx",
            f.mx,
            mistakes=[*slips(f.x, f.y), made_up(w, "mx"), *wrong_column(w, "mx")],
            hint="Print `x`. It should hold the length of every baby in `df`.",
        ),
        Number(
            "my",
            f.my,
            mistakes=[*slips(f.y, f.x), made_up(w, "my")],
            hint="Print `y`. It should hold the weight of every baby in `df`.",
        ),
    ]


@lab.task("sums", "The sums of squares")
def sums(w: Workings) -> list[Value]:
    def caret(column: np.ndarray) -> Mistake:
        return Mistake(
            "^ for a power",
            np.sum(column.astype(int) ^ 2) - len(column) * column.mean() ** 2,
            "In Python `^` is not a power, though it runs on whole numbers. Write `** 2`.",
        )

    f = w.length
    other_mean = "Each column has a mean of its own. Which goes with `x`, and which with `y`?"
    in_steps = "Go in steps, and print each: the deviations, their squares or products, the sum."
    sxx_slips = [
        caret(f.x),
        Mistake("the other mean", np.sum((f.x - f.my) ** 2), other_mean),
        Mistake("x and y swapped", f.syy, SWAPPED),
        made_up(w, "sxx"),
        *wrong_column(w, "sxx"),
    ]
    sxy_slips = [made_up(w, "sxy"), *wrong_column(w, "sxy")]
    syy_slips = [
        Mistake("the other mean", np.sum((f.y - f.mx) ** 2), other_mean),
        Mistake("x and y swapped", f.sxx, SWAPPED),
        made_up(w, "syy"),
    ]
    return [
        Number("sxx", f.sxx, mistakes=sum_slips(f.x, f.x) + sxx_slips, hint=in_steps),
        Number("sxy", f.sxy, mistakes=sum_slips(f.x, f.y) + sxy_slips, hint=in_steps),
        Number("syy", f.syy, mistakes=sum_slips(f.y, f.y) + syy_slips, hint=in_steps),
    ]


@lab.task("line", "The slope and the intercept")
def line(w: Workings) -> list[Value]:
    f = w.length
    return [
        Number(
            "b1",
            f.b1,
            mistakes=slope_slips(f) + wrong_column(w, "b1"),
            hint="The slope is built from two of your sums. Did they pass their check?",
        ),
        Number(
            "b0",
            f.b0,
            also=[Alternative(f.my - round(f.b1, 3) * f.mx, "Next time, round only at the end.")],
            mistakes=intercept_slips(f) + wrong_column(w, "b0"),
            hint="The intercept is built from the slope and both means. Get those right first.",
        ),
    ]


@lab.task("predict", "Help the midwife", blind=True)
def predict(w: Workings) -> list[Value]:
    f = w.length
    slips = [
        Mistake("intercept left out", f.b1 * 21, "A prediction needs the intercept too."),
        Mistake(
            "slope and intercept swapped",
            f.b1 + f.b0 * 21,
            "It is the slope that multiplies the length.",
        ),
        Mistake(
            "brackets round the sum",
            (f.b0 + f.b1) * 21,
            "Only the slope is multiplied by the length. Check your brackets.",
        ),
        Mistake(
            "rounded line",
            round(f.b0, 2) + round(f.b1, 2) * 21,
            "This comes from a rounded line. The names `b0` and `b1` keep all their digits.",
        ),
        Mistake("x and y swapped", f.swapped.predict(21), SWAPPED, carried=True),
        Mistake("no intercept", f.slope_through_zero * 21, NO_INTERCEPT, carried=True),
    ]
    return [
        Number(
            "weight_21",
            f.b0 + f.b1 * 21,
            atol=0.011,  # leaves room for a line rounded to three decimal places
            between=(3, 13),
            mistakes=slips,
            hint="Put the baby's length in place of x in the equation of your line.",
        )
    ]


@lab.task("correlation", "The correlation")
def correlation(w: Workings) -> list[Value]:
    f = w.length
    return [
        Number(
            "r",
            f.r,
            mistakes=correlation_slips(f) + wrong_column(w, "r"),
            hint=f"`r` is built from all three sums. {ROOT}",
        ),
        Word(
            "strength",
            helpers.strength(f.r),
            choices=["weak", "moderate", "strong"],
            describes="r",
            bands={"weak": 0.4, "moderate": 0.7, "strong": np.inf},
            hint="Compare `r` with the table, without rounding it first.",
        ),
    ]


@lab.task("linregress", "Let SciPy do it")
def linregress(w: Workings) -> list[Value]:
    f = w.length
    hint = "`lr` should be the whole result of `linregress`, given the lengths and the weights."
    swapped = "`linregress` takes the column that you know first, then the one to predict."
    slope = [Mistake("x and y swapped", f.swapped.slope, swapped)]
    intercept = [Mistake("x and y swapped", f.swapped.intercept, swapped)]
    return [
        Number("lr.slope", f.b1, mistakes=slope + wrong_column(w, "b1"), hint=hint),
        Number("lr.intercept", f.b0, mistakes=intercept + wrong_column(w, "b0"), hint=hint),
        Number("lr.rvalue", f.r, mistakes=wrong_column(w, "r"), hint=hint),
    ]


def line_slips(f: Fit) -> list[Mistake]:
    return [
        Mistake("slope and intercept swapped", (f.b1, f.b0), "It is the slope that multiplies x."),
        Mistake("intercept left out", (0, f.b1), "The line's heights need the intercept too."),
    ]


@lab.task("fit-plot", "The line among the points")
def fit_plot(w: Workings) -> list[Value]:
    f = w.length
    fitted = Line((f.b0, f.b1), mistakes=line_slips(f))
    return [Plot("the plot", parts=[baby_points(w), fitted, BABY_UNITS])]


@lab.task("salary", "Salary and experience")
def salary(w: Workings) -> list[Value]:
    def old_fit(value: float) -> Mistake:
        return Mistake("old fit", value, STILL_LENGTH)

    f, old, positive = w.salary, w.length, w.positive_salary
    hint = "Use every row of the salary file, with experience as x and salary as y."
    return [
        Number(
            "salary_b0",
            f.b0,
            blind=True,
            between=(-50, 50),
            also=[Alternative(positive.b0, NEGATIVES)],
            mistakes=[old_fit(old.b0), *intercept_slips(f)],
            hint=hint,
        ),
        Number(
            "salary_b1",
            f.b1,
            blind=True,
            between=(0, 3),
            also=[Alternative(positive.b1, NEGATIVES)],
            mistakes=[old_fit(old.b1), *slope_slips(f)],
            hint=hint,
        ),
        Number(
            "salary_r",
            f.r,
            also=[Alternative(positive.r, NEGATIVES)],
            mistakes=[old_fit(old.r), *correlation_slips(f)],
            hint=hint,
        ),
    ]


@lab.task("salary-plot", "Plot the salaries")
def salary_plot(w: Workings) -> list[Value]:
    f, old, positive = w.salary, w.length, w.positive_salary
    wrong_points = [
        Mistake("old points", (old.x, old.y), "These points are still the babies."),
        Mistake("x and y swapped", (f.y, f.x), SWAPPED, carried=True),
    ]
    wrong_lines = [
        Mistake("old fit", (old.b0, old.b1), "This is still the babies' line.", carried=True),
        Mistake("x and y swapped", f.swapped, SWAPPED, carried=True),
    ]
    points = Points(
        (f.x, f.y), also=[Alternative((positive.x, positive.y), NEGATIVES)], mistakes=wrong_points
    )
    fitted = Line(
        (f.b0, f.b1),
        blind=True,
        also=[Alternative((positive.b0, positive.b1))],
        mistakes=wrong_lines + line_slips(f),
    )
    return [Plot("the salary plot", parts=[points, fitted, SALARY_UNITS])]


@lab.task("gestation", "Weight and weeks of pregnancy", blind=True)
def gestation(w: Workings) -> list[Value]:
    def old_fits(name: str) -> list[Mistake]:
        return [
            Mistake("old fit", getattr(w.length, name), STILL_LENGTH),
            Mistake("salary fit", getattr(w.salary, name), STILL_SALARY),
        ]

    f = w.gestation
    hint = "Use every baby, with `Gestation` as x and `Birthweight` as y."
    b0_slips, b1_slips = old_fits("b0") + intercept_slips(f), old_fits("b1") + slope_slips(f)
    r_slips = old_fits("r") + correlation_slips(f)
    return [
        Number("gest_b0", f.b0, between=(-50, 50), mistakes=b0_slips, hint=hint),
        Number("gest_b1", f.b1, between=(0, 3), mistakes=b1_slips, hint=hint),
        Number("gest_r", f.r, between=(-1, 1), mistakes=r_slips, hint=hint),
    ]
