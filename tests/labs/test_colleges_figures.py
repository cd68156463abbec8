"""Every figure that the source lab prints, against `helpers` and against our own notebook."""

import numpy as np
import pytest
from scipy import stats

import helpers
from tests.support.labs import bench_for

PREDICTORS = ["gmat", "gpa", "work_experience"]
LAST_ROWS = [
    [690, 3.3, 3, 0],
    [650, 3.7, 6, 1],
    [670, 3.3, 6, 1],
    [690, 3.7, 5, 1],
    [690, 3.7, 5, 1],
    [620, 2.7, 5, 0],
]
# By number of predictors. A figure is text, so that it carries the precision it was printed with.
COEFFICIENTS = {
    1: "-17.67642930546 0.02718342681534",
    2: "-22.0171 0.0150 3.7604",
    3: "-16.182243 0.002624 3.258770 0.994371",
}
PROBABILITIES = {1: 0.30518983321629944, 2: 0.07118806995711167, 3: 0.31333312863167756}
MEAN_LOSS = {1: "0.485467", 2: "0.322141", 3: "0.255306"}
ITERATIONS = {1: 6, 2: 8, 3: 8}
FIT = {1: "-14.079 -20.084 0.2990", 2: "-9.3421 -20.084 0.5348"}
FREEDOM_AND_TEST = {1: "29 27 1 0.0005289", 2: "29 26 2 0.00002162"}
# For each term: the standard error, z, its p-value and the 95% interval.
TERMS = {
    1: "6.763 -2.614 0.009 -30.932 -4.421   0.010 2.644 0.008 0.007 0.047",
    2: "9.232 -2.385 0.017 -40.111 -3.923   0.014 1.052 0.293 -0.013 0.043"
    "   2.003 1.877 0.060 -0.166 7.686",
}


def assert_prints_as(values, figures):
    figures = figures.split()
    places = [len(figure.partition(".")[2]) for figure in figures]
    assert [f"{v:.{n}f}" for v, n in zip(np.ravel(values), places, strict=True)] == figures


@pytest.fixture(scope="module")
def notebook():
    """The names that the master holds once it has run to its end."""
    bench = bench_for("colleges")
    return bench.solved()


@pytest.fixture(scope="module")
def applicants():
    return helpers.load_colleges()


def test_the_table_and_its_split(notebook, applicants):
    for table in (applicants, notebook["df"]):
        assert table.shape == (30, 4)
        assert set(table["admitted"]) == {0, 1}
        assert table.to_numpy()[24:].tolist() == LAST_ROWS
    assert notebook["df_train"].tail().to_numpy().tolist() == LAST_ROWS[:-1]
    assert notebook["df_test"].tolist() == LAST_ROWS[-1]


@pytest.mark.parametrize("count", [1, 2, 3])
def test_coefficients_and_probabilities(notebook, applicants, count):
    ours = helpers.fit_logistic(applicants[PREDICTORS[:count]][:29], applicants["admitted"][:29])
    theirs = notebook[f"reg{count}"]
    assert_prints_as(list(ours.coefficients.values()), COEFFICIENTS[count])
    assert_prints_as(theirs.params, COEFFICIENTS[count])
    assert_prints_as(-ours.log_likelihood / 29, MEAN_LOSS[count])
    assert_prints_as(theirs.mle_retvals["fopt"], MEAN_LOSS[count])
    assert theirs.mle_retvals["iterations"] == ITERATIONS[count]
    for probability in (ours.probability(applicants.iloc[-1]), notebook[f"p{count}"]):
        assert probability == pytest.approx(PROBABILITIES[count], rel=1e-11)


@pytest.mark.parametrize("count", [1, 2])
def test_summaries_from_helpers(applicants, count):
    fit = helpers.fit_logistic(applicants[PREDICTORS[:count]][:29], applicants["admitted"][:29])
    b, se, p = (
        np.array(list(by_term.values()))
        for by_term in (fit.coefficients, fit.standard_errors, fit.p_values)
    )
    reach = stats.norm.ppf(0.975) * se
    assert_prints_as(np.c_[se, b / se, p, b - reach, b + reach], TERMS[count])
    assert_prints_as(
        [fit.log_likelihood, fit.null_log_likelihood, fit.pseudo_r_squared], FIT[count]
    )
    ratio_test = stats.chi2.sf(2 * (fit.log_likelihood - fit.null_log_likelihood), count)
    assert_prints_as([29, 29 - len(b), len(b) - 1, ratio_test], FREEDOM_AND_TEST[count])


@pytest.mark.parametrize("count", [1, 2])
def test_summaries_from_the_notebook(notebook, count):
    fit = notebook[f"reg{count}"]
    assert_prints_as(np.c_[fit.bse, fit.tvalues, fit.pvalues, fit.conf_int()], TERMS[count])
    assert_prints_as([fit.llf, fit.llnull, fit.prsquared], FIT[count])
    assert_prints_as(
        [fit.nobs, fit.df_resid, fit.df_model, fit.llr_pvalue], FREEDOM_AND_TEST[count]
    )


def test_the_blind_answers(notebook, applicants):
    assert_prints_as([notebook["odds_ratio_50"], notebook["gmat_even"]], "3.892966 650.2649")
    predicted = helpers.leave_one_out(applicants[["gmat"]], applicants["admitted"]) > 0.5
    for counts in (
        notebook["confusion"],
        helpers.confusion_matrix(applicants["admitted"], predicted),
    ):
        assert np.array(counts).tolist() == [[10, 5], [3, 12]]
    assert notebook["accuracy"] == helpers.accuracy(applicants["admitted"], predicted) == 22 / 30


def test_what_the_prose_claims(notebook):
    comparison, train = notebook["comparison"], notebook["df_train"]
    assert comparison["Wrong, of 29"].tolist()[:2] == [8, 4]
    assert_prints_as(comparison["p-value of GMAT"], "0.008 0.29 0.88")
    assert comparison["Probability"].tolist() == pytest.approx(list(PROBABILITIES.values()))
    assert (comparison["95% from"] < 0.5).all() and (comparison["95% to"] > 0.5).all()
    scores = train.groupby("admitted")["gmat"]
    assert (scores.min()[1], scores.max()[0]) == (620, 690)
    assert_prints_as(notebook["reg1"].predict(train.sort_values("gmat").iloc[[0, -1]]), "0.05 0.97")
    assert notebook["p_loo"][-1] == pytest.approx(notebook["p1"])
