"""`course collect` and `course export`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from course.errors import CourseError

app = typer.Typer()

Lab = Annotated[str, typer.Argument(help="The lab's name, such as birthweight.")]
Sheet = Annotated[
    Path | None,
    typer.Option(help="The gradebook or grading worksheet, as your system exports it."),
]


@app.command(epilog="Example: course collect birthweight submissions.zip --sheet grades.csv")
def collect(
    lab: Lab,
    download: Annotated[
        Path, typer.Argument(metavar="ZIP_OR_DIR", help="The download, or a folder of notebooks.")
    ],
    sheet: Sheet = None,
) -> None:
    """Take in a download from Canvas, Moodle or Blackboard, or a folder of notebooks.

    With --sheet it knows who handed in nothing. Collecting again loses nothing.
    """
    from course.cli.console import console, plain, progress
    from course.lms import collect as collecting
    from course.workspace import Workspace

    workspace = Workspace.find()
    workspace.labs(lab)
    with progress(f"Collecting {lab}") as update:
        try:
            found = collecting.collect(workspace, lab, download, sheet, update)
        except OSError as error:
            raise CourseError(
                f"Collecting stopped: {error}. Mend that, and run it again."
            ) from error
    lines = [
        f"{name} -> {attempt.student}: {fate} ({attempt.outcome})"
        for attempt in found.attempts
        for name, fate in attempt.files.items()
    ]
    lines += [f"{name}: skipped, {why}" for name, why in found.skipped.items()]
    console.print(plain("\n".join(line.replace("\n", " ") for line in lines), "dim"))
    outcomes = Counter(attempt.outcome for attempt in found.attempts)
    counts = [f"{count} {outcome}" for outcome, count in outcomes.items()]
    counts += [f"{len(found.skipped)} skipped"] if found.skipped else []
    source = found.system or "plain files"
    console.print(plain(f"\nCollected {lab} from {source}: {', '.join(counts)}.", "bold"))
    _show(found.attention, found.notes)
    console.print(plain(f"Next: course grade {lab}"))


@app.command(epilog="Example: course export birthweight --sheet grades.csv --out upload.csv")
def export(
    lab: Lab,
    out: Annotated[Path, typer.Option(help="The file to write.")],
    sheet: Sheet = None,
    column: Annotated[
        str, typer.Option(help="The id or title of the sheet's column, if it cannot be found.")
    ] = "",
) -> None:
    """Write the marks as CSV, or fill in your system's sheet and pack the feedback.

    With --sheet, only finished marks are written, and no other mark or comment is touched.
    """
    from course.cli.console import console, plain, progress
    from course.lms.export import export_marks
    from course.lms.upload import fill_sheet
    from course.workspace import Workspace

    workspace = Workspace.find()
    workspace.labs(lab)
    if column and not sheet:
        raise CourseError("--column names a column of a sheet. Add --sheet FILE.")
    if out.exists() and not out.is_file():
        raise CourseError(f"{out} is not a file. Give --out a file's name, such as marks.csv.")
    with progress(f"Exporting {lab}"):
        try:
            if sheet:
                done = fill_sheet(workspace, lab, sheet, out, column)
            else:
                done = export_marks(workspace, lab, out)
        except OSError as error:
            raise CourseError(
                f"{out} was not written: {error}. If a spreadsheet has it open, close that."
            ) from error
    if done.written:
        where = f", in column {done.column}" if done.column else ""
        students = f"{done.written} student{'s' * (done.written != 1)}"
        console.print(plain(f"Wrote {students} to {out}{where}.", "bold"))
    if done.written and done.feedback_zip:
        console.print(plain(f"Their feedback is in {done.feedback_zip}."))
    _show(done.attention, done.notes)


def _show(attention: list[tuple[str, str]], notes: list[str]) -> None:
    from course.cli.console import console, plain

    if attention:
        width = min(max(len(student) for student, _ in attention), 32)
        console.print(plain("\n".join(f"  {who:{width}}  {what}" for who, what in attention)))
    for note in notes:
        console.print(plain(f"Note: {note}", "yellow"))
