"""The commands that end in a browser."""

from typing import Annotated

import typer

from course.cli.console import console, errors, plain

app = typer.Typer()


@app.command(epilog="Example: course mark birthweight")
def mark(
    lab: Annotated[str | None, typer.Argument(help="Open at this lab's submissions.")] = None,
    port: Annotated[
        int, typer.Option(min=1, max=65535, help="The first port to try, on this computer only.")
    ] = 8888,
    browser: Annotated[bool, typer.Option(help="Open a browser, or only print the link.")] = True,
) -> None:
    """Mark written answers and settle flags in nbgrader's formgrader."""
    from course.formgrader import serve
    from course.workspace import Workspace

    def announce(address: str) -> None:
        console.print("The formgrader is at", plain(address))
        console.print("Marks and comments are saved as you give them. Press Ctrl+C to finish.")

    def warn(problem: str) -> None:
        errors.print(plain("Feedback was not updated:", "bold yellow"), plain(problem))

    serve(Workspace.find(), lab, port=port, browser=browser, on_ready=announce, on_problem=warn)
    console.print("Feedback is up to date. Next: course export")


@app.command(epilog="Example: course report birthweight")
def report(
    lab: Annotated[str | None, typer.Argument(help="One lab. By default, all.")] = None,
) -> None:
    """Write one page on the class: who needs attention, and what to teach again."""
    from course.pages.report import write_report
    from course.workspace import Workspace

    workspace = Workspace.find()
    console.print("Open", plain(write_report(workspace, workspace.labs(lab))))
