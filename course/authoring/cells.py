"""New cells for a master, with the metadata that nbgrader and the marker go by."""

from nbformat import NotebookNode, v4


def prose(name: str, text: str) -> NotebookNode:
    return _managed(v4.new_markdown_cell(text), name, locked=True)


def worked(name: str, code: str) -> NotebookNode:
    return _managed(v4.new_code_cell(code), name, locked=True)


def task(lab: str, name: str, points: float, prompt: str, solution: str) -> list[NotebookNode]:
    """A question, its solution and its test."""
    answer = f"### BEGIN SOLUTION\n{solution}\n### END SOLUTION"
    test = (
        f'check("{name}")\n### BEGIN HIDDEN TESTS\nfrom helpers.labs import verify\n\n'
        f'verify("{lab}", "{name}")\n### END HIDDEN TESTS'
    )
    return [
        prose(f"{name}-prompt", prompt),
        _managed(v4.new_code_cell(answer), name, solution=True),
        _managed(v4.new_code_cell(test), f"{name}-test", locked=True, points=points),
    ]


def written(name: str, points: float, prompt: str, model_answer: str) -> list[NotebookNode]:
    """A question that a person marks."""
    answer = _managed(v4.new_markdown_cell(model_answer), name, solution=True, points=points)
    return [prose(f"{name}-prompt", prompt), answer]


def _managed(
    cell: NotebookNode,
    name: str,
    *,
    locked: bool = False,
    solution: bool = False,
    points: float | None = None,
) -> NotebookNode:
    cell.id = name
    cell.metadata.nbgrader = {
        "grade": points is not None,
        "grade_id": name,
        "locked": locked,
        "schema_version": 3,
        "solution": solution,
        "task": False,
    } | ({} if points is None else {"points": points})
    return cell
