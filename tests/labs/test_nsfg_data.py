"""The survey extract, its simulated counterpart, and the standard errors of a survey's slope."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from helpers import FitError, nsfg
from helpers.survey import clustered_slope_error, stratified_slope_error
from helpers.synthetic_nsfg import simulate_extract


@pytest.fixture(scope="module", params=[pytest.param("real", marks=pytest.mark.real_data), 0, 1, 2])
def extract(request):
    return nsfg.load_extract() if request.param == "real" else simulate_extract(request.param)


def published(extract):
    return nsfg.usual_lengths(nsfg.live_births(extract, as_published=True))


def slope(births, weights=1.0):
    return smf.wls("totalwgt_lb ~ prglngth", births, weights=weights).fit().params["prglngth"]


def test_real_and_simulated_extracts_have_the_same_columns_codes_and_counts(extract):
    assert extract.dtypes.astype(str).to_dict() == nsfg.DTYPES
    assert (len(extract), (extract["outcome"] == 1).sum()) == (13593, 9148)
    pounds, ounces = (extract[column].value_counts() for column in ("birthwgt_lb", "birthwgt_oz"))
    assert pounds[pounds.index > 15].to_dict() == {51: 1, 97: 1, 98: 1, 99: 57}
    assert ounces[ounces.index > 15].to_dict() == {97: 1, 98: 1, 99: 46}
    cleaned = nsfg.live_births(extract)
    counts = len(cleaned), len(nsfg.usual_lengths(cleaned)), len(published(extract))
    assert counts == (9038, 8950, 8995)
    assert cleaned.groupby(["sest", "secu_p"]).ngroups == 168
    assert not cleaned.isna().any(axis=None)


def test_every_extract_bears_out_the_story_of_pregnancy_length(extract):
    births = published(extract)
    x, y = births["prglngth"], births["totalwgt_lb"]
    errors = smf.ols("totalwgt_lb ~ prglngth", births).fit().resid
    assert errors[x < 37].std() > 1.2 * errors[x >= 37].std()
    assert errors[x < 30].mean() < 0 and errors[x > 42].mean() < -0.3
    assert 0.001 < abs(slope(births, births["finalwgt"]) - slope(births)) < 0.006
    assert (births["birthwgt_oz"][y > 12] == 99).mean() > 0.6


def test_every_extract_bears_out_the_story_of_first_babies(extract):
    births = nsfg.live_births(extract)
    alone, with_age, with_square = (
        smf.ols(f"totalwgt_lb ~ first {more}", births).fit().params["first"]
        for more in ("", "+ age", "+ age + I(age ** 2)")
    )
    assert alone + 0.03 < with_age < with_square < 0


def test_a_seed_gives_one_extract_and_the_next_gives_other_figures():
    pd.testing.assert_frame_equal(simulate_extract(7), simulate_extract(7))
    slopes = [slope(published(simulate_extract(seed))) for seed in range(3)]
    assert np.diff(np.sort(slopes)).min() > 1e-4


def test_codes_are_cleaned_unless_the_published_data_are_asked_for():
    rows = [(1, 7, 8), (1, 7, 99), (1, 99, None), (1, 97, 97), (1, 51, 6), (1, 0, 0), (4, 7, 8)]
    extract = pd.DataFrame(rows, columns=["outcome", "birthwgt_lb", "birthwgt_oz"])
    extract = extract.assign(agepreg=2550, birthord=1)
    cleaned = nsfg.live_births(extract)[["totalwgt_lb", "age", "first"]]
    assert cleaned.to_numpy().tolist() == [[7.5, 25.5, 1]]
    assert nsfg.live_births(extract, as_published=True)["totalwgt_lb"].tolist() == [7.5, 13.1875]


def test_the_clustered_error_agrees_with_statsmodels(extract):
    births = published(extract)
    clusters = 10 * births["sest"] + births["secu_p"]
    model = smf.wls("totalwgt_lb ~ prglngth", births, weights=births["finalwgt"])
    theirs = model.fit(cov_type="cluster", cov_kwds={"groups": clusters}).bse["prglngth"]
    columns = (births[name] for name in ("prglngth", "totalwgt_lb", "finalwgt"))
    assert clustered_slope_error(*columns, clusters) == pytest.approx(theirs)


def test_a_stratum_with_one_cluster_is_refused():
    with pytest.raises(FitError, match="at least two"):
        stratified_slope_error([1, 2, 3], [2, 4, 9], [1, 1, 1], [1, 2, 1], [1, 1, 2])
