"""One small class, graded for real, that all the tests of pages share."""

import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import msgspec
import nbformat
import pytest
from nbformat import v4

from course.authoring.release import release_lab
from course.grading.batch import grade_lab
from course.init import create_workspace
from course.workspace import Workspace
from tests.support.browser import chromium, new_page
from tests.support.hostile import hostile_attachments, hostile_bundles, hostile_markdown

LAB = "birthweight"
DIVIDED_BY_N = """
sxx = np.mean((x - mx) ** 2)
sxy = np.sum((x - mx) * (y - my))
syy = np.sum((y - my) ** 2)
"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    with new_page(browser) as page:
        yield page


@pytest.fixture(scope="session")
def tripwire():
    """A server that the hostile student's markup points at. It must never be called."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.calls.append(self.path)
            self.send_error(404)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.calls, server.address = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


def hand_in(workspace, student, lab, answers, extra_cells=()):
    notebook = nbformat.read(workspace.release(lab) / f"{lab}.ipynb", as_version=4)
    for cell in notebook.cells:
        cell.source = answers.get(cell.metadata.get("nbgrader", {}).get("grade_id"), cell.source)
    notebook.cells += extra_cells
    workspace.submitted(student, lab).mkdir(parents=True)
    nbformat.write(notebook, workspace.submitted(student, lab) / f"{lab}.ipynb")


def model_code(workspace):
    master = nbformat.read(workspace.masters(LAB)[0], as_version=4)
    return {
        cell.metadata.nbgrader.grade_id: "\n".join(
            line for line in cell.source.splitlines() if not line.startswith("###")
        )
        for cell in master.cells
        if cell.cell_type == "code" and cell.metadata.nbgrader.solution
    }


def hand_in_hostile(workspace, address):
    texts, attachments = hostile_markdown(address), hostile_attachments(address)
    cells = [
        *(v4.new_markdown_cell(text, attachments=attachments) for text in texts),
        *(v4.new_raw_cell(text, metadata={"raw_mimetype": "text/html"}) for text in texts),
        v4.new_code_cell(
            f"for bundle in {hostile_bundles(address)!r}:\n    display(bundle, raw=True)"
        ),
        v4.new_code_cell("print('the last', 'word')"),
    ]
    answers = {
        "means": f"mx = {texts[0]!r}\nraise ValueError({texts[2]!r})",
        "interpret": "\n\n".join(texts),
    }
    hand_in(workspace, "student-04", LAB, answers, cells)


def add_plain_assignment(workspace):
    """An ordinary nbgrader assignment, in which all that must stay hidden says "secret"."""

    def cell(make, grade_id, source, **role):
        flags = dict.fromkeys(["grade", "solution", "locked", "task"], False)
        return make(
            source,
            metadata={"nbgrader": flags | role | {"grade_id": grade_id, "schema_version": 3}},
        )

    solution = (
        "def double(x):\n    ### BEGIN SOLUTION\n    return 2 * x  # secret\n    ### END SOLUTION"
    )
    hidden = "### BEGIN HIDDEN TESTS\n{}\n### END HIDDEN TESTS".format
    scheme = "Discuss.\n\n=== BEGIN MARK SCHEME ===\nsecret scheme\n=== END MARK SCHEME ==="
    tests = ["assert double(5) == 10, 'secret message'", "double('secret input')  # secret"]
    cells = [
        cell(v4.new_code_cell, "double", solution, solution=True),
        *(
            cell(v4.new_code_cell, f"test-{n}", hidden(test), grade=True, locked=True, points=1)
            for n, test in enumerate(tests)
        ),
        cell(v4.new_markdown_cell, "discuss", scheme, task=True, locked=True, points=1),
        cell(v4.new_markdown_cell, "why", "secret answer", grade=True, solution=True, points=1),
        cell(v4.new_code_cell, "spare", "pass", solution=True),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    workspace.source("plain").mkdir()
    notebook = v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
    nbformat.write(notebook, workspace.source("plain") / "plain.ipynb")
    release_lab(workspace, "plain", review=False)
    answers = {"double": "def double(x):\n    return x + 1", "spare": "%tb"}
    hand_in(workspace, "student-01", "plain", answers)


@pytest.fixture(scope="session")
def graded_class(tmp_path_factory, tripwire):
    """01 is right, 02 made one slip, 03 is blank, 04 is hostile, and 05 handed in a PDF."""
    workspace = create_workspace(tmp_path_factory.mktemp("class"), stand_in=True)
    release_lab(workspace, LAB, review=False)
    right = model_code(workspace)
    answer = r"As $\hat\beta_1 > 0$ and a<b, later babies are heavier."
    hand_in(workspace, "student-01", LAB, right | {"interpret": answer})
    hand_in(workspace, "student-02", LAB, right | {"sums": DIVIDED_BY_N})
    hand_in(workspace, "student-03", LAB, {})
    hand_in_hostile(workspace, tripwire.address)
    workspace.submitted("student-05", LAB).mkdir(parents=True)
    (workspace.submitted("student-05", LAB) / f"{LAB}.pdf").write_bytes(b"%PDF-1.7\n")
    add_plain_assignment(workspace)
    settings = msgspec.structs.replace(workspace.settings, allow_unconfined=True)
    for lab in (LAB, "plain"):
        grade_lab(workspace, lab, jobs=1, settings=settings)
    return workspace


@pytest.fixture
def graded(graded_class, tmp_path):
    """A copy of `graded_class` that a test may change."""
    return Workspace(shutil.copytree(graded_class.root, tmp_path / "class"))
