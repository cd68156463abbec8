"""A master notebook under review, each cell beside its place in the handout."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from nbformat import NotebookNode
from nbgrader import utils

from course.authoring.handout import Press, is_worked
from course.authoring.notebooks import grade_id, read_master
from course.code_cells import TEST_SUFFIX

_CHECK = re.compile(r"""^\s*check\(\s*["']([^"']*)["']""", re.MULTILINE)
_VERIFY = re.compile(r"""^\s*verify\(\s*["']([^"']*)["']\s*,\s*["']([^"']*)["']""", re.MULTILINE)


@dataclass(frozen=True, eq=False)
class DraftCell:
    node: NotebookNode
    where: str
    """How an author finds it."""
    shown: str
    """Its text in the handout."""
    fault: str = ""
    """Why nbgrader cannot make that text."""

    @property
    def source(self) -> str:
        return str(self.node.source)

    @property
    def name(self) -> str:
        return grade_id(self.node)

    @property
    def is_code(self) -> bool:
        return bool(self.node.cell_type == "code")

    @property
    def is_answer(self) -> bool:
        return bool(utils.is_solution(self.node))

    @property
    def is_graded(self) -> bool:
        return bool(utils.is_grade(self.node))

    @property
    def is_test(self) -> bool:
        return self.is_code and self.is_graded and not self.is_answer

    @property
    def is_worked(self) -> bool:
        return is_worked(self.node)

    @property
    def points(self) -> float:
        return float(self.node.metadata.nbgrader.points)

    @property
    def task_id(self) -> str:
        """The task that the marker takes this cell to test, if the key has one of that id."""
        tests_task = self.is_test and self.name.endswith(TEST_SUFFIX)
        return self.name.removesuffix(TEST_SUFFIX) if tests_task else ""

    @cached_property
    def checked(self) -> list[str]:
        """The ids in its calls of `check`."""
        return _CHECK.findall(self.source)

    @cached_property
    def verified(self) -> list[tuple[str, str]]:
        """The lab and the id in its calls of `verify`."""
        return _VERIFY.findall(self.source)

    @cached_property
    def solution(self) -> list[str]:
        """The lines of an answer that the handout leaves out."""
        given = set(self.shown.splitlines())
        return [line for line in self.source.splitlines() if self.is_answer and line not in given]


@dataclass(frozen=True)
class Draft:
    path: Path
    cells: list[DraftCell]


def read_draft(path: Path, press: Press) -> Draft:
    cells = []
    for number, node in enumerate(read_master(path).cells, 1):
        opening = next(iter(node.source.strip().splitlines()), "")[:40]
        called = f"'{grade_id(node)}'" if grade_id(node) else f'which begins "{opening}"'
        where = f"{path.name}, cell {number}, {called}"
        try:
            cells.append(DraftCell(node, where, press.text_of(node)))
        except RuntimeError as error:
            cells.append(DraftCell(node, where, "", " ".join(str(error).split())))
    return Draft(path, cells)
