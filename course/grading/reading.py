"""Reading a file that may be a notebook. Only the cells' text and labels are taken from it."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from course.errors import Held
from course.masters import Cell, text_of

MOST_CELLS = 2000
MOST_LINES = 200_000
MOST_CODE_MB = 2
PICTURE_TYPES = ("image/png", "image/jpeg", "image/gif")

# A JSON object in any Unicode encoding: a byte-order mark, spaces and zero bytes, then a brace.
_JSON_OBJECT = re.compile(rb"[\xef\xbb\xbf\xfe\xff\s\0]*\{")
_LABEL_TYPES: dict[str, type | tuple[type, ...]] = {
    "grade_id": str,
    "checksum": str,
    "grade": bool,
    "solution": bool,
    "locked": bool,
    "points": (int, float),
}


@dataclass(frozen=True, eq=False)
class StudentCell(Cell):
    pictures: dict[str, dict[str, str]] = field(default_factory=dict)
    """Images pasted into a Markdown cell: its attachments."""

    __eq__ = object.__eq__  # two cells with the same text are still two cells
    __hash__ = object.__hash__

    @property
    def as_handed_out(self) -> bool:
        """Whether nbgrader's checksum vouches for it, as it does even in an older handout."""
        return self.nbgrader.get("checksum") == self.checksum(self.source)


def read_cells(path: Path, name: str, limit_mb: float) -> list[StudentCell] | None:
    """The notebook's cells, or None for another kind of file. A damaged notebook raises Held."""
    named_so = path.suffix.lower() == ".ipynb"
    with path.open("rb") as file:
        opening = file.read(4096)
    looks_so = _JSON_OBJECT.match(opening)
    if not (named_so or looks_so):
        return None
    named_so = named_so or b'"cells"' in opening.replace(b"\0", b"")
    try:
        return _parse(path, limit_mb)
    except ValueError as error:
        if not named_so:
            return None
        cause = error if looks_so else "it is empty" if not opening else _what_instead(opening)
        raise Held(
            f"'{name}' cannot be read as a notebook: {cause}. "
            "Ask the student to save it again in JupyterLab and hand in the .ipynb file."
        ) from error


def _parse(path: Path, limit_mb: float) -> list[StudentCell]:
    if path.stat().st_size > limit_mb * 2**20:
        raise ValueError(
            f"it is over the limit of {limit_mb:g} MB (notebook_file_mb in course.toml); "
            "clearing its outputs will shrink it"
        )
    try:
        stored = json.loads(path.read_bytes(), strict=False).get("cells")
    except json.JSONDecodeError as error:
        raise ValueError(f"it is cut short or damaged at line {error.lineno}") from error
    except UnicodeDecodeError as error:
        raise ValueError("it is cut short, or its text is not in a Unicode encoding") from error
    except RecursionError as error:
        raise ValueError("its contents are nested too deeply") from error
    except AttributeError:
        stored = None
    if not isinstance(stored, list) or not all(isinstance(cell, dict) for cell in stored):
        raise ValueError("it has no list of cells")
    if len(stored) > MOST_CELLS:
        raise ValueError(f"it has more than {MOST_CELLS:,} cells")
    cells = [_cell(cell) for cell in stored]
    if sum(cell.source.count("\n") for cell in cells) > MOST_LINES:
        raise ValueError(f"it has more than {MOST_LINES:,} lines")
    if sum(len(cell.source) for cell in cells if cell.kind == "code") > MOST_CODE_MB * 2**20:
        raise ValueError(f"it has more than {MOST_CODE_MB} MB of code")
    return cells


def _what_instead(opening: bytes) -> str:
    if opening.startswith(b"%PDF"):
        return "it is a PDF"
    return "it is a web page" if b"<html" in opening.lower() else "it is some other kind of file"


def _cell(stored: dict[str, Any]) -> StudentCell:
    metadata = _mapping(stored.get("metadata"))
    labels = _mapping(metadata.get("nbgrader"))
    kind = stored.get("cell_type")
    return StudentCell(
        kind=kind if kind in ("markdown", "raw") else "code",
        source=_clean(stored.get("source")),
        id=_clean(stored.get("id")),
        nbgrader={
            key: _clean(value) if isinstance(value, str) else value
            for key, value in labels.items()
            if isinstance(value, _LABEL_TYPES.get(key, ())) and len(str(value)) < 200
        },
        pictures={
            _clean(name): {kind: _clean(data)}
            for name, forms in _mapping(stored.get("attachments")).items()
            for kind, data in _mapping(forms).items()
            if kind in PICTURE_TYPES
        },
    )


def _mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _clean(source: object) -> str:
    # JSON can hold half of a surrogate pair, which no file can then be written with.
    return text_of(source).encode(errors="replace").decode().replace("\r\n", "\n")
