"""Markdown, TeX and HTML of any origin, turned into HTML that runs nothing and fetches nothing."""

import base64
import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache, partial
from html import escape, unescape
from typing import Any
from urllib.parse import unquote

import nh3
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

# Parsers slow down more than linearly on deep nesting. Longer input is shown as plain text.
MAX_MARKDOWN = 50_000
MAX_TAGS = 10_000
MAX_FORMULA = 2_000

_HTML_TAGS = (
    "a|b|blockquote|br|caption|center|code|dd|del|details|div|dl|dt|em|font|h1|h2|h3|h4|h5|h6|hr|"
    "i|img|kbd|li|mark|ol|p|pre|s|small|span|strong|sub|summary|sup|table|tbody|td|tfoot|th|thead|"
    "tr|u|ul"
)
_MATH_TAGS = (
    "math|mfrac|mi|mn|mo|mover|mroot|mrow|mspace|msqrt|mstyle|msub|msubsup|msup|mtable|mtd|mtext|"
    "mtr|munder|munderover"
)
# No class, id or style: with those a student could cover or drive the formgrader's own controls.
_ATTRIBUTES = {
    "a": {"href"},
    "img": {"src", "alt", "width"},
    "ol": {"start"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan"},
    "math": {"alttext", "display"},
    "mfrac": {"linethickness"},
    "mi": {"mathvariant"},
    "mo": {"stretchy", "fence", "form"},
    "mover": {"accent"},
    "mspace": {"width"},
    "mstyle": {"displaystyle"},
}
_EMBEDDED_IMAGE = re.compile(r"data:image/(?:png|jpeg|gif|webp|svg\+xml);base64,[A-Za-z0-9+/=]*")
_IMAGE_LEFT_OUT = (
    "data:image/svg+xml;base64,"
    + base64.b64encode(
        b'<svg xmlns="http://www.w3.org/2000/svg" width="230" height="28"><rect width="230" '
        b'height="28" fill="#eee"/><text x="8" y="19" font-family="sans-serif" font-size="13">'
        b"An image from outside the notebook</text></svg>"
    ).decode()
)
_ATTRIBUTE = r"""\s+[\w-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+)"""
_NOT_A_TAG = re.compile(
    rf"<(?!/?(?:{_HTML_TAGS})(?:{_ATTRIBUTE})*\s*/?>|!--[^<]*-->)",
    re.IGNORECASE,
)
# HTML parsers copy an unclosed formatting tag, attributes and all, into every later paragraph.
_COSTLY_TAG = re.compile(
    r'<(?!a href="[^"<>]{0,500}"(?: \w{1,20}="[^"<>]{0,100}"){0,3}>)'
    r"(?:a|b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)(?=[\s/])",
    re.IGNORECASE,
)
_MATHML = re.compile(r'<math alttext="([^"]*)".*?</math>', re.DOTALL)
_TEX_MACRO = re.compile(r"\\(?:def|let|\w*new\w+|provide\w+|Declare\w+)\b")


def clean_html(html: str, attachments: Mapping[str, str] | None = None) -> str:
    """Keep text, tables, formulas, web links and embedded images, and nothing else.

    >>> clean_html('<p onclick="go()">r <b>0.7</b><script>go()</script></p>')
    '<p>r <b>0.7</b></p>'
    """
    if html.count("<") > MAX_TAGS:
        return preformatted(html)
    clean = nh3.clean(
        _COSTLY_TAG.sub("<span", html),
        tags={*_HTML_TAGS.split("|"), *_MATH_TAGS.split("|")},
        attributes=_ATTRIBUTES,
        url_schemes={"http", "https", "data", "attachment"},
        attribute_filter=partial(_safe_address, dict(attachments or {})),
    )
    return clean if clean.count("<") <= 2 * MAX_TAGS else preformatted(html)


def markdown_html(source: str, attachments: Mapping[str, str] | None = None) -> str:
    """Render Jupyter's Markdown. `attachments` maps a name to the image as a data address.

    >>> markdown_html("So *a*<b and b>c.")
    '<p>So <em>a</em>&lt;b and b&gt;c.</p>\\n'
    """
    if markup_size(source) > MAX_MARKDOWN:
        return preformatted(source)
    html = _markdown().render(source)
    return clean_html(html, attachments) if html.count("<") <= MAX_TAGS else preformatted(source)


def formulas_as_typed(html: str) -> str:
    """For JupyterLab, which drops MathML's tags and would run a fraction's parts together."""
    return clean_html(_MATHML.sub(lambda math: f"<code>{escape(unescape(math[1]))}</code>", html))


def markup_size(source: str) -> int:
    """How much of a text a parser has to think about: embedded images do not count."""
    return len(_EMBEDDED_IMAGE.sub("", source))


def preformatted(text: str) -> str:
    return "<pre>" + escape(text.lstrip("\r\n"), quote=False) + "</pre>"


def _safe_address(unused: dict[str, str], _tag: str, attribute: str, value: str) -> str | None:
    if attribute == "href":
        return value if value.startswith(("https://", "http://")) else None
    if attribute == "src":
        # An attachment is embedded once, or a short cell could multiply a large image.
        value = unused.pop(unquote(value.removeprefix("attachment:")), value)
        return value if _EMBEDDED_IMAGE.fullmatch(value) else _IMAGE_LEFT_OUT
    return value


@cache
def _markdown() -> MarkdownIt:
    # Link references are off because they too multiply their target.
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("reference")
    parser.use(
        dollarmath_plugin,
        allow_labels=False,
        allow_digits=False,  # "from $800 to $900" is money
        double_inline=True,
        renderer=lambda tex, options: _formula(tex, options["display_mode"]),
    )
    parser.use(amsmath_plugin, renderer=lambda tex: _formula(tex, True))
    parser.add_render_rule("html_inline", _typed_html)
    parser.add_render_rule("html_block", _typed_html)
    return parser


def _typed_html(_renderer: Any, tokens: Sequence[Token], index: int, *_context: Any) -> str:
    """Show all but plainly permitted tags as text, so that no word of an answer is lost."""
    return _NOT_A_TAG.sub("&lt;", tokens[index].content)


@lru_cache(maxsize=512)
def _formula(tex: str, display: bool) -> str:
    """MathML, which browsers draw with no script. What cannot be converted is shown as typed."""
    as_typed = f"<code>{escape(tex)}</code>"
    if len(tex) > MAX_FORMULA or _TEX_MACRO.search(tex):  # macros can expand without bound
        return as_typed
    try:
        mathml = convert(
            tex.replace("{aligned}", "{align*}"), display="block" if display else "inline"
        )
    except Exception:  # latex2mathml's errors share no base class
        return as_typed
    # The converter leaves a < inside \text{...} unescaped.
    mathml = re.sub(r"<(?!/?m[a-z]+[ />])", "&lt;", mathml)
    return mathml.replace("<math", f'<math alttext="{escape(tex)}"', 1)
