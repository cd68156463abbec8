"""How the self-check looks under a cell, in a light or dark theme and as plain text."""

import html
import re
from collections.abc import Sequence
from typing import NamedTuple

from IPython.display import display


class Tone(NamedTuple):
    sign: str
    colour: str


GOOD = Tone("✓", "#009E73")
BAD = Tone("✗", "#D55E00")
OPEN = Tone("○", "#888888")
NOTE = Tone("◆", "#1E90D6")


def _marked_up(text: str) -> str:
    # JupyterLab would typeset anything between two dollar signs.
    escaped = html.escape(text).replace("$", "<span>$</span>")
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escaped)


def notify(tone: Tone, heading: str, lines: Sequence[tuple[Tone, str]] = ()) -> None:
    rows = "".join(
        f'<div style="margin-top:.25em;padding-left:1.4em;text-indent:-1.4em">'
        f'<b style="color:{line.colour};display:inline-block;width:1.4em;text-indent:0">'
        f"{line.sign}</b>{_marked_up(text)}</div>"
        for line, text in lines
    )
    box = (
        f'<div role="status" style="border-left:4px solid {tone.colour};padding:.4em .8em;'
        f'line-height:1.45"><b>{_marked_up(heading)}</b>{rows}</div>'
    )
    plain = "\n".join([heading, *(f"{line.sign} {text}" for line, text in lines)])
    display({"text/html": box, "text/plain": plain}, raw=True)
