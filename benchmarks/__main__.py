"""The benchmark as one command. It prints Markdown tables, and exits 1 if a target is missed."""

import platform
import tempfile
from collections.abc import Iterable
from enum import StrEnum
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import psutil
import typer

from benchmarks import class_sizes, responsiveness, versus_stock
from benchmarks.bench import Bench, Row
from course.grading.pool import usable_cores
from helpers.downloads import have_real_data


class Part(StrEnum):
    STOCK = "stock"
    SIZES = "sizes"
    RESPONSE = "response"


def main(
    parts: Annotated[
        list[Part] | None,
        typer.Argument(
            help="stock: against stock nbgrader. sizes: every command as the class grows. "
            "response: `check` and `course --help`. By default, all three."
        ),
    ] = None,
    lab: Annotated[
        list[str] | None, typer.Option(help="By default birthweight, colleges and nsfg.")
    ] = None,
    students: Annotated[int, typer.Option(min=1, help="The class for the stock part.")] = 60,
    size: Annotated[
        list[int] | None,
        typer.Option(
            min=1,
            help="A class for the sizes part, which uses the first lab. By default 10, 60 and 600.",
        ),
    ] = None,
    jobs: Annotated[int | None, typer.Option(min=1, help="By default, one for each core.")] = None,
    seed: Annotated[int, typer.Option(help="Another seed makes another class.")] = 0,
) -> None:
    """Time the grader. Use an otherwise idle machine."""
    labs = lab or ["birthweight", "colleges", "nsfg"]
    stand_in, met = not have_real_data(), True
    typer.echo(_machine(stand_in))
    with tempfile.TemporaryDirectory(prefix="course-benchmark-") as folder:
        bench = Bench.create(Path(folder), labs, stand_in, jobs or usable_cores(), seed)
        for part in parts or list(Part):
            if part is Part.STOCK:
                for name in labs:
                    rows = versus_stock.run(bench, name, students)
                    met &= _show(f"{students} {name} submissions", rows)
            elif part is Part.SIZES:
                rows = class_sizes.run(bench, labs[0], sorted(set(size or [10, 60, 600])))
                met &= _show(f"{labs[0]} as the class grows", rows)
            else:
                met &= _show("Response", responsiveness.run(bench, labs))
    raise typer.Exit(0 if met else 1)


def _machine(stand_in: bool) -> str:
    return (
        f"{platform.system()} {platform.machine()}, {usable_cores()} cores, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GB, load {psutil.getloadavg()[0]:.1f}; "
        f"Python {platform.python_version()}, nbgrader {version('nbgrader')}; "
        f"{'stand-in' if stand_in else 'real'} data."
    )


def _show(title: str, rows: Iterable[Row]) -> bool:
    typer.echo(f"\n### {title}\n\n| Work | Measured | Target |\n|---|---|---|")
    met = True
    for row in rows:
        verdict = f"{row.target}: {'met' if row.met else 'MISSED'}" if row.target else ""
        typer.echo(f"| {row.work} | {row.measured} | {verdict} |")
        met &= row.met
    return met


if __name__ == "__main__":
    typer.run(main)
