import copy
import re

import nbformat
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from nbconvert.filters.markdown_mistune import markdown2html_mistune
from nbconvert.filters.strings import strip_files_prefix
from nbformat import v4

from course.pages.cells import cell_html
from course.pages.markup import MAX_MARKDOWN, MAX_TAGS
from course.pages.sanitise import MAX_NOTEBOOK_MARKUP, sanitise
from tests.support.hostile import PIXEL, hostile_bundles, hostile_markdown

NOWHERE = "https://example.invalid"
ACTIVE_TAGS = "script, style, link, iframe, object, embed, form, input, button, svg, video, meta"


def cleaned(*cells, **metadata):
    notebook = nbformat.from_dict(dict(v4.new_notebook(), cells=list(cells), metadata=metadata))
    sanitise(notebook)
    nbformat.validate(notebook)
    return notebook


def added(source, kind="markdown", **fields):
    return {
        "id": "added",
        "cell_type": kind,
        "source": source,
        "metadata": {"course": {"added": True}},
        **fields,
    }


def displayed(bundle):
    output = {"output_type": "display_data", "data": bundle, "metadata": {}}
    return cleaned(added("", "code", outputs=[output])).cells[0].outputs[0].data


def views(cell):
    """As the formgrader renders the cell, and as feedback does."""
    cell = cleaned(cell).cells[0]
    pages = strip_files_prefix(markdown2html_mistune(cell.source)), cell_html(cell)
    return [BeautifulSoup(page, "html.parser") for page in pages]


def assert_inert(page):
    assert not page.select(ACTIVE_TAGS)
    for tag in page.find_all():
        assert not [name for name in tag.attrs if name.startswith("on") or name == "style"]
        assert tag.get("src", "data:image/").startswith("data:image/")
        assert re.match("https?://|#", tag.get("href", "#"))


@pytest.mark.parametrize("kind", ["markdown", "raw"])
def test_hostile_text_is_inert(kind):
    for source in hostile_markdown(NOWHERE):
        for page in views(added(source, kind)):
            assert_inert(page)


def test_hostile_outputs_are_inert():
    for bundle in hostile_bundles(NOWHERE):
        data = displayed(bundle)
        assert set(data) <= {"text/plain", "text/html"}
        assert_inert(BeautifulSoup(data.get("text/html", ""), "html.parser"))


PIECES = [*hostile_markdown(NOWHERE), *"<>`$\\\"'*[]()&\n\r\x00\ud800", "\n\n", "    ", "<b>", "a"]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_any_mixture_is_inert_even_if_cleaned_again(source):
    for page in views(added(source)) + views(cleaned(added(source)).cells[0]):
        assert_inert(page)


@pytest.mark.parametrize(
    "answer",
    [
        "So a < b, and b > c.",
        "Here x<y and y>z.",
        "If a<b and b>c then p<0.05 & all is well.",
        "Pay rises from $800 to $900.",
        "The unit is <lb per inch>.",
        "It lies in [0.3, 0.6].",
        "<!-- an unclosed remark",
        "<script>text, not code</script>",
    ],
)
def test_no_word_of_an_honest_answer_is_lost(answer):
    assert [page.get_text().strip() for page in views(added(answer))] == [answer, answer]


def test_formulas_need_no_script():
    for page in views(added(r"As $b_1 = \frac{S_{xy}}{S_{xx}} < 1$, **it** is flat.")):
        assert page.select_one("math mfrac").get_text() == "SxySxx"
        assert "<1" in page.math.get_text()
        assert page.strong.get_text() == "it"


@pytest.mark.parametrize("tex", [r"\frac{1}{", r"\left( x", r"\newcommand{\a}{\a\a}\a"])
def test_a_formula_that_cannot_be_set_is_shown_as_typed(tex):
    assert [page.code.get_text() for page in views(added(f"See ${tex}$."))] == [tex, tex]


def test_a_data_frame_stays_a_table():
    table = pd.DataFrame({"p<0.05": [1.5, 2.5]})._repr_html_()
    page = BeautifulSoup(displayed({"text/html": table})["text/html"], "html.parser")
    assert page.get_text().split() == ["p<0.05", "0", "1.5", "1", "2.5"]
    assert len(page.select("table tr")) == 3


def test_a_pasted_picture_is_kept_but_cannot_be_multiplied():
    attachments = {"my plot.png": {"image/png": PIXEL}}
    for page in views(added("![plot](attachment:my%20plot.png)" * 3, attachments=attachments)):
        assert [PIXEL in image["src"] for image in page.select("img")] == [True, False, False]


def test_plots_and_plain_answers_are_left_alone():
    assert displayed({"image/png": PIXEL + "\n"})["image/png"] == PIXEL
    assert cleaned(added("YOUR ANSWER HERE")).cells[0].source == "YOUR ANSWER HERE"
    assert cleaned(added("x[0] < 1", "code", outputs=[])).cells[0].source == "x[0] < 1"


def test_the_instructors_own_cells_are_left_alone():
    prose = v4.new_markdown_cell('<img src="figure.png"> $x$')
    assert cleaned(prose).cells[0].source == prose.source


def test_metadata_and_malformed_messages_carry_nothing_through():
    outputs = [
        {"output_type": "execute_result", "execution_count": "<b>", "data": {"text/html": {}}},
        {"output_type": "display_data", "data": {}, "metadata": {"filenames": {"a": NOWHERE}}},
        {"output_type": "stream", "name": "<b>", "text": "\x1b[31mred\x1b[0m\x07"},
        {"output_type": "error", "ename": 1, "evalue": None, "traceback": "<b>"},
        {"output_type": "display_data", "data": "<b>"},
    ]
    cell = added("", "code", outputs=outputs, execution_count="<b>")
    cell["metadata"]["tags"] = ["<b>"]
    notebook = cleaned(cell, widgets={"<b>": {}}, title="<b>")
    assert not re.search(f"<b>|{NOWHERE}", nbformat.writes(notebook))
    assert notebook.cells[0].outputs[2].text == "red"


def test_cleaning_twice_changes_nothing_more():
    html = {"output_type": "display_data", "data": {"text/html": "<b>$1</b>\n<i>2</i>"}}
    notebook = cleaned(added("a < b\n\n- $x^2$"), added("", "code", outputs=[html], id="code"))
    again = copy.deepcopy(notebook)
    sanitise(again)
    assert again == notebook


def test_markup_past_the_limits_is_shown_as_plain_text():
    for source in ("*a" * MAX_MARKDOWN, "<div>" * (MAX_TAGS + 1), "$x$ " * (MAX_TAGS // 2)):
        assert (
            BeautifulSoup(cleaned(added(source)).cells[0].source, "html.parser").pre.text == source
        )
    assert displayed({"text/html": "<div>" * 10**6, "text/plain": "deep"}) == {"text/plain": "deep"}


@pytest.mark.parametrize(
    "unclosed",
    ["".join(f"<b title={n}>" for n in range(500)), f'<a href="{NOWHERE}/{"a" * 9000}">'],
    ids=["many", "long"],
)
def test_unclosed_tags_are_not_multiplied(unclosed):
    html = f"<div>{unclosed}</div>" + "<p>word</p>" * 500
    shown = displayed({"text/html": html})["text/html"]
    assert shown.count("word") == 500
    assert len(shown) < 2 * len(html)


def test_web_links_are_kept():
    for page in views(added(f'See [the notes]({NOWHERE}/?a=1&b=2 "title").')):
        assert page.a["href"] == f"{NOWHERE}/?a=1&b=2"


def test_past_a_notebooks_share_of_markup_the_rest_is_plain_text():
    flood = added("a" * MAX_NOTEBOOK_MARKUP, id="flood")
    first, _, last = cleaned(added("*a* < b", id="first"), flood, added("*a* < b")).cells
    assert "<em>a</em> &lt; b" in first.source
    assert "<pre>*a* &lt; b</pre>" in last.source
