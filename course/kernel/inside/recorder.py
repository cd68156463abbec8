"""Collects what a cell prints and displays, up to the room that the grader has for it."""

import io
import os
import re
import sys
import threading
from pathlib import Path
from typing import Any, Literal

import msgspec

from course.kernel.messages import MAX_NOTES, Display, Error, Output, Stream, encode
from course.kernel.scratch import Scratch

StreamName = Literal["stdout", "stderr"]
DESCRIPTORS: dict[StreamName, int] = {"stdout": 1, "stderr": 2}
KEPT_WHEN_CUT = 4000
"""Bytes. A flood keeps only its start, so that later cells still have room."""
NOTE_CHARACTERS = 400


class Recorder:
    def __init__(self) -> None:
        self.errors = 0
        """How many exceptions have been shown, whether or not there was room for them."""
        self._lock = threading.RLock()
        self._pid = os.getpid()
        self._logs: dict[StreamName, int] = {}
        self._places: dict[str, str] = {}
        self._place_pattern = re.compile("(?!)")
        self.begin(0)
        sys.stdout, sys.stderr = _Stream(self, "stdout"), _Stream(self, "stderr")

    def capture_descriptors(self, scratch: Scratch) -> None:
        """Catch what C code and other programs print too. Files need no thread to drain them."""
        self._pid = os.getpid()
        for name, descriptor in DESCRIPTORS.items():
            log = os.open(scratch.root / name, os.O_RDWR | os.O_CREAT | os.O_APPEND, 0o600)
            os.dup2(log, descriptor)
            self._logs[name] = log
        libraries = [*sys.path, sys.prefix, sys.base_prefix, str(Path(__file__).parents[2])]
        self._places = {place: "..." for place in libraries if len(Path(place).parts) > 2}
        self._places[str(scratch.root)] = "~"
        longest_first = sorted(self._places, key=len, reverse=True)
        self._place_pattern = re.compile("|".join(map(re.escape, longest_first)))

    def anonymise(self, text: str) -> str:
        """Take out the grading machine's paths."""
        return self._place_pattern.sub(lambda match: self._places[match[0]], text)

    def begin(self, room: int) -> None:
        with self._lock:
            self._room = room
            self._notes: list[str] = []
            self._clear()

    def end(self) -> tuple[list[Output], bool, list[str]]:
        """The outputs, whether they were cut short, and the notes."""
        with self._lock:
            self._read_logs()
            self._close_stream()
            cut = self._used > self._room
            outputs = self._outputs
            if cut:
                outputs = _beginning(outputs, min(self._room, KEPT_WHEN_CUT))
            return list(outputs), cut, self._notes

    def note(self, note: str) -> None:
        note = self.anonymise(note)[:NOTE_CHARACTERS]
        if note not in self._notes and len(self._notes) < MAX_NOTES:
            self._notes.append(note)

    def write(self, name: StreamName, text: str) -> None:
        if os.getpid() != self._pid:  # A process that the cell forked.
            os.write(DESCRIPTORS[name], text.encode(errors="replace"))
        elif text and self._used + self._pending_size <= self._room:
            with self._lock:
                if self._clear_before_next:
                    self._clear()
                if name != self._pending_name:
                    self._close_stream()
                    self._pending_name = name
                self._pending.append(text[: self._room + 1])
                self._pending_size += len(text)

    def publish(self, kind: str, content: dict[str, Any]) -> None:
        """Take a message of the Jupyter protocol. Those for live widgets have no reader here."""
        if os.getpid() != self._pid:
            return
        with self._lock:
            self._read_logs()
            if kind == "clear_output":
                self._clear_before_next = True
                if not content.get("wait"):
                    self._clear()
            elif kind == "error":
                self.errors += 1
                lines = [self.anonymise(str(line)) for line in content["traceback"]]
                self._add(Error(content["ename"], self.anonymise(content["evalue"]), lines))
            elif kind in ("display_data", "execute_result", "update_display_data"):
                self._add(self._display(kind, content))

    def _display(self, kind: Any, content: dict[str, Any]) -> Display:
        data = {
            str(mime): value if mime == "image/png" else self.anonymise(value)
            for mime, value in content["data"].items()
            if isinstance(value, str)
        }
        sizes: dict[str, Any] = {
            mime: {key: size[key] for key in ("width", "height") if type(size.get(key)) is int}
            for mime, size in (content.get("metadata") or {}).items()
            if mime in data and isinstance(size, dict)
        }
        display_id = (content.get("transient") or {}).get("display_id") or ""
        return Display(kind, data, sizes, str(display_id))

    def _add(self, output: Output) -> None:
        if self._clear_before_next:
            self._clear()
        self._close_stream()
        self._keep(output)

    def _keep(self, output: Output) -> None:
        if self._used <= self._room:
            self._outputs.append(output)
            self._used += len(encode(output)) + 1

    def _close_stream(self) -> None:
        if self._pending:
            text = "".join(self._pending)
            lost = self._pending_size - len(text)
            self._pending, self._pending_size = [], 0
            self._keep(Stream(self._pending_name, self.anonymise(text)))
            self._used += lost

    def _clear(self) -> None:
        self._outputs: list[Output] = []
        self._pending: list[str] = []
        self._pending_name: StreamName = "stdout"
        self._used = self._pending_size = 0
        self._clear_before_next = False

    def _read_logs(self) -> None:
        for name, log in self._logs.items():
            if size := os.fstat(log).st_size:
                os.lseek(log, 0, os.SEEK_SET)
                text = os.read(log, min(size, self._room + 1)).decode(errors="replace")
                os.ftruncate(log, 0)
                self.write(name, text)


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


class _Stream(io.TextIOBase):
    """`sys.stdout` or `sys.stderr`."""

    encoding = "utf-8"

    def __init__(self, recorder: Recorder, name: StreamName) -> None:
        self._recorder, self.name = recorder, name

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        self._recorder.write(self.name, text)
        return len(text)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return DESCRIPTORS[self.name]

    def close(self) -> None:
        """Later cells need it."""
