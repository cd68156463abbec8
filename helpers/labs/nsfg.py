"""The mark scheme of `nsfg`: each task's right values, named mistakes and hints.

Up to the audit, the right values are those of the data as published, with their fault left in.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import stdtrit

import helpers
from course.tasks import (
    Alternative,
    Curve,
    DataFile,
    Draws,
    Histogram,
    Interval,
    Lab,
    Labels,
    Line,
    Mistake,
    Number,
    Numbers,
    Plot,
    Points,
    Table,
    Value,
    percentiles,
)
from helpers import nsfg
from helpers.survey import clustered_slope_error, stratified_slope_error
from helpers.synthetic_nsfg import simulate_extract

X, Y = "prglngth", "totalwgt_lb"
ANY = np.nan


class Fit:
    """The line through some points, under the notebook's names."""

    def __init__(self, x: ArrayLike, y: ArrayLike) -> None:
        self.x, self.y = np.asarray(x, dtype=float), np.asarray(y, dtype=float)
        self.n = len(self.x)
        self.alpha, self.beta = helpers.fit_line(self.x, self.y)
        self.fitted = self.alpha + self.beta * self.x
        self.residuals = helpers.residuals(self.x, self.y, self.alpha, self.beta)
        self.r2 = helpers.r_squared(self.y, self.residuals)


def fit(births: pd.DataFrame) -> Fit:
    return Fit(births[X], births[Y])


class Workings:
    def __init__(self, folder: Path) -> None:
        extract = pd.read_csv(folder / "nsfg.csv")
        self.live = extract[extract["outcome"] == nsfg.LIVE_BIRTH]
        self.all_weeks = nsfg.live_births(extract, as_published=True)
        self.df = nsfg.usual_lengths(self.all_weeks)
        self.clean_all_weeks = nsfg.live_births(extract)
        self.clean = nsfg.usual_lengths(self.clean_all_weeks)
        self.fit = fit(self.df)
        # The SD of the bootstrap's slopes, by formula, so that marking needs no resampling.
        self.slope_sd = helpers.robust_slope_error(self.fit.x, self.fit.y)
        self.classical_se = helpers.line_inference(self.fit.x, self.fit.y).stderr


lab = Lab(
    "nsfg",
    Workings,
    data=[DataFile("nsfg.csv", real=nsfg.load_extract, simulate=simulate_extract)],
)

# Points (x, y) on which the student's functions are called. The self-check holds only the first.
PRACTICE = Fit([1, 2, 3, 4, 7], [2, 5, 4, 8, 9])
UNSEEN = [
    Fit([-3, 0.5, 2, 2, 6, 11], [14.2, 9.1, 10.4, 6.3, 1.7, -2.9]),
    Fit([103, 98, 110, 121], [0.31, 0.47, 0.52, 0.88]),
]
ON_PRACTICE = "on x = 1, 2, 3, 4, 7 and y = 2, 5, 4, 8, 9"

WEEKS = ["week", "weeks", "wk", "wks"]
POUNDS = ["lb", "lbs", "pound", "pounds"]

# Hints that several tasks share.
OWN_ARGUMENTS = (
    "This is the answer for the births, whatever the function is given. "
    "Inside it, use only the names from its `def` line."
)
SWAPPED = "x and y have changed places. We predict the weight from the length."
STILL_PUBLISHED = (
    "This is still the fit with the faulty births in it. Take new arrays from the new table."
)
UNROUND = "But something is rounded on the way. Keep every digit, and round only to print."
OVERWRITTEN = "Check too that no loop has given `x`, `y`, `alpha` or `beta` a new value."
EVEN_SPREAD = (
    "This is too narrow: it is what you get by assuming the same spread in every week, as the "
    "classical formula and resampled residuals both do. Resample whole births."
)


def array(values: np.ndarray) -> str:
    """The code that makes these values in the student's notebook."""
    return f"np.array({values.tolist()})"


def filter_slips(w: Workings) -> list[tuple[str, pd.DataFrame, str]]:
    """The name, the table and the hint of each wrong way to choose the births."""

    def weighed(weight: pd.Series) -> pd.DataFrame:
        return nsfg.usual_lengths(w.live.assign(**{Y: weight})[weight.between(0, 20, "neither")])

    lb, oz = w.live["birthwgt_lb"], w.live["birthwgt_oz"]
    both_ends = "Weeks 27 and 44 are both included. `<` leaves its end out, and `<=` keeps it."
    ounces = "The weight is the pounds plus the ounces, and a pound has 16 ounces."
    return [
        ("no week filter", w.all_weeks, "Births of any length are still in. Keep weeks 27 to 44."),
        ("strict inequalities", w.df.query(f"27 < {X} < 44"), both_ends),
        ("week 27 left out", w.df.query(f"27 < {X}"), both_ends),
        ("week 44 left out", w.df.query(f"{X} < 44"), both_ends),
        ("pounds only", weighed(lb), f"The ounces are missing. {ounces}"),
        ("ounces as pounds", weighed(lb + oz), f"Each ounce counts as a pound here. {ounces}"),
        ("ounces as tenths", weighed(lb + oz / 10), f"Each ounce counts as a tenth here. {ounces}"),
        ("pounds divided too", weighed((lb + oz) / 16), "Only the ounces are divided by 16."),
    ]


@lab.task("filter", "Choose the births")
def choose_births(w: Workings) -> list[Value]:
    weight = w.live["birthwgt_lb"] + w.live["birthwgt_oz"] / 16
    unweighed = nsfg.usual_lengths(w.live.assign(**{Y: weight}))
    no_limits = "Some of these weights are blank or impossible. Keep those above 0 and below 20."
    slips = [*filter_slips(w), ("no weight filter", unweighed, no_limits)]
    ahead = (
        "Well spotted: you have removed something that the chapter overlooks. Put those rows "
        "back for now, or the checks that follow will disagree with you. Section 9 returns to them."
    )
    return [
        Table(
            f"df[['{X}', '{Y}']]",
            w.df[[X, Y]],
            label="`df`",
            mistakes=[Mistake(name, births[[X, Y]], hint) for name, births, hint in slips],
            also=[
                Alternative(w.clean[[X, Y]], ahead),
                Alternative(w.df[[X, Y]], UNROUND, rtol=1e-4),
            ],
            hint="Make the new column first. Then a birth must meet all four conditions.",
        )
    ]


def line_slips(f: Fit) -> list[Mistake]:
    """The ways in which the formulas go wrong, each as (intercept, slope)."""
    mx, my = f.x.mean(), f.y.mean()

    def through_means(slope: float) -> tuple[float, float]:
        return my - slope * mx, slope

    passes = "At x̄, the line must give ȳ."
    return [
        Mistake("x and y swapped", helpers.fit_line(f.y, f.x), SWAPPED),
        Mistake(
            "slope first",
            (f.beta, f.alpha),
            "The two results have changed places: the intercept comes first here. "
            "(`np.polyfit` and `linregress` give the slope first.)",
        ),
        Mistake(
            "mixed divisors",
            through_means(f.beta * f.n / (f.n - 1)),
            "Two divisors are mixed: `np.cov` divides by n − 1, while `np.var` divides by n. "
            "The slip hides among thousands of points, but shows among five.",
        ),
        Mistake(
            "no intercept",
            (0, f.x @ f.y / (f.x @ f.x)),
            "This line is forced through (0, 0). Take away the means before you multiply, "
            "or, with `sm.OLS`, add a constant column.",
        ),
        Mistake(
            "slope upside down",
            through_means(1 / f.beta),
            "The slope's fraction is upside down. Its units should be y per x.",
        ),
        Mistake(
            "divided by the SD",
            through_means(f.beta * f.x.std()),
            "The covariance is divided by the variance of x, which is the square of its SD.",
        ),
        Mistake("plus for minus", (my + f.beta * mx, f.beta), f"Check the sign. {passes}"),
        Mistake("means swapped", (mx - f.beta * my, f.beta), f"Which mean goes where? {passes}"),
    ]


@lab.task("least-squares", "A function for the line")
def least_squares(w: Workings) -> list[Value]:
    births = w.fit

    def call(f: Fit, label: str) -> Numbers:
        return Numbers(
            f"least_squares({array(f.x)}, {array(f.y)})",
            (f.alpha, f.beta),
            label=f"`least_squares` {label}",
            unseen=f is not PRACTICE,
            share=1 if f is PRACTICE else 0.5,
            mistakes=[
                *line_slips(f),
                Mistake("arguments ignored", (births.alpha, births.beta), OWN_ARGUMENTS),
            ],
            hint="Work out the slope, then the intercept, and `return` both, the intercept first.",
        )

    lines = line_slips(births)
    for name, table, hint in filter_slips(w):
        lines.append(
            Mistake(name, helpers.fit_line(table[X], table[Y]), f"Look back at `df`. {hint}")
        )

    def coefficient(name: str, position: int) -> Number:
        right = (births.alpha, births.beta)[position]
        slips = [Mistake(line.name, line.value[position], line.hint) for line in lines]
        return Number(
            name,
            right,
            mistakes=[slip for slip in slips if slip.value != right],
            hint="Call your function on `x` and `y`. Does `df` pass its check, with no note?",
        )

    return [
        call(PRACTICE, ON_PRACTICE),
        *(call(f, f"on {f.n} new points") for f in UNSEEN),
        coefficient("alpha", 0),
        coefficient("beta", 1),
    ]


@lab.task("predict", "Predict a weight")
def predict(w: Workings) -> list[Value]:
    f = w.fit
    only_slope = "Only the slope is multiplied by the length."
    slips = [
        Mistake("intercept left out", f.beta * 39, "A prediction needs the intercept too."),
        Mistake("slope and intercept swapped", f.beta + f.alpha * 39, only_slope),
        Mistake(
            "brackets round the sum", (f.alpha + f.beta) * 39, f"{only_slope} Check your brackets."
        ),
        Mistake(
            "rounded coefficients",
            round(f.alpha, 2) + round(f.beta, 2) * 39,
            "Any rounding of the slope is multiplied by 39. Use the names, which keep every digit.",
        ),
        Mistake(
            "mean of the week",
            f.y[f.x == 39].mean(),
            "That is the mean weight of the babies born in week 39. What does the line give?",
        ),
    ]
    hint = "Put the length in place of x in the equation of your line."
    as_printed = Alternative(round(f.alpha, 4) + round(f.beta, 4) * 39, UNROUND)
    return [
        Number("weight_39", f.alpha + f.beta * 39, mistakes=slips, also=[as_printed], hint=hint)
    ]


def fit_panel(f: Fit, label: str) -> Plot:
    slips = [
        Mistake(
            "slope and intercept swapped", (f.beta, f.alpha), "It is the slope that multiplies x."
        ),
        Mistake("intercept left out", (0, f.beta), "The line's heights need the intercept too."),
    ]
    hint = f"Draw the line of `alpha` and `beta`. {OVERWRITTEN}"
    line = Line((f.alpha, f.beta), mistakes=slips, hint=hint)
    return Plot(label, [Points((f.x, f.y)), line, Labels(x=WEEKS, y=POUNDS, share=0.5)])


@lab.task("fit-plot", "The line among the points")
def fit_plot(w: Workings) -> list[Value]:
    return [fit_panel(w.fit, "the plot")]


@lab.task("residuals", "The residuals")
def residuals(w: Workings) -> list[Value]:
    def call(f: Fit, alpha: float, beta: float, label: str) -> Numbers:
        right = helpers.residuals(f.x, f.y, alpha, beta)
        keep_sign = "A residual keeps its sign and its size: above the line or below, and how far."
        slips = [
            Mistake(
                "sign reversed", -right, "The signs are reversed. It is observed minus fitted."
            ),
            Mistake(
                "brackets left out",
                f.y - alpha + beta * f.x,
                "The whole fitted value is taken away, so it needs brackets round it.",
            ),
            Mistake(
                "fitted values", f.y - right, "These are the fitted values. How far off is each?"
            ),
            Mistake("absolute residuals", abs(right), keep_sign),
            Mistake("squared residuals", right**2, keep_sign),
            Mistake(
                "line refitted",
                f.residuals,
                "Use the `alpha` and `beta` that the function is given. It need not fit a line.",
            ),
        ]
        return Numbers(
            f"compute_residuals({array(f.x)}, {array(f.y)}, {alpha}, {beta})",
            right,
            label=f"`compute_residuals` {label}",
            unseen=f is not PRACTICE,
            share=0.5,
            mistakes=slips,
            hint="Work out the line's height at each x, then compare each y with it.",
        )

    return [
        call(PRACTICE, 1.5, 1.25, f"{ON_PRACTICE}, with alpha = 1.5 and beta = 1.25"),
        call(UNSEEN[0], 9.75, -1.125, "on new points"),
        # Each named mistake would add thousands of numbers to the self-check: the calls name them.
        Numbers(
            "residuals",
            w.fit.residuals,
            any_order=True,
            atol=0.0025,  # room for coefficients as printed, to four decimals
            hint="Get the function right first. Then give it `x`, `y`, `alpha` and `beta`.",
        ),
    ]


def r_squared_slips(f: Fit) -> list[Mistake]:
    sse, unexplained = f.residuals @ f.residuals, 1 - f.r2
    return [
        Mistake("r, not squared", helpers.correlation(f.x, f.y), "That is r. R² is its square."),
        Mistake(
            "unexplained share",
            unexplained,
            "That is the share that the line does not explain. What share is left?",
        ),
        Mistake(
            "SST not centred",
            1 - sse / (f.y @ f.y),
            "SST measures how far each y is from the mean of y. Take the mean away first.",
        ),
        Mistake(
            "residuals added first",
            1,
            "Residuals always add up to zero. Square them first, inside the brackets of `np.sum`.",
        ),
        Mistake(
            "SDs, not squares",
            1 - np.sqrt(unexplained),
            "This compares two standard deviations. R² compares sums of squares.",
        ),
        Mistake("fraction upside down", 1 - 1 / unexplained, "SSE and SST have changed places."),
        Mistake("a percentage", 100 * f.r2, "That is a percentage. Give R² as a share of 1."),
    ]


@lab.task("r-squared", "The share that the line explains")
def r_squared(w: Workings) -> list[Value]:
    def call(f: Fit, label: str) -> Number:
        return Number(
            f"r_squared({array(f.y)}, {array(f.residuals)})",
            f.r2,
            label=f"`r_squared` {label}",
            unseen=f is not PRACTICE,
            share=0.5,
            mistakes=[*r_squared_slips(f), Mistake("arguments ignored", w.fit.r2, OWN_ARGUMENTS)],
            hint="Go in steps: SSE from the residuals, SST from y, and then the formula.",
        )

    f = w.fit
    no_intercept = Mistake(
        "no intercept",
        (f.x @ f.y) ** 2 / (f.x @ f.x) / (f.y @ f.y),
        "This is what `sm.OLS` reports for a line with no intercept. Add a constant column.",
    )
    return [
        call(PRACTICE, "on the line through the same five points"),
        call(UNSEEN[0], "on new points"),
        Number(
            "r2",
            f.r2,
            mistakes=[*r_squared_slips(f), no_intercept],
            hint="Give your function `y` and then the residuals. Did those pass their check?",
        ),
    ]


def bootstrap_of(w: Workings, slopes: str, count: int, ends: str, label: str) -> list[Value]:
    """Any seed will do: the slopes are judged by (their mean, their SD), and the ends by them."""
    f, sd = w.fit, w.slope_sd
    draws = Draws(
        slopes,
        (f.beta, sd),
        count=count,
        mistakes=[
            Mistake(
                "resampled separately",
                (0, f.y.std() / f.x.std() / np.sqrt(f.n)),
                "These slopes gather round zero, as if each baby had another's weight. "
                "Choose the rows once for each resample, and use them for both `x` and `y`.",
            ),
            Mistake(
                "every resample alike",
                (ANY, 0),
                "Every slope is the same. Is each resample different? Draw with replacement, "
                "inside the loop, and fit to what you drew. Set the seed once, before the loop.",
            ),
            Mistake(
                "resamples too small",
                (f.beta, sd * np.sqrt(f.n / count)),
                f"These vary too much. There are {count:,} resamples, but each of them should be "
                "as large as the whole sample.",
                rtol=0.2,
            ),
            Mistake("even spread assumed", (f.beta, w.classical_se), EVEN_SPREAD),
            Mistake(
                "intercepts collected",
                (f.alpha, sd * f.x.mean()),
                "These are intercepts. Your function returns the intercept first, then the slope.",
                rtol=0.2,
            ),
        ],
        hint="In each round: choose rows with replacement, fit a line to them, and keep its slope.",
    )
    each_tail = "A 95% interval leaves out 5% in all, shared equally between the two tails."
    interval = Interval(
        ends,
        draws=draws,
        label=label,
        mistakes=[
            Mistake("90% interval", percentiles(5, 95), f"That is a 90% interval. {each_tail}"),
            Mistake(
                "fractions for percentiles",
                percentiles(0.025, 0.975),
                "`np.percentile` counts from 0 to 100, and not from 0 to 1.",
            ),
            Mistake("unequal tails", percentiles(2.5, 95), each_tail),
            Mistake("unequal tails", percentiles(5, 97.5), each_tail),
            Mistake("middle half", percentiles(25, 75), f"That is the middle half. {each_tail}"),
            *(
                Mistake("classical interval", (f.beta - margin, f.beta + margin), EVEN_SPREAD)
                for margin in w.classical_se * np.array([1.96, 2, stdtrit(f.n - 2, 0.975)])
            ),
        ],
        hint=f"Take two percentiles of `{slopes}`. {each_tail}",
    )
    return [draws, interval]


@lab.task("bootstrap", "Bootstrap the slope")
def bootstrap(w: Workings) -> list[Value]:
    return bootstrap_of(w, "boot_slopes", 2000, "(ci_lo, ci_hi)", "`ci_lo` and `ci_hi`")


def residual_panel(f: Fit, label: str) -> Plot:
    """Against fitted values or against length: the picture is the same."""
    # Four decimals are finer than any plot, and keep the self-check small.
    fitted, errors = f.fitted.round(4), f.residuals.round(4)
    against_y = Mistake(
        "residuals against y",
        (f.y, errors),
        "These residuals are plotted against the observed weights, which always gives a false "
        "trend: a heavy baby has a large residual. Use the fitted values or the lengths.",
    )
    points = Points(
        (f.x, errors),
        share=2,
        also=[Alternative((fitted, errors))],
        mistakes=[against_y],
        hint=f"The residuals go up, and the fitted values or the lengths across. {OVERWRITTEN}",
    )
    return Plot(label, [points, Labels(x=WEEKS + POUNDS, y=POUNDS, share=0.5)])


@lab.task("figure", "Four panels")
def figure(w: Workings) -> list[Value]:
    f = w.fit
    sd = f.residuals.std()
    grid = np.linspace(-4 * sd, 4 * sd, 161)
    normal = np.exp(-((grid / sd) ** 2) / 2) / (sd * np.sqrt(2 * np.pi))
    slopes = Histogram(
        (f.beta, w.slope_sd),
        share=2,
        hint="This panel needs a histogram of `boot_slopes`. Did they pass their check?",
    )
    errors = Histogram(f.residuals, hint="This panel needs a histogram of the residuals.")
    curve = Curve(
        (grid, normal),
        hint="Draw the normal curve, with the residuals' own SD, on the panel of their histogram.",
    )
    return [
        fit_panel(f, "the fit"),
        residual_panel(f, "the residual plot"),
        Plot("the bootstrap slopes", [slopes, Labels(x=POUNDS, y=None, share=0.5)]),
        Plot("the residuals' distribution", [errors, curve, Labels(x=POUNDS, y=None, share=0.5)]),
    ]


@lab.task("residual-plot", "Residuals, week by week")
def residual_plot(w: Workings) -> list[Value]:
    return [residual_panel(w.fit, "the plot")]


@lab.task("spread", "Measure the spread", blind=True)
def spread(w: Workings) -> list[Value]:
    f = w.fit

    def sd_of(name: str, group: np.ndarray, with_week_37_moved: np.ndarray) -> Number:
        errors = f.residuals[group]
        slips = [
            Mistake("variance", errors.var(), "That is the variance. The SD is its square root."),
            Mistake(
                "range",
                np.ptp(errors),
                "That is the range, which grows with the number of points. Compare SDs.",
            ),
            Mistake(
                "SD of the weights",
                f.y[group].std(),
                "That is the SD of the weights themselves. We want the SD of the residuals.",
            ),
            Mistake(
                "week 37 misplaced",
                f.residuals[with_week_37_moved].std(),
                "Week 37 is not preterm. It belongs with the later weeks.",
            ),
            Mistake(
                "groups swapped",
                f.residuals[~group].std(),
                "That is the other group's SD. Preterm births are the earlier ones.",
            ),
            Mistake(
                "all the births",
                f.residuals.std(),
                "That is the SD of all the residuals. Pick out one group with a condition on `x`.",
            ),
        ]
        return Number(
            name,
            errors.std(),
            rtol=1.5 / len(errors),  # dividing by n, n − 1 or n − 2
            between=(0.1, 5),
            mistakes=slips,
            hint="Pick out the group's residuals with a condition on `x`, then take their SD.",
        )

    term = nsfg.TERM_WEEK
    return [sd_of("sd_preterm", f.x < term, f.x <= term), sd_of("sd_term", f.x >= term, f.x > term)]


@lab.task("bootstrap-1000", "Half as many resamples")
def bootstrap_1000(w: Workings) -> list[Value]:
    return bootstrap_of(w, "boot_1000", 1000, "ci_1000", "`ci_1000`")


@lab.task("weighted", "The weighted slope", blind=True)
def weighted(w: Workings) -> list[Value]:
    f, weights = w.fit, w.df["finalwgt"].to_numpy()
    line = helpers.fit_line(f.x, f.y, weights)
    dx, dy = f.x - f.x.mean(), f.y - f.y.mean()
    not_the_data = "The weights multiply the squared errors. The data themselves stay as they are."
    slips = [
        Mistake(
            "weights ignored",
            f.beta,
            "This is the unweighted slope. Where does `finalwgt` go? (`smf.ols` ignores weights.)",
        ),
        Mistake(
            "weights squared",
            helpers.fit_line(f.x, f.y, weights**2).slope,
            "`np.polyfit` squares whatever you give it as `w`. What should you give it, then?",
        ),
        Mistake(
            "root of the weights",
            helpers.fit_line(f.x, f.y, np.sqrt(weights)).slope,
            "Only `np.polyfit` wants the square root of the weights. Use them as they are.",
        ),
        Mistake(
            "weights inverted",
            helpers.fit_line(f.x, f.y, 1 / weights).slope,
            "A mother who stands for more women should count for more. Here she counts for less.",
        ),
        Mistake("y times the weights", Fit(f.x, f.y * weights / weights.mean()).beta, not_the_data),
        Mistake("x and y times the weights", Fit(f.x * weights, f.y * weights).beta, not_the_data),
        Mistake(
            "unweighted means",
            (weights * dx) @ dy / (weights @ dx**2),
            "Nearly: your sums are weighted, but the two means need the weights as well.",
        ),
        Mistake("x and y swapped", helpers.fit_line(f.y, f.x, weights).slope, SWAPPED),
        Mistake("the intercept", line.intercept, "That is the intercept. We want the slope."),
    ]
    by_resampling = Alternative(
        line.slope,
        "An average of weighted resamples is always a little off. The formula is exact.",
        rtol=0.003,
    )
    return [
        Number(
            "beta_weighted",
            line.slope,
            between=(0, 1),
            mistakes=slips,
            also=[by_resampling],
            hint="Predict the weight from the length, with `finalwgt` from the same rows of `df`.",
        )
    ]


@lab.task("clustered", "An honest standard error")
def clustered(w: Workings) -> list[Value]:
    f, weights = w.fit, w.df["finalwgt"].to_numpy()
    stratum, half = w.df["sest"], w.df["secu_p"]

    def grouped_by(clusters: pd.Series) -> float:
        return clustered_slope_error(f.x, f.y, weights, clusters)

    right, by_stratum, by_half = map(grouped_by, (10 * stratum + half, stratum, half))
    errors = helpers.residuals(f.x, f.y, *helpers.fit_line(f.x, f.y, weights))
    spread_ratio = weights @ errors**2 / (weights @ (f.x - np.average(f.x, weights=weights)) ** 2)
    both = "It takes `sest` and `secu_p` together to name a cluster."
    no_clusters = "This takes no account of the clusters. Tell `fit` about them."
    slips = [
        Mistake("clusters ignored", np.sqrt(spread_ratio / (f.n - 2)), no_clusters),
        Mistake("classical error", w.classical_se, f"{no_clusters} It needs the weights too."),
        Mistake(
            "frequency weights",
            np.sqrt(spread_ratio / (weights.sum() - 2)),
            "`freq_weights` says that you observed millions of births. You observed thousands.",
        ),
        Mistake("secu_p alone", by_half, f"`secu_p` is only ever 1 or 2. {both}"),
        Mistake("sest alone", by_stratum, f"Each stratum holds two clusters. {both}"),
        Mistake(
            "cluster numbers collide",
            grouped_by(stratum + half),
            "Adding the two columns gives different clusters the same number: 3 + 2 is 4 + 1.",
        ),
        Mistake(
            "two-way clustering",
            np.sqrt(abs(by_stratum**2 + by_half**2 - right**2)),
            "Two columns of groups mean two separate groupings. Combine them into one number.",
        ),
        Mistake(
            "weights ignored",
            clustered_slope_error(f.x, f.y, np.ones(f.n), 10 * stratum + half),
            "The clusters are right, but this line has no survey weights.",
        ),
    ]
    full_design = Alternative(
        stratified_slope_error(f.x, f.y, weights, half, stratum),
        "You have allowed for the strata too, as survey software does.",
    )
    return [
        Number(
            "se_clustered",
            right,
            rtol=0.004,  # with or without the small-sample correction
            mistakes=slips,
            also=[full_design],
            hint=f"Fit the weighted line again, with the clusters as `groups`. {both}",
        )
    ]


HEAVY_LB = 12
NOT_FOR_SIZE = "Being heavy is not the fault: some heavy babies are real. Look at the ounces."


def has_code(births: pd.DataFrame) -> pd.Series:
    return births["birthwgt_oz"].isin(nsfg.NO_ANSWER)


@lab.task("audit", "Find the fault", blind=True)
def audit(w: Workings) -> list[Value]:
    coded, heavy = has_code(w.df), w.df[Y] > HEAVY_LB
    only_df = "The code is right, but these are other births. Use `df`, once it passes its check."
    # A typed count cannot be tried on other data, so it follows a slip in `df` by name.
    in_wrong_df = [
        Mistake(name, count, only_df, carried=True)
        for name, births, _ in filter_slips(w)
        if (count := has_code(births).sum()) not in (0, coded.sum())
    ]
    slips = [
        *in_wrong_df,
        Mistake("among all live births", has_code(w.live).sum(), only_df),
        Mistake("the code itself", 99, "That is the code: well found. How many births have it?"),
        Mistake(
            "every row counted",
            len(w.df),
            "That is every birth. `len` of a condition counts its False values too: try `.sum()`.",
        ),
        Mistake("heavy babies counted", heavy.sum(), NOT_FOR_SIZE),
        Mistake(
            "only the heavy ones",
            (coded & heavy).sum(),
            "You found the code, but it also hides in weights that look ordinary. Count them all.",
        ),
        Mistake(
            "pounds searched",
            0,
            "The limit of 20 lb removed the codes from one column. Have you looked at the other?",
        ),
        Mistake(
            "sound births counted", (~coded).sum(), "Those are the sound ones. Count the rest."
        ),
    ]
    return [
        Number(
            "n_coded",
            coded.sum(),
            typed=True,
            between=(1, 1000),
            mistakes=slips,
            hint="List the values in `birthwgt_oz`. Which of them cannot be a number of ounces?",
        )
    ]


@lab.task("refit", "Fit the cleaned data", blind=True)
def refit(w: Workings) -> list[Value]:
    clean = fit(w.clean)
    coded = has_code(w.df)
    wrong_fits = [
        ("not cleaned", w.fit, STILL_PUBLISHED),
        ("heavy babies dropped", fit(w.df[w.df[Y] <= HEAVY_LB]), NOT_FOR_SIZE),
        ("heavy babies dropped", fit(w.df[w.df[Y] < HEAVY_LB]), NOT_FOR_SIZE),
        (
            "codes taken as zero",
            Fit(w.df[X], w.df[Y].mask(coded, w.df["birthwgt_lb"])),
            "This counts 'no answer' as 0 ounces, which is a guess. Leave those births out.",
        ),
        ("no week filter", fit(w.clean_all_weeks), "Start from `df`, to keep only weeks 27 to 44."),
        ("faulty births kept", fit(w.df[coded]), "This fits the faulty births. Keep the others."),
    ]

    def value(name: str, between: tuple[float, float], more: list[Mistake]) -> Number:
        slips = [Mistake(slip, getattr(other, name), hint) for slip, other, hint in wrong_fits]
        return Number(
            f"{name}_clean",
            getattr(clean, name),
            between=between,
            mistakes=slips + more,
            hint="Drop the births with a code for their ounces, then repeat the three steps.",
        )

    swapped = helpers.fit_line(clean.y, clean.x)
    old_residuals = Mistake(
        "old residuals",
        1 - np.sum(w.fit.residuals**2) / np.sum((clean.y - clean.y.mean()) ** 2),
        "This uses the old residuals. The cleaned line has residuals of its own.",
    )
    return [
        value("alpha", (-20, 20), [Mistake("x and y swapped", swapped.intercept, SWAPPED)]),
        value("beta", (0, 1), [Mistake("x and y swapped", swapped.slope, SWAPPED)]),
        value("r2", (0, 1), [old_residuals, *r_squared_slips(clean)]),
    ]
