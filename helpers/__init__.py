"""The course's reference: regression statistics and the data sets. It needs nothing of `course`.

>>> import helpers
>>> applicants = helpers.load_colleges()
>>> round(helpers.correlation(applicants["gmat"], applicants["gpa"]), 2)
0.56
"""

from helpers.bootstrap import bootstrap_slopes, percentile_interval, robust_slope_error
from helpers.datasets import load_birthweight, load_colleges, load_salary
from helpers.downloads import data_folder, fetch, have_real_data, real_file
from helpers.errors import DataError, FitError
from helpers.linear import (
    FittedLine,
    correlation,
    fit_line,
    line_inference,
    r_squared,
    residuals,
    strength,
    sums_of_squares,
)
from helpers.logistic import (
    LogisticFit,
    accuracy,
    confusion_matrix,
    fit_logistic,
    leave_one_out,
    logistic_probability,
)
from helpers.multiple import LinearFit, fit_linear
from helpers.nsfg import live_births, load_births, load_extract
from helpers.survey import clustered_slope_error, stratified_slope_error
from helpers.synthetic import simulate_birthweight, simulate_colleges, simulate_salary
from helpers.synthetic_nsfg import simulate_extract

__all__ = [
    "DataError",
    "FitError",
    "FittedLine",
    "LinearFit",
    "LogisticFit",
    "accuracy",
    "bootstrap_slopes",
    "clustered_slope_error",
    "confusion_matrix",
    "correlation",
    "data_folder",
    "fetch",
    "fit_line",
    "fit_linear",
    "fit_logistic",
    "have_real_data",
    "leave_one_out",
    "line_inference",
    "live_births",
    "load_births",
    "load_birthweight",
    "load_colleges",
    "load_extract",
    "load_salary",
    "logistic_probability",
    "percentile_interval",
    "r_squared",
    "real_file",
    "residuals",
    "robust_slope_error",
    "simulate_birthweight",
    "simulate_colleges",
    "simulate_extract",
    "simulate_salary",
    "stratified_slope_error",
    "strength",
    "sums_of_squares",
]
