"""One cell's outputs. Past the room that the grader has for them, they are dropped as they come."""

from collections.abc import Callable
from typing import Literal

import msgspec

from course.kernel.messages import Output, Stream, encode

StreamName = Literal["stdout", "stderr"]
KEPT_WHEN_CUT = 4000
"""Bytes. A flood keeps only its start, so that later cells still have room."""


class Transcript:
    def __init__(self, room: int, clean: Callable[[str], str]) -> None:
        self.room, self._clean = room, clean
        self._outputs: list[Output] = []
        self._used = 0
        self._clear_before_next = False
        # Writes to one stream are gathered into one output.
        self._stream: StreamName = "stdout"
        self._pieces: list[str] = []
        self._unclosed = 0

    def write(self, name: StreamName, text: str) -> None:
        if self._clear_before_next:
            self.clear()
        if text and self._used + self._unclosed <= self.room:
            if name != self._stream:
                self._close_stream()
                self._stream = name
            self._pieces.append(text[: self.room + 1])
            self._unclosed += len(text)

    def add(self, output: Output) -> None:
        if self._clear_before_next:
            self.clear()
        self._close_stream()
        self._keep(output)

    def clear(self, wait: bool = False) -> None:
        self._clear_before_next = wait
        if not wait:
            self._outputs, self._pieces = [], []
            self._used = self._unclosed = 0

    def finish(self) -> tuple[list[Output], bool]:
        """The outputs, and whether they were cut short."""
        self._close_stream()
        if self._used <= self.room:
            return list(self._outputs), False
        return _beginning(self._outputs, min(self.room, KEPT_WHEN_CUT)), True

    def _keep(self, output: Output) -> None:
        if self._used <= self.room:
            self._outputs.append(output)
            self._used += len(encode(output)) + 1

    def _close_stream(self) -> None:
        if self._pieces:
            text = "".join(self._pieces)
            self._keep(Stream(self._stream, self._clean(text)))
            self._used += self._unclosed - len(text)
            self._pieces, self._unclosed = [], 0


def _beginning(outputs: list[Output], room: int) -> list[Output]:
    kept: list[Output] = []
    for output in outputs:
        size = len(encode(output))
        if size > room:
            if isinstance(output, Stream) and room:
                kept.append(msgspec.structs.replace(output, text=output.text[:room] + "\n[cut]\n"))
            break
        kept.append(output)
        room -= size
    return kept
