"""Work from no system: a file or a folder for each student, named after them."""

import re
from pathlib import PurePosixPath

from msgspec.structs import replace

from course.lms.archive import Entry, shared_folders
from course.lms.attempt import Attempt
from course.roster import HandIn
from course.workspace import Workspace

WORK = re.compile(r"(.+?)\.(ipynb(\.json|\.txt)?|zip|pdf|html?|docx?|py)", re.IGNORECASE)
COPY_MARK = re.compile(r"( ?\(\d+\)|-Copy\d+| - Copy| copy)+$")


def attempts(entries: list[Entry], workspace: Workspace, lab: str, download: str) -> list[Attempt]:
    other_labs = set(workspace.labs()) - {lab}
    entries = [entry for entry in entries if not other_labs.intersection(entry.parts[:-1])]
    titles = {lab, *(master.stem for master in workspace.masters(lab))}
    work = [entry.parts for entry in entries if WORK.fullmatch(entry.parts[-1])]
    depth = shared_folders(work)
    wrappers = work[0][:depth] if work else ()
    loose = [parts[depth] for parts in work if parts[depth].lower().endswith((".ipynb", ".zip"))]
    # Notebooks that bear only the lab's name are one student's, and the folder says whose.
    sole = ""
    if loose and not any(_label(name, titles) for name in loose):
        folders = (PurePosixPath(download).stem, *wrappers)
        sole = next((name for name in reversed(folders) if _without(titles, name)), "")
    found: dict[str, Attempt] = {}
    for entry in entries:
        if entry.parts[:depth] != wrappers or not (parts := entry.parts[depth:]):
            continue
        if sole or len(parts) == 1:
            label, own_path = sole or _label(parts[0], titles), parts
        else:
            label, own_path = _without(titles, parts[0]), parts[1:]
        if label:
            attempt = found.setdefault(label.casefold(), Attempt(label, HandIn(label=label)))
            if own_path in (("timestamp.txt",), (lab, "timestamp.txt")):
                time = entry.head(100).decode("utf-8-sig", "replace").strip()
                attempt.hand_in, attempt.receipt = (
                    replace(attempt.hand_in, time=_zoned(time)),
                    entry,
                )
            else:
                attempt.files[entry] = own_path
    return list(found.values())


def _label(file_name: str, titles: set[str]) -> str:
    found = WORK.fullmatch(file_name)
    return _without(titles, COPY_MARK.sub("", found[1])) if found else ""


def _without(titles: set[str], name: str) -> str:
    for title in titles:
        lab = re.escape(title)
        name = re.sub(rf"^{lab}([-_ .]+|$)|[-_ .]+{lab}$", "", name, flags=re.IGNORECASE)
    return name.strip()


def _zoned(time: str) -> str:
    """nbgrader's bare times are UTC."""
    return f"{time} UTC" if re.search(r"[ T]\d\d:[\d:.]+$", time) else time
