"""Whole colleges notebooks through the real kernel: follow-through, nonsense and pasting."""

import pytest

from course.labcheck.verdicts import Outcome
from tests.support.answers import mark
from tests.support.labs import outcomes, points_lost

SKLEARN = "from sklearn.linear_model import LogisticRegression\n"


def marked(answers):
    # The table is the real one even in a workspace of stand-ins.
    results = mark("colleges", answers, real=False)
    del results["interpret"]
    assert not any(result.flag for result in results.values()), results
    return results


def assert_only_these_score_nothing(results, tasks):
    assert points_lost(results) == {task: results[task].max_points for task in tasks}


@pytest.mark.parametrize(
    ("answers", "lost", "followed"),
    [
        pytest.param(
            {"split": "df_train = df[:28]\ndf_test = df.iloc[-1]"},
            {"split": 1},
            ["fit-gmat", "p-gmat", "fit-gpa", "p-gpa", "fit-all", "p-all", "odds"],
            id="one row too few",
        ),
        pytest.param(
            {"split": "df_train = df[5:-1]\ndf_test = df.iloc[-1]"},
            {"split": 1},
            ["fit-gmat", "curve", "p-gmat", "fit-gpa", "p-gpa", "fit-all", "p-all", "odds"],
            id="a slip that the key does not name",
        ),
        pytest.param(
            {
                "fit-gpa": SKLEARN + "columns = ['gmat', 'gpa']\n"
                "reg2 = LogisticRegression().fit(df_train[columns], df_train.admitted)",
                "p-gpa": "p2 = reg2.predict_proba(df[columns].tail(1))[0, 1]",
                "split": "df_train = df[:-1]\ndf_test = df_train.tail(1)",
                "p-gmat": "p1 = reg1.predict(df_test.iloc[[0]])",
                "p-all": "p3 = reg3.predict(df_test.iloc[[0]])",
            },
            {"split": 1, "fit-gpa": 1},
            ["p-gmat", "p-gpa", "p-all"],
            id="slips held in other types than the model solution's",
        ),
        pytest.param(
            {
                "leave-one-out": "p_loo = [smf.logit('admitted ~ gmat', df_train.drop(i)).fit()"
                ".predict(df_train.loc[i]).item() for i in range(29)]",
                "holdout": "guess = np.array(p_loo) > 0.5\n"
                "accuracy = np.mean(guess == df_train.admitted)\n"
                "confusion = pd.crosstab(df_train.admitted, guess)",
            },
            {"leave-one-out": 2},
            ["holdout"],
            id="the training set alone in the loop",
        ),
    ],
)
def test_a_slip_costs_marks_once(answers, lost, followed):
    results = marked(answers)
    assert points_lost(results) == lost
    for task in followed:
        assert Outcome.FOLLOW_THROUGH in outcomes(results[task]), task


def test_self_consistent_nonsense_earns_nothing():
    nonsense = {
        "fit-gmat": "reg1 = smf.ols('gpa ~ gmat', df).fit()",
        "curve": "plt.plot(df.gpa, reg1.predict(df))",
        "p-gmat": "p1 = reg1.predict(df_test) / 4",
        "odds": "odds_ratio_50 = 50 * p1\ngmat_even = 800 * p1",
        "leave-one-out": "p_loo = [1.0] * 30",
        "holdout": "accuracy = np.mean(p_loo)\nconfusion = np.diag([0, len(p_loo)])",
    }
    assert_only_these_score_nothing(marked(nonsense), nonsense)


def test_pasted_numbers_earn_nothing():
    pasted = {
        "p-gmat": "p1 = 0.30518983321629944",
        "p-gpa": "p2 = float('0.0712')",
        "p-all": "p3 = np.array([0.313])",
        "odds": "odds_ratio_50, gmat_even = 3.892966, 650.2649",
        "holdout": "accuracy = 0.7333\nconfusion = [[10, 5], [3, 12]]",
    }
    results = marked(pasted)
    assert_only_these_score_nothing(results, pasted)
    for task in pasted:
        assert outcomes(results[task]) == {Outcome.PASTED}


def test_typing_the_applicant_or_the_summary_is_honest():
    honest = {
        "split": "df_train, df_test = df.head(29), df.loc[29]",
        "p-gmat": "p1 = reg1.predict({'gmat': [620]})\nprint(p1, 'should be', 0.30518983321629944)",
        "p-gpa": "p2 = expit(-22.0171 + 0.0150 * 620 + 3.7604 * 2.7)",
        "p-all": "p3 = round(expit(reg3.params @ [1, 620, 2.7, 5]), 4)  # 0.3133",
        "holdout": "confusion = [[0, 0], [0, 0]]\n"
        "for real, p in zip(df.admitted, p_loo):\n    confusion[real][int(p > 0.5)] += 1\n"
        "accuracy = np.trace(confusion) / 30\nprint(10, 5, 3, 12)",
    }
    results = marked(honest)
    assert set().union(*map(outcomes, results.values())) == {Outcome.CORRECT}
