"""Commands for getting started: demo, lab, data and init."""

import shutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from course.cli.console import console, plain, progress
from course.errors import CourseError

if TYPE_CHECKING:
    from course.grading.batch import Summary
    from course.workspace import Workspace

app = typer.Typer()
STAND_INS = "made-up stand-ins for the real data"
OneLab = Annotated[str | None, typer.Option("--lab", metavar="LAB", help="Only this lab.")]


@app.command(epilog="Examples: course demo  |  course demo try --lab nsfg")
def demo(
    folder: Annotated[
        Path, typer.Argument(metavar="[DIR]", file_okay=False, help="A new folder.")
    ] = Path("course-demo"),
    only: OneLab = None,
) -> None:
    """Release the labs, grade a made-up class, and say what to open."""
    from course.kernel import warm_up

    warm_up()
    from course.cli.grading import show_summaries
    from course.demo.run import demo_workspace, demonstrate
    from course.init import SHIPPED

    labs, workspace, summaries = SHIPPED.labs(only), demo_workspace(folder), []
    for name in labs:
        with progress(f"Releasing and grading {name}") as update:
            summaries.append(demonstrate(workspace, name, update))
    show_summaries(summaries)
    _say_what_to_open(workspace, summaries)


def _say_what_to_open(workspace: "Workspace", summaries: "list[Summary]") -> None:
    from course.authoring.release import zip_path
    from course.demo.cast import STUDENTS
    from course.demo.run import marks_path
    from course.pages.feedback import feedback_path
    from course.pages.report import write_report

    first = summaries[0].lab
    report = write_report(workspace, [summary.lab for summary in summaries])
    if workspace.settings.stand_in:
        console.print(f"\nThis demo uses [bold]{STAND_INS}[/].")
        console.print(f"For the real data, run `{_program()} data`, then a demo in a new folder.")
    else:
        console.print("\nThis demo uses [bold]the real data[/].")
    console.print(plain(f"Its students are made up. Try other commands in {workspace.root}\n"))
    for label, path in (
        ("A handout", zip_path(workspace, first)),
        ("The marks", marks_path(workspace, first)),
        ("Feedback on a slip", feedback_path(workspace, STUDENTS[1], first)),
        ("Open this first", report),
    ):
        console.print(plain(f"{label + ':':20}", "bold"), plain(path))


@app.command(
    context_settings={"ignore_unknown_options": True},
    epilog="Examples: course lab  |  course lab --lab nsfg --no-browser",
)
def lab(
    jupyter_options: Annotated[
        list[str] | None, typer.Argument(help="Passed on to JupyterLab.", show_default=False)
    ] = None,
    folder: Annotated[
        Path, typer.Option(file_okay=False, help="Where your copies are kept.")
    ] = Path("my-labs"),
    only: OneLab = None,
) -> None:
    """Learn on your own: open JupyterLab on your copies of the labs. Your work is kept."""
    from jupyterlab.labapp import LabApp

    from course.demo.self_study import working_copies

    with progress("Laying out the labs"):
        copies = working_copies(folder.resolve(), only)
    for copy in copies:
        state = "a fresh copy" if copy.is_new else "as you left it"
        console.print(plain(f"{copy.notebook}: {state}{f', on {STAND_INS}' * copy.stand_in}"))
    if any(copy.stand_in for copy in copies):
        console.print(f"For the real data, run `{_program()} data`, then rename that lab's folder.")
    console.print("To start a lab afresh, rename its notebook. To finish, press Ctrl+C twice.\n")
    quiet = ["--ServerApp.log_level=ERROR", "--LabApp.log_level=ERROR"]
    # In a container, root is often the only user.
    options = [f"--ServerApp.root_dir={folder.resolve()}", "--ServerApp.allow_root=True", *quiet]
    if only or copies[0].is_new:
        start = copies[0].notebook.relative_to(folder.resolve()).as_posix()
        options.append(f"--LabApp.default_url=/lab/tree/{start}")
    LabApp.launch_instance([*options, *(jupyter_options or ())])  # type: ignore[no-untyped-call]


@app.command(epilog="Examples: course data  |  course data ~/Downloads")
def data(
    folder: Annotated[
        Path | None, typer.Argument(help="Take the files from here, and download nothing.")
    ] = None,
) -> None:
    """Fetch the real data into your cache. No other command uses the network."""
    from course.init import downloads

    source = downloads()
    try:
        with progress("Fetching the real data"):
            paths = source.fetch(folder)
    except source.DataError as error:
        raise CourseError(str(error)) from error
    for path in paths:
        console.print("Checked", plain(path))
    if source.data_folder() != source.cache_folder():
        console.print(plain(f"While COURSE_DATA is set, {source.data_folder()} is read instead."))


@app.command(epilog="Example: course init ~/regression-2027")
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", file_okay=False, help="A new folder.")],
    stand_in: Annotated[bool, typer.Option("--stand-in", help=f"Teach with {STAND_INS}.")] = False,
) -> None:
    """Make a workspace: your own copy of the labs, their keys and the settings."""
    from course.init import create_workspace

    workspace = create_workspace(folder, stand_in)
    data_used = STAND_INS if stand_in else "the real data"
    console.print(plain(f"Made the workspace {workspace.root}"))
    console.print(plain(f"Labs: {', '.join(workspace.labs())}, on {data_used}."))
    console.print("Next: change to that folder and run [bold]course release[/].")


def _program() -> str:
    """What to type to run this command, which `make` leaves off the PATH."""
    return "course" if shutil.which("course") else sys.argv[0]
