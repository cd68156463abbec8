"""Checks your answers as you work. Keep this folder beside the notebook.

The grader uses the same code, so the words that you read here are the words of your feedback.
"""

from typing import Any

CHECKS_FILE = "checks.json"


def __getattr__(name: str) -> Any:
    # Imported on demand: the grader needs the judge without pandas, matplotlib and IPython.
    if name not in ("check", "start", "summary"):
        raise AttributeError(name)
    from . import selfcheck

    return getattr(selfcheck, name)
