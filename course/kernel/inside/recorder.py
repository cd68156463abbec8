"""Collects what a cell prints and displays, and the notes for the student."""

import io
import os
import sys
import threading
from pathlib import Path
from typing import Any

from course.kernel.inside.transcript import StreamName, Transcript
from course.kernel.messages import MAX_NOTES, Display, Error, Output
from course.kernel.scratch import Scratch

DESCRIPTORS: dict[StreamName, int] = {"stdout": 1, "stderr": 2}
NOTE_CHARACTERS = 400


class Recorder:
    def __init__(self) -> None:
        self.errors = 0
        """How many exceptions have been shown, whether or not there was room for them."""
        self._lock = threading.RLock()
        self._pid = os.getpid()
        self._logs: dict[StreamName, int] = {}
        libraries = {*sys.path, sys.prefix, sys.base_prefix, str(Path(__file__).parents[2])}
        longest_first = sorted(libraries, key=len, reverse=True)
        self._places = {place: "..." for place in longest_first if len(Path(place).parts) > 2}
        self.begin(0)
        sys.stdout, sys.stderr = _Stream(self, "stdout"), _Stream(self, "stderr")

    def capture_descriptors(self, scratch: Scratch) -> None:
        """Catch what C code and other programs print too. Files need no thread to drain them."""
        self._pid = os.getpid()
        for name, descriptor in DESCRIPTORS.items():
            log = os.open(scratch.root / name, os.O_RDWR | os.O_CREAT | os.O_APPEND, 0o600)
            os.dup2(log, descriptor)
            self._logs[name] = log
        self._places = {str(scratch.root): "~", **self._places}

    def anonymise(self, text: str) -> str:
        """Take out the grading machine's paths."""
        for place, shown in self._places.items():
            text = text.replace(place, shown)
        return text

    def begin(self, room: int) -> None:
        self._transcript = Transcript(room, self.anonymise)
        self._notes: list[str] = []

    def end(self) -> tuple[list[Output], bool, list[str]]:
        """The outputs, whether they were cut short, and the notes."""
        with self._lock:
            self._read_logs()
            return *self._transcript.finish(), self._notes

    def note(self, note: str) -> None:
        note = self.anonymise(note)[:NOTE_CHARACTERS]
        if note not in self._notes and len(self._notes) < MAX_NOTES:
            self._notes.append(note)

    def write(self, name: StreamName, text: str) -> None:
        if os.getpid() != self._pid:  # A process that the cell forked.
            os.write(DESCRIPTORS[name], text.encode(errors="replace"))
        else:
            with self._lock:
                self._transcript.write(name, text)

    def publish(self, kind: str, content: dict[str, Any]) -> None:
        """Take a message of the Jupyter protocol. Those for live widgets have no reader here."""
        if os.getpid() != self._pid:
            return
        with self._lock:
            self._read_logs()
            if kind == "clear_output":
                self._transcript.clear(bool(content.get("wait")))
            elif kind == "error":
                self.errors += 1
                lines = [self.anonymise(str(line)) for line in content["traceback"]]
                self._transcript.add(
                    Error(content["ename"], self.anonymise(content["evalue"]), lines)
                )
            elif kind in ("display_data", "execute_result", "update_display_data"):
                self._transcript.add(self._display(kind, content))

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

    def _read_logs(self) -> None:
        for name, log in self._logs.items():
            if size := os.fstat(log).st_size:
                os.lseek(log, 0, os.SEEK_SET)
                text = os.read(log, min(size, self._transcript.room + 1)).decode(errors="replace")
                os.ftruncate(log, 0)
                self.write(name, text)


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
