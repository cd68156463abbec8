"""The pregnancies of the US National Survey of Family Growth, cycle 6 (2002).

Students get an *extract*: a few columns of all 13,593 pregnancies, with the survey's own codes.
`live_births` turns an extract, real or simulated, into a table that is ready to analyse.
"""

import pandas as pd

from helpers.downloads import real_file

# Where each column stands in a line of the fixed-width file: from zero, end excluded.
POSITIONS = {
    "caseid": (0, 12),  # the mother
    "outcome": (276, 277),  # LIVE_BIRTH, or another end to the pregnancy
    "prglngth": (274, 276),  # weeks
    "birthwgt_lb": (56, 58),
    "birthwgt_oz": (58, 60),
    "birthord": (277, 279),  # 1 for the mother's first live birth
    "agepreg": (283, 287),  # the mother's age, in hundredths of a year
    "finalwgt": (422, 440),  # how many women in the US this mother stands for
    "sest": (441, 443),  # the stratum
    "secu_p": (440, 441),  # the cluster within that stratum, 1 or 2
}
# Nullable integers, so that a CSV file of the extract shows `99` and not `99.0`.
DTYPES = dict.fromkeys(POSITIONS, "Int64") | {"finalwgt": "float64"}

LIVE_BIRTH = 1
NO_ANSWER = (97, 98, 99)
OUNCES_PER_POUND = 16
HEAVIEST_LB = 20
FIRST_WEEK, LAST_WEEK = 27, 44
TERM_WEEK = 37


def load_extract() -> pd.DataFrame:
    """The real pregnancies, one to a row, with the survey's codes left as they are."""
    return pd.read_fwf(
        real_file("2002FemPreg.dat.gz"),
        colspecs=list(POSITIONS.values()),
        names=list(POSITIONS),
        compression="gzip",
    ).astype(DTYPES)


def live_births(extract: pd.DataFrame, *, as_published: bool = False) -> pd.DataFrame:
    """The live births of an extract that have a usable weight.

    Adds `totalwgt_lb`, the mother's `age` in years, and `first` (1 for a first baby, else 0).

    Ounces of 97 to 99 mean "no answer", so those births are left out. The textbook chapter that
    the `nsfg` lab follows took them for ounces, which adds about 6 lb to each such baby. Pass
    `as_published=True` to do the same and get its figures.
    """
    live = extract[extract["outcome"] == LIVE_BIRTH]
    live = live.dropna(subset=["birthwgt_lb", "birthwgt_oz"]).astype(float)
    if not as_published:
        live = live[~live["birthwgt_oz"].isin(NO_ANSWER)]
    births = live.assign(
        totalwgt_lb=live["birthwgt_lb"] + live["birthwgt_oz"] / OUNCES_PER_POUND,
        age=live["agepreg"] / 100,
        first=(live["birthord"] == 1).astype(int),
    )
    return births[births["totalwgt_lb"].between(0, HEAVIEST_LB, inclusive="neither")]


def usual_lengths(births: pd.DataFrame) -> pd.DataFrame:
    """The births from week 27 to week 44. Outside those weeks, reports are few and often wrong."""
    return births[births["prglngth"].between(FIRST_WEEK, LAST_WEEK)]


def load_births(*, as_published: bool = False) -> pd.DataFrame:
    """The real live births with a usable weight. See `live_births`."""
    return live_births(load_extract(), as_published=as_published)
