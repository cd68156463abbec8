"""Which files count as the libraries: all that a confined kernel may read outside its folder."""

import functools
import mimetypes
import os
import sys
import zoneinfo
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

OUR_PACKAGES = ("course", "helpers")
PRIVATE_FOLDERS = "COURSE_PRIVATE_FOLDERS"
"""The environment variable in which the grader names more folders to hide."""
# A prefix is never opened whole: it may be a workspace, or hold conda's other environments.
PREFIX_PARTS = (
    "bin",
    "lib",
    "lib64",
    "libexec",
    "pyvenv.cfg",
    "fonts",
    "etc/fonts",
    "ssl/cert.pem",
)
SHARED_PARTS = ("fonts", "zoneinfo", "locale", "matplotlib")
SYSTEM_FILES = (
    *("/dev/zero", "/dev/random", "/dev/urandom"),
    *("/etc/ld.so.cache", "/etc/localtime", "/etc/timezone", "/etc/os-release"),
    *("/etc/matplotlibrc", "/etc/ssl/openssl.cnf"),
    *("/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system/cpu"),
    *("/sys/fs/cgroup/cpu.max", "/sys/fs/cgroup/cpu/cpu.cfs_quota_us"),
    "/sys/fs/cgroup/cpu/cpu.cfs_period_us",
    *mimetypes.knownfiles,
    *zoneinfo.TZPATH,
)


@dataclass(frozen=True)
class Readable:
    root_files: list[str]
    root_folders: list[str]
    """The libraries, with any secrets that lie among them."""
    files: list[str]
    folders: list[str]
    """The same without the secrets."""
    listed: list[str]
    """Folders whose names may be listed, as `import` must, though some files are not to be read."""


@functools.cache
def readable_paths() -> Readable:
    roots = {Path(os.path.realpath(root)) for root in _roots()}
    hidden = {Path(os.path.realpath(path)) for path in _secrets(roots)}
    outermost = [root for root in roots if not _covered(root, roots, hidden)]
    searched = {Path(entry).resolve() for entry in sys.path}
    in_use = {folder for root in roots for folder in (root, root.parent)}
    _, listed = _files_and_folders(searched & in_use)
    pieces = _without(hidden, outermost)
    return Readable(*_files_and_folders(outermost), *_files_and_folders(pieces), listed)


def _without(hidden: set[Path], roots: list[Path]) -> Iterator[Path]:
    """Landlock can only allow, so a folder that holds a secret is allowed piece by piece."""
    holders = {folder for path in hidden for folder in path.parents}
    waiting = list(roots)
    while waiting:
        path = waiting.pop()
        if path in hidden or _is_workspace(path):
            continue
        if path in holders:
            waiting += [child for child in path.glob("*") if not child.is_symlink()]
        else:
            yield path


def _files_and_folders(paths: Iterable[Path]) -> tuple[list[str], list[str]]:
    present = set(filter(os.path.exists, map(str, paths)))
    folders = set(filter(os.path.isdir, present))
    return list(present - folders), list(folders)


def _covered(root: Path, roots: set[Path], hidden: set[Path]) -> bool:
    """Whether another root already allows this one."""
    nearest = next((folder for folder in root.parents if folder in roots or folder in hidden), None)
    return nearest in roots and nearest not in hidden


def _roots() -> Iterator[Path]:
    for prefix in map(Path, {"/", "/usr", "/usr/local", sys.prefix, sys.base_prefix}):
        yield from (prefix / part for part in PREFIX_PARTS)
        yield from (prefix / "share" / part for part in SHARED_PARTS)
    yield from map(Path, SYSTEM_FILES)
    for folder in filter(None, os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep)):
        yield from Path(folder).glob("*.so*")
    standard = Path(os.__file__).parent
    for entry in map(Path, sys.path):
        if entry.name.endswith("-packages") or entry.is_relative_to(standard) or entry.is_file():
            yield entry
        elif not any(map(_is_workspace, (entry, *entry.parents))):
            yield from _importable(entry)
    for name, module in list(sys.modules.items()):
        if name.startswith("__editable__"):  # How setuptools records an editable install.
            for package, target in getattr(module, "MAPPING", {}).items():
                if package not in OUR_PACKAGES:
                    yield from (Path(target), Path(f"{target}.py"))


def _importable(folder: Path) -> Iterator[Path]:
    """The modules in the folder of an editable install, which may hold much else."""
    if not (folder / "course" / "kernel").is_dir():
        for pattern in ("*/__init__.py", "*/*/__init__.py"):
            yield from (marker.parent for marker in folder.glob(pattern))
        for pattern in ("*.py", "*.so", "*.libs", "*.dist-info", "*.egg-info"):
            yield from folder.glob(pattern)


def _secrets(roots: set[Path]) -> Iterator[Path]:
    """Our packages, in every Python that is in reach, and the places where work is kept."""
    homes = [Path(__file__).parents[2], *map(Path, sys.path)]
    for root in roots:
        if root.name.startswith("lib"):
            homes += root.glob("python*/*-packages")
    yield from (home / name for home in homes for name in OUR_PACKAGES if (home / name).exists())
    yield from map(Path, filter(None, os.environ.get(PRIVATE_FOLDERS, "").split(os.pathsep)))


def _is_workspace(folder: Path) -> bool:
    return os.path.exists(folder / "nbgrader_config.py")  # noqa: PTH110 (never raises)
