"""The environment variables that a kernel starts with."""

import contextlib
import os
import site
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import platformdirs

from course.errors import CourseError
from course.kernel.libraries import PRIVATE_FOLDERS
from course.workspace import Workspace

PASSED_ON = ("PYTHONPATH", "PYTHONHOME", "LD_LIBRARY_PATH", "SYSTEMROOT", "COMSPEC", "PATHEXT")
THREAD_COUNTS = ("OMP_NUM", "OPENBLAS_NUM", "MKL_NUM", "NUMEXPR_NUM", "VECLIB_MAXIMUM")


def clean_environment(home: Path) -> dict[str, str]:
    """Nothing of the instructor's but what Python needs to find its libraries."""
    passed_on = {name: os.environ[name] for name in PASSED_ON if name in os.environ}
    programs = os.environ.get("PATH", "") if sys.platform == "win32" else os.defpath
    return {
        **passed_on,
        **{f"{name}_THREADS": "1" for name in THREAD_COUNTS},
        **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR"), str(home)),
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), programs]),
        "USER": "student",
        "LANG": "C.UTF-8",
        "PYTHONUTF8": "1",
        "PYTHONHASHSEED": "0",
        "PYTHONUSERBASE": site.getuserbase(),
        "NBGRADER_EXECUTION": "autograde",
        PRIVATE_FOLDERS: os.pathsep.join(_private_folders()),
        "JOBLIB_MULTIPROCESSING": "0",
        "MKL_THREADING_LAYER": "SEQUENTIAL",  # Intel's OpenMP needs /dev/shm.
        "ARROW_DEFAULT_MEMORY_POOL": "system",  # Its own would reserve half the memory limit.
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        # Keeps matplotlib's list of fonts, which takes seconds to make.
        "MPLCONFIGDIR": str(platformdirs.user_cache_path("regression-course") / "matplotlib"),
        # One heap that is seldom shrunk: each thread's own would count against the memory limit,
        # and a page given back costs a fault to get again.
        "MALLOC_ARENA_MAX": "1",
        "MALLOC_MMAP_THRESHOLD_": str(2**25),
        "MALLOC_TRIM_THRESHOLD_": str(2**26),
    }


def _private_folders() -> Iterator[str]:
    """These stay hidden even if they lie among the libraries."""
    yield tempfile.gettempdir()
    if data := os.environ.get("COURSE_DATA"):
        yield str(Path(data).resolve())
    with contextlib.suppress(CourseError, FileNotFoundError):
        yield str(Workspace.find().root)
