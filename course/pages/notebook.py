"""Feedback laid out as a notebook: the page's words between the student's own cells."""

from nbformat import NotebookNode, from_dict, v4

from course.marks import StudentMarks
from course.pages.cells import Cell, cell_html, seal, text_of
from course.pages.markup import formulas_as_typed
from course.pages.render import render
from course.pages.work import Work


def as_notebook(marks: StudentMarks, work: Work) -> NotebookNode:
    def words(**part: object) -> NotebookNode:
        html = render("notebook.html", marks=marks, work=work, **part)
        cell: NotebookNode = v4.new_markdown_cell(seal(formulas_as_typed(html)))
        return cell

    cells = [words()]
    for number, task in enumerate(marks.tasks, start=1):
        cells += [words(task=task, number=number), *map(_copy, work.answer(task.result).cells)]
    if work.other_cells:
        cells += [v4.new_markdown_cell("## Your other cells"), *map(_copy, work.other_cells)]
    for position, cell in enumerate(cells):
        cell.id = f"feedback-{position}"
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook: NotebookNode = v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
    return notebook


def _copy(cell: Cell) -> NotebookNode:
    """Without nbgrader's metadata, so that the feedback cannot pass for a handout."""
    source = text_of(cell["source"])
    if cell["cell_type"] == "markdown" and "<math" in source:
        source = seal(formulas_as_typed(cell_html(cell)))
    copy: NotebookNode = from_dict(cell | {"metadata": {}, "source": source})
    return copy
