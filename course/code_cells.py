"""What a lab's master notebook says about its tasks, and which names its cells make and use."""

import ast
import contextlib
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from course.masters import Cell, read_cells

TEST_SUFFIX = "-test"
_CHANGES_IN_PLACE = {"append", "extend", "insert", "update", "sort", "fit", "seed"}


@dataclass(frozen=True)
class CodeCell(Cell):
    task: str
    """The id of the task whose test comes next, or "" after the last test."""

    @property
    def is_worked(self) -> bool:
        return not (self.is_answer or self.is_test)


def code_cells(master: Path) -> list[CodeCell]:
    found, task = [], ""
    for cell in reversed(read_cells(master)):
        if cell.kind == "code":
            task = cell.name.removesuffix(TEST_SUFFIX) if cell.is_test else task
            found.append(CodeCell(**vars(cell), task=task))
    return found[::-1]


def as_python(source: str) -> str:
    """A cell without IPython's magics and shell lines."""
    return re.sub(r"(?m)^([ \t]*)(?:%time[ \t]+(.*)|[%!][%A-Za-z].*)$", _plain_line, source)


def _plain_line(found: re.Match[str]) -> str:
    return found[1] + (found[2] or "pass")


def parse(source: str) -> ast.Module:
    """A cell's syntax tree, which is empty if Python cannot read the cell."""
    for attempt in (source, as_python(source)):
        try:
            return ast.parse(attempt)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
    return ast.Module(body=[], type_ignores=[])


def names_used(source: str) -> set[str]:
    return {node.id for node in ast.walk(parse(source)) if isinstance(node, ast.Name)}


def names_made(source: str) -> set[str]:
    """The global names that a cell binds or changes."""
    made: set[str] = set()
    pending: list[ast.AST] = [parse(source)]
    while pending:
        node = pending.pop()
        match node:
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                made.add(name)
                continue
            case ast.comprehension():
                continue
            case ast.alias(name=name, asname=alias):
                made.add(alias or name.split(".")[0])
            case ast.Name(id=name, ctx=ast.Store()):
                made.add(name)
            case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                made |= _root_name(node)
            case ast.Expr(value=ast.Call(func=ast.Attribute(attr=method), keywords=options)) if (
                method in _CHANGES_IN_PLACE or any(option.arg == "inplace" for option in options)
            ):
                made |= _root_name(node)
        pending.extend(ast.iter_child_nodes(node))
    return made


def _root_name(node: ast.AST) -> set[str]:
    while isinstance(node, ast.Expr | ast.Subscript | ast.Attribute | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return {node.id} if isinstance(node, ast.Name) else set()


def steps(source: str) -> list[dict[str, Any]]:
    """A cell's statements but its imports: the names in each, and the code of an assignment."""
    found = []
    for statement in parse(source).body:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            continue
        with contextlib.suppress(RecursionError):
            code = ast.unparse(statement)
            makes, uses = sorted(names_made(code)), sorted(names_used(code))
            assignment = code if isinstance(statement, ast.Assign) else ""
            found.append({"makes": makes, "uses": uses, "code": assignment})
    return found


def makers(cells: list[CodeCell]) -> dict[str, str]:
    """For each name that exists only once some task is done, that task."""
    order = [cell.task for cell in cells]
    waits_for: dict[str, str] = {}
    for cell in cells:
        needed = [waits_for.get(name, "") for name in names_used(cell.source)]
        latest = max(filter(None, needed), key=order.index, default="")
        for name in sorted(names_made(cell.source)):
            waits_for.setdefault(name, cell.task if cell.is_answer else latest)
    return {name: task for name, task in waits_for.items() if task}


def model_solution(cells: list[CodeCell], task: str) -> dict[str, list[str]]:
    """A task's answer cells, after just the cells that they need; and the names to hand over."""
    answers = [cell for cell in cells if cell.is_answer and cell.task == task]
    makes = {name for cell in answers for name in names_made(cell.source)}
    uses = {name for cell in answers for name in names_used(cell.source)}
    needed, chosen = set(uses), []
    earlier = cells[: cells.index(answers[-1]) + 1] if answers else []
    for cell in reversed(earlier):
        if cell in answers or (not cell.is_test and names_made(cell.source) & needed):
            needed |= names_used(cell.source)
            chosen.append(ast.unparse(parse(cell.source)))
    return {"cells": chosen[::-1], "makes": sorted(makes), "uses": sorted(uses)}
