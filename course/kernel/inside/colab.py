"""Stands in for `google.colab`, so that a line that needs Colab does not stop its cell."""

import itertools
import sys
from collections import deque
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from course.kernel.inside.paths import Released

NOTE = "Lines that only work on Google Colab were skipped. The lab's own data files were used."


class Anything(ModuleType):
    """A module whose every attribute is another, and can be called to no effect."""

    def __getattr__(self, name: str) -> "Anything":
        if name.startswith("_"):
            raise AttributeError(name)
        return Anything(f"{self.__name__}.{name}")

    def __call__(self, *_: Any, **__: Any) -> None:
        return None


class Uploads(dict[str, bytes]):
    """What `files.upload()` gives, as if the student had picked the lab's data.

    Many take the first name in it, so each upload starts with the next file.
    """

    def __init__(self, released: Released, earlier_uploads: int) -> None:
        data = deque(sorted(path for path in released.files.values() if path.name != "checks.json"))
        data.rotate(-earlier_uploads)
        super().__init__({path.name: path.read_bytes() for path in data})
        self._released = released

    def __missing__(self, name: str) -> bytes:
        if found := self._released.find(name):
            return found.read_bytes()
        raise KeyError(name)


class ColabImporter:
    """Last in line, so that a real `google` package is still found first."""

    def __init__(self, released: Released, note: Callable[[str], None]) -> None:
        self._note = note
        self._files = Anything("google.colab.files")
        uploads = itertools.count()
        vars(self._files)["upload"] = lambda *_, **__: Uploads(released, next(uploads))

    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        if name == "google" or name.split(".")[:2] == ["google", "colab"]:
            return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> ModuleType | None:
        if spec.name == "google":
            return None
        return self._files if spec.name == self._files.__name__ else Anything(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        if module.__name__ == "google.colab":
            vars(module)["files"] = self._files
            self._note(NOTE)


def install(released: Released, note: Callable[[str], None]) -> None:
    sys.meta_path.append(ColabImporter(released, note))
