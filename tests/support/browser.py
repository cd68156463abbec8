"""A real browser and real servers, none of which reaches beyond this computer."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
PATIENCE_SECONDS = 120
OUTSIDE = re.compile(r"^https?://(?!127\.0\.0\.1[:/])")


@contextmanager
def chromium():
    executable = next(filter(None, map(shutil.which, BROWSERS)), None)
    if executable is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs Chromium or Chrome on PATH")
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=executable, args=[offline, "--no-proxy-server"]
        )
        yield browser
        browser.close()


@contextmanager
def new_page(browser, **options):
    with browser.new_context(**options) as context:
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        context.route(OUTSIDE, lambda route: route.abort())
        yield context.new_page()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(condition):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.1)
    return value


@contextmanager
def jupyter_server(arguments, folder, jupyter_config=""):
    """Run `python -m ARGUMENTS` in `folder`, and yield the address with a token that it prints.

    The environment is not on PATH, and the user's own Jupyter settings are out of reach.
    """
    with tempfile.TemporaryDirectory() as scratch:
        home, log = Path(scratch), Path(scratch, "log")
        (home / "jupyter_server_config.py").write_text(jupyter_config)
        environment = os.environ | {
            "PATH": os.defpath,
            "JUPYTER_CONFIG_DIR": scratch,
            "JUPYTER_DATA_DIR": str(home / "data"),
            "IPYTHONDIR": str(home / "ipython"),
        }
        with log.open("w") as output:
            server = subprocess.Popen(
                [sys.executable, "-m", *arguments],
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )

        def address():
            assert server.poll() is None, log.read_text()
            return re.search(r"http://127\.0\.0\.1:\d+/\S*token=\w+(?=\s)", log.read_text())

        try:
            yield eventually(address).group()
        finally:
            server.terminate()
            server.wait(PATIENCE_SECONDS)
        assert server.returncode == 0, log.read_text()


def formgrader(workspace, *arguments, jupyter_config=""):
    command = ["course", "mark", *arguments, "--no-browser", f"--port={free_port()}"]
    return jupyter_server(command, workspace.root, jupyter_config)


def jupyterlab(folder, notebook):
    """Yield the address of `notebook` in a JupyterLab that asks for no news or updates."""
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        f"--port={free_port()}",
        f"--LabApp.default_url=/lab/tree/{notebook}",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    return jupyter_server(["jupyterlab", *options], folder)
