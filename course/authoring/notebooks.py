"""Reading and writing an author's notebooks."""

import json
import warnings
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from course.errors import CourseError


def read_master(path: Path) -> NotebookNode:
    try:
        # nbformat would give a copied cell a random id; the review reports that cell instead.
        with warnings.catch_warnings(action="ignore"):
            master: NotebookNode = nbformat.convert(
                nbformat.reader.reads(json.dumps(json.loads(path.read_bytes()))), 4
            )
    except (ValueError, AttributeError, TypeError, nbformat.ValidationError) as error:
        raise CourseError(
            f"{path} is not a readable notebook ({error}). "
            "Restore it from a copy, or from the folder .ipynb_checkpoints beside it."
        ) from error
    return master


def to_bytes(notebook: NotebookNode) -> bytes:
    return f"{nbformat.v4.writes(notebook)}\n".encode()


def grade_id(cell: NotebookNode) -> str:
    return str(cell.metadata.get("nbgrader", {}).get("grade_id", ""))
