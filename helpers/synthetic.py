"""Made-up tables with the columns, size and story of the real ones, but other figures.

Each seed draws its own population as well as its own sample, so that every fitted value moves.
"""

from collections.abc import Callable
from contextlib import suppress

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit

from helpers.arrays import Floats
from helpers.datasets import EXPERIENCE, SALARY, load_colleges
from helpers.errors import FitError
from helpers.linear import correlation, fit_line
from helpers.logistic import accuracy, confusion_matrix, fit_logistic, leave_one_out
from helpers.multiple import fit_linear

STAND_IN_SEED = 0


def simulate_birthweight(seed: int = STAND_IN_SEED) -> pd.DataFrame:
    """42 made-up babies. Weight goes moderately with length and strongly with gestation.

    Smokers' babies are lighter, and less so once gestation is held fixed.

    >>> simulate_birthweight(seed=1).shape
    (42, 18)
    """
    return first_that_fits(seed, _draw_babies, _babies_tell_the_story)


def simulate_salary(seed: int = STAND_IN_SEED) -> pd.DataFrame:
    """1,000 made-up salaries that go strongly with experience. Two of them are negative.

    >>> simulate_salary(seed=1).shape
    (1000, 2)
    """
    return first_that_fits(seed, _draw_salaries, _salaries_tell_the_story)


def simulate_colleges(seed: int = STAND_IN_SEED) -> pd.DataFrame:
    """29 made-up applicants, then the real held-out one, whom all three models expect to fail.

    >>> simulate_colleges(seed=1).iloc[-1].tolist()
    [620.0, 2.7, 5.0, 0.0]
    """
    real = load_colleges()
    real_accuracy = accuracy(real["admitted"], _held_out_chances(real) > 0.5)
    return first_that_fits(
        seed,
        lambda random: _draw_applicants(random, held_out=real.iloc[-1:]),
        lambda table: (
            _models_tell_the_story(table) and _predictions_show_slips(table, real_accuracy)
        ),
    )


def first_that_fits(
    seed: int,
    draw: Callable[[Generator], pd.DataFrame],
    tells_the_story: Callable[[pd.DataFrame], bool],
) -> pd.DataFrame:
    """Draw tables until one can be fitted and bears out what the labs say about it."""
    random = np.random.default_rng(seed)
    while True:
        table = draw(random)
        with suppress(FitError):
            if tells_the_story(table):
                return table


def _whole(values: ArrayLike, low: int, high: int) -> NDArray[np.int64]:
    return np.clip(np.rint(values), low, high).astype(np.int64)


def _draw_babies(random: Generator) -> pd.DataFrame:
    n, smokers = 42, 22
    smoker = (random.permutation(n) < smokers).astype(np.int64)
    build, growth = random.normal(size=(2, n))
    weeks = _whole(random.normal(random.uniform(39, 40.2) - 0.8 * smoker, 2.6), 33, 45)
    weight = random.uniform(7.2, 8.1) + random.uniform(0.3, 0.42) * (weeks - 39) - 0.65 * smoker
    weight = np.round(weight + 0.3 * build + 0.75 * growth, 1)
    length = random.uniform(19.2, 21) + 0.5 * (weight - 7.3) + 0.08 * (weeks - 39)
    mother_age = _whole(17 + random.gamma(2.2, 4, n), 18, 43)
    mother_weight = _whole(random.normal(128 + 13 * build, 9), 95, 180)
    babies = pd.DataFrame(
        {
            "id": random.choice(np.arange(1, 1800), n, replace=False),
            "headcircumference": _whole(random.normal(10.3 + 0.4 * weight, 0.45), 11, 16),
            "length": _whole(random.normal(length, 0.9), 16, 24),
            "Birthweight": weight,
            "Gestation": weeks,
            "smoker": smoker,
            "motherage": mother_age,
            "mnocig": smoker * _whole(random.gamma(2, 8, n), 1, 50),
            "mheight": _whole(random.normal(64 + 2 * build, 1.6), 57, 72),
            "mppwt": mother_weight,
            "fage": _whole(random.normal(mother_age + 3, 4), 18, 55),
            "fedyrs": random.choice([10, 12, 14, 16], n),
            "fnocig": _whole(random.normal(8 + 14 * smoker, 16), 0, 50),
            "fheight": _whole(random.normal(70, 3, n), 63, 79),
            "lowbwt": (weight < 6).astype(np.int64),
            "mage35": (mother_age >= 35).astype(np.int64),
            "LowBirthWeight": np.where(weight < 6, "Low", "Normal"),
            "QCL_1": np.where(mother_weight > 137, 2, 1),
        }
    )
    return babies.sort_values(["Gestation", "smoker"], kind="stable", ignore_index=True)


def _babies_tell_the_story(babies: pd.DataFrame) -> bool:
    weight, length = babies["Birthweight"], babies["length"]
    if not (
        0.55 < correlation(length, weight) < 0.68
        and 0.72 < correlation(babies["Gestation"], weight) < 0.8
        and correlation(babies["mppwt"], weight) > 0.15
        and weight.between(3.5, 11).all()
        # Slips must show: a median for a mean, a rounded mean, gestation in place of length.
        and all(abs(column.mean() - column.median()) > 0.06 for column in (length, weight))
        and abs(length.mean() - round(length.mean(), 1)) > 0.01
        and fit_line(length, weight).slope > 1.3 * fit_line(babies["Gestation"], weight).slope
    ):
        return False
    alone = fit_linear(babies[["smoker"]], weight)
    adjusted = fit_linear(babies[["smoker", "Gestation"]], weight)
    return (
        alone.coefficients["smoker"] < -0.7
        and 0.55 < adjusted.coefficients["smoker"] / alone.coefficients["smoker"] < 0.88
        and max(alone.p_values["smoker"], adjusted.p_values["smoker"]) < 0.05
        and -1.5 < fit_line(babies["smoker"], babies["Gestation"]).slope < -0.3
    )


def _draw_salaries(random: Generator) -> pd.DataFrame:
    typical = random.uniform(22, 32)
    months = np.abs(random.normal(typical, typical / 3, 1000))
    expected = random.uniform(2, 7) + random.uniform(0.85, 1.3) * months
    salary = random.normal(expected, random.uniform(0.55, 0.8) * expected.std())
    return pd.DataFrame({EXPERIENCE: months, SALARY: salary})


def _salaries_tell_the_story(table: pd.DataFrame) -> bool:
    months, salary = table[EXPERIENCE], table[SALARY]
    return (
        int((salary < 0).sum()) == 2
        and 0.75 < correlation(months, salary) < 0.88
        # With equal spreads the slope, the slope with x and y swapped, and r would all coincide.
        and abs(salary.std() / months.std() - 1) > 0.05
    )


def _draw_applicants(random: Generator, held_out: pd.DataFrame) -> pd.DataFrame:
    ability = random.normal(size=29)
    gmat = 10 * _whole(random.normal(random.uniform(63, 68) + 5 * ability, 4), 50, 80)
    gpa = _whole(random.normal(10 + 1.4 * ability, 1.2), 5, 12) / 3
    years = _whole(random.normal(3.6 + 0.9 * ability, 1.4), 1, 7)
    chance = expit(0.005 * (gmat - 650) + 3 * (gpa - 3.35) + 0.7 * (years - 3.6))
    admitted = random.binomial(1, chance).astype(np.int64)
    drawn = {"gmat": gmat, "gpa": gpa.round(1), "work_experience": years, "admitted": admitted}
    return pd.concat([pd.DataFrame(drawn), held_out])


def _models_tell_the_story(applicants: pd.DataFrame) -> bool:
    # Plain arrays: this runs on many draws, and indexing a DataFrame costs more than a fit.
    table = {str(name): column.to_numpy() for name, column in applicants.items()}
    admitted = table.pop("admitted")
    if not 12 <= admitted.sum() <= 18:
        return False
    held_out = {name: values[-1] for name, values in table.items()}
    for count in (1, 2, 3):
        fit = fit_logistic({name: table[name][:-1] for name in list(table)[:count]}, admitted[:-1])
        _, *slopes = fit.coefficients.values()
        if not (
            min(slopes) > 0
            and 0.03 < fit.probability(held_out) < 0.45
            and fit.pseudo_r_squared < 0.7
            and (fit.p_values["gmat"] < 0.05) == (count == 1)
        ):
            return False
    # These raise unless a student who drops one row too many gets a fit too.
    fit_logistic({name: values[:-2] for name, values in table.items()}, admitted[:-2])
    _held_out_chances(applicants.iloc[:-1])
    return True


def _held_out_chances(applicants: pd.DataFrame) -> Floats:
    return leave_one_out(applicants[["gmat"]], applicants["admitted"])


def _predictions_show_slips(applicants: pd.DataFrame, real_accuracy: float) -> bool:
    """Counts repeat by chance, and a repeat would hide a pasted or a transposed answer."""
    admitted, chances = applicants["admitted"], _held_out_chances(applicants)
    right = accuracy(admitted, chances > 0.5)
    return (
        0.6 < right != real_accuracy
        and len(set(confusion_matrix(admitted, chances > 0.5).flat)) == 4
        # No prediction may hang on the last digits of a fit, which differ between libraries.
        and np.abs(chances - 0.5).min() > 0.005
    )
