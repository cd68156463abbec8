"""Remembers figures as they are made, since a notebook closes them at the end of their cell."""

import functools
import hashlib
from dataclasses import dataclass, field
from typing import Any

from matplotlib.figure import Figure

MOST_FIGURES = 60


def cell_digest(source: str) -> str:
    return hashlib.sha256(source.strip().encode(errors="replace")).hexdigest()[:16]


@dataclass
class _Drawing:
    figure: Figure
    cell_id: str | None
    task: str | None
    """Whose it is: a task's, a worked cell's (""), or not yet known."""
    artists: int = 0

    def count_artists(self) -> int:
        return sum(len(axes.get_children()) for axes in self.figure.axes)


@dataclass
class Recorder:
    worked: set[str] = field(default_factory=set)
    """Digests of the cells that the lab supplies: what those draw earns nothing."""
    answer_cells: dict[str, str] = field(default_factory=dict)
    """The task of each answer cell, by cell id."""
    in_worked_cell: bool = False
    _cell_id: str | None = None
    _drawings: list[_Drawing] = field(default_factory=list)
    _new: list[_Drawing] = field(default_factory=list)

    def attach(self, shell: Any) -> None:
        make_figure = Figure.__init__

        @functools.wraps(make_figure)
        def make_and_record(figure: Figure, *args: Any, **kwargs: Any) -> None:
            make_figure(figure, *args, **kwargs)
            task = "" if self.in_worked_cell else self.answer_cells.get(self._cell_id or "")
            self._new.append(_Drawing(figure, self._cell_id, task))
            self._drawings = [*self._drawings[1 - MOST_FIGURES :], self._new[-1]]

        Figure.__init__ = make_and_record  # type: ignore[method-assign,assignment]
        if shell is not None:
            shell.events.register("pre_run_cell", self._before_cell)

    def _before_cell(self, info: Any) -> None:
        self._settle()
        self._cell_id = getattr(info, "cell_id", None)
        self.in_worked_cell = cell_digest(info.raw_cell) in self.worked
        if self._cell_id:
            self._drawings = [old for old in self._drawings if old.cell_id != self._cell_id]

    def _settle(self) -> None:
        for drawing in self._new:
            drawing.artists = drawing.count_artists()
        self._new.clear()

    def figures(self, task: str) -> list[Figure]:
        """The figures of `task`, which takes those that are nobody's yet or have been added to."""
        self._settle()
        taken = [d for d in self._drawings if d.task is None or d.count_artists() > d.artists]
        for drawing in self._drawings:
            if any(drawing is new for new in taken):
                drawing.task, drawing.artists = task, drawing.count_artists()
            elif taken and drawing.task == task and not drawing.cell_id:
                # Without cell ids, a newer figure is the only sign that a cell was run again.
                drawing.task = ""
        return [drawing.figure for drawing in self._drawings if drawing.task == task]
