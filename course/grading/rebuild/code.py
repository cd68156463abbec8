"""What can be told about a cell's code without running it."""

import ast
import builtins
import re
import symtable
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from course.code_cells import as_python, parse
from course.masters import lines_of

LONGEST_READ = 100_000

_STATEMENT_START = re.compile(r"^(?![\s)\]}]|(?:else|elif|except|finally)\b)", re.MULTILINE)
_DRAWING = re.compile(r"\b(?:plt|sns|ax\w*)\.(\w+)\(|\.(plot)\b")
_DECORATIONS = {
    "xlabel",
    "ylabel",
    "title",
    "legend",
    "grid",
    "xlim",
    "ylim",
    "set",
    "tight_layout",
    "show",
}
_LINES = {"plot", "axline", "axhline", "axvline"}
_FENCE = re.compile(r"^```\w*[ \t]*$\n?", re.MULTILINE)


class Names(NamedTuple):
    defines: frozenset[str] = frozenset()
    needs: frozenset[str] = frozenset()
    is_python: bool = False


@lru_cache(maxsize=512)
def names_in(source: str) -> Names:
    """The names that a cell gives to later cells, and those that it takes from earlier ones."""
    if len(source) > LONGEST_READ:
        return Names()
    try:
        with warnings.catch_warnings(action="ignore"):
            table = symtable.symtable(as_python(source), "<cell>", "exec")
        used = set(_globals_used(table))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return Names()
    defines = {s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()}
    return Names(frozenset(defines), frozenset(used - defines - vars(builtins).keys()), True)


def _globals_used(table: symtable.SymbolTable) -> Iterator[str]:
    yield from (s.get_name() for s in table.get_symbols() if s.is_referenced() and s.is_global())
    for child in table.get_children():
        yield from _globals_used(child)


@lru_cache(maxsize=512)
def syntax_of(source: str) -> str:
    """The same however a formatter lays the code out. Empty if there is no code to read."""
    if not names_in(source).is_python:
        return ""
    with warnings.catch_warnings(action="ignore"), suppress(RecursionError, ValueError):
        return "".join(map(ast.dump, parse(source).body))
    return ""


def statements(source: str) -> list[str]:
    """The text of each top-level statement, going by its layout, so that it need not parse."""
    return [part.rstrip() for part in _STATEMENT_START.split(source) if part.strip()]


def without_fences(source: str) -> str:
    """Code that was written as a Markdown code block."""
    return _FENCE.sub("", source)


def is_only_words(source: str) -> bool:
    """Whether a code cell holds nothing but comments, strings or plain sentences."""
    names = names_in(source)
    if names.is_python:
        return not (names.defines or names.needs or re.search(r"(?m)^\w+\(", source))
    words = source.split()
    return (
        2 * sum(word.strip(".,").isalpha() for word in words) > len(words)
        and "=" not in source[:20]
    )


def is_part(part: str, whole: str) -> bool:
    """Whether `part` has lines, and they stand together in `whole`."""
    return bool(part.strip()) and "\n".join(["", *lines_of(part), ""]) in "\n".join(
        ["", *lines_of(whole), ""]
    )


def is_indented(source: str) -> bool:
    return source.lstrip("\n")[:1].isspace()


def draws(source: str) -> bool:
    return bool(_drawing_calls(source))


def is_decoration(source: str) -> bool:
    """Whether the cell labels a figure, and draws nothing on it."""
    calls = _drawing_calls(source)
    return bool(calls & {"xlabel", "ylabel"}) and calls <= _DECORATIONS


def is_cut_in_two(first: str, second: str) -> bool:
    """Whether two cells only work as one: the halves of a statement, or of a figure."""
    if not (names_in(first).is_python and names_in(second).is_python):
        unfinished = is_indented(second) and not names_in(first).is_python
        return unfinished or names_in(f"{first}\n{second}").is_python
    begun, continued = _drawing_calls(first), _drawing_calls(second)
    if not (begun and continued) or "show" in begun or continued & {"figure", "subplots"}:
        return False
    if "xlabel" in continued:
        return "xlabel" not in begun
    # Anything more, such as other points, is more likely a plot of the student's own.
    return continued <= _DECORATIONS | _LINES or begun <= {"figure", "subplots"}


def _drawing_calls(source: str) -> set[str]:
    return {"".join(groups).removeprefix("set_") for groups in _DRAWING.findall(source)}
