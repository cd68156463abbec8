"""Shuts a process in, without root: Landlock for files, seccomp for the rest, and rlimits."""

import ctypes
import functools
import sys
from pathlib import Path

import psutil

from course.kernel.messages import MB
from course.settings import Limits

ADVICE = (
    "For a safe set-up, grade on Linux 5.13 or later: a virtual machine, WSL 2 or a recent "
    "Docker will do. To run students' code unconfined, with all of your own access to files and "
    "the network, set `allow_unconfined = true` in course.toml."
)
MAX_PROCESSES = 64
MAX_OPEN_FILES = 512


@functools.cache
def confinement_problem() -> str:
    """Why student code cannot be confined here and what to do about it, or "" if it can."""
    cause = _missing_support()
    return f"Student code cannot be confined here: {cause}. {ADVICE}" if cause else ""


def _missing_support() -> str:
    if sys.platform != "linux":
        return "confinement needs Linux"
    import landlockpy

    try:
        has_landlock = landlockpy.supported()
    except OSError:
        has_landlock = False
    if not has_landlock:
        return "this Linux has no Landlock, or it is switched off, or a container blocks it"
    try:
        import pyseccomp  # noqa: F401
    except (RuntimeError, OSError):
        return (
            "the libseccomp library is missing (install it with `apt install libseccomp2`, "
            "`dnf install libseccomp` or `conda install -c conda-forge libseccomp`)"
        )
    return ""


def prepare(home: Path) -> None:
    """Do once, before forking, the part of `confine` that is the same for all of `home`."""
    if not confinement_problem():
        from course.kernel import file_rules, syscalls

        file_rules.shared_rules(home)
        syscalls.allow_list()


def confine(scratch: Path) -> None:
    """Leave this process, and all that it starts, only `scratch` and the libraries."""
    from course.kernel import file_rules, syscalls

    # Both mechanisms bind the calling thread and whatever it starts, but no thread already there.
    if psutil.Process().num_threads() > 1:
        raise OSError("a library started a thread before the kernel was confined")
    landlock_abi = file_rules.restrict(scratch)
    _drop_capabilities()
    syscalls.restrict(landlock_abi)


def _drop_capabilities() -> None:
    """Root keeps only its right to read, which it may need for libraries that a user owns."""
    version_3, read_search = 0x20080522, 1 << 2
    libc = ctypes.CDLL(None, use_errno=True)
    header, sets = (ctypes.c_uint32 * 2)(version_3, 0), (ctypes.c_uint32 * 6)()
    libc.capget(header, sets)
    kept = sets[0] & read_search
    if libc.capset(header, (ctypes.c_uint32 * 6)(kept, kept)):
        raise OSError(ctypes.get_errno(), "capabilities could not be dropped")


def apply_limits(limits: Limits) -> None:
    """Have Linux refuse at once what the watchdog would only see a moment later."""
    if sys.platform != "linux":
        return
    import resource

    # The cap on processes counts all of a user's threads, so it starts from the machine's total.
    threads = int(Path("/proc/loadavg").read_text().split()[3].partition("/")[2])
    caps = {
        resource.RLIMIT_AS: psutil.Process().memory_info().vms + limits.memory_mb * MB,
        resource.RLIMIT_NPROC: threads + 16 * MAX_PROCESSES,
        resource.RLIMIT_NOFILE: MAX_OPEN_FILES,
        resource.RLIMIT_FSIZE: 2 * limits.scratch_mb * MB,
        resource.RLIMIT_CORE: 0,
    }
    for kind, cap in caps.items():
        hard = resource.getrlimit(kind)[1]
        value = int(min(cap, sys.maxsize if hard == resource.RLIM_INFINITY else hard))
        resource.setrlimit(kind, (value, value))
