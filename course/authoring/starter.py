"""The notebook that `course new` writes: small, but with one of each thing that a lab has."""

from nbformat import NotebookNode, v4

from course.authoring.cells import prose, task, worked, written

INTRODUCTION = """\
# Water and growth

A gardener gave 24 seedlings different amounts of water. **How much taller are those that got \
more?** The data are made up.

**You will learn to** draw a scatter plot, fit a line and say what its slope means. \
**Time:** about 20 minutes."""

RULES = """\
Replace each `# YOUR CODE HERE` with your code, then run the `check` cell beneath it. In a \
**blind** task, `check` says only whether your answer has the right form. Compute your answers: \
a typed-in copy of a printed number earns nothing."""

SETUP = """\
import matplotlib.pyplot as plt
import pandas as pd

from labcheck import check, start, summary

start()"""

LOAD = """\
### Task 1: Load the data

*1 point*

`plants.csv` gives each seedling's daily `water` (ml), and its `height` (cm) and number of \
`leaves` after a month. Read it into a data frame named `df`."""

SCATTER = """\
### Task 2: Plot the data

*2 points*

Draw a scatter plot with `water` across and `height` up. Put the units in the axis labels."""

SCATTER_SOLUTION = """\
plt.scatter(df["water"], df["height"])
plt.xlabel("Water (ml)")
plt.ylabel("Height (cm)")
plt.show()"""

SLOPE = """\
### Task 3: The slope

*2 points*

The least-squares slope is the covariance of $x$ and $y$ over the variance of $x$. Compute the \
slope for predicting height from water, and name it `slope`."""

SLOPE_SOLUTION = """\
slope = df["water"].cov(df["height"]) / df["water"].var()
slope"""

READ_BACK = """\
print(f"With 10 ml more water, seedlings are {10 * slope:.1f} cm taller on average.")"""

INTERCEPT = """\
### Task 4: The intercept

*2 points, blind*

The line passes through the point where the two means cross. Use that to compute `intercept`."""

INTERCEPT_SOLUTION = """\
intercept = df["height"].mean() - slope * df["water"].mean()
intercept"""

INTERPRET = """\
### Task 5: Say what it means

*2 points, marked by a person*

How tall would a seedling be with no water at all? Can the line tell us?"""

MODEL_ANSWER = """\
**Model answer.** The line gives its intercept, but every seedling got far more water than none, \
so that is an extrapolation and cannot be trusted.

**Mark scheme.** One point for the intercept, and one for saying that it lies outside the data."""


def starter_notebook(lab: str, *, empty: bool) -> NotebookNode:
    cells = [
        prose("title", f"{f'# {lab}' if empty else INTRODUCTION}\n\n{RULES}"),
        worked("setup", SETUP),
        *([] if empty else _example_tasks(lab)),
        worked("summary", "summary()"),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook: NotebookNode = v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
    return notebook


def _example_tasks(lab: str) -> list[NotebookNode]:
    return [
        *task(lab, "load", 1, LOAD, 'df = pd.read_csv("plants.csv")\ndf.head()'),
        *task(lab, "scatter", 2, SCATTER, SCATTER_SOLUTION),
        prose("scatter-shows", "*What the plot shows:* a straight band that rises to the right."),
        *task(lab, "slope", 2, SLOPE, SLOPE_SOLUTION),
        worked("slope-in-words", READ_BACK),
        *task(lab, "intercept", 2, INTERCEPT, INTERCEPT_SOLUTION),
        *written("interpret", 2, INTERPRET, MODEL_ANSWER),
    ]
