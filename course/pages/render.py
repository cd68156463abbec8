"""The templates, and the filters through which they show code, outputs and messages."""

import re
from functools import cache, lru_cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

from course.pages import wording
from course.pages.cells import Cell, cell_html, text_of
from course.pages.markup import clean_html, markdown_html

SHOWN_CHARACTERS = 20_000


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("course.pages"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals["wording"] = wording
    environment.filters.update(
        points=wording.points,
        message=_message,
        text=_text,
        code=_code,
        traceback=_traceback,
        prose=lambda cell: Markup(cell_html(cell)),
        markdown=lambda text: Markup(markdown_html(text_of(text))),
        question=_question,
        html=lambda html: Markup(clean_html(text_of(html))),
    )
    return environment


def _message(text: str) -> Markup:
    """Escape a message, and set its `backticked` parts as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text_of(text)))))


def _text(value: object) -> str:
    """Long output keeps its start and its end, where the result or the error usually is."""
    text, half = text_of(value).rstrip(), SHOWN_CHARACTERS // 2
    if len(text) <= SHOWN_CHARACTERS:
        return text
    return f"{text[:half]}\n[… {len(text) - 2 * half:,} characters left out …]\n{text[-half:]}"


def _code(source: object) -> Markup:
    return Markup(highlight(_text(source), *_highlighter()).rstrip("\n"))


@cache
def _highlighter() -> tuple[PythonLexer, "HtmlFormatter[str]"]:
    return PythonLexer(), HtmlFormatter(nowrap=True)


def _traceback(error: dict[str, Any]) -> str:
    """The student's own frames. Libraries' frames are noise, and name the grader's folders."""
    own = [part for part in map(text_of, error["traceback"]) if part.lstrip().startswith("Cell ")]
    if own and error["ename"] in own[-1]:  # a syntax error comes in one piece
        return _text("\n".join(own))
    return _text("\n".join([*own, f"{error['ename']}: {error['evalue']}"]))


def _question(cell: Cell) -> Markup:
    return Markup(cell_html(cell) if "attachments" in cell else _shared(text_of(cell["source"])))


_shared = lru_cache(maxsize=256)(markdown_html)  # the whole class was asked the same questions
