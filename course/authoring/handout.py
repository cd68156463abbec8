"""The student's version of a master notebook, made by nbgrader's own preprocessors."""

import copy

from nbformat import NotebookNode
from nbgrader import preprocessors, utils
from traitlets.config import Config

CODE_STUB = "# YOUR CODE HERE"
STEPS = (
    preprocessors.LockCells,
    preprocessors.ClearSolutions,
    preprocessors.ClearOutput,
    preprocessors.ClearHiddenTests,
    preprocessors.ClearMarkScheme,
    preprocessors.ComputeChecksums,
)


def make_handout(master: NotebookNode, *, keyed: bool) -> NotebookNode:
    """A lab without a key is an ordinary nbgrader assignment, and keeps nbgrader's stub."""
    config = Config({"ClearSolutions": {"code_stub": {"python": CODE_STUB}}} if keyed else {})
    handout = copy.deepcopy(master)
    for step in STEPS:
        handout, _ = step(config=config).preprocess(handout, {})
    if keyed:
        for cell in filter(is_worked, handout.cells):
            # Run All goes on past a worked cell that needs an unfinished task.
            cell.metadata.tags = sorted({*cell.metadata.get("tags", ()), "raises-exception"})
    return handout


def is_worked(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and not utils.is_solution(cell) and not utils.is_grade(cell)
