"""What students receive. The notebooks are made by nbgrader's own preprocessors."""

import copy
import logging
from pathlib import Path
from urllib.parse import unquote

from nbformat import NotebookNode
from nbgrader import preprocessors, utils
from traitlets.config.loader import Config, PyFileConfigLoader

from course.authoring.notebooks import read_master, to_bytes
from course.errors import CourseError
from course.files import files_under
from course.keys import key_path
from course.masters import CODE_STUB
from course.workspace import Workspace

ENVIRONMENT = Path(__file__).with_name("templates") / "environment.yml"
CUTS = (preprocessors.ClearSolutions, preprocessors.ClearHiddenTests, preprocessors.ClearMarkScheme)
STEPS = (preprocessors.LockCells, *CUTS, preprocessors.ClearOutput, preprocessors.ComputeChecksums)
# nbgrader logs each fault as well as raising it. The review says it once, with its cure.
QUIET = logging.Logger(__name__, level=logging.CRITICAL)


class Press:
    """Turns one lab's masters into handouts, as the workspace's nbgrader_config.py directs."""

    def __init__(self, workspace: Workspace, lab: str) -> None:
        self._workspace, self._lab = workspace, lab
        self._keyed = key_path(workspace, lab) is not None
        self._config = _read_config(workspace)
        stubs = self._config.ClearSolutions
        if not self._keyed and stubs.get("code_stub") == {"python": CODE_STUB}:
            # An ordinary assignment's functions may have no body but nbgrader's own stub.
            del stubs["code_stub"]
        self._steps = [step(config=self._config, log=QUIET) for step in STEPS]

    def _handout(self, master: NotebookNode) -> NotebookNode:
        handout = copy.deepcopy(master)
        for step in self._steps:
            handout, _ = step.preprocess(handout, {})
        for cell in handout.cells:
            if utils.is_solution(cell):
                _drop_unshown_pictures(cell)
            if self._keyed and is_worked(cell):
                # Run All goes on past a worked cell that needs an unfinished task.
                cell.metadata.tags = sorted({*cell.metadata.get("tags", ()), "raises-exception"})
        # Saved widgets hold their outputs, and so the solution's results.
        handout.metadata.pop("widgets", None)
        return handout

    def text_of(self, cell: NotebookNode) -> str:
        """What the handout shows of one cell. Raises RuntimeError on a misplaced marker."""
        cell = copy.deepcopy(cell)
        for step in self._steps:
            if isinstance(step, CUTS):
                cell, _ = step.preprocess_cell(cell, {"language": "python"}, 0)
        return str(cell.source)

    def files(self) -> dict[str, bytes]:
        """All that is handed out, by its name within the lab's folder."""
        files = {ENVIRONMENT.name: ENVIRONMENT.read_bytes()} if self._keyed else {}
        files |= {name: path.read_bytes() for name, path in self.other_files().items()}
        for path in self._workspace.masters(self._lab):
            master = read_master(path)
            master.cells = [*self._frame("header"), *master.cells, *self._frame("footer")]
            try:
                files[path.name] = to_bytes(self._handout(master))
            except (RuntimeError, ValueError) as error:
                raise CourseError(
                    f"{path} cannot be made into a handout: {error}. "
                    f"`course release {self._lab}` names the cell."
                ) from error
        return files

    def other_files(self) -> dict[str, Path]:
        """What lies beside the masters, and is handed out as it is."""
        source, masters = self._workspace.source(self._lab), self._workspace.masters(self._lab)
        return {
            path.relative_to(source).as_posix(): path
            for path in files_under(source)
            if path not in masters
        }

    def _frame(self, part: str) -> list[NotebookNode]:
        name = self._config.IncludeHeaderFooter.get(part)
        return read_master(self._workspace.root / name).cells if name else []


def is_worked(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and not utils.is_solution(cell) and not utils.is_grade(cell)


def _drop_unshown_pictures(cell: NotebookNode) -> None:
    """A picture pasted into a model answer would stay in the file when its text is cut."""
    for name in list(cell.get("attachments", ())):
        if f"attachment:{name}" not in unquote(cell.source):
            del cell.attachments[name]


def _read_config(workspace: Workspace) -> Config:
    path = workspace.root / "nbgrader_config.py"
    try:
        return PyFileConfigLoader(str(path)).load_config()
    except Exception as error:
        raise CourseError(
            f"{path} cannot be read: {type(error).__name__}: {error}. Mend or undo your last edit."
        ) from error
