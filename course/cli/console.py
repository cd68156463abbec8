"""What all commands print with."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.text import Text

# Lines are left for the terminal to wrap, so that a long path can be copied in one piece.
console = Console(highlight=False, soft_wrap=True)
errors = Console(highlight=False, soft_wrap=True, stderr=True)


def plain(text: object, style: str = "") -> Text:
    r"""Users' text, safe for the terminal: markup is not read and control codes are spelt out.

    >>> print(plain("[red]a\x1b[2J"))
    [red]a\x1b[2J
    """
    shown = (
        character if character.isprintable() or character == "\n" else ascii(character)[1:-1]
        for character in str(text)
    )
    return Text("".join(shown), style=style)


@contextmanager
def progress(description: str) -> Iterator[Callable[[int, int], None]]:
    """Show a bar while the block runs. It yields `update(done, total)`; until then it pulses."""
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    title = TextColumn("{task.description}", markup=False)
    columns = (title, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=errors, transient=True, disable=not errors.is_terminal) as bar:
        task = bar.add_task(str(plain(description)), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
