"""A lab made ready for marking: its key evaluated on the released data and on a private twin."""

from __future__ import annotations

import hashlib
import json
import secrets
import shutil
import sysconfig
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from course import keys
from course.code_cells import code_cells, model_solution
from course.errors import CourseError, Held
from course.files import digest, files_under, write_atomically
from course.labcheck import CHECKS_FILE
from course.workspace import Workspace

if TYPE_CHECKING:
    from course.labcheck.scheme import Scheme, Task
    from course.tasks import Lab

_MARKING_CODE = ("labcheck/*.py", "kernel/**/*.py", "grading/**/*.py", "*.py")
_TWIN_TRIES = 4


@dataclass(frozen=True)
class Paper:
    lab: str
    files: dict[str, Path]
    """What student code finds in its folder: no notebook, and none of the self-check's values."""
    scheme: Scheme
    twin_files: dict[str, Path]
    twin: Scheme
    solutions: dict[str, dict[str, list[str]]]
    twin_problem: str
    """Why the twin is only the released data again, so that no paste can be caught."""

    @property
    def stand_in(self) -> bool:
        return self.scheme.stand_in


def lab_fingerprint(workspace: Workspace, lab: str) -> str:
    """Changes with anything, other than the submission, that could change a mark."""
    package = Path(keys.__file__).parent
    paths = files_under(workspace.source(lab))
    paths += [path for pattern in _MARKING_CODE for path in sorted(package.glob(pattern))]
    if key := keys.key_path(workspace, lab):
        paths += [key, *sorted(keys.helpers_folder().glob("*.py"))]
    libraries = sorted(p.name for p in Path(sysconfig.get_path("purelib")).glob("*.dist-info"))
    parts = (digest(paths), workspace.settings.limits, libraries)
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def prepare(workspace: Workspace, lab: str) -> Paper:
    """Evaluating a key is slow to start, so the result is kept until the lab changes."""
    from filelock import FileLock

    from course.labcheck.scheme import Scheme

    files = _student_files(workspace, lab)
    if keys.key_path(workspace, lab) is None:
        return Paper(lab, files, Scheme([]), files, Scheme([]), {}, "")
    folder = workspace.private / "papers" / lab
    folder.parent.mkdir(parents=True, exist_ok=True)
    record = folder / f"{lab_fingerprint(workspace, lab)}.json"
    with FileLock(folder.with_name(f"{lab}.lock")):
        if not record.exists():
            _write_paper(workspace, lab, record)
        kept = json.loads(record.read_bytes())
    twin_files = {name: folder / "twin" / name for name in files}
    return Paper(
        lab,
        files,
        Scheme.from_json(kept["scheme"]),
        files if kept["twin_problem"] else twin_files,
        Scheme.from_json(kept["twin"]),
        kept["solutions"],
        kept["twin_problem"],
    )


def _student_files(workspace: Workspace, lab: str) -> dict[str, Path]:
    source = workspace.source(lab)
    named = {path.relative_to(source).as_posix(): path for path in files_under(source)}
    return {
        name: path
        for name, path in named.items()
        if path.suffix != ".ipynb" and name.split("/")[0] not in (CHECKS_FILE, "labcheck")
    }


def _write_paper(workspace: Workspace, name: str, record: Path) -> None:
    source, path = workspace.source(name), keys.key_path(workspace, name)
    cure = f"Run `course release {name}` to lay it out."
    keys.require_data(source / CHECKS_FILE, cure)
    stand_in = json.loads((source / CHECKS_FILE).read_bytes())["stand_in"]
    try:
        lab = keys.load_lab(workspace, name)
    except CourseError as fault:
        raise Held(str(fault)) from fault
    assert lab is not None
    for data in lab.data:
        keys.require_data(source / data.name, cure)
    shutil.rmtree(record.parent, ignore_errors=True)
    try:
        with keys.blaming_key(path):
            tasks = lab.tasks(source)
            twin, problem = _make_twin(workspace, lab, name, tasks, record.parent / "twin")
    except CourseError as fault:
        raise Held(str(fault)) from fault
    masters = [code_cells(master) for master in workspace.masters(name)]
    kept = {
        "scheme": keys.mark_scheme(workspace, name, tasks, stand_in).to_json(),
        "twin": keys.mark_scheme(workspace, name, twin, stand_in).to_json(),
        "twin_problem": problem,
        "solutions": {
            cell.task: model_solution(cells, cell.task)
            for cells in masters
            for cell in cells
            if cell.is_test
        },
    }
    write_atomically(record, json.dumps(kept).encode())


def _twin_seed(workspace: Workspace) -> int:
    path = workspace.private / "twin-seed"
    if not path.exists():
        write_atomically(path, str(secrets.randbits(62)).encode())
    return int(path.read_text())


def _make_twin(
    workspace: Workspace, lab: Lab[Any], name: str, tasks: list[Task], folder: Path
) -> tuple[list[Task], str]:
    """The key on twin data in `folder`; or on the released data, with the reason."""
    files, seed = _student_files(workspace, name), _twin_seed(workspace)
    cure = "give its DataFile in the key a `simulate` function"
    for attempt in range(_TWIN_TRIES):
        if not _write_twin(lab, files, folder, seed + attempt):
            return tasks, f"no data file has measurements that can be varied: {cure}"
        try:
            twin = lab.tasks(folder)
        except Exception as error:
            if all(data.simulate for data in lab.data):
                raise
            return tasks, f"the key fails on a jittered copy of the data ({error}): {cure}"
        if not _nearly_coincide(tasks, twin):
            break
    return twin, ""


def _write_twin(lab: Lab[Any], files: dict[str, Path], folder: Path, seed: int) -> bool:
    """Whether any of the files came out different."""
    from course.grading.jitter import jittered

    for name, path in files.items():
        write_atomically(folder / name, path.read_bytes())
    for data in lab.data:
        if data.simulate:
            keys.write_table(folder / data.name, data.simulate(seed))
        elif Path(data.name).suffix.lower() in (".csv", ".tsv", ".txt"):
            write_atomically(folder / data.name, jittered(files[data.name].read_bytes(), seed))
    return digest(files.values()) != digest(folder / name for name in files)


def _nearly_coincide(tasks: list[Task], twin: list[Task]) -> bool:
    """Whether by chance a pasted number, even a rounded one, would be right on the twin too."""
    from course.labcheck.values import Number

    return any(
        isinstance(value, Number)
        and isinstance(other, Number)
        and value.right != other.right
        and any(other.decide([round(value.right[0], places)]).earns for places in (1, 2, 3, 12))
        for task, other_task in zip(tasks, twin, strict=True)
        for value, other in zip(task.values, other_task.values, strict=False)
    )
