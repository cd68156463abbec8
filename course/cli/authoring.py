"""Commands for writing labs and handing them out: release, new and add."""

from pathlib import Path
from typing import Annotated

import typer

from course.cli.console import console, errors, plain, progress

app = typer.Typer()
add = typer.Typer(no_args_is_help=True)
Lab = Annotated[str, typer.Argument(metavar="LAB", help="The lab's name, such as week-5.")]


@app.command(epilog="Example: course release birthweight")
def release(
    lab: Annotated[str | None, typer.Argument(help="One lab. By default, all.")] = None,
    review: Annotated[
        bool, typer.Option(help="Leave out the review only if you know a finding to be harmless.")
    ] = True,
) -> None:
    """Review a lab, then write its handout to release/LAB/ and release/LAB.zip."""
    from course.errors import CourseError
    from course.kernel import warm_up
    from course.workspace import Workspace

    workspace, failed = Workspace.find(), False
    if not (labs := workspace.labs(lab)):
        raise CourseError(f"{workspace.root} has no labs. Start one with `course new LAB`.")
    if review:
        warm_up()
    from course.authoring.release import release_lab, zip_path

    for name in labs:
        try:
            with progress(f"Releasing {name}"):
                notes = release_lab(workspace, name, review)
        except CourseError as error:
            errors.print(plain("Error:", "bold red"), plain(f"{error}\n"))
            failed = True
            continue
        console.print(plain(f"Released {name}.", "bold"), plain(zip_path(workspace, name)))
        for note in notes:
            console.print(plain("Note:", "bold yellow"), plain(f"{note}\n"))
    if workspace.settings.stand_in:
        console.print("This workspace hands out made-up stand-ins for the real data.")
    if failed:
        raise typer.Exit(1)


@app.command(epilog="Example: course new week-5")
def new(
    lab: Lab,
    empty: Annotated[bool, typer.Option("--empty", help="Without the example's tasks.")] = False,
) -> None:
    """Start a lab of your own: a small working notebook, its data and its key."""
    from course.authoring.new import new_lab
    from course.keys import stage
    from course.workspace import Workspace

    workspace = Workspace.find()
    for path in new_lab(workspace, lab, empty=empty):
        console.print("Wrote", plain(path))
    stage(workspace, lab)  # so that the notebook runs in JupyterLab at once
    console.print("Next: make them your own, then run", plain(f"course release {lab}", "bold"))


@add.command(epilog="Example: course add task week-5 predict --points 2")
def task(
    lab: Lab,
    task_id: Annotated[str, typer.Argument(metavar="ID", help="It names the export's column.")],
    points: Annotated[int, typer.Option(min=0, max=1000)] = 1,
    written: Annotated[
        bool, typer.Option("--written", help="An answer in words, which a person marks.")
    ] = False,
) -> None:
    """Add a task's question, solution and test cells to the lab's notebook."""
    from course.authoring.new import add_task, key_outline
    from course.workspace import Workspace

    workspace = Workspace.find()
    workspace.labs(lab)
    path = add_task(workspace, lab, task_id, points, written=written)
    console.print(plain(f"Added the task '{task_id}' to {path}"))
    console.print("If it is open in JupyterLab, choose File > Reload Notebook from Disk.")
    if not written:
        console.print(plain(f"Write its solution there, and its entry in {workspace.key(lab)}:"))
        console.print(plain(f"\n{key_outline(task_id)}"))


@add.command(epilog="Example: course add data week-5 ~/Documents/survey.xlsx")
def data(
    lab: Lab,
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="CSV, TSV or .xlsx.")],
) -> None:
    """Put a table beside the lab's notebook, as a CSV that pd.read_csv reads rightly."""
    from course.authoring.own_data import add_data
    from course.workspace import Workspace

    workspace = Workspace.find()
    workspace.labs(lab)
    path, table = add_data(workspace, lab, file)
    console.print("Wrote", plain(path))
    console.print(plain(f"{len(table.rows):,} rows, with the columns: {', '.join(table.header)}"))
    console.print(plain(f'List it in {workspace.key(lab)} as DataFile("{path.name}")'))


app.add_typer(add, name="add", help="Add a task or a data file to a lab.")
