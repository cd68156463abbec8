"""Marks for the plain `assert` cells of ordinary nbgrader assignments."""

import re

from course.kernel import CellRun


def plain_points(run: CellRun, max_points: float) -> tuple[float, str]:
    """The points by nbgrader's conventions, and why a person should look, if they should.

    A test that ends in a number earns that many points; one that does not, all of them.
    """
    if run.failure:
        return 0, ""
    results = [output for output in run.outputs if output.output_type == "execute_result"]
    text = results[0].data.get("text/plain", "") if results else ""
    if text in ("False", "np.False_"):
        return 0, ""
    try:
        points = float(re.sub(r"^np\.\w+\((.*)\)$", r"\1", text))
    except ValueError:
        return max_points, ""
    if 0 <= points <= max_points:
        return points, ""
    flag = f"The test gave {points:g}, which is not between 0 and {max_points:g}. Mark it yourself."
    return (max_points if points > 0 else 0), flag
