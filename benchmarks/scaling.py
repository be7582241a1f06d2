"""Times the commands for a synthetic class of 200 and of 2,000, from Canvas's download of notebooks to the uploads.

Run: python -m benchmarks.scaling [--small 200] [--large 2000]
"""

import html
import re
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote, urlencode, urljoin

import psutil
import typer

from benchmarks.measure import Cost, measure
from benchmarks.notebooks import worked_through
from benchmarks.peers import tool
from benchmarks.term import download
from benchmarks.term.marker import desk_on
from rnnlab import sheets
from tests.support import write

RNNLAB = tool("rnnlab")
UNIT = "parameters"
ASSIGNMENT = f'title = "Homework 3"\nquestions = 2\n[exercises]\n{UNIT} = true\n'
REPEATS = 20


def main(small: int = 200, large: int = 2000, keep: Path | None = None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = write((keep or Path(scratch)).resolve(), {"assignment.toml": ASSIGNMENT})
        measure([RNNLAB, "release", "release", "--assignment", "assignment.toml", "--seed", 0], cwd=folder)
        few, many = (dict(_costs(folder / str(size), folder / "release", size)) for size in (small, large))
    print(f"| | {small:,}: wall s | CPU s | MB | {large:,}: wall s | CPU s | MB | times as long |\n|---|{'--:|' * 7}")
    for label in few:
        figures = (f"{cost.wall:.3g} | {cost.cpu:.3g} | {cost.megabytes:.0f}" for cost in (few[label], many[label]))
        print(f"| {label} | {' | '.join(figures)} | {many[label].wall / few[label].wall:.1f} |")


def _costs(folder: Path, release: Path, size: int) -> Iterator[tuple[str, Cost]]:
    def run(*arguments: object) -> Cost:
        return measure([RNNLAB, *arguments], cwd=folder)

    _write_class(folder, release, size)
    yield "`grade`", run("grade", release, "download", "--out", "marks")
    yield "`grade` again, with nothing new", run("grade", release, "download", "--out", "marks")
    for lms in ("canvas", "moodle"):
        if lms == "moodle":  # it knows the students by other numbers, which the roster gives
            (folder / "moodle-roster.csv").rename(folder / "marks/roster.csv")
        export = "export", "marks", "--to", lms, "--gradebook", f"{lms}.csv", "--out", f"to-{lms}.csv"
        yield f"`export` to {lms.title()}{', with a new roster' * (lms == 'moodle')}", run(*export)
    yield "`similar`", run("similar", "marks")
    yield from _at_the_desk(folder / "marks")


def _write_class(folder: Path, release: Path, size: int) -> None:
    """Each hands in student.ipynb with its plots. Some have a mistake. Half have an answer, which is marked."""
    people = download.students(size)
    marks = [["student", "exercise", "score", "reason"]]
    for each in people:
        module = f"# {each.name}\n{each.modules[f'{UNIT}.py']}"
        notebook = worked_through(release, {UNIT: module}, each.answers)
        write(folder / "download", {f"{each.name}_{50_000 + each.number}_student.ipynb": notebook})
        answered = (cell.replace("-", ".", 1).replace("-", "_") for cell in each.answers if cell.startswith(UNIT))
        marks += [[each.name, question, "1.5", "Say why it matters."] for question in answered]
    worksheet = [["Identifier", "Full name", "Status", "Grade", "Maximum Grade", "Grade can be changed"]]
    worksheet += [[f"Participant {each.number}", each.name, "Submitted", "", "24.00", "Yes"] for each in people]
    roster = [["student", "lms_id"], *([each.name, str(each.number)] for each in people)]
    tables = {"marks/overrides.csv": marks, "moodle.csv": worksheet, "moodle-roster.csv": roster}
    write(folder, {name: sheets.authored(rows) for name, rows in tables.items()})
    write(folder, {"canvas.csv": download.gradebook(people)})


def _at_the_desk(out: Path) -> Iterator[tuple[str, Cost]]:
    browser = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor())
    students = sorted(path.stem for path in out.glob("results/*.json"))[:REPEATS]
    started = time.perf_counter()
    with desk_on(out) as address:
        [server] = psutil.Process().children()

        def get(path: str, form: bytes | None = None) -> str:
            with browser.open(urljoin(address, path), form) as reply:
                return str(reply.read().decode())

        def mean_cost(requests: list[tuple[str, bytes | None]]) -> Cost:
            before, start = sum(server.cpu_times()[:2]), time.perf_counter()
            for path, form in requests:
                get(path, form)
            wall, cpu = time.perf_counter() - start, sum(server.cpu_times()[:2]) - before
            return Cost(wall / len(requests), cpu / len(requests), server.memory_info().rss / 2**20)

        ready = Cost(time.perf_counter() - started, sum(server.cpu_times()[:2]), server.memory_info().rss / 2**20)
        yield "the desk starts", ready
        pages = [f"students/{quote(student)}" for student in students]
        yield "the desk: the queue", mean_cost([("", None)] * REPEATS)
        yield "the desk: mistakes", mean_cost([("mistakes", None)] * REPEATS)
        yield "the desk: a student", mean_cost([(page, None) for page in pages])
        forms = [_form(get(page), f"{UNIT}.model_parameters") for page in pages]
        yield "the desk: a save, and the next page", mean_cost([("save", form) for form in forms])


def _form(page: str, item: str) -> bytes:
    """The page's form for this item, with a score typed in."""
    form = next(each for each in page.split("<form") if f"&#34;{item}&#34;" in each).partition("</form>")[0]
    fields = [(name, html.unescape(text)) for name, text in re.findall(r'name="(row|next)" value="([^"]*)"', form)]
    return urlencode([*fields, ("score", "1"), ("reason", "A comment.")]).encode()


if __name__ == "__main__":
    typer.run(main)
