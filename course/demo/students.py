"""Made-up submissions: the handout, filled in with right answers and believable slips."""

import copy
import random
from collections.abc import Iterable
from pathlib import Path

import msgspec
from nbformat import NotebookNode, v4

from course.authoring.notebooks import grade_id, read_master, to_bytes
from course.files import write_atomically
from course.workspace import Workspace

SLIPS = Path(__file__).with_name("slips")


class Answer(msgspec.Struct, frozen=True):
    task: str
    code: str = ""
    text: str = ""


class Repertoire(msgspec.Struct, frozen=True):
    """What students write in one lab, beside the model solution."""

    slip: list[Answer] = []
    """Wrong answers, the commonest first."""
    variant: list[Answer] = []
    written: list[Answer] = []


class Pupil:
    """Fills in one lab's handout."""

    def __init__(self, workspace: Workspace, lab: str) -> None:
        master = workspace.masters(lab)[0]
        self.file_name = master.name
        self.handout = read_master(workspace.release(lab) / master.name)
        self.model = {
            grade_id(cell): _without_markers(cell.source)
            for cell in read_master(master).cells
            if cell.cell_type == "code" and cell.metadata.get("nbgrader", {}).get("solution")
        }
        path = SLIPS / f"{lab}.toml"
        text = path.read_bytes() if path.exists() else b""
        self.repertoire = msgspec.toml.decode(text, type=Repertoire)

    def right_answers(self, rng: random.Random) -> dict[str, str]:
        """Each task solved by one method or another, and the written answers."""
        written = rng.sample(self.repertoire.written, len(self.repertoire.written))
        variants = [answer for answer in self.repertoire.variant if rng.random() < 0.3]
        return (
            self.model
            | {answer.task: answer.code for answer in variants}
            | {answer.task: answer.text for answer in written}
        )

    def flawed_answers(self, rng: random.Random) -> dict[str, str]:
        """With one or two slips or, one time in four, without the last tasks."""
        answers, slips = self.right_answers(rng), self.repertoire.slip
        if not slips or rng.random() < 0.25:
            unfinished = list(self.model)[-rng.randint(1, 3) :]
            return {task: text for task, text in answers.items() if task not in unfinished}
        commonness = [1 / rank for rank in range(1, len(slips) + 1)]
        ranks = rng.choices(range(len(slips)), commonness, k=rng.choice((1, 1, 2)))
        return answers | self.slips(ranks)

    def slips(self, ranks: Iterable[int]) -> dict[str, str]:
        chosen = [slip for rank in ranks for slip in self.repertoire.slip[rank : rank + 1]]
        return {slip.task: slip.code for slip in chosen}

    def notebook(self, student: str, answers: dict[str, str]) -> NotebookNode:
        notebook = copy.deepcopy(self.handout)
        for cell in notebook.cells:
            cell.source = answers.get(grade_id(cell), cell.source).strip()
        notebook.cells.insert(1, v4.new_markdown_cell(f"Handed in by {student}", id="name"))
        return notebook


def made_up_class(workspace: Workspace, lab: str, count: int, seed: int) -> list[str]:
    """Write `count` distinct submissions. Every second one has a slip or is unfinished."""
    pupil, students = Pupil(workspace, lab), student_ids(count)
    for number, student in enumerate(students):
        rng = random.Random(f"{seed} {lab} {number}")
        answers = pupil.flawed_answers(rng) if number % 2 else pupil.right_answers(rng)
        path = workspace.submitted(student, lab) / pupil.file_name
        write_atomically(path, to_bytes(pupil.notebook(student, answers)))
    return students


def student_ids(count: int) -> list[str]:
    width = max(2, len(str(count)))
    return [f"student-{number:0{width}}" for number in range(1, count + 1)]


def _without_markers(source: str) -> str:
    return "\n".join(line for line in source.splitlines() if not line.endswith(" SOLUTION"))
