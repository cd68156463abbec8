import sys

from hypothesis import given, settings
from hypothesis import strategies as st
from rich.console import Console

from course.cli.console import plain
from tests.support.shell import run


def shown(text):
    console = Console(force_terminal=True, soft_wrap=True)
    with console.capture() as captured:
        console.print(plain(text), end="")
    return captured.get()


def test_markup_and_emoji_codes_stay_text():
    assert shown("[bold]Stüdent[/] :smile:") == "[bold]Stüdent[/] :smile:"


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters(max_codepoint=0x2100) | st.sampled_from("\x1b\x9b\r\b\u202e\udc80")))
def test_no_control_code_reaches_the_terminal(text):
    assert shown(text).replace("\n", "").isprintable()


def test_help_imports_nothing_heavy(tmp_path):
    printed = run(sys.executable, "-X", "importtime", "-m", "course", "--help", cwd=tmp_path)
    imported = {line.rpartition("|")[2].strip() for line in printed.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "pandas", "nbformat", "nbgrader", "jupyter_client"}
