"""nbgrader's formgrader, served to this computer alone, with feedback kept up to date beside it."""

import os
import secrets
import sysconfig
import threading
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from urllib.parse import quote

from jupyter_server.auth.authorizer import Authorizer
from jupyter_server.serverapp import ServerApp
from tornado.ioloop import IOLoop
from tornado.web import HTTPError

from course.errors import CourseError
from course.pages.feedback import refresh_feedback
from course.workspace import Workspace

QUIET_SECONDS = 2
EXTENSIONS = {
    "nbgrader.server_extensions.formgrader": True,
    "nbgrader.server_extensions.validate_assignment": False,  # it too runs notebooks unconfined
}


class NoKernels(Authorizer):
    """The formgrader links to each "live notebook", where a student's code would run unconfined."""

    def is_authorized(self, handler: object, user: object, action: str, resource: str) -> bool:
        if resource in ("kernels", "sessions") and action != "read":
            raise HTTPError(403, "While marking, notebooks can be read but not run.")
        return True


def serve(
    workspace: Workspace,
    lab: str | None,
    *,
    port: int,
    browser: bool,
    on_ready: Callable[[str], None],
    on_problem: Callable[[str], None],
) -> None:
    """Run until interrupted. `on_ready` gets the address, with its token."""
    labs = workspace.labs(lab)
    if not any(next(workspace.root.glob(f"autograded/*/{name}/*.ipynb"), None) for name in labs):
        raise CourseError(
            f"Nothing in {workspace.root} has been graded for {lab or 'any lab'}, "
            "so there is nothing to mark yet. Run `course grade` first."
        )
    # nbgrader runs its helper programs by bare name.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    page, token = _first_page(workspace, lab), secrets.token_hex(24)
    # As arguments, these outrank the user's Jupyter configuration, which may open a server up.
    arguments = [
        "--ServerApp.ip=127.0.0.1",
        f"--ServerApp.port={port}",
        f"--IdentityProvider.token={token}",
        f"--ServerApp.root_dir={workspace.root}",
        "--ServerApp.base_url=/",
        f"--ServerApp.default_url=/{page}",
        f"--ServerApp.open_browser={browser}",
        f"--ServerApp.authorizer_class={__name__}.{NoKernels.__name__}",
        f"--ServerApp.jpserver_extensions={EXTENSIONS}",
        "--ServerApp.allow_remote_access=False",
        "--ServerApp.allow_root=True",
        "--ServerApp.answer_yes=True",
        "--ServerApp.log_level=ERROR",
        "--LabApp.log_level=ERROR",
    ]
    with chdir(workspace.root), _fresh_feedback(workspace, on_problem):
        server = ServerApp.instance()
        server.initialize(arguments)
        # Without nbgrader's exchange, which we do not need, every page would log this as critical.
        server.log.addFilter(lambda record: "Unwritable directory" not in record.getMessage())
        address = f"{server.connection_url}{page}&token={token}"
        IOLoop.current().add_callback(on_ready, address)  # by then, the server is listening
        server.start()


def _first_page(workspace: Workspace, lab: str | None) -> str:
    """By way of the login page: the formgrader's own pages set a cookie for too narrow a path."""
    parts = ["/formgrader/gradebook"]
    if lab is not None:
        masters = workspace.masters(lab)
        parts += [lab, masters[0].stem] if len(masters) == 1 else [lab]
    return f"login?next={quote(quote('/'.join(parts)))}"


@contextmanager
def _fresh_feedback(workspace: Workspace, on_problem: Callable[[str], None]) -> Iterator[None]:
    """Rewrite feedback pages whenever the gradebook changes, and once more at the end."""
    finished = threading.Event()

    def refresh() -> None:
        for lab in workspace.labs():
            refresh_feedback(workspace, lab)

    def watch(refreshed: int) -> None:
        seen = refreshed
        while not finished.wait(QUIET_SECONDS):
            before, seen = seen, _last_changed(workspace)
            # Waiting for a lull keeps this work away from the marker's click on "Next".
            if seen == before != refreshed:
                refreshed = seen
                try:
                    refresh()
                except (CourseError, OSError) as error:
                    on_problem(str(error))

    watcher = threading.Thread(target=watch, args=[_last_changed(workspace)])
    watcher.start()
    try:
        yield
    finally:
        finished.set()
        watcher.join()
    refresh()


def _last_changed(workspace: Workspace) -> int:
    return workspace.gradebook.stat().st_mtime_ns if workspace.gradebook.exists() else 0
