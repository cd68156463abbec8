"""The three small data sets, as tables."""

from pathlib import Path

import pandas as pd

from helpers.downloads import real_file

EXPERIENCE = "exp(in months)"
SALARY = "salary(in thousands)"


def load_birthweight() -> pd.DataFrame:
    """42 newborns and their parents. Lengths are in inches, weights in pounds."""
    return pd.read_csv(real_file("Birthweight.csv"))


def load_salary() -> pd.DataFrame:
    """1,000 pairs of experience, in months, and salary, in thousands."""
    return pd.read_csv(real_file("Experience-Salary.csv"))


def load_colleges() -> pd.DataFrame:
    """30 college applicants and whether each was admitted. This table comes with the package.

    >>> load_colleges().tail(1)
        gmat  gpa  work_experience  admitted
    29   620  2.7                5         0
    """
    return pd.read_csv(Path(__file__).parent / "data" / "colleges.csv")
