"""The `course` command: arguments and printing only.

Commands import what they need when they run, so that `course --help` stays quick.
"""

from itertools import chain
from typing import NoReturn

import typer
from typer.core import TyperGroup

from course.cli import authoring, grading, lms, pages, setup
from course.cli.console import errors, plain
from course.errors import CourseError

PANELS = {
    "Getting started": ("demo", "lab", "data", "init"),
    "Running a class": ("release", "collect", "grade", "mark", "export", "report"),
    "Writing a lab": ("new", "add"),
}


class InOrderOfUse(TyperGroup):
    def list_commands(self, ctx: object) -> list[str]:
        for panel, names in PANELS.items():
            for name in names:
                self.commands[name].rich_help_panel = panel  # type: ignore[attr-defined]
        return list(dict.fromkeys(chain(*PANELS.values(), self.commands)))


app = typer.Typer(
    cls=InOrderOfUse,
    help="Regression labs for JupyterLab, and their grader. New here? Try: course demo",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for group in (setup, authoring, lms, grading, pages):
    app.add_typer(group.app)


def main() -> None:
    try:
        app(prog_name="course")
    except CourseError as error:
        _fail(str(error))
    except OSError as error:
        if error.filename is None:
            raise
        _fail(f"{error.filename}: {error.strerror}. Mend that, then run the command again.")


def _fail(message: str) -> NoReturn:
    errors.print(plain("Error:", "bold red"), plain(message))
    raise SystemExit(1)
