"""The mark scheme of `colleges`: each task's right values, named mistakes and hints."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

import helpers
from course.tasks import (
    Alternative,
    Curve,
    DataFile,
    Lab,
    Labels,
    Mistake,
    Model,
    Number,
    Numbers,
    Plot,
    Points,
    Table,
    Value,
)

Coefficients = dict[str, float]


class Fit:
    """One of the lab's three models, as it should be fitted and as it is often misfitted."""

    def __init__(self, df: pd.DataFrame, predictors: list[str]) -> None:
        x, y = df[predictors], df["admitted"]
        train = x.iloc[:-1], y.iloc[:-1]
        self.right = helpers.fit_logistic(*train).coefficients
        self.as_printed = {term: round(value, 4) for term, value in self.right.items()}
        self.on_all_rows = helpers.fit_logistic(x, y).coefficients
        self.one_row_short = helpers.fit_logistic(x.iloc[:-2], y.iloc[:-2]).coefficients
        self.straight_line = helpers.fit_linear(*train)
        self.no_intercept = helpers.fit_logistic(*train, intercept=False).coefficients
        self.penalised = helpers.fit_logistic(*train, penalty=1).coefficients


class Workings:
    def __init__(self, folder: Path) -> None:
        self.df = pd.read_csv(folder / "colleges.csv")
        self.train, self.test = self.df.iloc[:-1], self.df.iloc[-1]
        self.reg1 = Fit(self.df, ["gmat"])
        self.reg2 = Fit(self.df, ["gmat", "gpa"])
        self.reg3 = Fit(self.df, ["gmat", "gpa", "work_experience"])
        self.p_loo = helpers.leave_one_out(self.df[["gmat"]], self.df["admitted"])
        self.p_loo_of_train = helpers.leave_one_out(self.train[["gmat"]], self.train["admitted"])

    def chance(self, coefficients: Coefficients) -> float:
        """The held-out applicant's probability of admission."""
        return float(helpers.logistic_probability(coefficients, self.test))


lab = Lab(
    "colleges",
    Workings,
    data=[
        DataFile(
            "colleges.csv",
            real=helpers.load_colleges,
            simulate=helpers.simulate_colleges,
            stand_in=False,
        )
    ],
)

# Hints that several tasks share.
SEEN = (
    "This model has seen the held-out applicant. Fit it to `df_train`, "
    "and check that `df_train` stops before the last row."
)
TWICE = (
    "One applicant too many was dropped, which happens when a line like `df = df[:-1]` runs twice. "
    "Load the file again, then split it without changing `df`."
)
WRONG_ROW = (
    "This is the last applicant of the training set, not the held-out one. "
    "Take the last row from the whole table, before anything is dropped."
)
STRAIGHT = "This comes from a straight-line fit. A yes-or-no outcome needs a logistic one."
NO_INTERCEPT = (
    "The model has no intercept. A formula adds one for you, "
    "but `sm.Logit` needs `sm.add_constant` around its predictors."
)
PENALISED = (
    "scikit-learn shrinks the coefficients unless you tell it not to. "
    "`C=np.inf` turns that penalty off."
)
LOG_ODDS = "This is z, the log-odds. Can a probability be negative? One step is left."
ODDS = "These are the odds, e to the power z. What must they be divided by?"
REJECTION = "This is the chance of rejection. Check the sign of z, or which column you took."
BRACKETS = "Python divides before it adds, so the whole denominator needs brackets round it."
CONVERTED_TWICE = "`predict` already gives a probability. Only z needs to go through `expit`."
DECISION = (
    "This is a decision, 0 or 1, and the task asks for the probability behind it. "
    "Do not round it. In scikit-learn, `predict_proba` gives it."
)
STALE = (
    "Some coefficients here belong to an earlier model. All of them change with each fit, "
    "the intercept too, so take every one from this task's model."
)
AS_PRINTED = (
    "You used the summary's rounded coefficients. A GMAT score multiplies that rounding by "
    "several hundred, so `.params` is safer."
)
ONE_MISSING = (
    "The held-out applicant is missing. Use the whole of `df` here, "
    "and load it again if you shortened it."
)
BARELY_PENALISED = f"With GMAT alone it hardly shows, but take care in the next model: {PENALISED}"


def misfits(fit: Fit) -> list[tuple[str, Coefficients, str]]:
    """The wrong logistic fits that students make, each with its name and hint."""
    slips = [
        ("fitted on all rows", fit.on_all_rows, SEEN),
        ("split twice", fit.one_row_short, TWICE),
        ("no intercept", fit.no_intercept, NO_INTERCEPT),
    ]
    # On GMAT's wide scale alone, the penalty moves the fit less than a fair rounding does.
    return [*slips, ("default penalty", fit.penalised, PENALISED)] if "gpa" in fit.right else slips


def model(name: str, fit: Fit, *other_mistakes: Mistake) -> Model:
    return Model(
        name,
        fit.right,
        # Optimisers stop a hair from the best fit, which is a large share of a slope near zero.
        slack={"gmat": 1e-6, "gpa": 1e-4, "work_experience": 1e-4},
        mistakes=[
            *(Mistake(*slip, rtol=1e-3) for slip in misfits(fit)),
            Mistake("straight line", fit.straight_line.coefficients, STRAIGHT),
            *other_mistakes,
        ],
        also=[] if "gpa" in fit.right else [Alternative(fit.penalised, BARELY_PENALISED)],
        hint="Check the model's outcome, its predictors, and the table that it was fitted to.",
    )


def formula_slips(p: np.ndarray | float) -> list[tuple[str, np.ndarray | float, str]]:
    """What becomes of the right probability on a wrong last step from z."""
    odds = p / (1 - p)
    return [
        ("log-odds", np.log(odds), LOG_ODDS),
        ("odds", odds, ODDS),
        ("chance of rejection", 1 - p, REJECTION),
        ("denominator without brackets", 2 * odds, BRACKETS),
        ("converted twice", expit(p), CONVERTED_TWICE),
    ]


def probability(name: str, w: Workings, fit: Fit, *other_mistakes: Mistake) -> Number:
    p = w.chance(fit.right)
    last_trained = helpers.logistic_probability(fit.right, w.train.iloc[-1])
    return Number(
        name,
        p,
        atol=5e-4,
        between=(0, 1),
        also=[Alternative(w.chance(fit.as_printed), AS_PRINTED)],
        mistakes=[
            *(
                Mistake(slip, w.chance(wrong), hint, carried=True)
                for slip, wrong, hint in misfits(fit)
            ),
            Mistake("straight line", fit.straight_line.predict(w.test), STRAIGHT, carried=True),
            Mistake("wrong row held out", last_trained, WRONG_ROW, carried=True),
            *(Mistake(*slip) for slip in formula_slips(p)),
            *other_mistakes,
            Mistake(
                "intercept left out",
                w.chance(fit.right | {"Intercept": 0}),
                "This makes admission all but certain. Does your z include the intercept?",
            ),
            Mistake("decision, not probability", 0, DECISION),
            Mistake("percentage", 100 * p, "This is a percentage. A probability runs from 0 to 1."),
            Mistake(
                "both columns",
                [1 - p, p],
                "`predict_proba` gives the chance of a no, then of a yes. Keep just one.",
            ),
        ],
        hint="Work out z from this model's coefficients and `df_test`, then turn z into p.",
    )


def last_term_left_out(w: Workings, fit: Fit, term: str) -> Mistake:
    hint = "A term is missing from z. It needs the intercept, and one term for each predictor."
    return Mistake("last term left out", w.chance(fit.right | {term: 0}), hint)


def earlier_model(w: Workings, fit: Fit) -> Mistake:
    hint = "This is the prediction of an earlier model. Which model does this task ask for?"
    return Mistake("earlier model", w.chance(fit.right), hint)


@lab.task("load", "Load the data")
def load(w: Workings) -> list[Value]:
    hint = "`df` holds only five rows. `{0}` is for looking: `df = df.{0}()` throws the rest away."
    return [
        Table(
            "df",
            w.df,
            mistakes=[
                Mistake("kept the tail", w.df.tail(), hint.format("tail")),
                Mistake("kept the head", w.df.head(), hint.format("head")),
            ],
            hint="Read the whole of `colleges.csv`, and keep all of it in `df`.",
        )
    ]


@lab.task("split", "Hold one applicant out")
def split(w: Workings) -> list[Value]:
    first_row = "Position 0 is the first applicant. The one to hold out is the last."
    return [
        Table(
            "df_train",
            w.train,
            mistakes=[
                Mistake(
                    "fitted on all rows",
                    w.df,
                    "The held-out applicant is still in here. Stop one row earlier.",
                ),
                Mistake(
                    "split twice",
                    w.df.iloc[:-2],
                    f"{TWICE} A slice also stops just before its end.",
                ),
                Mistake("first row dropped", w.df.iloc[1:], first_row),
            ],
            hint="It should hold every row but the last. Check where the colon is in your slice.",
        ),
        Table(
            "df_test",
            w.test,
            mistakes=[
                Mistake("wrong row held out", w.train.iloc[-1], WRONG_ROW),
                Mistake("first row held out", w.df.iloc[0], first_row),
            ],
            hint="It should hold the last row of `df`, with all its columns.",
        ),
    ]


@lab.task("fit-gmat", "Fit the GMAT model")
def fit_gmat(w: Workings) -> list[Value]:
    return [model("reg1", w.reg1)]


@lab.task("curve", "Draw the fitted curve")
def curve(w: Workings) -> list[Value]:
    scores = {"gmat": np.linspace(w.train["gmat"].min(), w.train["gmat"].max(), 60)}
    x, p = scores["gmat"], helpers.logistic_probability(w.reg1.right, scores)
    through_origin = helpers.logistic_probability(w.reg1.no_intercept, scores)
    fitted_curve = Curve(
        (x, p),
        also=[Alternative((x, 100 * p))],
        mistakes=[
            Mistake(
                "straight line", (x, w.reg1.straight_line.predict(scores)), STRAIGHT, carried=True
            ),
            Mistake("no intercept", (x, through_origin), NO_INTERCEPT, carried=True),
            *(Mistake(slip, (x, wrong), hint) for slip, wrong, hint in formula_slips(p)),
        ],
        hint="Draw the probability from `reg1` at many scores, from the lowest to the highest.",
    )
    gmat, admitted = w.train["gmat"], w.train["admitted"]
    points = Points((gmat, admitted), also=[Alternative((gmat, 100 * admitted))])
    return [Plot("the plot", parts=[points, fitted_curve, Labels()])]


@lab.task("p-gmat", "A first prediction")
def p_gmat(w: Workings) -> list[Value]:
    hint = "This says that admission is certain. Are both coefficients taken from `reg1`?"
    return [probability("p1", w, w.reg1, Mistake("stale coefficients", 1.0, hint))]


@lab.task("fit-gpa", "Add the GPA")
def fit_gpa(w: Workings) -> list[Value]:
    gpa_alone = helpers.fit_logistic(w.train[["gpa"]], w.train["admitted"]).coefficients
    hint = "This model has one predictor, and needs both. Join them with `+` in the formula."
    return [
        model(
            "reg2",
            w.reg2,
            Mistake("GPA left out", w.reg1.right, hint),
            Mistake("GMAT left out", gpa_alone, hint),
        )
    ]


@lab.task("p-gpa", "A second prediction")
def p_gpa(w: Workings) -> list[Value]:
    return [
        probability(
            "p2",
            w,
            w.reg2,
            Mistake("stale coefficients", w.chance(w.reg2.right | w.reg1.right), STALE),
            last_term_left_out(w, w.reg2, "gpa"),
            earlier_model(w, w.reg1),
        )
    ]


@lab.task("fit-all", "Use all three predictors")
def fit_all(w: Workings) -> list[Value]:
    hint = "This is still the model with two predictors. Add the third to the formula."
    return [model("reg3", w.reg3, Mistake("experience left out", w.reg2.right, hint))]


@lab.task("p-all", "A third prediction")
def p_all(w: Workings) -> list[Value]:
    b = w.reg3.right
    swapped = b | {"gpa": b["work_experience"], "work_experience": b["gpa"]}
    return [
        probability(
            "p3",
            w,
            w.reg3,
            Mistake("stale coefficients", w.chance(b | w.reg2.right), STALE),
            last_term_left_out(w, w.reg3, "work_experience"),
            earlier_model(w, w.reg2),
            Mistake(
                "coefficients swapped",
                w.chance(swapped),
                "Two coefficients have changed places. Match each to its predictor by name.",
            ),
        )
    ]


def odds_ratio(b: Coefficients, points: float = 50) -> float:
    return float(np.exp(points * b["gmat"]))


def even_score(b: Coefficients) -> float:
    return -b["Intercept"] / b["gmat"]


@lab.task("odds", "An odds ratio and a tipping point", blind=True)
def odds(w: Workings) -> list[Value]:
    b, ratio, even = w.reg1.right, odds_ratio(w.reg1.right), even_score(w.reg1.right)
    later = "These coefficients come from a later model. This task is about `reg1`."
    other_fits = [
        ("fitted on all rows", w.reg1.on_all_rows, SEEN),
        ("split twice", w.reg1.one_row_short, TWICE),
        ("straight line", w.reg1.straight_line.coefficients, STRAIGHT),
        ("coefficients of reg2", w.reg2.right, later),
        ("coefficients of reg3", w.reg3.right, later),
    ]
    return [
        Number(
            "odds_ratio_50",
            ratio,
            rtol=5e-4,
            between=(0, 1000),
            also=[Alternative(odds_ratio(w.reg1.as_printed), AS_PRINTED)],
            mistakes=[
                Mistake(
                    "one point",
                    odds_ratio(b, 1),
                    "This is the factor for one point. How far apart are the two?",
                ),
                Mistake(
                    "factor times 50",
                    50 * odds_ratio(b, 1),
                    "Each point multiplies the odds again, so the 50 belongs inside the exponent.",
                ),
                Mistake(
                    "difference in log-odds",
                    np.log(ratio),
                    "This is the gap in log-odds. What undoes a logarithm?",
                ),
                Mistake(
                    "ratio upside down",
                    1 / ratio,
                    "This compares the lower score with the higher. Turn it round.",
                ),
                Mistake(
                    "intercept in the ratio",
                    np.exp(b["Intercept"]) * ratio,
                    "These are the odds at a score of 50. In a ratio, the intercept cancels.",
                ),
                Mistake(
                    "no intercept", odds_ratio(w.reg1.no_intercept), NO_INTERCEPT, carried=True
                ),
                *(
                    Mistake(slip, odds_ratio(other), hint, carried=True)
                    for slip, other, hint in other_fits
                ),
            ],
            hint="Compare the odds, not the probabilities, at two scores 50 points apart.",
        ),
        Number(
            "gmat_even",
            even,
            between=(200, 800),
            also=[Alternative(even_score(w.reg1.as_printed), AS_PRINTED)],
            mistakes=[
                Mistake(
                    "sign lost",
                    -even,
                    "Can a score be negative? Check the signs as you rearrange.",
                ),
                Mistake(
                    "fraction upside down",
                    1 / even,
                    "The fraction is upside down. Which coefficient multiplies the score?",
                ),
                Mistake(
                    "z set to a half",
                    even + 0.5 / b["gmat"],
                    "It is p that is a half, not z. What are the log-odds at even chances?",
                ),
                *(
                    Mistake(slip, even_score(other), hint, carried=True)
                    for slip, other, hint in other_fits
                ),
            ],
            hint="Write down the value of z at even chances, and solve for the score.",
        ),
    ]


@lab.task("leave-one-out", "Give everyone a turn")
def leave_one_out(w: Workings) -> list[Value]:
    one_model = (
        "One model made all of these, and it had seen the applicants that it predicted. "
        "Fit a new one inside the loop, to everyone but the row left out."
    )
    return [
        Numbers(
            "p_loo",
            w.p_loo,
            atol=5e-4,
            between=(0, 1),
            mistakes=[
                Mistake(
                    "nobody left out",
                    helpers.logistic_probability(w.reg1.on_all_rows, w.df),
                    one_model,
                ),
                Mistake(
                    "reg1 for everyone", helpers.logistic_probability(w.reg1.right, w.df), one_model
                ),
                Mistake(
                    "only the last kept",
                    w.p_loo[-1:],
                    "Only the last was kept. Start the list before the loop, and `append` in it.",
                ),
                Mistake("training set only", w.p_loo_of_train, ONE_MISSING),
                Mistake("decision, not probability", (w.p_loo > 0.5).astype(int), DECISION),
                *(Mistake(*slip) for slip in formula_slips(w.p_loo)),
            ],
            hint="In each turn, fit GMAT alone to `df` without one row, then predict that row.",
        )
    ]


@lab.task("holdout", "Score the predictions", blind=True)
def holdout(w: Workings) -> list[Value]:
    predicted = w.p_loo > 0.5
    accuracy = helpers.accuracy(w.df["admitted"], predicted)
    counts = helpers.confusion_matrix(w.df["admitted"], predicted)
    with_totals = [[*row, row.sum()] for row in (*counts, counts.sum(axis=0))]
    of_train = w.train["admitted"], w.p_loo_of_train > 0.5
    return [
        Number(
            "accuracy",
            accuracy,
            share=2,
            between=(0, 1),
            also=[Alternative(100 * accuracy, "It is a percentage: a share runs from 0 to 1.")],
            mistakes=[
                Mistake(
                    "error rate",
                    1 - accuracy,
                    "This is the share of predictions that are wrong. Check each comparison.",
                ),
                Mistake(
                    "count, not share",
                    counts.trace(),
                    "This counts the right predictions. Out of how many?",
                ),
                Mistake(
                    "probabilities compared",
                    0,
                    "A probability never equals 0 or 1. Turn each into a yes or a no first.",
                ),
                Mistake(
                    "training set only", helpers.accuracy(*of_train), ONE_MISSING, carried=True
                ),
            ],
            hint="Turn each probability into a yes or a no, and compare it with `admitted`.",
        ),
        Numbers(
            "confusion",
            counts,
            share=3,
            between=(0, len(w.df)),
            also=[Alternative(with_totals)],
            mistakes=[
                Mistake(
                    "matrix transposed",
                    counts.T,
                    "Rows and columns have changed places. The real decisions go down the rows.",
                ),
                Mistake(
                    "yes before no",
                    counts[::-1, ::-1],
                    "The counts are right, but 0 comes before 1, in the rows and in the columns.",
                ),
                Mistake(
                    "predictions reversed",
                    counts[:, ::-1],
                    "The predictions are reversed. A high probability predicts a yes.",
                ),
                Mistake(
                    "shares, not counts",
                    counts / counts.sum(),
                    "These are shares. The table should count applicants.",
                ),
                Mistake(
                    "training set only",
                    helpers.confusion_matrix(*of_train),
                    ONE_MISSING,
                    carried=True,
                ),
            ],
            hint="Count each pairing of a real decision (rows) with a predicted one (columns).",
        ),
    ]
