"""The real tables, and the made-up ones that must be able to take their place."""

import doctest
import os
import subprocess
import sys

import numpy as np
import pytest
import statsmodels.formula.api as smf
from pandas.testing import assert_frame_equal, assert_series_equal

import helpers
from helpers import downloads

SEEDS = [0, 2**63 + 11, *range(1, 100 if os.environ.get("COURSE_THOROUGH") else 4)]
SIMULATORS = [helpers.simulate_birthweight, helpers.simulate_salary, helpers.simulate_colleges]


def test_importing_helpers_loads_nothing_heavy_and_nothing_of_the_grader():
    code = "import helpers, sys; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "helpers.logistic" in loaded
    assert not loaded & {"course", "matplotlib", "pooch", "scipy.stats", "sklearn", "statsmodels"}


def test_the_example_in_the_docs_runs(pytestconfig):
    page = pytestconfig.rootpath / "docs" / "data.md"
    failed, attempted = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert attempted and not failed


@pytest.mark.real_data
def test_the_real_files_match_their_pins():
    assert len({helpers.real_file(name) for name in downloads.SOURCES}) == 4


@pytest.mark.parametrize(
    ("load", "simulate"),
    [
        pytest.param(helpers.load_birthweight, SIMULATORS[0], marks=pytest.mark.real_data),
        pytest.param(helpers.load_salary, SIMULATORS[1], marks=pytest.mark.real_data),
        (helpers.load_colleges, SIMULATORS[2]),
    ],
)
def test_a_made_up_table_has_the_real_columns_types_and_rows(load, simulate):
    real, made_up = load(), simulate()
    assert_series_equal(made_up.dtypes, real.dtypes)
    assert made_up.index.equals(real.index)
    assert made_up.notna().all(axis=None)


@pytest.mark.parametrize("simulate", SIMULATORS)
def test_a_seed_fixes_the_table_and_other_seeds_move_its_figures(simulate):
    assert_frame_equal(simulate(7), simulate(7))
    columns = {"length", "Birthweight", "gmat", "admitted", *helpers.simulate_salary().columns}
    pairs = [table[sorted(columns & set(table))] for table in map(simulate, range(6))]
    figures = [helpers.fit_line(*pair.to_numpy().T) for pair in pairs]
    ordered = np.sort(figures, axis=0)
    assert not np.isclose(ordered[1:], ordered[:-1], rtol=2e-4).any()


@pytest.mark.parametrize("seed", SEEDS)
def test_babies_bear_out_the_labs(seed):
    babies = helpers.simulate_birthweight(seed)
    r = babies.corr(numeric_only=True)["Birthweight"]
    assert helpers.strength(r["length"]) == "moderate"
    assert helpers.strength(r["Gestation"]) == "strong"
    alone = smf.ols("Birthweight ~ smoker", babies).fit().params["smoker"]
    adjusted = smf.ols("Birthweight ~ smoker + Gestation", babies).fit().params["smoker"]
    assert alone + 0.08 < adjusted < -0.2
    assert babies["smoker"].sum() == 22
    assert babies["id"].is_unique
    assert ((babies["mnocig"] > 0) == babies["smoker"]).all()
    assert ((babies["LowBirthWeight"] == "Low") == babies["lowbwt"]).all()


@pytest.mark.parametrize("seed", SEEDS)
def test_salaries_bear_out_the_lab(seed):
    table = helpers.simulate_salary(seed)
    assert helpers.strength(table.corr().iloc[0, 1]) == "strong"
    assert (table < 0).sum().tolist() == [0, 2]


@pytest.mark.filterwarnings("error::statsmodels.tools.sm_exceptions.ModelWarning")
@pytest.mark.parametrize("seed", SEEDS)
def test_applicants_bear_out_the_lab(seed):
    applicants = helpers.simulate_colleges(seed)
    train, test = applicants.iloc[:-1], applicants.iloc[-1:]
    assert_frame_equal(test, helpers.load_colleges().iloc[-1:])
    for terms in ("gmat", "gmat + gpa", "gmat + gpa + work_experience"):
        fit = smf.logit(f"admitted ~ {terms}", train).fit(disp=False)
        assert fit.mle_retvals["converged"]
        assert (fit.params.iloc[1:] > 0).all()
        assert (fit.pvalues["gmat"] < 0.05) == (terms == "gmat")
        assert fit.predict(test).item() < 0.5
    chances = helpers.leave_one_out(applicants[["gmat"]], applicants["admitted"])
    assert 0.6 < helpers.accuracy(applicants["admitted"], chances > 0.5) != 22 / 30
