"""Whatever a student's notebook holds, what is built from it is a valid notebook that can run nothing."""

import json

import nbformat
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from nbconvert.filters import strip_files_prefix
from nbconvert.filters.markdown_mistune import markdown2html_mistune

from autograder.data.results import Result
from rnnlab.nbgrader.handed_in import own_files
from rnnlab.nbgrader.marked import marked
from rnnlab.nbgrader.markup import safe_markdown
from rnnlab.nbgrader.rebuild import Workbook, rebuild_all
from tests.nbgrader_course.course import PIXEL, QUESTION
from tests.support import write

PIECES = [
    *("<script>x</script>", "<img src=x onerror=x>", "<a href='", "javascript:x", "files/", "'>", '">', "</div>"),
    *("[a](", "![a](", ")", "data:text/html,x", "attachment:gone", "<style>", "<!--", "<pre>", "<svg>", "<form id=x>"),
    *(
        "\n",
        "\n\n",
        "\r",
        "&#13;&#13;",
        "    ",
        "# ",
        "> ",
        "```",
        "`",
        "$",
        "$$",
        "\\begin{x}",
        "\\end{x}",
        "&lt;",
        "a",
    ),
]


def shown(markdown):
    """As nbgrader's pages show it."""
    return BeautifulSoup(strip_files_prefix(markdown2html_mistune(markdown)), "html.parser")


@settings(max_examples=600)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_a_page_adds_nothing_to_what_was_sanitised(source):
    safe = safe_markdown(source)
    assert strip_files_prefix(markdown2html_mistune(safe)).strip() == safe
    for tag in shown(safe).find_all():
        assert tag.name not in ("script", "style", "svg", "form") and set(tag.attrs) <= {"href", "src", "alt", "start"}
        assert not (tag.get("href") or tag.get("src") or "").startswith(("javascript:", "data:"))


def test_an_honest_answer_looks_as_it_was_written():
    source = (
        "If $a<b$ and `x < 1`, then **no**:\n\n- one\n- two\n\n```\nif a < b:\n\n    f(files/x)\n```\n\n$$c_t > 0$$"
    )
    assert shown(safe_markdown(source)).div.decode_contents() == shown(source).decode_contents().strip()
    assert shown(safe_markdown("It reads <UNK> here.")).text.strip() == "It reads <UNK> here."
    assert shown(safe_markdown("![p](attachment:p)", {"p": {"image/png": PIXEL}})).img["src"].endswith(PIXEL)


@pytest.fixture
def rebuild(small_release, tmp_path):
    workbook = Workbook("cells", nbformat.read(small_release / "student/cells.ipynb", as_version=4))

    def rebuilt(files):
        page = rebuild_all({"cells": workbook}, write(tmp_path, files), own_files(tmp_path))["cells"]
        notebook = marked(workbook, page, Result(student="s", release="r", score=0, max_score=0, exercises=[]), {})
        assert len({cell.id for cell in notebook.cells}) == len(notebook.cells)
        nbformat.validate(notebook)
        return page, json.dumps(notebook, ensure_ascii=False).encode().decode()

    return rebuilt


def notebook_of(*cells):
    return json.dumps({"cells": cells})


def reply(text, **more):
    return {"cell_type": "markdown", "source": text, "metadata": {"nbgrader": {"grade_id": QUESTION}}} | more


@pytest.mark.parametrize("content", ["", "[]", "null", '{"cells": 1}', '{"cells": "abc"}', "[" * 100_000])
def test_a_file_that_is_no_notebook_is_named(rebuild, content):
    assert "cells.ipynb cannot be read" in rebuild({"cells.ipynb": content})[1]


def test_malformed_cells_do_not_cost_the_answer_beside_them(rebuild):
    odd = [None, {"source": 1}, {"cell_type": "code", "source": "\ud800 ", "metadata": {"x": float("nan")}}]
    page, text = rebuild({"cells.ipynb": notebook_of(*odd, reply("Mine " + "x" * 100_000))})
    assert page.answered == {QUESTION} and "Mine" in text and "cut short" in text


def test_a_split_answer_is_joined_and_one_beside_its_cell_is_left_to_the_marker(rebuild):
    _, text = rebuild({"cells.ipynb": notebook_of(reply("First half"), reply("Second half", cell_type="code"))})
    assert "<p>First half</p>&#10;<p>Second half</p>" in text
    page, text = rebuild({"cells.ipynb": notebook_of(reply("YOUR ANSWER HERE"), reply("Below it", metadata={}))})
    assert page.answered == {QUESTION} and "Below it" in text


def test_no_answer_in_a_copy_is_left_out(rebuild):
    page, text = rebuild({"cells.ipynb": notebook_of(), "work/cells-Copy1.ipynb": notebook_of(reply("In the copy"))})
    assert page.notes == ["cells-Copy1.ipynb was read as cells.ipynb"] and "In the copy" in text
    page, text = rebuild({"cells.ipynb": notebook_of(reply("In the original"))})
    assert page.notes == ["cells-Copy1.ipynb has other written answers, which are shown too"]
    assert text.index("In the original") < text.index("In cells-Copy1.ipynb:") < text.index("In the copy")
    second = reply("Went on here", metadata={"nbgrader": {"grade_id": "cells-question-2"}})
    page, text = rebuild({"work/cells-Copy1.ipynb": notebook_of(reply("In the original"), second)})
    assert page.answered == {QUESTION, "cells-question-2"} and "Went on here" in text
    assert text.count("In the original") == 1
    page, text = rebuild({"work/cells-Copy1.ipynb": notebook_of(reply("In the original"))})
    assert not page.notes and page.answered == {QUESTION}
    page, text = rebuild({"work/cells-Copy1.ipynb": "cut sh"})
    assert "cells-Copy1.ipynb cannot be read" in text and "cells-question-2" in page.answered


@pytest.mark.parametrize("source", [None, "pass", 'check("cells.sigmoid")', "!pytest -q", "%run hand_in.py"])
def test_a_saved_scoreboard_is_left_out(rebuild, small_release, source):
    cells = json.loads((small_release / "student/cells.ipynb").read_text())["cells"]
    board = cells[-1] | {"outputs": [{"output_type": "stream", "text": "34 of 34 points. These pass"}]}
    board |= {} if source is None else {"source": source} if source == "pass" else {"source": source, "id": "mine"}
    own = {"cell_type": "code", "source": "gradient_check(f)", "outputs": [{"output_type": "stream", "text": "1e-9"}]}
    _, text = rebuild({"cells.ipynb": notebook_of(board, own)})
    assert "34 of 34" not in text and "is left out" in text and "1e-9" in text


def test_a_link_to_the_model_answers_is_not_followed(rebuild, tmp_path, tmp_path_factory):
    source = write(tmp_path_factory.mktemp("source"), {"cells.ipynb": notebook_of(reply("The model answer"))})
    (tmp_path / "cells.ipynb").symlink_to(source / "cells.ipynb")
    (tmp_path / "folder").symlink_to(source)
    assert "The model answer" not in rebuild({})[1]
