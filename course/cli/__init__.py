"""The `course` command: arguments and printing only.

Commands import what they need when they run, so that `course --help` stays quick.
"""

import typer

from course.cli import authoring, grading, lms, pages, setup
from course.cli.console import errors, plain
from course.errors import CourseError

app = typer.Typer(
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
        errors.print(plain("Error:", "bold red"), plain(error))
        raise SystemExit(1) from None
