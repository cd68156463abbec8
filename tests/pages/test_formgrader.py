import csv
import shutil
from urllib.parse import urlsplit

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from course.errors import CourseError
from course.formgrader import serve
from course.lms.export import export_marks
from course.pages.feedback import feedback_path
from course.workspace import Workspace
from tests.support.browser import eventually, formgrader, new_page

LAB = "birthweight"
WIDE_OPEN = 'c.ServerApp.ip = "127.0.0.2"\nc.IdentityProvider.token = ""\n'


@pytest.fixture(scope="module")
def marking(graded_class, tmp_path_factory):
    """A workspace, and the address that `course mark` gave for it."""
    workspace = Workspace(shutil.copytree(graded_class.root, tmp_path_factory.mktemp("mark") / "w"))
    with formgrader(workspace, LAB, jupyter_config=WIDE_OPEN) as address:
        yield workspace, address


def open_submission(page, address, student):
    page.goto(address)
    page.locator("tr", has_text=student).locator("a.name-hidden").click()
    page.wait_for_function("window.formgrader?.grades?.loaded && formgrader.comments?.loaded")


def test_a_mark_and_a_comment_reach_the_export_and_the_feedback(page, marking, tmp_path):
    workspace, address = marking
    open_submission(page, address, "student-01")
    expect(page.locator(".nbgrader_cell", has=page.locator("#interpret"))).to_contain_text(
        "and a<b, later babies are heavier"
    )
    for field, text in (("#interpret", "2.5"), ("#interpret-comment", "Units, *please*.")):
        with page.expect_response(lambda response: response.request.method == "PUT"):
            page.locator(field).fill(text)
            page.locator(field).blur()

    feedback = feedback_path(workspace, "student-01", LAB)
    eventually(lambda: "Units, <em>please</em>." in feedback.read_text("utf-8"))
    text = BeautifulSoup(feedback.read_text("utf-8"), "html.parser").get_text()
    assert "2.5 / 4" in text
    assert "not final" not in text

    export_marks(workspace, LAB, tmp_path / "marks.csv")
    row = next(csv.DictReader((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines()))
    assert (row["student"], row["status"], row["interpret"]) == ("student-01", "graded", "2.5")
    assert float(row["score"]) == float(row["auto_max"]) + 2.5


def test_the_token_is_needed_whatever_jupyter_is_configured_to_do(page, marking):
    _, address = marking
    page.goto(address.partition("&token")[0])
    assert urlsplit(page.url).path == "/login"
    expect(page.locator("#password_input")).to_be_visible()


@pytest.fixture
def ask(page, marking):
    url = urlsplit(marking[1])
    token = {"Authorization": f"token {url.query.rpartition('=')[2]}"}
    return lambda method, path, **options: page.request.fetch(
        f"http://{url.netloc}/{path}", method=method, headers=token, **options
    )


def test_the_live_notebook_cannot_be_run_outside_confinement(ask):
    notebook = f"autograded/student-01/{LAB}/{LAB}.ipynb"
    assert ask("GET", f"api/contents/{notebook}").ok
    for path in ("api/kernels", "api/sessions"):
        refusal = ask("POST", path, data={"path": notebook, "type": "notebook"})
        assert (refusal.status, "read but not run" in refusal.text()) == (403, True)
    assert ask("POST", "assignments/validate", form={"path": notebook}).status == 404


def test_the_feedback_button_gives_our_page(ask, marking):
    reply = ask("POST", "formgrader/api/assignment/plain/student-01/generate_feedback").json()
    assert reply["success"], reply
    assert "Converting notebook" in reply["log"]
    feedback = feedback_path(marking[0], "student-01", "plain").read_text("utf-8")
    assert "Marks by task" in feedback
    assert "secret" not in feedback


@pytest.mark.parametrize("view", ["formgrader", "feedback"])
def test_nothing_of_a_students_runs_or_is_fetched(browser, marking, tripwire, view):
    workspace, address = marking
    # The feedback page's own policy is a second guard. The first must hold without it.
    with new_page(browser, bypass_csp=True) as page:
        if view == "formgrader":
            open_submission(page, address, "student-04")
        else:
            page.goto(feedback_path(workspace, "student-04", LAB).as_uri())
        expect(page.get_by_text("the last word")).to_be_visible()
        page.wait_for_load_state("networkidle")
        assert page.evaluate("window.ran") is None
        assert tripwire.calls == []
        assert page.locator("#forged, a[href^='javascript'], [style*=fixed]").count() == 0


def test_with_nothing_graded_it_says_what_to_do(graded_class):
    with pytest.raises(CourseError, match="Run `course grade` first"):
        serve(graded_class, "nsfg", port=0, browser=False, on_ready=print, on_problem=print)
