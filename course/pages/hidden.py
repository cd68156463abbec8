"""Keeping hidden tests out of a student's outputs.

A plain assert cell runs in the student's kernel, where `%tb` in a later cell prints it again.
"""

import re
from collections.abc import Sequence
from typing import Any

from course.pages.cells import Cell, text_of

_REGION = re.compile(r"BEGIN HIDDEN TESTS(.*?)END HIDDEN TESTS", re.DOTALL)
_TELLING_LENGTH = 10  # a shorter line could turn up in honest output
_WITHHELD = {
    "output_type": "stream",
    "name": "stdout",
    "text": "[This output is left out, as it quotes a hidden test.]",
}


def withhold_hidden_tests(cells: Sequence[Cell]) -> None:
    """Replace, in place, each output that quotes a line found only in the hidden tests."""
    code = [cell for cell in cells if cell["cell_type"] == "code"]
    hidden, visible = set(), []
    for cell in code:
        source = text_of(cell["source"])
        if cell["metadata"].get("nbgrader", {}).get("grade"):
            hidden |= set(map(_letters, "\n".join(_REGION.findall(source)).splitlines()))
            source = _REGION.sub("", source)
        visible.append(source)
    known = _letters("".join(visible))
    secrets = [line for line in hidden if len(line) >= _TELLING_LENGTH and line not in known]
    for cell in code:
        for position, output in enumerate(cell["outputs"]):
            said = _letters(_words(output))
            if any(secret in said for secret in secrets):
                cell["outputs"][position] = _WITHHELD


def _words(output: dict[str, Any]) -> str:
    data = output.get("data", {})
    fields = [output.get(name) for name in ("text", "evalue", "traceback")]
    return "".join(map(text_of, [*fields, data.get("text/plain"), data.get("text/html")]))


def _letters(text: str) -> str:
    """Without spacing and quotes, which printing may change."""
    return re.sub(r"\W+", "", text)
