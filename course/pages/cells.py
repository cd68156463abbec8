"""Reading a graded notebook's cells as plain JSON, since nbformat takes a second to import."""

import re
from collections.abc import Mapping
from typing import Any

from course.pages.markup import clean_html, markdown_html, preformatted

Cell = dict[str, Any]

_CONTROL = re.compile(r"\x1b\[[0-9;]*[A-Za-z]|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff]")
_SEALED = ('<div class="tex2jax_ignore">', "</div>")
_INERT = str.maketrans({"\n": "&#10;", "\r": "&#10;", "$": "&#36;", "\\": "&#92;", "`": "&#96;"})


def is_students(cell: Mapping[str, Any]) -> bool:
    """Whether the text of a rebuilt notebook's cell is the student's, not the master's."""
    metadata = cell["metadata"]
    ours = metadata.get("course", {})
    theirs = ours.get("added") or metadata.get("nbgrader", {}).get("solution")
    return bool(theirs) and not ours.get("marker_only")


def text_of(value: object) -> str:
    """A notebook's text field, with no terminal codes. A kernel can send anything in its place."""
    if isinstance(value, list):
        value = "".join(line for line in value if isinstance(line, str))
    return _CONTROL.sub("", value) if isinstance(value, str) else ""


def base64_of(encoded: object) -> str:
    return "".join(text_of(encoded).split())


def cell_html(cell: Mapping[str, Any]) -> str:
    """A Markdown or raw cell as clean HTML, whether or not it has been sanitised."""
    source = text_of(cell["source"])
    if cell["cell_type"] == "raw":
        return preformatted(source)
    if source.startswith(_SEALED[0]):
        return clean_html(unsealed(source))
    return markdown_html(source, _attachments(cell.get("attachments")))


def seal(html: str) -> str:
    """Clean HTML as one line of Markdown in which no renderer, nor MathJax, finds more to do."""
    return html.strip().translate(_INERT).join(_SEALED)


def unsealed(html: str) -> str:
    opening, closing = _SEALED
    return html.removeprefix(opening).removesuffix(closing) if html.startswith(opening) else html


def _attachments(bundles: object) -> dict[str, str]:
    if not isinstance(bundles, dict):
        return {}
    return {
        name: f"data:{kind};base64,{base64_of(data)}"
        for name, bundle in bundles.items()
        if isinstance(bundle, dict)
        for kind, data in bundle.items()
    }
