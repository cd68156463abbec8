"""Commands as a user types them, in a copy of the repository or in the guides."""

import os
import re
import shutil
import subprocess

from tests.support.examples import REPOSITORY

PROJECT_FOLDERS = ("course", "helpers", "source", "tests", "docs", "benchmarks")


def run(*command, cwd, env=None):
    """All that a command prints. It must succeed, and no Python environment is on its PATH."""
    environment = os.environ | {"PATH": os.defpath, "COLUMNS": "200"} | (env or {})
    done = subprocess.run(
        [*map(str, command)],
        cwd=cwd,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert done.returncode == 0, done.stdout
    return done.stdout


def run_script(script, programs, *, cwd, env=None):
    """With the environment in the folder `programs` activated."""
    path = os.pathsep.join([str(programs), os.environ["PATH"]])
    return run("bash", "-euo", "pipefail", "-c", script, cwd=cwd, env={"PATH": path} | (env or {}))


def copy_of_repository(folder):
    folder.mkdir()
    litter = shutil.ignore_patterns("__pycache__", ".*")
    for path in REPOSITORY.root.iterdir():
        if path.name in PROJECT_FOLDERS:
            shutil.copytree(path, folder / path.name, ignore=litter)
        elif path.is_file():
            shutil.copy(path, folder)
    return folder


def code_blocks(page):
    """Each fenced block of a Markdown page, as (what follows the fence, its text)."""
    fenced = r"^( *)```(.*?)\n(.*?)^\1```"
    found = re.findall(fenced, page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)
    return [(kind.strip(), re.sub(f"(?m)^{indent}", "", text)) for indent, kind, text in found]
