"""Lets `multiprocessing` work in a confined kernel.

Its locks are named files in /dev/shm, which all of a machine's programs share and a kernel may not
touch. Unnamed ones in memory that only the kernel's own forks inherit do the same job.
"""

import ctypes
import mmap
import multiprocessing
from importlib import import_module
from typing import Any


def install() -> None:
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
