"""The mark scheme of `multiple`: each task's right values, named mistakes and hints."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import stdtrit

import helpers
from course.tasks import Curve, DataFile, Lab, Labels, Mistake, Model, Number, Plot, Value
from helpers.nsfg import live_births, load_births
from helpers.synthetic_nsfg import simulate_extract

BIRTH_COLUMNS = ["totalwgt_lb", "birthord", "first", "age"]


def fit(table: pd.DataFrame, outcome: str, *predictors: str) -> dict[str, float]:
    """The coefficients of `outcome ~ predictors`, by name."""
    return helpers.fit_linear(table[list(predictors)], table[outcome]).coefficients


def fit_without_intercept(table: pd.DataFrame, outcome: str, *predictors: str) -> dict[str, float]:
    return helpers.fit_linear(table[list(predictors)], table[outcome], intercept=False).coefficients


class Workings:
    def __init__(self, folder: Path) -> None:
        babies = self.babies = pd.read_csv(folder / "Birthweight.csv")
        self.alone = fit(babies, "Birthweight", "smoker")
        self.adjusted = fit(babies, "Birthweight", "smoker", "Gestation")
        self.no_intercept = fit_without_intercept(babies, "Birthweight", "smoker", "Gestation")
        self.weeks_alone = fit(babies, "Birthweight", "Gestation")

        births = self.births = pd.read_csv(folder / "births.csv")
        births["age2"] = births["age"] ** 2
        self.with_age = fit(births, "totalwgt_lb", "first", "age")
        self.curved = helpers.fit_linear(births[["first", "age", "age2"]], births["totalwgt_lb"])


lab = Lab(
    "multiple",
    Workings,
    data=[
        DataFile(
            "Birthweight.csv", real=helpers.load_birthweight, simulate=helpers.simulate_birthweight
        ),
        DataFile(
            "births.csv",
            real=lambda: load_births()[BIRTH_COLUMNS],
            simulate=lambda seed: live_births(simulate_extract(seed))[BIRTH_COLUMNS],
        ),
    ],
)

# Hints that several tasks share.
REVERSED = "The size is right, but not the sign. Which group does the task put first?"
OUTCOME_FIRST = "The outcome, which is the thing to predict, goes to the left of `~`."
NO_INTERCEPT = (
    "This model has no intercept. `smf.ols` adds one for you; `sm.OLS` needs `sm.add_constant`."
)
BIRTH_ORDER = "`birthord` counts 1, 2, 3 and so on. Which column is the indicator of a first baby?"
STRAIGHT = (
    "This comes from the model without the square of age. If you wrote `age**2` in a formula, "
    "it was read as `age`: make a new column, and put that in."
)


def gap_between_groups(name: str, table: pd.DataFrame, column: str, indicator: str) -> Number:
    """The mean of `column` where the indicator is 1, less its mean where it is 0."""
    ones, zeros = (table.loc[table[indicator] == group, column] for group in (1, 0))
    gap = ones.mean() - zeros.mean()
    slips = [
        Mistake("groups reversed", -gap, REVERSED),
        Mistake(
            "compared with everyone",
            ones.mean() - table[column].mean(),
            "This compares one group with the whole table. Compare it with the other group.",
        ),
        Mistake(
            "one mean only",
            ones.mean(),
            "That is the mean of one group. A gap is the difference between two means.",
        ),
    ]
    hint = f"Split the rows by `{indicator}`, and take the mean of `{column}` in each part."
    return Number(name, gap, mistakes=slips, hint=hint)


@lab.task("gap", "The raw gap")
def gap(w: Workings) -> list[Value]:
    return [gap_between_groups("gap", w.babies, "Birthweight", "smoker")]


@lab.task("smoker-alone", "The gap as a slope")
def smoker_alone(w: Workings) -> list[Value]:
    slips = [
        Mistake("formula reversed", fit(w.babies, "smoker", "Birthweight"), OUTCOME_FIRST),
        Mistake(
            "no intercept", fit_without_intercept(w.babies, "Birthweight", "smoker"), NO_INTERCEPT
        ),
    ]
    hint = "Fit it to all the babies, with `smoker` as the only predictor."
    return [Model("alone", w.alone, mistakes=slips, hint=hint)]


@lab.task("smoker-adjusted", "Two predictors")
def smoker_adjusted(w: Workings) -> list[Value]:
    babies = w.babies.assign(product=w.babies["smoker"] * w.babies["Gestation"])
    slips = [
        Mistake("gestation left out", w.alone, "`Gestation` is missing from this model."),
        Mistake(
            "smoker left out",
            w.weeks_alone,
            "`Gestation` has taken the place of `smoker`. The model needs both at once.",
        ),
        Mistake(
            "* for +",
            fit(babies, "Birthweight", "smoker", "Gestation", "product"),
            "In a formula, `*` gives each group a slope of its own. We want parallel lines.",
        ),
        Mistake("no intercept", w.no_intercept, NO_INTERCEPT),
    ]
    hint = "Fit it to all the babies, with weight as the outcome and the two predictors."
    return [Model("adjusted", w.adjusted, mistakes=slips, hint=hint)]


@lab.task("two-babies", "Two babies, one difference")
def two_babies(w: Workings) -> list[Value]:
    def prediction(name: str, smoker: int) -> Number:
        b = w.adjusted
        right = b["Intercept"] + b["smoker"] * smoker + b["Gestation"] * 40
        slips = [
            Mistake(
                "intercept left out",
                right - b["Intercept"],
                "A prediction needs the intercept too.",
            ),
            Mistake(
                "the other baby",
                right + b["smoker"] * (1 - 2 * smoker),
                "That is the other baby's weight. `smoker` is 1 if the mother smoked, else 0.",
            ),
            Mistake(
                "earlier model",
                w.alone["Intercept"] + w.alone["smoker"] * smoker,
                "This comes from `alone`, which knows nothing of the weeks.",
            ),
            Mistake(
                "no intercept",
                w.no_intercept["smoker"] * smoker + w.no_intercept["Gestation"] * 40,
                NO_INTERCEPT,
                carried=True,
            ),
        ]
        hint = "Put this baby's two values into the equation of section 2."
        return Number(name, right, rtol=1e-3, mistakes=slips, hint=hint)

    return [prediction("weight_smoker", 1), prediction("weight_nonsmoker", 0)]


@lab.task("shift", "Account for the change", blind=True)
def shift(w: Workings) -> list[Value]:
    weeks_gap = fit(w.babies, "Gestation", "smoker")["smoker"]
    carried = w.adjusted["Gestation"] * weeks_gap
    slips = [
        Mistake("groups reversed", -carried, REVERSED),
        Mistake(
            "slope from another model",
            w.weeks_alone["Gestation"] * weeks_gap,
            "This uses the slope of `Gestation` on its own. Take it from the model with both.",
        ),
        Mistake(
            "wrong coefficient",
            w.adjusted["smoker"] * weeks_gap,
            "Which coefficient turns weeks into pounds?",
        ),
    ]
    hint = "Look at the last term of the equation in section 3."
    return [
        gap_between_groups("weeks_gap", w.babies, "Gestation", "smoker"),
        Number("carried", carried, rtol=1e-3, between=(-2, 2), mistakes=slips, hint=hint),
    ]


@lab.task("first-alone", "First babies and their mothers")
def first_alone(w: Workings) -> list[Value]:
    return [
        gap_between_groups("first_gap", w.births, "totalwgt_lb", "first"),
        gap_between_groups("age_gap", w.births, "age", "first"),
    ]


@lab.task("first-age", "Hold the mother's age fixed")
def first_age(w: Workings) -> list[Value]:
    births, weight = w.births, "totalwgt_lb"
    slips = [
        Mistake("age left out", fit(births, weight, "first"), "`age` is missing from this model."),
        Mistake(
            "first left out",
            fit(births, weight, "age"),
            "`age` has taken the place of `first`. The model needs both at once.",
        ),
        Mistake("birth order as a number", fit(births, weight, "birthord", "age"), BIRTH_ORDER),
        Mistake(
            "no intercept", fit_without_intercept(births, weight, "first", "age"), NO_INTERCEPT
        ),
    ]
    hint = "Fit it to all the births, with weight as the outcome and the two predictors."
    return [Model("with_age", w.with_age, mistakes=slips, hint=hint)]


@lab.task("first-curved", "Add the square of age")
def first_curved(w: Workings) -> list[Value]:
    wrong_models = [
        ("square left out", w.with_age, STRAIGHT),
        (
            "square in place of age",
            fit(w.births, "totalwgt_lb", "first", "age2"),
            "The square has taken the place of `age`. The model needs both.",
        ),
    ]

    def coefficient(name: str, term: str) -> Number:
        slips = [Mistake(slip, b[term], hint) for slip, b, hint in wrong_models if term in b]
        hint = "The model has three predictors. Pick out each coefficient by its name."
        return Number(name, w.curved.coefficients[term], mistakes=slips, hint=hint)

    return [
        coefficient("b0", "Intercept"),
        coefficient("b_first", "first"),
        coefficient("b_age", "age"),
        coefficient("b_age2", "age2"),
    ]


@lab.task("age-curve", "Draw the curve")
def age_curve(w: Workings) -> list[Value]:
    young, old = w.births["age"].quantile([0.01, 0.99])  # the curve may leave out the rare ages
    ages = np.linspace(young, old, 100)
    later, first = (w.curved.predict({"first": f, "age": ages, "age2": ages**2}) for f in (0, 1))
    slips = [
        Mistake(
            "curve of first babies",
            (ages, first),
            "This is the curve for a first baby. What is `first` for a later one?",
        ),
        Mistake(
            "square left out",
            (ages, later - w.curved.coefficients["age2"] * ages**2),
            "This line is straight. Where is the term for the square of age?",
        ),
    ]
    hint = "Work out the model's equation at each of your ages, and plot the results against them."
    units = Labels(x=["year", "years", "yr", "yrs", "y"], y=["lb", "lbs", "pound", "pounds"])
    return [Plot("the plot", parts=[Curve((ages, later), mistakes=slips, hint=hint), units])]


@lab.task("peak", "The top of the arch", blind=True)
def peak(w: Workings) -> list[Value]:
    b, a = w.curved.coefficients["age"], w.curved.coefficients["age2"]
    top = -b / (2 * a)
    slips = [
        Mistake("minus left out", -top, "An age cannot be negative. Check the formula's sign."),
        Mistake("2 left out", 2 * top, "Look again at what the formula divides by."),
        Mistake("no brackets", -b / 2 * a, "Put brackets round all that you divide by."),
        Mistake(
            "coefficients swapped",
            -a / (2 * b),
            "Which of your coefficients multiplies the square?",
        ),
    ]
    hint = "In the formula, b multiplies age and a its square. Use them with all their digits."
    return [Number("peak_age", top, rtol=1e-3, between=(10, 50), mistakes=slips, hint=hint)]


@lab.task("interval", "An interval for the gap", blind=True)
def interval(w: Workings) -> list[Value]:
    def end_of(model: helpers.LinearFit, term: str, quantile: float) -> float:
        freedom = len(w.births) - len(model.coefficients)
        reach = stdtrit(freedom, quantile) * model.standard_errors[term]
        return float(model.coefficients[term] + reach)

    straight = helpers.fit_linear(w.births[["first", "age"]], w.births["totalwgt_lb"])

    def end(name: str, quantile: float, quantile_90: float) -> Number:
        slips = [
            Mistake("square left out", end_of(straight, "first", quantile), STRAIGHT, carried=True),
            Mistake(
                "another row",
                end_of(w.curved, "age", quantile),
                "That is the interval for `age`. Which coefficient does the task ask about?",
            ),
            Mistake(
                "90% interval",
                end_of(w.curved, "first", quantile_90),
                "This is a 90% interval. `alpha` is the share left out of both tails together.",
            ),
            Mistake(
                "ends swapped",
                end_of(w.curved, "first", 1 - quantile),
                "The lower end comes first.",
            ),
        ]
        hint = "Take the row for `first` from the intervals of the model with the square of age."
        # An end may lie close to zero, and 1.96 standard errors either way is as good as t.
        right = end_of(w.curved, "first", quantile)
        return Number(name, right, atol=1e-4, between=(-1, 1), mistakes=slips, hint=hint)

    return [end("ci_lo", 0.025, 0.05), end("ci_hi", 0.975, 0.95)]


@lab.task("critic", "Answer the critic", blind=True)
def critic(w: Workings) -> list[Value]:
    full = fit(w.babies, "Birthweight", "smoker", "Gestation", "mppwt")
    no_weeks = fit(w.babies, "Birthweight", "smoker", "mppwt")
    keep_weeks = "`Gestation` is missing from this model. It needs all three predictors."
    smoker_slips = [
        Mistake(
            "earlier model",
            w.adjusted["smoker"],
            "This comes from `adjusted`. Every coefficient can move when a predictor joins.",
        ),
        Mistake("gestation left out", no_weeks["smoker"], keep_weeks),
    ]
    weight_slips = [
        Mistake("per pound", full["mppwt"], "That is for mothers who are just 1 lb apart."),
        Mistake("gestation left out", 10 * no_weeks["mppwt"], keep_weeks),
    ]
    hint = "Fit one model with all three predictors, and pick out its coefficients by name."
    return [
        Number("smoker_full", full["smoker"], between=(-3, 3), mistakes=smoker_slips, hint=hint),
        Number("per_10lb", 10 * full["mppwt"], between=(-3, 3), mistakes=weight_slips, hint=hint),
    ]
