"""The review of a key: can its mistakes be told apart, and do its values move on the twin?"""

from collections.abc import Iterator
from itertools import combinations

from course.authoring.findings import Finding
from course.grading.paper import Paper
from course.labcheck.closeness import close
from course.labcheck.judge import Criterion
from course.tasks import Number, Numbers, Task


def check_key(paper: Paper) -> Iterator[Finding]:
    key = f"keys/{paper.lab}.py"
    if paper.twin_problem:
        cause, _, cure = paper.twin_problem.rpartition(": ")
        what = f"Pasted numbers cannot be caught in this lab, because {cause}."
        yield Finding(key, what, f"To catch them, {cure}.", blocks=False)
    for task, twin in zip(paper.scheme.tasks, paper.twin.tasks, strict=True):
        where = f"{key}, task '{task.id}' (cell '{task.id}-test')"
        for value in task.values:
            for part in value.criteria():
                yield from _mistakes(where, part)
        if not paper.twin_problem:
            yield from _unmoved(where, task, twin)


def _mistakes(where: str, part: Criterion) -> Iterator[Finding]:
    for slip in part.confusable_mistakes():
        yield Finding(
            where,
            f"The named mistake '{slip.name}' cannot be told from the right answer for "
            f"{part.label}: it would earn the marks, and its hint would never be shown.",
            "Check the mistake's formula. If it does give that value on these data, delete it.",
        )
    if isinstance(part, Numbers):
        for first, second in combinations(part.mistakes, 2):
            if first.hint != second.hint and close(first.value, second.value):
                yield Finding(
                    where,
                    f"The named mistakes '{first.name}' and '{second.name}' give the same "
                    f"{part.label}, so only the first one's hint is ever shown.",
                    "Make them one mistake, with a hint that covers both.",
                    blocks=False,
                )


def _unmoved(where: str, task: Task, twin: Task) -> Iterator[Finding]:
    for value, other in zip(task.values, twin.values, strict=False):
        if not (isinstance(value, Number) and isinstance(other, Number)):
            continue
        is_count = close(value.right[0], round(value.right[0]))
        is_shown = not (task.blind or value.blind or value.unseen or value.typed)
        is_call = value.expression.endswith(")")
        if is_shown and not (is_count or is_call) and close(value.right, other.right):
            yield Finding(
                where,
                f"{value.label} is the same on the twin data, so a paste of it cannot be caught.",
                "Compute it from the data in the key. If its columns are codes or counts, which "
                "the twin keeps, give the DataFile a `simulate` function, or make the value blind.",
                blocks=False,
            )
