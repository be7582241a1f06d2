"""How fast the marking desk answers for a large class, which is made of copies of a few graded submissions.

python -m benchmarks.desk [--students 2000] [--keep DIR]
"""

import argparse
import html
import itertools
import random
import re
import shutil
import statistics
import tempfile
import time
import urllib.request
from collections.abc import Callable
from http.cookiejar import CookieJar
from pathlib import Path
from urllib.parse import urlencode, urljoin

import psutil

from benchmarks.synthetic_class import synthetic_class
from benchmarks.term.marker import desk_on
from rnnlab import sheets
from rnnlab.desk.log import Log, Logged
from rnnlab.desk.papers import Entry
from rnnlab.grading import noted, overrides
from rnnlab.grading.folder import GradedFolder
from rnnlab.grading.publishing import Publisher
from rnnlab.grading.rules import read_rules
from rnnlab.grading.state import Origin
from tests.support import rnnlab, wait_for, write

ORIGINALS, REPEATS = 8, 9
ANSWER = r"The gradient is multiplied by $f_t$ at each step, so $\prod_t f_t$ stays near 1. " * 4


def build(folder: Path, size: int) -> None:
    """The core, with all its questions but one marked, a roster, and a resubmission that is held for one in fifty."""
    write(folder, {"core.toml": "questions = 2\ndue = 2027-02-12T23:59:00Z\n[late]\npercent_per_day = 10\n"})
    rnnlab("release", "core", "--assignment", "core.toml", "--seed", "0", cwd=folder)
    for name, modules in synthetic_class(folder / "core", ORIGINALS, 0).items():
        write(folder / "class" / name, {f"{unit}.py": text for unit, text in modules.items()})
    rnnlab("grade", "core", "class", "--out", "few", cwd=folder)
    few, outputs, rng = GradedFolder(folder / "few"), GradedFolder(folder / "marks"), random.Random(0)
    state, names = few.state(), [f"student{number:04}" for number in range(size)]
    assert state
    state.handed_in, questions = dict.fromkeys(names, Origin()), [question.id for question in state.terms.questions]
    entries = [Entry("2"), Entry("1.5", "Say why it matters."), Entry("1", "Half of the argument is missing.")]
    rows = [(name, question, rng.choice(entries)) for question in questions[1:] for name in names]
    table = [[name, question, *entry] for name, question, entry in rows]
    roster = [[name, f"u{name[7:]}", f"2027-02-12 {rng.randrange(24)}:{rng.randrange(60):02}"] for name in names]
    write(outputs.folder, {overrides.FILE: sheets.authored([overrides.COLUMNS, *table])})
    write(outputs.folder, {"roster.csv": sheets.authored([["student", "lms_id", "submitted"], *roster])})
    logged = [(name, question, Entry(), entry, "", "", False) for name, question, entry in rows]
    Log(outputs.folder).add([Logged(at, "2027-02-13", "marker", *row) for at, row in enumerate(logged, 1)])
    publisher, results = Publisher(outputs, read_rules(outputs, state)), []
    ranked = sorted(few.students(), key=lambda name: few.open(name, state).versions[0].result.score)
    for place, (name, original) in enumerate(zip(names, itertools.cycle(reversed(ranked)))):
        history = few.open(original, state)
        shutil.copytree(few.versions(original) / "1", outputs.versions(name) / "1")
        if place % 50 == 0:
            history.versions += few.open(ranked[0], state).versions
            history.student, history.upload, history.latest, history.versions[1].number = name, "2", 2, 2
            shutil.copytree(few.versions(ranked[0]) / "1", outputs.versions(name) / "2")
        history.student = name
        for version in history.versions:
            version.result.answers = dict.fromkeys(questions, f"{ANSWER} ({place})")
        results += publisher.team([history])
    publisher.whole_class(results)


class Caller:
    def __init__(self, address: str) -> None:
        self.address = address
        self._opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor(CookieJar())
        )

    def get(self, path: str, data: bytes | None = None) -> str:
        with self._opener.open(urljoin(self.address, path), data) as reply:
            return str(reply.read().decode())

    def save(self, page: str, item: str, score: str) -> Callable[[], str]:
        """The form on this page that is about this item, ready to be sent."""
        form = next(each for each in page.split("<form") if f"&#34;{item}&#34;" in each).partition("</form>")[0]
        fields = [(name, html.unescape(text)) for name, text in re.findall(r'name="(row|next)" value="([^"]*)"', form)]
        body = urlencode([*fields, ("score", score), ("reason", "A comment.")]).encode()
        return lambda: self.get("save", body)


def measure(out: Path) -> None:
    started = time.perf_counter()
    with desk_on(out) as address:
        [server] = psutil.Process().children()
        caller = Caller(address)
        memory, cpu = server.memory_info().rss / 2**20, sum(server.cpu_times()[:2])
        print(f"It starts in {time.perf_counter() - started:.1f} s ({cpu:.1f} s of CPU time), in {memory:.0f} MB.")
        print(f"{'in ms':42}{'median':>8}{'slowest':>8}{'CPU':>8}")

        def requests_cpu() -> float:
            """Without the thread that publishes, which is the last to start."""
            return sum(each.user_time + each.system_time for each in server.threads()[:-1])

        def timed(label: str, prepare: Callable[[int], Callable[[], object]], repeats: int = REPEATS) -> None:
            walls, spent = [], 0.0
            for request in map(prepare, range(repeats)):
                cpu, start = requests_cpu(), time.perf_counter()
                request()
                walls.append(time.perf_counter() - start)
                spent += requests_cpu() - cpu
            figures = statistics.median(walls), max(walls), spent / repeats
            print(f"{label:42}" + "".join(f"{1000 * each:8.0f}" for each in figures), flush=True)

        group = re.findall(r'href="([^"]*/mistakes/\w+)"', caller.get("mistakes"))[0]
        question = re.findall(r"/questions/([\w.]+)/next", caller.get("questions"))[0]
        pages = {
            "the queue": "",
            "the students": "students?page={}",
            "suggestions": "suggest?q=stu{}",
            "a student": "students/student001{}",
            "their code": "students/student001{}/code?file=cells.py",
            "two versions": "students/student0{}00/code?version=1&against=2",
            "the mistakes": "mistakes",
            "the largest group": group,
            "the questions": "questions",
            "a question": f"questions/{question}",
            "an answer": f"questions/{question}/next?after={{}}",
            "the log": "log",
        }
        for label, path in pages.items():
            timed(label, lambda at, path=path: lambda: caller.get(path.format(at)))  # type: ignore[misc]
        print("To save and show the next page, while earlier saves are being published:")

        def an_answer(_: int) -> Callable[[], object]:
            time.sleep(0.5)
            return caller.save(caller.get(f"questions/{question}/next"), question, "1.5")

        def of_student(item: str, score: str) -> Callable[[int], Callable[[], object]]:
            return lambda at: caller.save(caller.get(f"students/student002{at}"), item, score)

        timed("an answer", an_answer)
        timed("a regrade", of_student("cells.sigmoid", "1"))
        timed("an extension", of_student("due", "2027-02-20"))
        wait_for(lambda: not (out / noted.FILE).exists(), 600)
        page = caller.get(group)
        name, size = re.findall(r"<code>([\w.]+)</code></h1>", page)[0], page.count('name="row"')
        timed(f"the largest group, of {size}", lambda at: caller.save(caller.get(group), name, f"0.{at}"), 3)
        started = time.perf_counter()
        wait_for(lambda: not (out / noted.FILE).exists(), 600)
        print(f"Its pages, grades.csv and the report follow within {time.perf_counter() - started:.0f} s.")

        def after_anothers(at: int) -> Callable[[], object]:
            wait_for(lambda: not (out / noted.FILE).exists(), 600)
            with (out / overrides.FILE).open("a") as file:
                file.write(f"student003{at},bonus,1,Typed into the file.\n")
            return lambda: caller.get("")

        timed("the queue, after an edit of overrides.csv", after_anothers, 3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=2000, choices=range(1000, 10_001), metavar="1000..10000")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="Build the class here, or use the one that is there.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        if not (folder / "marks").exists():
            build(folder, options.students)
        copy = shutil.copytree(folder / "marks", Path(scratch) / "measured", copy_function=shutil.copy2)
        measure(copy)


if __name__ == "__main__":
    main()
