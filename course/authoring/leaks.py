"""The review's search for solutions and blind values in what students get to see."""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from textwrap import dedent

from course.authoring.draft import DraftCell
from course.authoring.findings import Finding
from course.code_cells import names_used, parse
from course.labcheck.closeness import close, is_rounding
from course.labcheck.judge import Criterion, Expression
from course.tasks import Line, Model, Numbers, Task

SHORTEST_CODE = 12
"""In characters. Anything shorter, such as `plt.show()`, is nobody's secret."""
SHORTEST_PROSE = 60
MOST_BLIND_NUMBERS = 10
_NEEDS_NO_MENTION = re.compile(r"readme|licen[cs]e|environment\.y|requirements\.txt", re.IGNORECASE)
_NUMBER = re.compile(r"(?<![\w.#])\d{1,3}(?:,\d{3})+(?:\.\d+)?|(?<![\w.#])\d+(?:\.\d+)?(?:e-?\d+)?")


def leaked_solutions(
    cells: Sequence[DraftCell], tasks: Sequence[Task], texts: Mapping[str, str]
) -> Iterator[Finding]:
    """`texts` is all that is handed out, by where it stands."""
    marked = {
        name
        for task in tasks
        for _, expression in task.questions()
        for name in names_used(expression)
    }
    squeezed = {where: _squeeze(text) for where, text in texts.items()}
    for cell in cells:
        secrets = _secret_code(cell, marked) if cell.is_code else _secret_prose(cell)
        for where, text in squeezed.items():
            if found := next((secret for secret in secrets if _squeeze(secret) in text), None):
                what = f"It leaks the solution of '{cell.name}': {found.splitlines()[0][:70]}"
                cure = (
                    "Students get this. Take it out, or show the method on other names and data. "
                    "Keep private files outside the lab's folder."
                )
                yield Finding(where, what, cure)


def leaked_files(texts: Mapping[str, str]) -> Iterator[Finding]:
    for where, text in texts.items():
        if found := re.search(r"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)|@lab\.task", text):
            what = f"It holds `{found[0]}`, so it leaks a master or a key."
            yield Finding(where, what, "All in this folder is handed out. Move the file elsewhere.")


def stray_files(names: Iterable[str], lab: str, handout: str, *, keyed: bool) -> Iterator[Finding]:
    """Files that the handout never mentions, by their name, their folder's or in an import."""
    for name in names:
        path = PurePosixPath(name)
        mentions = [path.name, *(f"{folder}/" for folder in path.parts[:-1])]
        if path.suffix == ".py":
            mentions += [
                f"{word} {path.parts[0].removesuffix('.py')}" for word in ("import", "from")
            ]
        if not (_NEEDS_NO_MENTION.match(name) or any(words in handout for words in mentions)):
            yield Finding(
                f"source/{lab}/{name}",
                "Students would get this file, but neither the handout nor the key mentions it.",
                "Move it out of the lab's folder. If it is for them, name it in the notebook.",
                blocks=keyed,
            )


def _squeeze(text: str) -> str:
    return re.sub(r"[\s\\]", "", text).replace("'", '"')


def _secret_prose(cell: DraftCell) -> list[str]:
    return [line for line in cell.solution if len(line) >= SHORTEST_PROSE]


def _secret_code(cell: DraftCell, marked: set[str]) -> list[str]:
    """The whole solution, and each of its statements that gives a marked name its value."""
    lines = [line for line in cell.solution if not line.strip().startswith("#")]
    secrets = [dedent("\n".join(lines)).strip()]
    for statement in ast.walk(parse(cell.source)):
        if isinstance(statement, ast.Assign) and _computes(statement, marked):
            code = ast.get_source_segment(cell.source, statement) or ""
            if _squeeze(code) in _squeeze(secrets[0]):
                secrets.append(code)
    return [secret for secret in secrets if len(_squeeze(secret)) >= SHORTEST_CODE]


def _computes(statement: ast.Assign, marked: set[str]) -> bool:
    """Not so `slopes = []`, which a hint may well give."""
    targets = (node for target in statement.targets for node in ast.walk(target))
    assigned = {node.id for node in targets if isinstance(node, ast.Name)}
    uses_names = any(isinstance(node, ast.Name) for node in ast.walk(statement.value))
    return bool(assigned & marked) and uses_names


@dataclass(frozen=True)
class BlindNumber:
    task: str
    label: str
    value: float
    name: str

    def is_given_by(self, token: str, line: str) -> bool:
        """A short number such as 45 turns up by chance, so it counts only beside its name."""
        digits = re.sub(r"\D", "", token.partition("e")[0]).strip("0")
        if len(digits) < 3 and not re.search(
            rf"\b{re.escape(self.name)}\b\W*(is |be )?\W*{re.escape(token)}", line
        ):
            return False
        number, value = float(token.replace(",", "")), abs(self.value)
        return close(number, value) or is_rounding(number, value)


def blind_numbers(tasks: Sequence[Task]) -> list[BlindNumber]:
    return [
        BlindNumber(task.id, part.label, number, getattr(part, "expression", part.label))
        for task in tasks
        for value in task.values
        for part in value.criteria()
        if (task.blind or part.blind) and not (isinstance(part, Expression) and part.unseen)
        for number in _numbers_of(part)
    ]


def _numbers_of(part: Criterion) -> list[float]:
    if isinstance(part, Model):
        return list(part.right.values())
    is_short = isinstance(part, Numbers | Line) and len(part.right) <= MOST_BLIND_NUMBERS
    return part.right if is_short else []


def leaked_values(blind: Sequence[BlindNumber], where: str, text: str) -> Iterator[Finding]:
    tokens = {token: line for line in text.splitlines() for token in _NUMBER.findall(line)}
    for number in blind:
        if token := next((t for t, line in tokens.items() if number.is_given_by(t, line)), None):
            yield Finding(
                where,
                f"It leaks a blind value: {token} is {number.label} of the task '{number.task}'.",
                "Take the number out, or have it come from the student's own answer. "
                "If it is no secret, do not make that value blind.",
            )


def leaked_by_checks(blind: Sequence[BlindNumber], tasks: Sequence[Task]) -> Iterator[Finding]:
    """The self-check holds, in the clear, the right values and hints of all that is not blind."""
    for task in (task.public() for task in tasks):
        where = f"The self-check of the task '{task.id}' (cell '{task.id}-test')"
        for part in (part for value in task.values for part in value.criteria()):
            hints = [part.label, part.hint, *(slip.hint for slip in part.mistakes)]
            yield from leaked_values(blind, where, "\n".join(hints))
            shown = [] if part.right is None else _numbers_of(part)
            for number in blind:
                if isinstance(number.value, float) and any(close(n, number.value) for n in shown):
                    what = f"It leaks a blind value: its {part.label} is {number.label}."
                    yield Finding(where, what, "Make both values blind, or neither.")
