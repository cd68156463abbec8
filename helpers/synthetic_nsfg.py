"""Made-up pregnancies in the form of the NSFG extract, for stand-in and twin data.

Every seed gives the real file's columns, codes and row counts, and the story that the labs tell.
The fitted figures are the seed's own: only the real data reproduce the published ones.
"""

from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers import nsfg
from helpers.bootstrap import robust_slope_error
from helpers.linear import fit_line, line_inference
from helpers.multiple import fit_linear
from helpers.synthetic import STAND_IN_SEED, first_that_fits

# The real file's rows, kept so that a count that a student reads off and types stays right.
USUAL, UNUSUAL = 8950, 88  # weighed births inside and outside weeks 27 to 44
CODED_USUAL, CODED_UNUSUAL = 45, 1  # the same, but with 99 for their ounces
NOT_WEIGHED = [(99, np.nan)] * 57 + [(np.nan, np.nan)] * 4 + [(97, 97), (98, 98), (51, 6)]
OTHER_OUTCOMES = {2: 1862, 3: 120, 4: 1921, 5: 190, 6: 352}
STRATA = 84

# How common each length is, from week 27 to week 44. Most mothers answer "nine months": 39 weeks.
WEEK_ODDS = np.array([2, 3, 3, 12, 4, 12, 6, 8, 32, 36, 52, 70, 500, 125, 68, 38, 16, 6])
UNUSUAL_WEEKS = [19, 22, 22, 23, 24, 24, 25, 25, 26, 26, 26, 26, 26, 45, 45, 46, 48]


def simulate_extract(seed: int = STAND_IN_SEED) -> pd.DataFrame:
    """A made-up table like that of `helpers.nsfg.load_extract`. The same seed gives the same."""
    stories = (_tells_of_codes, _tells_of_length, _tells_of_first_babies)
    return first_that_fits(seed, _pregnancies, lambda drawn: all(told(drawn) for told in stories))


def _pregnancies(rng: np.random.Generator) -> pd.DataFrame:
    extract = pd.concat([_live_births(rng), _other_pregnancies(rng)], ignore_index=True)
    rows = len(extract)
    extract = extract.assign(
        caseid=rng.permutation(rows) + 1,
        sest=rng.integers(1, STRATA + 1, rows),
        secu_p=rng.integers(1, 3, rows),
    )
    return extract.sort_values("caseid", ignore_index=True)[list(nsfg.DTYPES)].astype(nsfg.DTYPES)


def _live_births(rng: np.random.Generator) -> pd.DataFrame:
    """Rows in the order: unusual lengths, usual lengths, not weighed."""
    unusual = UNUSUAL + CODED_UNUSUAL
    usual = USUAL + CODED_USUAL + len(NOT_WEIGHED)
    lengths = np.arange(nsfg.FIRST_WEEK, nsfg.LAST_WEEK + 1)
    weeks = np.concatenate(
        [
            rng.choice(UNUSUAL_WEEKS, unusual),
            rng.choice(lengths, usual, p=WEEK_ODDS / WEEK_ODDS.sum()),
        ]
    )
    order = rng.choice([1, 2, 3, 4, 5], len(weeks), p=[0.48, 0.32, 0.13, 0.05, 0.02])
    age = np.minimum(11 + rng.gamma(3 + 2.7 * np.sqrt(order), 2.1), 44)
    ounces = np.round(_weights(rng, weeks, order, age) * nsfg.OUNCES_PER_POUND)
    lb, oz = np.divmod(ounces, nsfg.OUNCES_PER_POUND)
    oz[unusual - CODED_UNUSUAL : unusual + CODED_USUAL] = 99
    lb[-len(NOT_WEIGHED) :], oz[-len(NOT_WEIGHED) :] = np.transpose(NOT_WEIGHED)
    return pd.DataFrame(
        {
            "outcome": nsfg.LIVE_BIRTH,
            "prglngth": weeks,
            "birthwgt_lb": lb,
            "birthwgt_oz": oz,
            "birthord": order,
            "agepreg": np.round(age * 100),
            "finalwgt": _survey_weights(rng, len(weeks)),
        }
    )


def _weights(
    rng: np.random.Generator,
    weeks: NDArray[np.int64],
    order: NDArray[np.int64],
    age: NDArray[np.float64],
) -> NDArray[np.float64]:
    """Pounds: growth that levels off at week 41, and a wider spread before term."""
    growth = np.interp(weeks, [19, 27, 36, 41], [1, 3, 6.8, 7.9])
    mean = 7.9 + rng.uniform(-0.2, 0.2) + rng.uniform(0.85, 1.15) * (growth - 7.9)
    mean += 0.2 - 0.002 * (age - 31) ** 2 - 0.07 * (order == 1)
    spread = np.where(weeks < nsfg.TERM_WEEK, 1.55, 1.1) * rng.uniform(0.92, 1.08)
    noise = rng.logistic(scale=np.sqrt(3) / np.pi, size=len(weeks))  # SD 1, with heavy tails
    return np.clip(mean + spread * noise, 0.5, 13)


def _survey_weights(rng: np.random.Generator, count: int) -> NDArray[np.float64]:
    return np.round(rng.lognormal(8.7, 0.7, count), 6)


def _other_pregnancies(rng: np.random.Generator) -> pd.DataFrame:
    outcome = np.repeat(list(OTHER_OUTCOMES), list(OTHER_OUTCOMES.values()))
    stillborn, continuing = outcome == 3, outcome == 6
    weeks = rng.binomial(40, np.select([stillborn, continuing], [0.8, 0.5], 0.24))
    return pd.DataFrame(
        {
            "outcome": outcome,
            "prglngth": weeks,
            "agepreg": np.where(continuing, np.nan, rng.integers(1500, 3600, len(outcome))),
            "finalwgt": _survey_weights(rng, len(outcome)),
        }
    )


def _tells_of_codes(extract: pd.DataFrame) -> bool:
    """Counting the babies over 12 lb does not, by luck, give one of the counts of codes."""
    births = nsfg.usual_lengths(nsfg.live_births(extract, as_published=True))
    heavy = births[births["totalwgt_lb"] > 12]
    counts = len(heavy), heavy["birthwgt_oz"].eq(99).sum()
    return not any(CODED_USUAL - 1 <= count <= CODED_USUAL + 3 for count in counts)


def _tells_of_length(extract: pd.DataFrame) -> bool:
    """Survey weights and cleaning barely move the slope, yet by more than rounding would.

    The uneven spread makes the classical standard error clearly too small.
    """
    published = nsfg.usual_lengths(nsfg.live_births(extract, as_published=True))
    cleaned = nsfg.usual_lengths(nsfg.live_births(extract))
    plain, weighted = _slope(published), _slope(published, power=1)
    wrongly_weighted = [_slope(published, power) for power in (-1, 0.5, 2)]
    points = published["prglngth"], published["totalwgt_lb"]
    return (
        line_inference(*points).stderr < 0.82 * robust_slope_error(*points)
        and 0.0015 < abs(weighted - plain) < 0.006
        and 0.0006 < abs(_slope(cleaned) - plain) < 0.004
        and all(abs(slope - weighted) > 0.0007 for slope in wrongly_weighted)
    )


def _slope(births: pd.DataFrame, power: float = 0) -> float:
    """Of weight on length, each birth counting as its survey weight to this power."""
    return fit_line(births["prglngth"], births["totalwgt_lb"], births["finalwgt"] ** power).slope


def _tells_of_first_babies(extract: pd.DataFrame) -> bool:
    """First babies are lighter, less so given the mother's age, and less again given its square."""
    births = nsfg.live_births(extract)
    terms = births[["first", "age"]].assign(square=births["age"] ** 2)
    fits = [fit_linear(terms.iloc[:, :n], births["totalwgt_lb"]).coefficients for n in (1, 2, 3)]
    gaps = [fit["first"] for fit in fits]
    by_age, by_square = (after - before for before, after in pairwise(gaps))
    rise, bend = fits[-1]["age"], fits[-1]["square"]
    return bool(
        gaps[0] < -0.08
        and gaps[-1] < -0.02
        and by_age > 0.03
        and by_square > 0.005
        and bend < -0.001
        and 28 < -rise / (2 * bend) < 40
    )
