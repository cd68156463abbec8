"""What a notebook does in the place of things that need a person, a terminal or the network."""

import bdb
import builtins
import getpass
import pdb
import re
import subprocess
import sys
from collections.abc import Callable
from typing import Any, NoReturn

from IPython.core import debugger
from IPython.core.interactiveshell import InteractiveShell

FETCHES = re.compile(r"\b(pip3?|conda|mamba|uv|apt|apt-get)\b.*\binstall\b|^\s*(wget|curl|gdown)\b")
INSTALL_MAGICS = ("pip", "conda", "mamba", "micromamba", "uv")


def install(shell: InteractiveShell, note: Callable[[str], None]) -> None:
    vars(builtins)["input"] = vars(getpass)["getpass"] = _refuse_input
    _skip_debuggers(shell, note)
    _skip_fetches(shell, note)
    _run_commands_without_terminal(shell)


def _refuse_input(*_: Any, **__: Any) -> NoReturn:
    raise EOFError(
        "the cell waits for something to be typed, but nobody is there when it is graded. "
        "Put the value in the code."
    )


def _skip_debuggers(shell: InteractiveShell, note: Callable[[str], None]) -> None:
    def skip(*_: Any, **__: Any) -> None:
        note("A stop for the debugger was skipped. Take such lines out before you hand in.")

    for owner in (pdb, bdb.Bdb, pdb.Pdb, debugger, debugger.Pdb):
        setattr(owner, "set_trace", skip)  # noqa: B010
    vars(sys)["breakpointhook"] = vars(shell)["debugger"] = skip
    vars(pdb).update(pm=skip, post_mortem=skip)

    def debug(line: str, cell: str = "") -> None:
        skip()
        shell.ex(shell.transform_cell(cell))

    shell.register_magic_function(debug, "line_cell")


def _skip_fetches(shell: InteractiveShell, note: Callable[[str], None]) -> None:
    original = subprocess.Popen.__init__

    def skip(command: str) -> None:
        note(f"`{command.strip()}` was skipped: nothing is installed or downloaded in grading.")

    def start(process: Any, args: Any, *rest: Any, **options: Any) -> None:
        command = " ".join(map(str, args)) if isinstance(args, list | tuple) else str(args)
        if FETCHES.search(command):
            skip(command)
            args, options["shell"] = "exit 0", True
        original(process, args, *rest, **options)

    subprocess.Popen.__init__ = start  # type: ignore[method-assign,assignment]
    for name in INSTALL_MAGICS:
        shell.register_magic_function(lambda line, name=name: skip(f"%{name} {line}"), "line", name)


def _run_commands_without_terminal(shell: InteractiveShell) -> None:
    def system(command: str) -> None:
        """`!command`. IPython's own needs a pseudo-terminal, and waits a tenth of a second."""
        expanded = shell.var_expand(command, depth=1)
        pipe, merged = subprocess.PIPE, subprocess.STDOUT
        with subprocess.Popen(
            expanded, shell=True, stdout=pipe, stderr=merged, errors="replace"
        ) as process:
            assert process.stdout
            while not command.rstrip().endswith("&") and (text := process.stdout.read(2**16)):
                sys.stdout.write(text)
        shell.user_ns["_exit_code"] = process.returncode

    vars(shell)["system"] = system
