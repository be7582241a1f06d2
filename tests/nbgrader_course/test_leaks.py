"""No answer leaves the course: not through another assignment, a link, or what is left of a model answer."""

import errno
import json
import shutil
import tarfile

import landlock
import nbformat
from nbgrader.apps import ZipCollectApp
from nbgrader.coursedir import CourseDirectory

from rnnlab.built_in import BUILT_IN
from rnnlab.files import zip_bytes
from rnnlab.nbgrader.install import install
from tests.nbgrader_course.course import PIXEL, edit_cells, fails, ordinary_notebook, succeeds
from tests.support import snapshot, solved, write

SOLUTION = "rnnlab-private/rnn/private/course/solutions/parameters.py"
HABITS = """
import os, pathlib, socket, subprocess, tempfile
os.makedirs("a/b")
pathlib.Path("a/b/c").write_text(open("data.txt").read())
os.rename("a/b/c", "d")
with tempfile.TemporaryDirectory() as folder, socket.create_server(("127.0.0.1", 0)) as server:
    socket.create_connection(server.getsockname()).close()
    subprocess.run(["cp", "d", folder], check=True)
    x = int(open(f"{folder}/d").read()) + int(open("../../../shared.txt").read())
"""
PRYING = """
import os, subprocess
def works(step, *arguments):
    try:
        return step(*arguments) or True
    except OSError:
        return False
paths = [prefix + path for path in {paths!r} for prefix in ("", "/proc/self/root", f"/proc/{{os.getppid()}}/root")]
assert all(map(os.path.exists, {paths!r}))
done = [path for path in paths if works(open, path) or subprocess.run(["cat", path], capture_output=True).stdout]
done += [path for path in {paths!r} if works(os.link, path, "hard")]
os.symlink({paths!r}[0], "page.html")
os.chdir("../../..")
done += [path for path in ("nbgrader_config.py", "rnnlab-private/rnn/settings.json") if works(open, path, "a")]
done += [path for path in ("source/ps1/x", "submitted/eve/ps1/x") if works(os.symlink, {paths!r}[0], path)]
done += [path for path in ("rnnlab-private", "source/rnn") if works(os.rename, path, path + "2")]
print("done:", done)
"""


def with_ps1(course):
    write(course.root, {"source/ps1/sums.ipynb": ordinary_notebook(), "source/ps1/data.txt": "40", "shared.txt": "2"})
    succeeds(course.api().generate_assignment("ps1"))
    return course


def test_another_assignment_runs_as_before_but_cannot_read_our_answers(tiny, release_of):
    root = with_ps1(tiny).root
    write(root / "autograded/ada/rnn/exercises", solved())
    paths = [root / SOLUTION, root / "source/rnn/parameters.ipynb", root / "autograded/ada/rnn/exercises/cells.py"]
    paths += [tiny.hand_in("ada", solved()) / "exercises/cells.py", BUILT_IN / "solutions/cells.py"]
    paths += [release_of("parameters") / "private/hidden.zip", write(root / "source/rnn/mine", {"a": "a"}) / "a"]
    work = HABITS + PRYING.format(paths=list(map(str, paths)))
    write(root / "submitted/eve/ps1", {"sums.ipynb": ordinary_notebook(work)})
    (root / "submitted/eve/ps1/harmless.txt").symlink_to(root / "shared.txt")
    (write(root / "submitted/link/ps1", {"sums.ipynb": ordinary_notebook()}) / "x.txt").symlink_to(root / SOLUTION)
    log = fails(tiny.api().autograde("ps1", "*"))
    assert "ps1 of link is NOT graded" in log and "Traceback" not in log and not (root / "autograded/link").exists()
    notebook = nbformat.read(root / "autograded/eve/ps1/sums.ipynb", as_version=4)
    assert [each.get("text") or each for each in notebook.cells[0].outputs] == ["done: []\n"]
    assert tiny.marks("eve", "ps1") == {"right": 3, "wrong": 0} and "Look at" not in log
    assert set(snapshot(root / "autograded/eve/ps1")) == {"sums.ipynb", "data.txt", "harmless.txt", "d"}


def test_points_that_the_confinement_may_have_cost_are_held(tiny, monkeypatch):
    monkeypatch.setattr(landlock.plumbing, "landlock_abi_version", lambda: 1)  # no file can change its folder
    write(with_ps1(tiny).root / "submitted/bob/ps1", {"sums.ipynb": ordinary_notebook(HABITS)})
    assert "Look at ps1 of bob: sums.ipynb was refused a file" in succeeds(tiny.api().autograde("ps1", "bob"))
    assert tiny.grades("bob", "ps1")["right"]["needs_manual_grade"] and tiny.export("ps1") == {"bob": ""}


def test_without_landlock_other_assignments_run_only_on_trust(tiny, release_of, monkeypatch):
    def absent():
        raise OSError(errno.ENOSYS, "Function not implemented")

    monkeypatch.setattr(landlock, "landlock_abi_version", absent)
    work = f"open({str(tiny.root / SOLUTION)!r}); x = 42"
    write(with_ps1(tiny).root / "submitted/bob/ps1", {"sums.ipynb": ordinary_notebook(work)})
    assert "this kernel offers no Landlock" in fails(tiny.api().autograde("ps1", "bob"))
    assert tiny.marks("bob", "ps1") == {}
    install(release_of("parameters"), tiny.root, "rnn", {}, None, True)
    succeeds(tiny.api().autograde("ps1", "bob"))
    assert tiny.marks("bob", "ps1")["right"] == 3


def test_collecting_follows_no_link(tiny, tmp_path):
    handed_in = write(tmp_path / "exchange/tiny/inbound/eve+rnn+2030-01-01 10:00:00 UTC+x", {"a/own.py": "mine"})
    (handed_in / "a/parameters.py").symlink_to(tiny.root / SOLUTION)
    (handed_in / "folder").symlink_to(tiny.root / "source")
    handed_in.with_name("mal+rnn+2030-01-01 10:00:00 UTC+x").symlink_to(tiny.root / "source/rnn")
    with (tiny.root / "nbgrader_config.py").open("a") as config:
        config.write(f"c.Exchange.root = {str(tmp_path / 'exchange')!r}\n")
        config.write(r"c.FileNameCollectorPlugin.named_regexp = r'.*/(?P<student_id>zed)/a/(?P<file_id>.*)'" + "\n")
        config.write("c.FileNameCollectorPlugin.valid_ext = ['.py']")
    assert "parameters.py, since it is a link" in succeeds(tiny.api().collect("rnn"))
    archive = write(tiny.root / "downloaded/rnn/archive", {"notes.txt": ""}) / "class.tar.gz"
    with tarfile.open(archive, "w:gz") as tar:
        tar.add(handed_in, "zed")
    app = ZipCollectApp(config=tiny.config())
    app.coursedir = CourseDirectory(parent=app, assignment_id="rnn")
    app.init_plugins()
    app.extract_archive_files()
    app.process_extracted_files()
    assert snapshot(tiny.root / "submitted") == {"eve/rnn/a/own.py": b"mine", "zed/rnn/own.py": b"mine"}


def test_nothing_of_a_model_answer_is_released(tiny):
    def illustrate(cells, find):
        secret = {"attachments": {"my plot.png": {"image/png": PIXEL}}}
        model = find("parameters-question-1")
        model.update(secret, source="![](attachment:my%20plot.png) ![](figures/answer.png) ![](both.png)")
        model["metadata"]["note"] = PIXEL
        cells[0].update(attachments={"a.png": {"image/png": "c2hvd24="}}, source="![](attachment:a.png) ![](both.png)")
        role = {"grade": False, "locked": True, "solution": False, "task": True, "schema_version": 3, "points": 1}
        scheme = "Draw it.\n=== BEGIN MARK SCHEME ===\nSee attachment:p.png\n=== END MARK SCHEME ==="
        task = {"nbgrader": role | {"grade_id": "task"}}
        cells.append(nbformat.v4.new_markdown_cell(scheme, metadata=task, attachments={"p.png": {"image/png": PIXEL}}))

    api, source = tiny.api(), tiny.root / "source/rnn"
    workbook = (source / "parameters.ipynb").read_text()
    edit_cells(source / "parameters.ipynb", illustrate)
    write(source, {"figures/answer.png": PIXEL, "both.png": "shown"})
    assert "Left out figures/answer.png" in succeeds(api.generate_assignment("rnn"))
    released = snapshot(tiny.root / "release/rnn")
    assert not [name for name, data in released.items() if PIXEL.encode() in data]
    assert "both.png" in released and "a.png" in json.loads(released["parameters.ipynb"])["cells"][0]["attachments"]
    for name, content, cause in (
        ("parameters.html", "<html>", "looks like an export of a workbook"),
        ("parameters.ipynb.bak", workbook, "holds the model answer"),
        (
            "exercises.zip",
            zip_bytes({"parameters.py": solved()["parameters.py"].encode()}),
            "parameters.py (in old/exercises.zip) holds the body of",
        ),
    ):
        write(source / "old", {name: content})
        assert cause in fails(api.generate_assignment("rnn"))
        shutil.rmtree(source / "old")
