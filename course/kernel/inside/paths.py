"""Makes paths from a student's own machine, and URLs, work in the scratch folder."""

import builtins
import email.message
import functools
import hashlib
import io
import os
import re
import shutil
import sys
import urllib.parse
import urllib.request
import urllib.response
from collections.abc import Callable
from importlib import import_module
from pathlib import Path, PureWindowsPath
from typing import Any

import requests.adapters

from course.kernel.scratch import Scratch

URL = re.compile(r"[a-z][a-z0-9+]+://", re.IGNORECASE)
COPY_NUMBER = re.compile(r" ?\(\d+\)(?=\.\w+$)")
COLAB_FOLDER = "/content/"
SYSTEM_FOLDERS = ("/dev/", "/proc/", "/sys/")


class Released:
    """The files that the notebook was handed, found by name alone."""

    def __init__(self, scratch: Scratch, names: list[str], note: Callable[[str], None]) -> None:
        self.files = {
            Path(name).name.lower(): scratch.lab / name
            for name in sorted(names, key=len, reverse=True)
            if not name.endswith(".py")
        }
        self._scratch, self._note = scratch, note
        self._saved: dict[str, str] = {}
        self._libraries = tuple(entry + os.sep for entry in sys.path if entry.endswith("-packages"))

    def find(self, spelling: str) -> Path | None:
        """The file that a path or URL names, whatever its folder, case or browser's " (1)"."""
        name = _file_name(spelling).lower()
        return self.files.get(name) or self.files.get(COPY_NUMBER.sub("", name))

    def redirect(self, file: Any, mode: Any = "r") -> Any:
        """What to open in the place of `file`, which is nearly always `file` itself."""
        spelling = os.fspath(file) if isinstance(file, os.PathLike) else file
        if not isinstance(spelling, str) or spelling.startswith(SYSTEM_FOLDERS):
            return file
        if spelling in self._saved:
            return self._saved[spelling]
        if set(str(mode)) & set("wax"):
            return self._save_here(spelling) if self._is_foreign(spelling) else file
        found = self.find(spelling)
        if not found or spelling.startswith(self._libraries) or self.has(spelling):
            return file
        self._note(
            f"Your notebook reads {spelling}, which the grader does not have, so it was given "
            f"the lab's own {found.name}. Next time, read it by that name alone."
        )
        # A copy, because the cell may be about to write what it reads over the original.
        copy = self._scratch.temporary / found.name
        return str(shutil.copyfile(found, copy))

    def has(self, spelling: str) -> bool:
        return self.is_inside(spelling) and os.path.exists(spelling)  # noqa: PTH110 (never raises)

    def is_inside(self, spelling: str) -> bool:
        return Path(os.path.abspath(spelling)).is_relative_to(self._scratch.root)  # noqa: PTH100

    def _is_foreign(self, spelling: str) -> bool:
        """Whether it names a place to save that only the student's machine has."""
        if Path(spelling).is_absolute() and self.is_inside(spelling):
            return False
        if PureWindowsPath(spelling).anchor or spelling.startswith(("~", "..")):
            return True
        return not self.has(str(Path(spelling).parent))

    def _save_here(self, spelling: str) -> str:
        unique = hashlib.sha256(spelling.encode(errors="replace")).hexdigest()[:8]
        self._saved[spelling] = str(self._scratch.temporary / f"{unique}-{_file_name(spelling)}")
        self._note(
            f"Your notebook saves {spelling}, in a folder that the grader does not have, so it "
            "was saved in a temporary one."
        )
        return self._saved[spelling]


def _file_name(spelling: str) -> str:
    if URL.match(spelling):
        spelling = urllib.parse.unquote(re.split("[?#]", spelling)[0])
    return re.split(r"[/\\]", spelling)[-1]


def install(scratch: Scratch, names: list[str], note: Callable[[str], None]) -> Released:
    released = Released(scratch, names, note)
    _wrap(io, "open", released.redirect)
    vars(builtins)["open"] = io.open
    for name in ("copy", "copy2"):
        _wrap(shutil, name, lambda source, _: released.redirect(source))
    # These look at a path, or fetch a URL, before they open anything.
    _wrap(import_module("numpy.lib._datasource"), "open", released.redirect)
    _wrap(import_module("pandas.io.common"), "_get_filepath_or_buffer", released.redirect)
    _redirect_downloads(released)
    _skip_foreign_folders(released, note)
    return released


def _wrap(module: Any, name: str, redirect: Callable[[Any, Any], Any]) -> None:
    """Redirect the first argument of a function whose second, or `mode`, is the mode."""
    original = getattr(module, name)

    @functools.wraps(original)
    def opener(*args: Any, **options: Any) -> Any:
        if args:
            mode = args[1] if len(args) > 1 else options.get("mode", "r")
            args = (redirect(args[0], mode), *args[1:])
        return original(*args, **options)

    setattr(module, name, opener)


def _redirect_downloads(released: Released) -> None:
    original, original_send = urllib.request.urlopen, requests.adapters.HTTPAdapter.send

    def urlopen(url: Any, *args: Any, **options: Any) -> Any:
        address = getattr(url, "full_url", url)
        local = released.redirect(address)
        if local == address:
            return original(url, *args, **options)
        content = io.BytesIO(Path(local).read_bytes())
        return urllib.response.addinfourl(content, email.message.Message(), address, 200)

    def send(adapter: Any, request: Any, *args: Any, **options: Any) -> Any:
        local = released.redirect(request.url)
        if local == request.url:
            return original_send(adapter, request, *args, **options)
        response = requests.Response()
        response.status_code, response.raw = 200, io.BytesIO(Path(local).read_bytes())
        return response

    vars(urllib.request)["urlopen"] = urlopen
    requests.adapters.HTTPAdapter.send = send  # type: ignore[method-assign,assignment]


def _skip_foreign_folders(released: Released, note: Callable[[str], None]) -> None:
    original_chdir, original_mkdir, original_listdir = os.chdir, os.mkdir, os.listdir

    def chdir(path: Any) -> None:
        if isinstance(path, int) or released.has(os.fsdecode(path)):
            original_chdir(path)
        else:
            note(f"The change of folder to {path} was skipped: the grader does not have it.")

    def mkdir(path: Any, *args: Any, **options: Any) -> None:
        if options.get("dir_fd") is not None or released.is_inside(os.fsdecode(path)):
            original_mkdir(path, *args, **options)

    def listdir(path: Any = ".") -> list[Any]:
        if not f"{path}/".startswith(COLAB_FOLDER):
            return original_listdir(path)
        note(f"The grader has no folder {path}, so the lab's own was listed in its place.")
        return original_listdir()

    vars(os).update(chdir=chdir, mkdir=mkdir, listdir=listdir)
