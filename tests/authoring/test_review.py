"""Each of an author's errors is named with its cell and its cure."""

import copy

import pandas as pd
import pytest
from nbformat import v4

from course.authoring import cells
from course.files import write_atomically

SLOPE = 'slope = df["water"].cov(df["height"]) / df["water"].var()'


def test_a_new_lab_has_nothing_to_mend(author):
    assert author.review() == ([], [])


def test_a_task_with_no_key(author):
    author.insert("slope-test", *cells.task(author.lab, "tallest", 1, "?", "tallest = 3"))
    problem = author.only_problem()
    assert problem.startswith(
        "week-5.ipynb, cell 15, 'tallest-test' The task 'tallest' has no key."
    )
    assert 'Cure: Add it to keys/week-5.py: @lab.task("tallest", "A title")' in problem


def test_a_key_with_no_task(author):
    author.remove("intercept", "intercept-test")
    assert author.only_problem() == (
        "keys/week-5.py, task 'intercept' The key has no task in the notebook: no test cell has "
        "the id 'intercept-test'. Cure: Add its cells with `course add task week-5 intercept`, "
        "or delete it from the key."
    )


def test_a_task_spelt_in_two_ways(author):
    author.edit_key('"intercept", "The', '"intersept", "The')
    problems, _ = author.review()
    assert "If it is the key's 'intersept', spell them alike." in problems[0]


def test_a_lab_that_has_lost_its_key(author):
    author.key.unlink()
    problems, _ = author.review()
    assert sum("has no key" in problem for problem in problems) == 4
    assert len(problems) == 4


def test_a_repeated_id(author):
    twin = copy.deepcopy(author.cell("scatter-shows"))
    twin.id = "another"
    author.insert("slope-test", twin)
    assert author.only_problem() == (
        "week-5.ipynb, cell 13, 'scatter-shows' The id 'scatter-shows' is repeated: week-5.ipynb, "
        "cell 9, 'scatter-shows' has it too. Cure: A copied cell keeps its id. Give this one its "
        "own in JupyterLab's Create Assignment panel, or delete it."
    )


def test_an_id_repeated_in_the_key(author):
    author.edit_key('"intercept", "The', '"slope", "The')
    problem = author.only_problem()
    assert "week-5.py, line" in problem
    assert "the task id 'slope' is declared twice: rename one of them" in problem


def test_a_spare_copy_of_the_notebook(author):
    author.path.with_name("week-5_Copy1.ipynb").write_bytes(author.path.read_bytes())
    problems, _ = author.review()
    assert "week-5_Copy1.ipynb, cell 5, 'load-test' The id 'load-test' is repeated" in problems[0]
    assert "Move a spare copy away." in problems[0]


def test_a_copied_test_that_checks_the_old_task(author):
    author.edit("intercept-test", 'check("intercept")', 'check("slope")')
    assert 'Cure: Write `check("intercept")`' in author.only_problem()


def test_a_solution_that_fails_its_own_test(author):
    author.edit("intercept", "- slope", "+ slope")
    problem = author.only_problem()
    assert problem.startswith(
        "week-5.ipynb, cell 16, 'intercept-test' The solution fails its own test, with 0 of 2"
    )
    assert "Check the sign." in problem
    df = pd.read_csv(author.data)
    intercept = df.height.mean() - df.water.cov(df.height) / df.water.var() * df.water.mean()
    assert f"For `intercept` the key has {intercept:.6g}." in problem
    assert "Cure: Mend the solution cell above it, or its entry in keys/week-5.py" in problem


def test_a_solution_that_raises_is_reported_once(author):
    author.edit("slope", '"height"', '"Height"')
    assert author.only_problem().startswith("week-5.ipynb, cell 11, 'slope' It raises KeyError")


def test_a_solution_that_types_its_answer(author):
    df = pd.read_csv(author.data)
    author.edit("slope", SLOPE, f"slope = {df.water.cov(df.height) / df.water.var():.6f}")
    assert "typed into your code" in author.only_problem()


def test_a_test_that_the_untouched_handout_passes(author):
    author.insert("setup", 'df = pd.read_csv("plants" + ".csv")')
    problem = author.only_problem()
    assert problem.startswith("week-5.ipynb, cell 6, 'load-test' A blank passes")
    assert "Cure: An earlier cell, or code outside BEGIN SOLUTION" in problem


def test_a_test_that_a_blank_passes_once_the_earlier_tasks_are_solved(author):
    author.edit("slope", SLOPE, f"{SLOPE}\nintercept = df.height.mean() - slope * df.water.mean()")
    assert author.only_problem().startswith(
        "week-5.ipynb, cell 16, 'intercept-test' A blank passes: with this task left undone, "
        "`intercept` still earns marks."
    )


@pytest.mark.parametrize(
    "quoted", [SLOPE, "Try\n```python\nslope=df['water'].cov(df['height'])/df['water'].var()\n```"]
)
def test_a_solution_leaked_in_the_text(author, quoted):
    author.edit("slope-prompt", "name it", f"{quoted} name it")
    problem = author.only_problem()
    assert problem.startswith(
        "week-5.ipynb, cell 10, 'slope-prompt' It leaks the solution of 'slope': slope = df"
    )
    assert "Cure: Students get this. Take it out" in problem


def test_solutions_leaked_by_files_and_by_prose(author):
    author.data.with_name("answers.py").write_text(SLOPE)
    author.data.with_name("week-5.ipynb.bak").write_bytes(author.path.read_bytes())
    author.insert("interpret", v4.new_markdown_cell(author.cell("interpret").source))
    problems = "\n".join(author.review()[0])
    assert "source/week-5/answers.py It leaks the solution of 'slope'" in problems
    assert "source/week-5/week-5.ipynb.bak It holds `BEGIN SOLUTION`" in problems
    assert 'cell 19, which begins "**Model answer.** The line gives its int" It leaks' in problems


@pytest.mark.parametrize(
    ("cell", "old", "new", "message"),
    [
        ("slope-test", " HIDDEN TESTS", " hidden test", "Spell it `### BEGIN HIDDEN TESTS`."),
        ("slope", "### END SOLUTION", "", "no end solution statement found"),
        ("setup", "start()", "### BEGIN SOLUTION\n### END SOLUTION", "non-solution cell"),
    ],
)
def test_markers_that_would_not_hide(author, cell, old, new, message):
    author.edit(cell, old, new)
    problems, _ = author.review()
    assert f"'{cell}'" in problems[0]
    assert message in problems[0]


def test_settings_that_nbgrader_refuses(author):
    del author.cell("slope-test").metadata.nbgrader["points"]
    author.save()
    assert "'slope-test' does not have points. Cure: Set its type" in author.only_problem()


@pytest.mark.parametrize("text", ["about 5.69 cm", "5.6900", "(5.68998)"])
def test_a_blind_value_leaked_in_the_text(author, text):
    author.edit("interpret-prompt", "How tall", f"It is {text}. How tall")
    problem = author.only_problem()
    assert problem.startswith(
        "week-5.ipynb, cell 17, 'interpret-prompt' It leaks a blind value: 5."
    )
    assert "is `intercept` of the task 'intercept'. Cure: Take the number out" in problem


def test_a_blind_value_printed_by_a_worked_cell(author):
    author.insert("load-test", "import numpy\nnumpy.polyfit(df.water, df.height, 1)")
    assert author.only_problem().startswith("The output of week-5.ipynb, cell 6, which begins")


def test_a_blind_value_that_another_task_ships(author):
    author.edit_key("mistakes=[swapped])]", 'mistakes=[swapped]), Number("b0", w.intercept)]')
    author.edit("slope", SLOPE, f"{SLOPE}\nb0 = df.height.mean() - slope * df.water.mean()")
    assert "its `b0` is `intercept`. Cure: Make both values blind" in author.only_problem()


def test_what_is_no_leak(author):
    author.insert("intercept-test", "print(intercept)")
    author.edit("title", "24 seedlings", "5.7 or 6 seedlings in 569 pots at 5.61, with plt.show()")
    assert author.review() == ([], [])


def test_a_mistake_that_cannot_be_told_from_the_right_answer(author):
    author.edit_key("helpers.fit_line(w.y, w.x).slope", "w.x.cov(w.y) / w.x.var()")
    assert author.only_problem() == (
        "keys/week-5.py, task 'slope' (cell 'slope-test') The named mistake 'x and y swapped' "
        "cannot be told from the right answer for `slope`: it would earn the marks, and its hint "
        "would never be shown. Cure: Check the mistake's formula. If it does give that value on "
        "these data, delete it."
    )


@pytest.mark.parametrize(
    ("code", "effect"),
    [
        ("df = df[:-1]", "changes `df`"),
        ("df['leaves'] *= 2", "changes `df`"),
        ("import random\nnoise = [random.random()]", "changes `noise`"),
        ("df = df.drop(columns='leaves')", "raises KeyError"),
    ],
)
def test_a_cell_that_changes_its_result_when_run_twice(author, code, effect):
    author.insert("intercept-test", cells.worked("again", code))
    problem = author.only_problem()
    assert problem.startswith(
        "week-5.ipynb, cell 17, 'again' Run twice, it gives another result: "
        f"the second run {effect}"
    )
    assert "Cure: Students re-run cells. Give the result a new name" in problem


def test_notes_say_what_cannot_work(author):
    author.edit("intercept", 'df["height"].mean()', f"{pd.read_csv(author.data).height.mean()}")
    author.edit("slope", "### END SOLUTION", "### END SOLUTION\nprint(slope)")
    author.edit_key("[swapped]", '[swapped, Mistake("same", swapped.value, "Other words.")]')
    problems, notes = author.review()
    assert problems == []
    assert len(notes) == 3
    assert "'x and y swapped' and 'same' give the same `slope`" in notes[0]
    assert "'slope' In the untouched handout it shows a traceback: NameError" in notes[1]
    assert "On the twin data the solution fails for `intercept`. There can be no follow" in notes[2]


def test_data_that_cannot_be_varied(author):
    author.data.write_text("water,height\n" + "1,2\n2,4\n4,7\n" * 4 + "3,3\n")
    problems, (note,) = author.review()
    assert problems == []
    assert "Pasted numbers cannot be caught in this lab" in note
    assert "a `simulate` function" in note


def test_a_value_that_the_twin_leaves_alone(author):
    author.edit_key("[swapped])]", '[swapped]), Number("leaves", w.df["leaves"].mean())]')
    author.edit("slope", SLOPE, f"{SLOPE}\nleaves = df.leaves.mean()")
    df = pd.read_csv(author.data)
    df.assign(leaves=df.leaves % 3).to_csv(author.data, index=False)
    problems, (note,) = author.review()
    assert problems == []
    assert "`leaves` is the same on the twin data, so a paste of it cannot be caught." in note


def test_all_problems_come_at_once(author):
    author.insert("slope-test", *cells.task(author.lab, "tallest", 1, "?", "tallest = 3"))
    author.edit("intercept", "- slope", "+ slope")
    author.edit("slope-prompt", "name it", SLOPE)
    author.insert("summary", "df = df[:-1]")
    problems, _ = author.review()
    expected = ["has no key", "leaks the solution", "fails its own test", "Run twice"]
    assert len(problems) == len(expected)
    assert all(words in problem for words, problem in zip(expected, problems, strict=True))


def test_the_review_runs_where_nothing_can_be_confined(author, monkeypatch):
    monkeypatch.setattr("course.kernel.confinement.confinement_problem", lambda: "Not here.")
    assert author.review() == ([], [])


def test_a_file_that_nothing_mentions_is_not_handed_out(author):
    for name in ("answers.csv", "README.md", "tools.py", "pictures/a plant.png"):
        write_atomically(author.data.parent / name, b"a,b\n1,2\n")
    author.edit(
        "title", "A gardener", "![A plant](pictures/a%20plant.png) import tools. A gardener"
    )
    assert author.only_problem() == (
        "source/week-5/answers.csv Students would get this file, but neither the handout nor the "
        "key mentions it. Cure: Move it out of the lab's folder. If it is for them, name it "
        "in the notebook."
    )
