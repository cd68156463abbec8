"""Keeps parts of Python working that confinement would otherwise break."""

import ctypes
import mmap
import multiprocessing
import os
from importlib import import_module
from typing import Any


def install() -> None:
    _use_unnamed_semaphores()
    _notice_missing_files()


def _use_unnamed_semaphores() -> None:
    """`multiprocessing` keeps its locks in /dev/shm, which all of a machine's programs share.

    Unnamed ones, in memory that only the kernel's own forks inherit, do the same job.
    """
    module = vars(import_module("_multiprocessing"))
    named = module["SemLock"]
    pages = []  # They must outlive their locks.

    def unnamed(kind: int, value: int, maximum: int, name: str, unlink: bool) -> Any:
        pages.append(mmap.mmap(-1, mmap.PAGESIZE))
        address = ctypes.addressof(ctypes.c_char.from_buffer(pages[-1]))
        ctypes.CDLL(None).sem_init(ctypes.c_void_p(address), True, value)
        return named._rebuild(address, kind, maximum, None)

    vars(unnamed)["SEM_VALUE_MAX"] = named.SEM_VALUE_MAX
    module["SemLock"] = unnamed
    multiprocessing.set_start_method("fork", force=True)


def _notice_missing_files() -> None:
    """Setting a file's times always seems to work here, so `Path.touch` would never make one."""

    def utime(path: Any, *_: Any, dir_fd: int | None = None, **__: Any) -> None:
        os.stat(path, dir_fd=dir_fd)

    vars(os)["utime"] = utime
