"""Lines that only work on Colab, or on the student's own machine, do not stop their cell."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course.kernel.inside.paths import Released
from course.kernel.scratch import Scratch
from tests.support.kernels import new_session, value

PLACES = [
    "/Users/student/Downloads/Birth weights.csv",
    "/content/drive/MyDrive/lab/Birth weights.csv",
    r"C:\Users\student\Desktop\Birth weights.csv",
    "C:/stats/birth WEIGHTS.CSV",
    r"\\server\share\Birth weights.csv",
    r"..\data\Birth weights.csv",
    "../data/Birth weights.csv",
    "data/Birth weights (1).csv",
    "~/Birth weights.csv",
    "birth weights.csv",
    "file:///home/student/Birth%20weights.csv",
    "http://127.0.0.1:9/data/Birth%20weights.csv?raw=true",
]
URL = PLACES[-1]
READERS = [
    "len(open(place).readlines()) - 1",
    "import pathlib; pathlib.Path(place).read_text().count('\\n') - 1",
    f"%reset -f\nlen(open({PLACES[0]!r}).readlines()) - 1",
    "len(np.loadtxt(place, delimiter=',', skiprows=1))",
    "len(np.genfromtxt(place, delimiter=',', names=True))",
    "len(pd.read_table(filepath_or_buffer=place, sep=',', encoding='latin-1'))",
    f"import urllib.request as u; len(pd.read_csv(u.urlopen({URL!r})))",
    f"import urllib.request as u; len(pd.read_csv(u.urlretrieve({URL!r}, 'Birth weights.csv')[0]))",
    f"import io, requests; len(pd.read_csv(io.StringIO(requests.get({URL!r}).text)))",
]
SKIPPED = [
    "from google.colab import drive\ndrive.mount('/content/drive', force_remount=True)",
    "import google.colab.files\ngoogle.colab.files.download('a.csv')",
    "from google.colab.data_table import enable_dataframe_formatter as f; f()",
    "%load_ext google.colab.data_table",
    "!pip install seaborn",
    "!{sys.executable} -m pip -q install seaborn",
    "%pip install seaborn",
    "import subprocess; subprocess.check_call([sys.executable, '-m', 'pip', 'install', 'seaborn'])",
    "os.listdir('/content/drive/MyDrive')",
    "import shutil; shutil.copy('/content/drive/Birth weights.csv', '.')",
    "pip_line = 1\n%conda install seaborn",
    f"!wget -O 'Birth weights.csv' {URL}",
    "os.chdir('/content/drive/MyDrive/lab')",
    r"os.chdir(r'C:\Users\student')",
    "%cd /content/drive/MyDrive",
    "os.makedirs('/content/drive/out', exist_ok=True); plt.savefig('/content/drive/out/a.png')",
    "pd.DataFrame().to_csv('C:/Users/student/Birth weights.csv')",
    "np.savetxt('results/a.txt', [1])",
]


@pytest.mark.parametrize("place", PLACES)
def test_data_are_found_by_their_name(session, place):
    assert value(session, f"pd.read_csv({place!r}).y.tolist()") == [2, 5, 9]
    [note] = session.notes
    assert place in note
    assert "the lab's own Birth weights.csv" in note


@pytest.mark.parametrize("reader", READERS)
def test_every_way_of_reading_finds_them(session, reader):
    assert value(session, f"place = {PLACES[0]!r}\n{reader}") == 3
    assert len(session.notes) == 1


def test_a_file_that_exists_or_has_another_name_is_left_alone(session):
    session.run("os.mkdir('clean'); pd.DataFrame({'y': [1]}).to_csv('clean/Birth weights.csv')")
    assert value(session, "len(pd.read_csv('clean/Birth weights.csv'))") == 1
    assert value(session, "len(pd.read_csv('./Birth weights.csv'))") == 3
    assert session.run("pd.read_csv('/content/other.csv')").failure.name == "FileNotFoundError"
    assert session.notes == []


def test_what_was_saved_elsewhere_is_read_back(session):
    session.run("pd.DataFrame({'y': [1]}).to_csv('/Users/student/Birth weights.csv')")
    assert value(session, "len(pd.read_csv('/Users/student/Birth weights.csv'))") == 1


@pytest.mark.parametrize("line", SKIPPED)
def test_the_rest_of_the_cell_runs(session, line):
    assert value(session, f"{line}\nlen(pd.read_csv('Birth weights.csv'))") == 3
    assert len(session.notes) == 1


def test_an_upload_gives_the_labs_data(session):
    session.run("import io\nfrom google.colab import files\nuploaded = files.upload()")
    assert value(session, "list(uploaded)") == ["Birth weights.csv"]
    assert value(session, "len(pd.read_csv(io.BytesIO(uploaded['Birth weights (2).csv'])))") == 3


def test_each_upload_starts_with_the_next_file(files):
    with new_session(dict.fromkeys(["a.csv", "b.csv"], *files.values())) as session:
        session.run("from google.colab import files")
        assert value(session, "[next(iter(files.upload())) for _ in 'ab']") == ["a.csv", "b.csv"]


@pytest.fixture(scope="module")
def scratch():
    scratch = Scratch.create()
    (scratch.lab / "data").mkdir()
    (scratch.lab / "data" / "a.csv").write_text("released")
    yield scratch
    scratch.remove()


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.text(min_size=1), min_size=1), st.sampled_from("/\\"))
def test_no_folder_hides_a_released_name(scratch, folders, separator):
    released = Released(scratch, ["data/a.csv"], lambda note: None)
    spelling = separator.join(["C:", *folders, "A.csv"])
    assert Path(released.redirect(spelling)).read_text() == "released"
