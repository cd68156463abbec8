"""Make all that a student wrote, or their code displayed, inert in any viewer of the notebook."""

import base64
import re
from collections.abc import Mapping
from typing import Any

from nbformat import NotebookNode, from_dict

from course.pages.cells import base64_of, cell_html, is_students, seal, text_of, unsealed
from course.pages.markup import (
    MAX_MARKDOWN,
    MAX_TAGS,
    clean_html,
    markdown_html,
    markup_size,
    preformatted,
)

MAX_NOTEBOOK_MARKUP = 500_000

_BITMAPS = ("image/png", "image/jpeg")
_MARKUP = ("text/html", "text/markdown", "text/latex")
_BASE64 = re.compile(r"[A-Za-z0-9+/=]+")
_MAY_BE_ACTIVE = re.compile(r"[<\[$\\]|```|~~~")


def sanitise(notebook: NotebookNode) -> None:
    """Clean a rebuilt notebook in place.

    Plain prose and code keep their source. Other Markdown is replaced by its rendering.
    Once a notebook has more markup than any honest one, the rest is kept as plain text.
    """
    notebook.metadata = _only(notebook.metadata, "kernelspec", "language_info", "course")
    so_far = 0
    for cell in notebook.cells:
        so_far += _size(cell)
        rich = so_far <= MAX_NOTEBOOK_MARKUP
        if is_students(cell):
            _clean_source(cell, rich)
        if cell.cell_type == "code":
            cell.execution_count = _count(cell.get("execution_count"))
            cell.outputs = [from_dict(clean) for o in cell.outputs if (clean := _output(o, rich))]


def _size(cell: NotebookNode) -> int:
    bundles = [output.get("data") for output in cell.get("outputs", ())]
    texts = [bundle.get(kind) for bundle in bundles if isinstance(bundle, dict) for kind in _MARKUP]
    if cell.cell_type == "markdown" and is_students(cell):
        texts.append(cell.source)
    return sum(markup_size(text_of(text)) for text in texts)


def _clean_source(cell: NotebookNode, rich: bool) -> None:
    cell.source = text_of(cell.source)
    cell.metadata = _only(cell.metadata, "nbgrader", "course", "deletable", "editable")
    # A parser other than ours will read the source, so only text with no markup is left to it.
    active = _MAY_BE_ACTIVE.search(cell.source) or len(cell.source) > MAX_MARKDOWN
    if cell.cell_type == "raw" or (cell.cell_type == "markdown" and (active or not rich)):
        cell.source = seal(cell_html(cell) if rich else preformatted(cell.source))
        cell.cell_type = "markdown"
    cell.pop("attachments", None)


def _output(output: Mapping[str, Any], rich: bool) -> dict[str, Any] | None:
    kind = output.get("output_type")
    if kind == "stream":
        name = "stderr" if output.get("name") == "stderr" else "stdout"
        return {"output_type": kind, "name": name, "text": text_of(output.get("text"))}
    if kind == "error":
        lines = output.get("traceback")
        return {
            "output_type": kind,
            "ename": text_of(output.get("ename")),
            "evalue": text_of(output.get("evalue")),
            "traceback": [text_of(line) for line in lines] if isinstance(lines, list) else [],
        }
    if kind not in ("display_data", "execute_result") or not isinstance(output.get("data"), dict):
        return None
    clean = {"output_type": kind, "data": _display(output["data"], rich), "metadata": {}}
    if kind == "execute_result":
        clean["execution_count"] = _count(output.get("execution_count"))
    return clean


def _display(bundle: Mapping[str, Any], rich: bool) -> dict[str, str]:
    """The plain text, and the one richest form that can be made safe."""
    plain = {"text/plain": text_of(bundle.get("text/plain"))}
    for kind in _BITMAPS:
        if _BASE64.fullmatch(image := base64_of(bundle.get(kind))):
            return plain | {kind: image}
    html = _display_html(bundle) if rich else ""
    return plain | {"text/html": html} if html else plain


def _display_html(bundle: Mapping[str, Any]) -> str:
    if svg := text_of(bundle.get("image/svg+xml")):
        # Inside <img>, a browser runs none of a drawing's scripts and follows none of its links.
        drawing = base64.b64encode(svg.encode()).decode()
        html = f'<img alt="A drawing by this cell" src="data:image/svg+xml;base64,{drawing}">'
    elif html := text_of(bundle.get("text/html")):
        html = clean_html(unsealed(html)) if html.count("<") <= MAX_TAGS else ""
    else:
        html = markdown_html(text_of(bundle.get("text/markdown") or bundle.get("text/latex")))
    return seal(html) if html.strip() else ""


def _count(value: object) -> int | None:
    return value if type(value) is int and value >= 0 else None


def _only(metadata: Mapping[str, Any], *keys: str) -> NotebookNode:
    return NotebookNode({key: metadata[key] for key in keys if key in metadata})
