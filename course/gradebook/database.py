"""Opening the gradebook, and making it when there is none."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from uuid import uuid4

from course.errors import CourseError
from course.workspace import Workspace

WAIT_SECONDS = 60

# Two tables of our own, which must change in the same transaction as nbgrader's.
OUR_TABLES = """
CREATE TABLE IF NOT EXISTS course_submission (
    lab TEXT, student TEXT, fingerprint TEXT, PRIMARY KEY (lab, student)
);
-- Every answer that is current, and every earlier one that a person marked or commented on.
CREATE TABLE IF NOT EXISTS course_answer (
    lab TEXT, student TEXT, notebook TEXT, cell TEXT, digest TEXT,
    is_current INTEGER, task TEXT, flag TEXT, max_points REAL, why TEXT,
    manual_score REAL, extra_credit REAL, comment TEXT, waiting INTEGER,
    PRIMARY KEY (lab, student, notebook, cell, digest)
);
"""

# nbgrader has none of these. The formgrader's pages for a large class load far sooner with them.
INDEXES = {
    "grade": "notebook_id",
    "comment": "notebook_id",
    "submitted_notebook": "assignment_id",
    "submitted_assignment": "student_id",
}


@contextmanager
def open_gradebook(workspace: Workspace) -> Iterator[sqlite3.Connection]:
    """A connection. Without a gradebook it is to an empty one in memory: reading makes no file."""
    path = workspace.gradebook
    try:
        target = path if path.exists() else ":memory:"
        with closing(sqlite3.connect(target, timeout=WAIT_SECONDS, isolation_level=None)) as db:
            db.row_factory = sqlite3.Row
            db.executescript(OUR_TABLES)
            yield db
    except sqlite3.DatabaseError as error:
        raise CourseError(
            f"{path} cannot be used: {error}. Close any program that has it open and try again. "
            "If it is from an old nbgrader, run `nbgrader db upgrade`. If it is damaged, move it "
            "aside and run `course grade`, which rebuilds all but the marks given by hand."
        ) from error


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    """The write lock is taken first, so that no mark arrives between a read and a write."""
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield


def upsert(db: sqlite3.Connection, table: str, key: dict[str, object], **values: object) -> str:
    """Add or update the row that has this key, and give its id. Ids are in formgrader's links."""
    row = {"id": uuid4().hex, **key, **values}
    updates = ", ".join(f"{column} = excluded.{column}" for column in {**key, **values})
    db.execute(
        f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))}) "
        f"ON CONFLICT ({', '.join(key)}) DO UPDATE SET {updates}",
        list(row.values()),
    )
    # RETURNING would need SQLite 3.35, which some supported Linux releases lack.
    where = " AND ".join(f"{column} = ?" for column in key)
    return str(
        db.execute(f"SELECT id FROM {table} WHERE {where}", [*key.values()]).fetchall()[0][0]
    )


def create_gradebook(workspace: Workspace) -> None:
    """Make nbgrader's tables and our indexes, unless they are there."""
    with open_gradebook(workspace) as db:
        exists = db.execute("SELECT 1 FROM sqlite_master WHERE name = 'assignment'").fetchone()
    if not exists:
        _create_tables(workspace.gradebook)
    with open_gradebook(workspace) as db:
        for table, column in INDEXES.items():
            db.execute(f"CREATE INDEX IF NOT EXISTS {table}_by_{column} ON {table} ({column})")


def _create_tables(path: Path) -> None:
    """As `nbgrader.api.Gradebook` does, but it needs an `alembic` command on the PATH."""
    from alembic.runtime.migration import MigrationContext
    from alembic.script import ScriptDirectory
    from nbgrader.api import Base
    from nbgrader.dbutil import ALEMBIC_DIR
    from sqlalchemy import URL, NullPool, create_engine

    engine = create_engine(URL.create("sqlite", database=os.fspath(path)), poolclass=NullPool)
    with engine.begin() as connection:
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        Base.metadata.create_all(connection)
        MigrationContext.configure(connection).stamp(ScriptDirectory(ALEMBIC_DIR), "head")
