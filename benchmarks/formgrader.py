"""How long the formgrader's pages take to come from a server that `course mark` starts."""

import json
import re
import signal
import statistics
import subprocess
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from benchmarks.bench import Bench, Cost
from course.workspace import Workspace

REPEATS = 3


def time_pages(bench: Bench, workspace: Workspace, lab: str) -> dict[str, Cost]:
    """The lists are timed by the request that fills them, as their own pages are empty frames."""
    with _server(bench, workspace, lab) as get:
        listing = f"api/submitted_notebooks/{lab}/{workspace.masters(lab)[0].stem}"
        first = json.loads(get(listing))[0]["id"]
        pages = {
            "assignments": "api/assignments",
            "students": "api/students",
            "submissions": f"api/submissions/{lab}",
            "notebooks to mark": listing,
            "one notebook": f"submissions/{first}/",
            "next incorrect": f"submissions/{first}/next_incorrect",
        }
        return {f"Formgrader: {name}": _time(get, path) for name, path in pages.items()}


def _time(get: Callable[[str], bytes], path: str) -> Cost:
    times = []
    for _ in range(REPEATS):
        started = time.perf_counter()
        get(path)
        times.append(time.perf_counter() - started)
    return Cost(wall=statistics.median(times), cpu=0)


@contextmanager
def _server(bench: Bench, workspace: Workspace, lab: str) -> Iterator[Callable[[str], bytes]]:
    command = ["course", "mark", lab, "--no-browser"]
    with subprocess.Popen(
        command, cwd=workspace.root, env=bench.environment, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            announcement = server.stdout.readline() if server.stdout else ""
            found = re.search(r"(http://127\.0\.0\.1:\d+)/.*token=(\w+)", announcement)
            if not found:
                raise RuntimeError(f"`course mark` did not start: {announcement}")
            browser = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            browser.addheaders = [("Authorization", f"token {found[2]}")]
            yield lambda path: browser.open(f"{found[1]}/formgrader/{path}").read()
        finally:
            server.send_signal(signal.SIGTERM)
