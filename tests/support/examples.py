"""The committed examples, `release/` and `autograded/example/`. `make examples` rewrites them."""

import random
import shutil
import sys
import tempfile
from pathlib import Path

from msgspec.structs import replace

from course.authoring.notebooks import to_bytes
from course.authoring.release import release_lab
from course.demo.students import Pupil
from course.errors import CourseError
from course.files import write_atomically
from course.grading.batch import grade_lab
from course.init import create_workspace
from course.workspace import Workspace

REPOSITORY = Workspace(Path(__file__).parents[2])
STUDENT = "example"
SLIP = {"birthweight": 2}
"""By lab, which of the demo's slips the student makes. By default, the commonest."""


def hand_in_example(workspace, lab):
    pupil = Pupil(workspace, lab)
    answers = pupil.right_answers(random.Random(0)) | pupil.model | pupil.slips([SLIP.get(lab, 0)])
    notebook = pupil.notebook("a made-up student", answers)
    write_atomically(workspace.submitted(STUDENT, lab) / pupil.file_name, to_bytes(notebook))


def grade_own_code(workspace, lab):
    return grade_lab(workspace, lab, 1, replace(workspace.settings, allow_unconfined=True))


def rewrite_examples():
    with tempfile.TemporaryDirectory() as folder:
        workspace = create_workspace(Path(folder), stand_in=False)
        for lab in workspace.labs():
            release_lab(workspace, lab)
            hand_in_example(workspace, lab)
            grade_own_code(workspace, lab)
            for made in (workspace.release(lab), workspace.autograded(STUDENT, lab)):
                kept = REPOSITORY.root / made.relative_to(workspace.root)
                kept.mkdir(parents=True, exist_ok=True)
                print(shutil.copy(made / f"{lab}.ipynb", kept))


if __name__ == "__main__":
    try:
        rewrite_examples()
    except CourseError as error:
        sys.exit(f"Error: {error}")
