"""The README and the guides: their commands work, and their links lead somewhere."""

import doctest
import importlib.util
import re
import shlex
import shutil
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest
import typer.main
import yaml
from packaging.requirements import Requirement

import course.tasks
from course.cli import app
from course.demo.students import made_up_class
from course.marks import class_marks
from course.workspace import Workspace
from tests.support.examples import REPOSITORY, grade_own_code
from tests.support.shell import code_blocks, copy_of_repository, run_script

ROOT, PROGRAMS = REPOSITORY.root, Path(sys.executable).parent
README, PAGES = ROOT / "README.md", sorted((ROOT / "docs").rglob("*.md"))
RUN_ELSEWHERE = {
    "authoring.md": "tests/setup/test_installed.py",
    "instructors.md": "tests/lms/test_guide.py",
}


def script_of(page):
    return "".join(text for kind, text in code_blocks(page) if kind == "sh")


def pages(paths):
    return pytest.mark.parametrize("page", paths, ids=lambda page: page.name)


def test_the_readme_s_commands(tmp_path, released):
    clone, script = copy_of_repository(tmp_path / "clone"), script_of(README)
    assert {"make demo", "make test"} <= set(re.findall(r"make \w+", script))
    env = {"BIN": str(PROGRAMS), "TESTS": "-n0 tests/setup/test_command_line.py", "MAKEFLAGS": ""}
    printed = run_script(script, PROGRAMS, cwd=clone, env=env)

    assert re.search(r"\d+ passed", printed)
    assert released.settings.stand_in != ("This demo uses the real data" in printed)
    for path in re.findall(
        r"(?m)^(?:A handout|The marks|Feedback on|Open this).*?: +(.+)", printed
    ):
        assert Path(path).is_file()
    demo = Workspace(clone / "course-demo")
    for lab in REPOSITORY.labs():
        marks = class_marks(demo, lab)
        outcomes = {v.outcome for m in marks for task in m.tasks for v in task.result.verdicts}
        assert outcomes >= {"correct", "mistake", "follow-through", "pasted", "not attempted"}
        assert {m.status for m in marks} == {"graded", "needs-marking", "held", "missing"}
        damaged = marks[7]
        assert damaged.notes
        assert damaged.auto_score == damaged.auto_max


@pytest.fixture(scope="module")
def small_class(released, tmp_path_factory):
    workspace = Workspace(shutil.copytree(released.root, tmp_path_factory.mktemp("docs") / "class"))
    made_up_class(workspace, "birthweight", 2, seed=0)
    grade_own_code(workspace, "birthweight")
    return workspace


def test_the_guides_commands(request, tmp_path):
    for page in PAGES:
        if page.name in RUN_ELSEWHERE:
            assert page.name in (ROOT / RUN_ELSEWHERE[page.name]).read_text()
        elif script := script_of(page):
            root = shutil.copytree(
                request.getfixturevalue("small_class").root, tmp_path / page.stem
            )
            run_script(script, PROGRAMS, cwd=root)


def commands_named_in(page):
    """In blocks and in running text."""
    blocks = [text for kind, text in code_blocks(page) if kind in ("sh", "console")]
    lines = [line.removeprefix("$ ") for text in blocks for line in text.splitlines()]
    lines += re.findall(r"`((?:course|make|python) [^`\n]+)`", page.read_text(encoding="utf-8"))
    known = (re.search(r"(?:^|[ /])((?:course|make|python) .*)", line) for line in lines)
    return [shlex.split(found[1], comments=True) for found in known if found]


def check_course_command(words):
    command = typer.main.get_command(app)
    while words and hasattr(command, "commands") and not words[0].startswith("-"):
        command = command.commands[words.pop(0)]
    options = {name for param in command.params for name in (*param.opts, *param.secondary_opts)}
    used = {word.partition("=")[0] for word in words if word.startswith("-")}
    assert command.name == "lab" or used <= {*options, "--help"}


@pages([README, *PAGES])
def test_every_command_named_exists(page):
    targets = re.findall(r"(?m)^(\S+):", (ROOT / "Makefile").read_text())
    for program, *words in commands_named_in(page):
        if program == "course":
            check_course_command(words)
        elif program == "make":
            assert words[0] in targets
        elif words[0].endswith(".py"):
            assert (ROOT / words[0]).is_file()
        elif words[0] == "-m" and words[1] not in ("venv", "pip"):
            assert importlib.util.find_spec(words[1])


@pages([README, *PAGES])
def test_links_and_pictures_lead_somewhere(page):
    links = re.findall(r'(?:\]\(|src=")(?!https?:)([^)"\s]+)', page.read_text(encoding="utf-8"))
    for link in links:
        name, _, anchor = link.partition("#")
        target = page.parent / (name or page.name)
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8").lower())
            assert anchor in {re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings}, link


def test_the_readme_links_every_page():
    linked = re.findall(r"\]\((docs/[^)#]+\.md)", README.read_text(encoding="utf-8"))
    assert {ROOT / name for name in linked} >= set(PAGES)


def test_the_architecture_s_example_runs():
    page = ROOT / "docs" / "architecture.md"
    failed, attempted = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert attempted and not failed


def test_the_reference_has_a_working_example_of_every_kind_of_value():
    guide = (ROOT / "docs" / "authoring.md").read_text(encoding="utf-8")
    examples = dict(re.findall(r"(?m)^\| `([A-Z]\w+)` \| `(.*?)` \|", guide))
    others = {"Alternative", "DataFile", "Lab", "Mistake", "Task", "Value", "percentiles"}
    assert set(examples) == set(course.tasks.__all__) - others
    df = pd.read_csv(ROOT / "course" / "authoring" / "templates" / "plants.csv")
    workings = SimpleNamespace(df=df, x=df.water, y=df.height, intercept=5.7, slope=0.15)
    for kind, example in examples.items():
        assert type(eval(example, vars(course.tasks) | {"w": workings})).__name__ == kind


def test_conda_and_pip_are_asked_for_the_same_packages():
    def names(requirements):
        return {Requirement(text).name.lower() for text in requirements if isinstance(text, str)}

    pip = names(tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"])
    conda = names(yaml.safe_load((ROOT / "environment.yml").read_text())["dependencies"])
    assert conda - pip == {"python", "pip", "matplotlib-base", "python-tzdata"}
    assert pip - conda == {"matplotlib", "tzdata", "landlockpy", "pyseccomp", "latex2mathml"}
