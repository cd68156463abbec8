"""Bringing the gradebook's notebooks and cells in line with a lab's masters."""

import json
import sqlite3
from collections.abc import Collection

from course.gradebook.database import create_gradebook, open_gradebook, transaction, upsert
from course.gradebook.submissions import keep_manual_marks
from course.masters import Master, MasterCell, read_masters
from course.workspace import Workspace

DEFAULT_COURSE = "default_course"
CELL_TABLES = {
    "GradeCell": "grade_cells",
    "SolutionCell": "solution_cells",
    "TaskCell": "task_cells",
}


def register_lab(workspace: Workspace, lab: str) -> None:
    """Create the gradebook if need be, and record the lab's cells. Manual marks are kept."""
    masters = read_masters(workspace, lab)
    create_gradebook(workspace)
    with open_gradebook(workspace) as db, transaction(db):
        assignment = _assignment(db, lab)
        notebooks = {_register_notebook(db, lab, assignment, master) for master in masters}
        for notebook in _others(db, "notebook", "assignment_id", assignment, notebooks):
            _remove_other_cells(db, lab, notebook, cells=(), sources=())
            db.execute("DELETE FROM submitted_notebook WHERE notebook_id = ?", [notebook])
            db.execute("DELETE FROM notebook WHERE id = ?", [notebook])


def _assignment(db: sqlite3.Connection, lab: str) -> str:
    if known := db.execute("SELECT id FROM assignment WHERE name = ?", [lab]).fetchone():
        return str(known["id"])
    course = upsert(db, "course", {"id": DEFAULT_COURSE})
    return upsert(db, "assignment", {"name": lab}, course_id=course)


def _register_notebook(db: sqlite3.Connection, lab: str, assignment: str, master: Master) -> str:
    notebook = upsert(
        db,
        "notebook",
        {"name": master.name, "assignment_id": assignment},
        kernelspec=json.dumps(master.metadata.get("kernelspec", {})),
    )
    cells, sources = set(), set()
    for cell in master.cells:
        cells |= {_register_role(db, notebook, cell, role) for role in _roles(cell)}
        if cell.kind != "raw" and (_roles(cell) or cell.is_locked):
            sources.add(_register_source(db, notebook, cell))
    _remove_other_cells(db, lab, notebook, cells, sources)
    return notebook


def _roles(cell: MasterCell) -> list[str]:
    if cell.is_task:
        return ["TaskCell"]
    return ["GradeCell"] * cell.is_graded + ["SolutionCell"] * cell.is_answer


def _register_role(db: sqlite3.Connection, notebook: str, cell: MasterCell, role: str) -> str:
    base = upsert(db, "base_cell", {"name": cell.name, "notebook_id": notebook, "type": role})
    scoring = {} if role == "SolutionCell" else {"max_score": cell.points, "cell_type": cell.kind}
    return upsert(db, CELL_TABLES[role], {"id": base}, **scoring)


def _register_source(db: sqlite3.Connection, notebook: str, cell: MasterCell) -> str:
    return upsert(
        db,
        "source_cell",
        {"name": cell.name, "notebook_id": notebook},
        cell_type=cell.kind,
        locked=cell.is_locked,
        source=cell.official,
        checksum=cell.checksum(cell.official),
    )


def _remove_other_cells(
    db: sqlite3.Connection,
    lab: str,
    notebook: str,
    cells: Collection[str],
    sources: Collection[str],
) -> None:
    for source in _others(db, "source_cell", "notebook_id", notebook, sources):
        db.execute("DELETE FROM source_cell WHERE id = ?", [source])
    gone = [[cell] for cell in _others(db, "base_cell", "notebook_id", notebook, cells)]
    if not gone:
        return
    for row in db.execute("SELECT student FROM course_submission WHERE lab = ?", [lab]).fetchall():
        keep_manual_marks(db, lab, row["student"])
    # The marks that are left no longer add up to anyone's result.
    db.execute("UPDATE course_submission SET fingerprint = '' WHERE lab = ?", [lab])
    for table in ("grade", "comment"):
        db.executemany(f"DELETE FROM {table} WHERE cell_id = ?", gone)
    for table in (*CELL_TABLES.values(), "base_cell"):
        db.executemany(f"DELETE FROM {table} WHERE id = ?", gone)


def _others(
    db: sqlite3.Connection, table: str, column: str, parent: str, kept: Collection[str]
) -> list[str]:
    rows = db.execute(f"SELECT id FROM {table} WHERE {column} = ?", [parent])
    return [row["id"] for row in rows if row["id"] not in kept]
