"""`course grade`."""

import os
import sys
from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from course.cli.console import console, errors, plain, progress

if TYPE_CHECKING:
    from course.grading.batch import Summary

app = typer.Typer()


@app.command(epilog="Examples: course grade  |  course grade birthweight --jobs 4")
def grade(
    lab: Annotated[str | None, typer.Argument(help="One lab. By default, all.")] = None,
    jobs: Annotated[
        int | None,
        typer.Option(
            "--jobs", "-j", min=1, help="How many at once. By default, one for each core."
        ),
    ] = None,
    student: Annotated[
        list[str] | None, typer.Option(help="Only this student. May be given several times.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Regrade what has not changed.")] = False,
    allow_unconfined: Annotated[
        bool,
        typer.Option(
            "--allow-unconfined",
            help="Where students' code cannot be confined, run it with all your own access.",
        ),
    ] = False,
) -> None:
    """Grade the submissions that are new or changed, and write their feedback."""
    import msgspec

    from course.grading.batch import grade_lab
    from course.submitted import misplaced
    from course.workspace import Workspace

    _lighten_imports()
    workspace = Workspace.find()
    settings = workspace.settings
    if allow_unconfined:
        settings = msgspec.structs.replace(settings, allow_unconfined=True)
    labs = workspace.labs(lab)
    if student and not lab:
        labs = [name for name in labs if set(student) <= set(workspace.students(name))] or labs
    summaries = []
    for name in labs:
        with progress(f"Grading {name}") as update:
            summary = grade_lab(
                workspace,
                name,
                jobs,
                settings,
                update,
                students=student or None,
                force=force,
                on_wait=_say_waiting,
            )
        summaries.append(summary)
    show_summaries(summaries)
    advice = "Move it to submitted/STUDENT/LAB/, with LAB spelt as in source/."
    strays = (str(path.relative_to(workspace.root)) for path in misplaced(workspace))
    _show_list("Not graded, as it is in no lab's folder", ((path, advice) for path in strays))


def _lighten_imports() -> None:
    # The workers use every core already. NumPy reads this when it is first imported.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Given this optional package, jsonschema builds a grammar for web addresses, which is most
    # of the time that nbformat takes to import. Notebooks have no use for it.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]


def _say_waiting() -> None:
    errors.print("Another run is grading this lab. Waiting for it to finish.")


def show_summaries(summaries: "list[Summary]") -> None:
    summaries = [summary for summary in summaries if summary.marks]
    if not summaries:
        console.print(
            "Nothing has been handed in. Use `course collect LAB ZIP`, "
            "or put each student's notebook in submitted/STUDENT/LAB/."
        )
        return
    _show_table(summaries)
    for summary in summaries:
        _show_attention(summary)
    waiting = any(task.waiting for s in summaries for marks in s.marks for task in marks.tasks)
    console.print(
        "\nFeedback is in feedback/. Next:", "course mark" if waiting else "course export"
    )


def _show_table(summaries: "list[Summary]") -> None:
    from rich.table import Column, Table

    from course.marks import Status

    headings = ["This run", *(status.capitalize() for status in Status), "Auto mean"]
    table = Table("Lab", *(Column(heading, justify="right") for heading in headings), box=None)
    for summary in summaries:
        counts = Counter(marks.status for marks in summary.marks)
        marked = [marks for marks in summary.marks if marks.auto_score is not None]
        mean = sum(marks.auto_score or 0 for marks in marked) / max(len(marked), 1)
        table.add_row(
            plain(summary.lab),
            str(len(summary.graded)),
            *(str(counts[status]) for status in Status),
            f"{mean:.1f} / {marked[0].auto_max:g}" if marked else "",
        )
    console.print(table)


def _show_attention(summary: "Summary") -> None:
    from course.marks import Status

    lab, everyone = summary.lab, summary.marks
    _show_list(f"Changed marks in {lab}", ((c.student, c.description) for c in summary.changes))
    _show_list(
        f"Flagged in {lab}",
        (
            (marks.student, f"{task.result.id}: {task.result.flag}")
            for marks in everyone
            for task in marks.tasks
            if task.waiting and task.result.flag
        ),
    )
    held = ((m.student, m.reason) for m in everyone if m.status is Status.HELD)
    _show_list(f"Held in {lab}, with no marks", held)
    for warning in summary.warnings:
        console.print(plain(f"\nNote on {lab}:", "bold"), plain(warning))
    if any(marks.stand_in for marks in everyone):
        console.print(plain(f"\n{lab} was marked on made-up stand-in data."))


def _show_list(title: str, entries: Iterable[tuple[str, str]]) -> None:
    """Students of whom the same is said share a line, as after a fault in a key."""
    students: dict[str, list[str]] = {}
    for student, text in entries:
        students.setdefault(" ".join(text.split()), []).append(student)
    if students:
        console.print(plain(f"\n{title}", "bold"))
    for text, names in students.items():
        console.print(plain(f"  {', '.join(names)}:", "bold"), plain(text))
