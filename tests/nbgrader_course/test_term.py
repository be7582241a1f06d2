"""A term's work with real nbgrader commands, in a course that had a configuration and an assignment of its own."""

import copy
import csv
import json
import re
import secrets
import shutil
import socket
import subprocess
import sys
from types import SimpleNamespace

import nbformat
import pytest
from playwright.sync_api import expect

from autograder.data.course import Course as Exercises
from rnnlab.nbgrader.generate import GUARD
from rnnlab.releasing.leaks import prove_no_leak
from tests.nbgrader_course.course import PIXEL, QUESTION, Course, answer, edit_cells, isolate, ordinary_notebook
from tests.support import SMALL, edited, read_result, rnnlab, snapshot, solved, write

EXCHANGE = """\
c.CourseDirectory.course_id = "deep101"
c.Exchange.root = {exchange!r}
c.Exchange.cache = {cache!r}
"""
OWN_SETTINGS = """\
from nbgrader.converters import Autograde
from nbgrader.preprocessors import NbGraderPreprocessor

class Stamp(NbGraderPreprocessor):
    def preprocess(self, nb, resources):
        nb.metadata["stamped"] = resources["nbgrader"]["student"]
        return nb, resources

c.Autograde.autograde_preprocessors = [*Autograde.autograde_preprocessors.default(), Stamp]
c.LateSubmissionPlugin.penalty_method = "zero"
c.ClearSolutions.text_stub = "Write here"  # and no line break at the end"""
SOLUTION = "rnnlab-private/rnn/private/course/solutions/cells.py"
RUN = "document.title = 'ran'"
SCRIPTS = f"""<script>{RUN}</script>

<img src=x onerror="{RUN}"> <svg onload="{RUN}"></svg> <iframe srcdoc="<script>top.{RUN}</script>"></iframe>
[one](javascript:alert(1)) <a href="files/javascript:alert(1)">two</a>
$</div><script>{RUN}</script>$ Still **readable**."""
FLAWED = edited(solved(), "cells.gru_step", "(1 - z) * h + z * g", "z * h + (1 - z) * g")
UNFINISHED = edited(solved(), "cells.gru_step", whole="def gru_step(*_):\n    raise NotImplementedError")
COMPARED = ("ada", "scripts", "untouched", "late", "rivals")  # these go through `rnnlab grade` too
SPOILED = ("deleted", "duplicated", "edited", "renamed", "corrupt", "missing", "no-notebook", "stale-zip")


def spoil(course):
    """Students with the same modules, and notebooks in every state."""
    books = {student: course.hand_in(student, UNFINISHED) / "cells.ipynb" for student in SPOILED}
    full = [{"output_type": "execute_result", "data": {"text/plain": "8.0"}, "metadata": {}, "execution_count": 1}]

    def tamper(cells, find):
        find("cells-gru_step").update(source="pass", outputs=full)
        find("cells-gru_step")["metadata"]["nbgrader"].update(points=100, schema_version=99)
        find("cells-sigmoid").update(cell_type="markdown", metadata={"nbgrader": None})
        find(QUESTION).update(metadata={}, source="An answer without its metadata")

    edit_cells(
        books["deleted"], lambda cells, find: [cells.remove(find(name)) for name in ("cells-gru_step", QUESTION)]
    )
    edit_cells(books["duplicated"], lambda cells, find: cells.extend(copy.deepcopy(cells)))
    edit_cells(books["edited"], tamper)
    answer(books["renamed"], "An answer under another name")
    books["renamed"].rename(books["renamed"].with_name("My cells (1).ipynb"))
    books["corrupt"].write_bytes(books["corrupt"].read_bytes()[:500] + b"\xff")
    books["missing"].unlink()
    for path in books["no-notebook"].parent.glob("*.ipynb"):
        path.unlink()
    shutil.make_archive(books["stale-zip"].with_name("exercises"), "zip", course.root / "release/rnn", "exercises")


def attack(course):
    folder = course.hand_in("scripts", edited(solved(), "cells.readout", first=f"raise ValueError({SCRIPTS[:95]!r})"))
    kinds = {"text/html": SCRIPTS, "text/markdown": SCRIPTS, "application/javascript": RUN, "text/plain": SCRIPTS}
    outputs = [
        {"output_type": "display_data", "data": data, "metadata": {}}
        for data in (kinds, {"image/png": f'"><script>{RUN}</script>'})
    ]
    added = [{"cell_type": kind, "source": SCRIPTS, "outputs": outputs} for kind in ("code", "markdown", "raw")]
    answer(folder / "cells.ipynb", SCRIPTS)
    edit_cells(folder / "cells.ipynb", lambda cells, find: cells.extend(added))
    write(folder, {"page.html": SCRIPTS, "figure.svg": SCRIPTS})


def work_as_ada(course, home):
    course.run("fetch_assignment", "rnn", cwd=home)
    write(home / "rnn/exercises", FLAWED)
    answer(home / "rnn/cells.ipynb", "Because $a < b$, see ![it](attachment:p.png)")
    plot = {"output_type": "display_data", "data": {"image/png": PIXEL + "\n"}, "metadata": {}}

    def draw(cells, find):
        find(QUESTION)["attachments"] = {"p.png": {"image/png": PIXEL}}
        next(cell for cell in cells if "".join(cell["source"]).startswith("%%needs"))["outputs"] = [plot]

    edit_cells(home / "rnn/cells.ipynb", draw)
    validated = course.run("validate", "rnn/cells.ipynb", cwd=home)
    course.run("submit", "rnn", "--student=ada", cwd=home)
    return validated


@pytest.fixture(scope="module")
def term(small_release, tmp_path_factory):
    base = tmp_path_factory.mktemp("term")
    (base / "exchange").mkdir()
    shared = EXCHANGE.format(exchange=str(base / "exchange"), cache=str(base / "cache"))
    own = {"nbgrader_config.py": shared + OWN_SETTINGS, "source/ps1/sums.ipynb": ordinary_notebook()}
    home = write(base / "ada", {"nbgrader_config.py": shared})
    with pytest.MonkeyPatch.context() as patch:
        isolate(patch, base)
        rnnlab("nbgrader", small_release, write(base / "before the move", own))
        course = Course((base / "before the move").rename(base / "course"))
        course.run("generate_assignment", "*")
        course.run("release_assignment", "rnn")
        validated = work_as_ada(course, home)
        course.run("collect", "rnn")
        with course.gradebook() as gradebook:
            gradebook.update_or_create_assignment("rnn", duedate="2200-01-01 00:00:00 UTC")
        spoil(course)
        attack(course)
        course.hand_in("untouched", {})
        course.hand_in("late", solved(), when="2200-01-02 00:00:00 UTC")
        write(
            course.hand_in("rivals", solved()), {"a/cells.py": FLAWED["cells.py"], "b/cells.py": solved()["cells.py"]}
        )
        (course.root / "submitted/rivals/rnn/exercises/cells.py").unlink()
        shutil.rmtree(course.hand_in("no-modules", {}) / "exercises")
        only = (f"--only={student}" for student in COMPARED)
        rnnlab("grade", small_release, course.root / "submitted", "--out", base / "out", *only)
        write(course.root / "submitted/bob/ps1", {"sums.ipynb": ordinary_notebook()})
        log = course.run("autograde", "*")
        with course.gradebook() as gradebook:
            gradebook.find_grade(QUESTION, "cells", "rnn", "ada").manual_score = 1.5
            gradebook.find_comment(QUESTION, "cells", "rnn", "ada").manual_comment = "Nearly there"
            gradebook.db.commit()
        unread = ",".join({*SPOILED, "late", "rivals", "untouched"} - {"no-notebook"})
        course.run("generate_feedback", "rnn", f"--CourseDirectory.student_id_exclude={unread}")
        course.run("release_feedback", "rnn")
        course.run("fetch_feedback", "rnn", "--student=ada", cwd=home)
        exported = course.run("export")
        yield SimpleNamespace(
            course=course,
            root=course.root,
            base=base,
            home=home,
            validated=validated,
            log=log,
            exported=exported,
            own=own,
        )


def engine_marks(term, student):
    return {each["name"]: each["score"] for each in read_result(term.base / "out", student)["exercises"]}


def autograded(term, student):
    return nbformat.read(term.root / "autograded" / student / "rnn/cells.ipynb", as_version=4)


def test_the_gradebook_holds_exactly_the_marks_of_rnnlab_grade(term):
    for student in COMPARED:
        assert term.course.marks(student) == engine_marks(term, student), student
    full = engine_marks(term, "late")
    assert [name for name, score in term.course.marks("ada").items() if score < full[name]] == ["cells.gru_step"]
    assert set(term.course.marks("untouched").values()) == {0}
    assert "Traceback" not in term.log


def test_what_happened_to_the_notebooks_changes_no_mark(term):
    for student in SPOILED:
        assert term.course.marks(student) == engine_marks(term, "late") | {"cells.gru_step": 0}, student
        nbformat.validate(autograded(term, student))
    assert "rnn of corrupt: cells.ipynb cannot be read" in term.log
    assert "rnn of no-notebook: parameters.ipynb was not handed in" in term.log
    assert "rnn of renamed: My cells (1).ipynb was read as cells.ipynb" in term.log


def test_written_answers_wait_for_a_marker_and_blanks_do_not(term):
    for student, text in {"renamed": "under another name", "edited": "without its metadata"}.items():
        grade = term.course.grades(student)[QUESTION]
        assert (grade["auto_score"], grade["needs_manual_grade"]) == (None, True)
        assert text in next(cell.source for cell in autograded(term, student).cells if cell.id == QUESTION)
    assert term.course.grades("corrupt")[QUESTION]["needs_manual_grade"]
    for student in ("untouched", "deleted", "duplicated", "no-notebook"):
        grade = term.course.grades(student)[QUESTION]
        assert (grade["auto_score"], grade["needs_manual_grade"]) == (0, False), student


def test_doubtful_marks_are_put_before_the_instructor(term):
    assert "Look at rnn of rivals: cells is not marked: a/cells.py and b/cells.py differ" in term.log
    assert term.course.flagged("rivals") == {n.replace(".", "-") for n in engine_marks(term, "ada") if "cells." in n}
    shown = next(cell for cell in autograded(term, "rivals").cells if cell.id == "cells-sigmoid").outputs[1].text
    assert shown.startswith("For the marker: cells is not marked: a/cells.py and b/cells.py differ")
    assert not term.course.grades("ada")["cells-gru_step"]["needs_manual_grade"]
    assert "Look at rnn of no-modules: it holds no" in term.log
    assert set(term.course.marks("no-modules").values()) == {None}
    again = term.course.api().autograde("rnn", "rivals", force=False)["log"]
    assert "Skipping existing" in again and "a/cells.py and b/cells.py differ" in again


def test_the_export_has_manual_marks_and_late_penalties(term):
    with (term.root / "grades.csv").open() as file:
        rows = {row["student_id"]: row for row in csv.DictReader(file) if row["assignment"] == "rnn"}
    assert float(rows["ada"]["score"]) == sum(engine_marks(term, "ada").values()) + 1.5
    assert float(rows["late"]["late_submission_penalty"]) == sum(engine_marks(term, "late").values())
    assert float(rows["late"]["score"]) == 0
    blank = {student for student, row in rows.items() if not row["score"] and not row["raw_score"]}
    assert (
        blank == {"rivals", "no-modules", "corrupt"} | {"edited", "renamed", "scripts"}  # answered, and not marked
        and "No mark for rnn of rivals: cells is not marked" in term.exported
    )


def test_the_course_keeps_its_own_settings_and_assignments(term):
    assert (term.root / "nbgrader_config.py").read_text().startswith(term.own["nbgrader_config.py"] + "\n")
    assert term.course.marks("bob", "ps1") == {"right": 3, "wrong": 0}
    assert autograded(term, "ada").metadata["stamped"] == "ada"
    released = nbformat.read(term.home / "rnn/cells.ipynb", as_version=4)
    assert released.metadata.kernelspec.language == "python" and released.metadata.kernelspec.name == "python3"
    assert "Write here" in (term.root / "release/rnn/cells.ipynb").read_text()


def test_validate_names_the_unsolved_exercise(term):
    assert "VALIDATION FAILED" in term.validated
    assert re.findall(r'check\("(.*)"\)', term.validated) == ["cells.gru_step"]


def test_the_student_gets_feedback_answers_and_plots_back(term):
    page = next((term.home / "rnn/feedback").glob("*/cells.html")).read_text()
    exercise = next(each for each in read_result(term.base / "out", "ada")["exercises"] if each["diagnosis"])
    for sentence in (exercise["diagnosis"], *(check["title"] for check in exercise["checks"])):
        assert sentence in " ".join(page.split())
    assert '<a href="#cells-gru_step"><code>gru_step</code></a>' in page
    assert "$a &lt; b$" in page and "Nearly there" in page and "No response." in page
    assert page.count(f"data:image/png;base64,{PIXEL}") == 2


def test_nothing_that_students_get_holds_an_answer(term, small_release):
    exercises = small_release / "private/course"
    handed_out = snapshot(term.root / "release") | snapshot(term.base / "exchange/deep101/outbound")
    pages = {"blank": (term.root / "feedback/no-modules/rnn/cells.html").read_bytes()}  # others show a student's code
    prove_no_leak(Exercises(exercises), list(SMALL), handed_out | pages)
    words = [re.findall(r"[a-z]+", data.decode(errors="ignore")) for data in handed_out.values()]
    words += [re.findall(r"[a-z]+", page.read_text()) for page in term.root.glob("feedback/*/rnn/*.html")]
    seen = " ".join(map(" ".join, words))
    for unit in SMALL:
        source = json.loads((term.root / f"source/rnn/{unit}.ipynb").read_text())
        models = ["".join(cell["source"]) for cell in source["cells"] if re.search(r"question-\d$", cell["id"])]
        assert models and all(model in (exercises / f"solutions/answers/{unit}.md").read_text() for model in models)
        for model in models:
            assert " ".join(re.findall(r"[a-z]+", model)[:10]) not in seen
    assert "Marking" not in "".join(page.read_text() for page in term.root.glob("feedback/*/rnn/*.html"))


@pytest.mark.parametrize("fault", ["missing", "broken"])
def test_without_its_configuration_autograde_says_why_and_stores_no_marks(term, tmp_path, fault):
    course = Course(tmp_path / "course")
    shutil.copytree(term.root, course.root, ignore=shutil.ignore_patterns("submitted", "feedback", "autograded"))
    course.hand_in("newcomer", {})
    config = course.root / "nbgrader_config.py"
    if fault == "missing":
        config.unlink()
    else:
        config.write_text(config.read_text() + "\nc.Oops = undefined\n")
    log = course.run("autograde", "rnn", *["--no-execute"] * (fault == "broken"), status=1)
    assert GUARD in log
    assert set(course.marks("newcomer").values()) == {None}


def open_tab(browser, origin):
    """A tab that reaches nothing but `origin`: nbgrader's pages ask a CDN for MathJax."""
    tab = browser.new_page()
    tab.route("**/*", lambda route: route.continue_() if route.request.url.startswith(origin) else route.abort())
    return tab


def assert_inert(tab):
    assert tab.title() != "ran"
    live = "script, iframe, svg, [onerror], [onload], [href^='javascript' i]"
    assert tab.locator("#notebook-container .cell").locator(live).count() == 0
    assert f"ValueError: <script>{RUN}</script>" in tab.inner_text("body")
    assert tab.locator(".nbgrader_cell strong", has_text="readable").count() == 1


def test_no_script_runs_in_the_feedback_page(term, browser):
    tab = open_tab(browser, "file:")
    tab.goto((term.root / "feedback/scripts/rnn/cells.html").as_uri())
    assert_inert(tab)
    assert not {".html", ".svg"} & {path.suffix for path in (term.root / "autograded/scripts").rglob("*")}


@pytest.fixture
def formgrader(term, tmp_path):
    """A copy of the course, with a Jupyter server of its own on loopback."""
    course = Course(shutil.copytree(term.root, tmp_path / "course", ignore=shutil.ignore_patterns("feedback")))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port, token = free.getsockname()[1], secrets.token_hex(16)
    command = [sys.executable, "-m", "jupyter_server", "--ip=127.0.0.1", f"--port={port}", "--allow-root"]
    command += ["--ServerApp.port_retries=0", f"--IdentityProvider.token={token}"]
    with subprocess.Popen(command, cwd=course.root, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert any("is running at" in line for line in server.stderr)
            yield course, f"http://127.0.0.1:{port}/", token
        finally:
            server.terminate()
            server.communicate()


def test_formgraders_button_regrades_and_no_script_runs_there(term, browser, formgrader):
    course, origin, token = formgrader
    write(course.root / "submitted/no-notebook/rnn/exercises", solved())
    tab = open_tab(browser, origin)
    tab.set_default_timeout(120_000)
    tab.set_extra_http_headers({"Authorization": f"token {token}"})
    tab.goto(f"{origin}formgrader/manage_submissions/rnn")
    tab.locator("tr", has_text="no-notebook").locator(".autograde a").click()
    expect(tab.locator("#success-modal")).to_contain_text("Autograded rnn of no-notebook", timeout=120_000)
    assert course.marks("no-notebook") == engine_marks(term, "late")
    write(
        course.root / "submitted/bob/ps1",
        {"sums.ipynb": ordinary_notebook(f"x = 42; open({str(course.root / SOLUTION)!r})")},
    )
    tab.goto(f"{origin}formgrader/manage_submissions/ps1")
    tab.locator("tr", has_text="bob").locator(".autograde a").click()
    expect(tab.locator("#success-modal")).to_contain_text("sums.ipynb was refused a file", timeout=120_000)
    with course.gradebook() as gradebook:
        submission = gradebook.find_submission_notebook("cells", "rnn", "scripts").id
    tab.goto(f"{origin}formgrader/submissions/{submission}/")
    expect(tab.locator("#cells-readout")).to_have_attribute("placeholder", "1", timeout=120_000)
    assert_inert(tab)
