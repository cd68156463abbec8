"""Keys, their faults, and twins of an author's own data."""

import io

import nbformat
import pandas as pd
import pytest

from course import keys
from course.errors import CourseError, Held
from course.grading.jitter import jittered
from course.grading.paper import lab_fingerprint, prepare
from course.init import create_workspace
from tests.support.answers import mark_in

LAB = "birthweight"


@pytest.fixture
def own(tmp_path):
    workspace = create_workspace(tmp_path / "course", stand_in=True)
    keys.stage(workspace, LAB)
    return workspace


def append(path, text):
    path.write_text(path.read_text(encoding="utf-8") + text, encoding="utf-8")


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("def (", "SyntaxError"),
        ("lab = None", "defines no lab"),
        ("@lab.task('x', 'X')\ndef x(w):\n    return [Number('x', 1 / 0)]", "line .* ZeroDivision"),
        ("@lab.task('x', 'X')\ndef x(w):\n    return [Number('x', float('nan'))]", "NaN"),
        ("@lab.task('x', 'X')\ndef x(w):\n    return []", "no value"),
        ("del lab._declared['sums']", "'sums-test' has no task"),
    ],
)
def test_a_fault_in_the_key_holds_the_submission(own, fault, words):
    append(own.key(LAB), f"\n{fault}\n")
    with pytest.raises(Held, match=words):
        mark_in(own, LAB, {})


def test_missing_data_says_how_to_get_it_back(own):
    (own.source(LAB) / "Birthweight.csv").unlink()
    with pytest.raises(CourseError, match=r"Birthweight\.csv is missing.*course release"):
        prepare(own, LAB)


def test_the_fingerprint_follows_the_key_the_master_and_the_data(own):
    seen = [lab_fingerprint(own, LAB)]
    for path in (own.key(LAB), own.masters(LAB)[0], own.source(LAB) / "Birthweight.csv"):
        append(path, "\n")
        seen.append(lab_fingerprint(own, LAB))
    assert len(set(seen)) == 4
    assert lab_fingerprint(own, LAB) == seen[-1]


def test_each_workspace_has_a_twin_of_its_own(own, tmp_path):
    other = create_workspace(tmp_path / "other", stand_in=True)
    keys.stage(other, LAB)
    twins = [prepare(w, LAB).twin_files["Birthweight.csv"].read_bytes() for w in (own, other)]
    assert len({*twins, (own.source(LAB) / "Birthweight.csv").read_bytes()}) == 3


def test_an_assert_added_to_a_test_cell_counts(own):
    master = nbformat.read(own.masters(LAB)[0], as_version=4)
    test = next(c for c in master.cells if c.metadata.nbgrader.grade_id == "gestation-test")
    test.source += "\nassert 'explained' in globals()"
    nbformat.write(master, own.masters(LAB)[0])
    assert mark_in(own, LAB, {})["gestation"].points == 0
    result = mark_in(own, LAB, {}, after={"gestation": "explained = True"})["gestation"]
    assert result.points == result.max_points


@pytest.mark.parametrize(
    ("title", "options"),
    [
        ("", {}),
        ("", {"sep": ";", "decimal": ","}),
        ("", {"sep": "\t", "encoding": "cp1252"}),
        ("", {"encoding": "utf-8-sig"}),
        ("Größen der Pflanzen\n", {}),
    ],
)
def test_jitter_moves_measurements_and_keeps_the_rest(title, options):
    table = pd.DataFrame(
        {
            "id": range(1, 41),
            "größe": [round(10 + n * 0.37, 2) for n in range(39)] + [999.0],
            "days": [n * 3 for n in range(40)],
            "group": [0, 1] * 20,
            "note": ["a, b", "é"] * 20,
        }
    )
    saved = io.BytesIO()
    table.to_csv(saved, index=False, **options)
    twin_bytes = jittered(title.encode() + saved.getvalue(), seed=1)
    twin = pd.read_csv(io.BytesIO(twin_bytes), skiprows=bool(title) * 1, **options)
    kept = ["id", "group", "note"]
    pd.testing.assert_frame_equal(twin[kept], table[kept])
    assert twin.dtypes.equals(table.dtypes)
    assert twin["größe"].iloc[-1] == 999
    for column in ("größe", "days"):
        assert twin[column].mean() != table[column].mean()
        assert twin[column].corr(table[column]) > 0.8
