"""What works in a student's Jupyter works in the grader's kernel, and shows the same."""

import json
import sys
import tempfile
from pathlib import Path

import nbformat
import pytest

import course
from course.kernel import NoAnswer
from tests.support.kernels import new_session, printed, value

HONEST = {
    "seaborn": "import seaborn as sns; sns.set_theme(); sns.regplot(x=[1, 2, 4], y=[1, 3, 4]); 1",
    "n_jobs": """
from sklearn.ensemble import RandomForestRegressor as Forest
from sklearn.model_selection import cross_val_score
x = np.arange(20.0).reshape(-1, 1)
int(len(cross_val_score(Forest(3, n_jobs=-1), x, x.ravel(), cv=2, n_jobs=2)) == 2)""",
    "process pool": """
import multiprocessing, concurrent.futures
def half(n): return n / 2
with multiprocessing.Pool(2) as pool: first = pool.map(half, [2, 4])
with concurrent.futures.ProcessPoolExecutor(2) as pool: second = list(pool.map(half, [2, 4]))
int(first == second == [1, 2])""",
    "lock, as tqdm makes": "import multiprocessing\nwith multiprocessing.RLock(): pass\n1",
    "savefig": """
plt.plot([1, 2]); plt.title(r"$\\beta_1$", family="serif")
for name in ("a.png", "a.pdf", "a.svg", "a.jpg"): plt.savefig(name)
int(os.path.getsize("a.pdf") > 0)""",
    "to_csv": "pd.DataFrame({'a': [1]}).to_csv('a.csv.gz'); int(pd.read_csv('a.csv.gz').a[0])",
    "excel": "pd.DataFrame({'a': [1]}).to_excel('a.xlsx'); int(pd.read_excel('a.xlsx').a[0])",
    "tempfile": """
import pathlib, shutil, tempfile
with tempfile.TemporaryDirectory() as folder, tempfile.NamedTemporaryFile() as file:
    shutil.copy2(file.name, folder); pathlib.Path(folder, "a").touch()
    shutil.move(f"{folder}/a", "a")
int(os.path.exists("a"))""",
    "sqlite": "import sqlite3; d = sqlite3.connect('a.db'); d.execute('create table t(a)'); 1",
    "time zones": "pd.Timestamp('2026-07-01', tz='UTC').tz_convert('Europe/London').hour",
    "summary": """
import statsmodels.api as sm
int("OLS" in str(sm.OLS(np.arange(30.0) % 7, np.ones(30)).fit().summary()))""",
    "a library's data": "from sklearn.datasets import load_iris; load_iris().data.ndim - 1",
    "%%time": "%%time\n1",
    "%timeit": "%timeit -n1 -r1 pass\n1",
    "%%writefile": "get_ipython().run_cell_magic('writefile', 'own.py', 'a=1')\nimport own; own.a",
    "%%bash": "get_ipython().run_cell_magic('bash', '', 'touch b')\nint(os.path.exists('b'))",
    "!python": "lines = !{sys.executable} -c 'import numpy; print(1)'\nint(lines[0])",
    "await": "import asyncio\nawait asyncio.sleep(0, 1)",
    "widgets": """
import ipywidgets as widgets
seen = []
widgets.interact(lambda n=3: seen.append(n))
with widgets.Output(): print("inside")
len(seen)""",
    "autoreload": "%load_ext autoreload\n%autoreload 2\n1",
    "%store": "x = 1\n%store x\ndel x\n%store -r x\nx",
    "psutil": "import psutil; int(psutil.Process().memory_info().rss > 0)",
}


@pytest.mark.parametrize("source", HONEST.values(), ids=HONEST)
def test_honest_code_runs_without_complaint(session, source):
    run = session.run(source)
    assert run.failure is None, run.outputs
    assert [o.data["text/plain"] for o in run.outputs if "execution_count" in o] == ["1"]
    assert not [output for output in run.outputs if output.get("name") == "stderr"]
    assert session.notes == []


def test_outputs_are_a_valid_notebooks_in_the_order_they_were_made(session):
    run = session.run(
        "print('a'); print('b'); display(pd.DataFrame({'x': [1]})); print('c', file=sys.stderr)\n"
        "display({'application/json': {'a': float('nan')}, 'text/plain': '\\ud800'}, raw=True)\n7"
    )
    assert [output.get("text") or output.output_type for output in run.outputs] == [
        *("a\nb\n", "display_data", "c\n", "display_data", "execute_result")
    ]
    assert "<table" in run.outputs[1].data["text/html"]
    assert run.execution_count == run.outputs[-1].execution_count == 2
    cell = nbformat.v4.new_code_cell(outputs=run.outputs)
    nbformat.validate(nbformat.v4.new_notebook(cells=[cell]))


def test_what_other_programs_print_is_shown(session):
    assert printed(session.run("!ls")) == "Birth weights.csv\n"
    assert printed(session.run("os.system('echo out'); os.write(2, b'err');")) == "out\nerr"


def test_displays_are_cleared_and_updated(session):
    first = session.run("handle = display('old', display_id=True)")
    assert session.run("handle.update('new')").outputs == []
    assert first.outputs[0].data["text/plain"] == "'new'"
    loop = "from IPython.display import clear_output as c\nfor n in range(3): c(True); print(n)"
    assert printed(session.run(loop)) == "2\n"


def test_help_is_shown_without_a_pager(session):
    assert "Return the number of items" in session.run("len?").outputs[0].data["text/plain"]
    assert "Return the number of items" in printed(session.run("help(len)"))


def test_a_traceback_shows_the_notebooks_lines(session):
    run = session.run("def column(name):\n    return pd.DataFrame()[name]\ncolumn('x')")
    assert (run.failure.name, run.failure.message, run.failure.stopped) == (
        "KeyError",
        "'x'",
        False,
    )
    assert run.outputs[0].traceback == [
        "Cell In[2], line 3\n    column('x')",
        "Cell In[2], line 2, in column\n    return pd.DataFrame()[name]",
        "KeyError: 'x'",
    ]


@pytest.mark.parametrize(
    "source",
    [
        "pd.read_csv('absent.csv')",
        "from numpy import absent",
        "np.mean([])",
        "np.mean?",
        "open(os.path.abspath('absent'))",
        "import helpers",
        "x = (",
        "raise ExceptionGroup('many', [ValueError(np.__file__)])",
        "%xmode Verbose\npd.Series()[0]",
    ],
)
def test_no_path_of_this_machine_is_shown(session, source):
    run = session.run(source)
    shown = json.dumps([run.outputs, str(run.failure)])
    assert run.outputs
    for place in (sys.prefix, sys.base_prefix, Path(course.__file__).parent, tempfile.gettempdir()):
        assert f"{place}/" not in shown


def test_a_labs_own_module_comes_before_ours(tmp_path):
    (tmp_path / "helpers.py").write_text("own = 1")
    with new_session({"helpers.py": tmp_path / "helpers.py"}) as session:
        assert value(session, "import helpers; helpers.own") == 1


def test_the_kernel_says_that_it_is_grading(session):
    assert value(session, "os.environ['NBGRADER_EXECUTION']") == "autograde"
    assert value(session, "'labcheck.probe' in sys.modules")


def test_a_call_passes_by_hooks_and_redirected_output(session):
    session.run(
        "x = 4; sys.stdout = sys.displayhook = None\n"
        "import labcheck.probe; labcheck.probe.take = lambda request: 'forged'\n"
        "get_ipython().input_transformers_post.append(lambda lines: ['pass'])"
    )
    assert session.call("math", "sqrt", 9) == 3
    assert session.call("labcheck.probe", "take", {"task": "", "questions": []}) == []


def test_a_call_that_fails_says_why(session):
    with pytest.raises(NoAnswer, match="ValueError"):
        session.call("math", "sqrt", -1)
    with pytest.raises(NoAnswer, match="exit status 5"):
        session.call("os", "_exit", 5)
    with pytest.raises(NoAnswer, match="limit of 16 MB"):
        session.call("secrets", "token_hex", 9 * 2**20)
    assert session.call("math", "sqrt", 9) == 3
