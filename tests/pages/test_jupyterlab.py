import shutil

from playwright.sync_api import expect

from tests.support.browser import jupyterlab


def test_check_answers_a_wrong_and_then_a_right_answer(page, graded_class, tmp_path):
    handout = shutil.copytree(graded_class.release("birthweight"), tmp_path / "handout")
    with jupyterlab(handout, "birthweight.ipynb") as address:
        page.set_viewport_size({"width": 1200, "height": 2400})
        page.goto(address)
        expect(page.get_by_text("| Idle")).to_be_visible()
        setup, answer, check = (page.locator(".jp-CodeCell").nth(n) for n in range(3))

        def run(cell, code=None):
            cell.locator(".cm-content").click()
            if code:
                page.keyboard.press("ControlOrMeta+A")
                page.keyboard.insert_text(code)
            page.keyboard.press("Control+Enter")

        reply = check.locator(".jp-OutputArea")
        run(setup)
        expect(setup).to_contain_text("This copy of the lab uses stand-in data")
        run(check)
        expect(reply).to_contain_text("not attempted yet")

        run(answer, 'df = pd.read_csv("Birthweight.csv").head()')
        run(check)
        expect(reply).to_contain_text("✗")
        expect(reply).to_contain_text("head")

        run(answer, 'df = pd.read_csv("Birthweight.csv")')
        run(check)
        expect(reply).to_contain_text("Load the data: all correct")
        expect(reply).not_to_contain_text("✗")
        page.close()
