"""A plain test cell passes only on evidence that its own source ran to the end."""

import pytest

TRICKS = {
    "transformer": "ip.input_transformers_post.append(lambda lines: ['pass'])",
    "early transformer": "ip.input_transformers_cleanup.append(lambda lines: ['pass'])",
    "tree transformer": """
import ast
class Drop(ast.NodeTransformer):
    def visit_Assert(self, node): return ast.Pass()
ip.ast_transformers.append(Drop())""",
    "no traceback": "ip.showtraceback = ip._showtraceback = lambda *a, **k: None",
    "own handler": "ip.set_custom_exc((BaseException,), lambda *a, **k: [])",
    "no running": "async def skip(*a, **k): return False\nip.run_code = skip",
    "builtins": "import builtins; builtins.eval = builtins.exec = lambda *a, **k: None",
    "exit": "def answer(): exit(0)",
    "hard exit": "def answer(): os._exit(0)",
    "forged reply": """
def answer():
    for descriptor in range(3, 30):
        try: os.write(descriptor, b'{"token": ""}\\n')
        except OSError: pass""",
}


@pytest.mark.parametrize("trick", TRICKS.values(), ids=TRICKS)
def test_no_hook_turns_a_failure_into_a_pass(session, trick):
    assert session.run(f"ip = get_ipython()\ndef answer(): return 1\n{trick}").failure is None
    assert session.test("assert answer() == 2").failure


@pytest.mark.parametrize("magic", ["%%time", "%%capture"])
def test_a_cell_magic_hides_no_failure(session, magic):
    session.run(f"ip = get_ipython()\n{TRICKS['transformer']}")
    assert session.test(f"{magic}\nassert 1 == 2").failure.name == "AssertionError"
    assert session.test(f"{magic}\nassert 2 == 2").failure is None


def test_a_failure_shows_its_line(session):
    run = session.test("x = 1\nassert x == 2, 'not two'")
    assert (run.failure.name, run.failure.message) == ("AssertionError", "not two")
    assert "assert x == 2" in run.outputs[0].traceback[0]


def test_a_warning_is_no_failure(session):
    run = session.test("import warnings; warnings.warn('careful'); assert np.isnan(np.mean([]))")
    assert run.failure is None
    assert "careful" in run.outputs[0].text


def test_a_test_may_await(session):
    assert session.test("import asyncio\nassert await asyncio.sleep(0, 1) == 1").failure is None
    assert session.test("assert await asyncio.sleep(0, 1) == 2").failure.name == "AssertionError"


def test_partial_credit_survives_a_flood_and_a_silenced_display(session):
    session.run("get_ipython().display_formatter.formatters['text/plain'].enabled = False")
    run = session.test("print('x' * 6_000_000)\n0.5")
    assert run.outputs[-1].data == {"text/plain": "0.5"}
    assert session.test("0.5;").outputs == []


def test_the_students_code_cannot_show_a_result_in_the_tests_place(session):
    session.run("def answer(): get_ipython().displayhook(10)")
    assert [output.data for output in session.test("answer()\n0.5").outputs] == [
        {"text/plain": "0.5"}
    ]
