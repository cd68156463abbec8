"""The Landlock rules on what a confined kernel may do with files. Linux only.

There are two sets, and a kernel may do only what both allow. One leaves our own packages out of
the libraries. It is long, so it is made once for all kernels. The other keeps kernels apart.
"""

import functools
import os
from collections.abc import Iterable
from pathlib import Path

from landlockpy import AccessFS, Ruleset, Scope

from course.kernel.libraries import readable_paths

READ = AccessFS.READ_FILE | AccessFS.EXECUTE
BROWSE = READ | AccessFS.READ_DIR
WRITE = AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE
MAKE = AccessFS.MAKE_REG | AccessFS.MAKE_DIR | AccessFS.REMOVE_FILE | AccessFS.REMOVE_DIR
# No symbolic links: the grader measures and removes a scratch folder from outside.
OWN = BROWSE | WRITE | MAKE | AccessFS.REFER


@functools.cache
def shared_rules(home: Path) -> Ruleset:
    """For all kernels whose scratch folders lie in `home`."""
    readable = readable_paths()
    return _rules(
        (readable.files, READ), (readable.folders, BROWSE), (["/proc"], READ), ([str(home)], OWN)
    )


def restrict(scratch: Path) -> int:
    """Enforce both sets, and give the version of Landlock that does so."""
    readable = readable_paths()
    about_itself = [f"/proc/self/{name}" for name in ("maps", "stat", "statm", "status")]
    own_rules = _rules(
        (readable.root_files + about_itself, READ),
        (readable.root_folders, BROWSE),
        ([str(scratch)], OWN),
    )
    for rules in (shared_rules(scratch.parent), own_rules):
        with rules:
            rules.restrict()
    return own_rules.abi_version


def _rules(*grants: tuple[Iterable[str], AccessFS]) -> Ruleset:
    rules = Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET)
    always = (readable_paths().listed, AccessFS.READ_DIR), ([os.devnull], WRITE)
    for paths, access in (*grants, *always):
        for path in filter(os.path.exists, paths):
            rules.allow_path(path, access)
    return rules
