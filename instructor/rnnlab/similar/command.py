"""`rnnlab similar`: reads a graded folder, and writes the table of pairs and their page."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

from autograder.errors import Unusable
from autograder.judge import Result
from rnnlab import sheets
from rnnlab.files import read_tree, write_file
from rnnlab.grading.folder import GradedFolder
from rnnlab.grading.roster import read_roster
from rnnlab.grading.state import State
from rnnlab.grading.versions import graded_code
from rnnlab.grading.work import fingerprint
from rnnlab.pages.mistakes import impersonal
from rnnlab.pages.text import counted
from rnnlab.similar.page import PairEvidence, evidence_of, evidence_page
from rnnlab.similar.pairs import find_pairs
from rnnlab.similar.traits import Clue, ComparedWork, TraitReader, mistake
from rnnlab.terminal import say, track

TABLE, PAGE = "similar.csv", "similar.html"
MOST_BYTES = 300_000  # of each file

_COLUMNS = ("student", "other", "strength", "functions", "phrases", "mistakes", "circle", "where")
_MOST_PRINTED = 10


def compare_class(folder: Path, threshold: int | None) -> None:
    outputs = GradedFolder(folder)
    outputs.require_finished(state := outputs.required_state())
    if not (stubs := read_tree(folder / "handed-out", "*.py")):
        raise Unusable(
            f"{folder} does not hold the stubs and the students' code yet. Run `rnnlab grade` into it again."
        )
    notes: list[str] = []
    works = list(_read_class(outputs, state, TraitReader({name: _text(data) for name, data in stubs.items()}), notes))
    findings = find_pairs(works, threshold)
    evidence = evidence_of(findings)
    table = sheets.authored([_COLUMNS, *map(_row, evidence)]).encode()
    page = evidence_page(evidence, findings, len(works), state.terms.heading, notes)
    _keep_if_edited(folder)
    write_file(folder / PAGE, page.encode() + _seal(table))
    write_file(folder / TABLE, table)
    for note in notes:
        say(note, "yellow")
    pairs = f"{counted(len(evidence), 'pair')} of strength {findings.threshold} or more"
    say(f"Compared {counted(len(works), 'submission')}: {pairs}.")
    for each in evidence[:_MOST_PRINTED]:
        say(f"  {each.strength:4}  {' and '.join(each.students)}: {each.summary}")
    if evidence:
        say("This is evidence for you to judge, and no proof. No mark has changed, and no student sees it.")
    say(f"Evidence  {folder / PAGE}\nPairs     {folder / TABLE}")


def _read_class(outputs: GradedFolder, state: State, reader: TraitReader, notes: list[str]) -> Iterator[ComparedWork]:
    """Each student's own upload, in the version that counts."""
    groups, students = read_roster(outputs, state).group_of, outputs.students()
    missing, cut = [], []
    for student in track(students, "Reading", len(students)):
        history, result = outputs.history(student), outputs.load(student)
        if not history or not history.versions:
            continue
        own = result.version if result and not result.work_of else None
        version = history.version(own or history.latest)
        if not (files := graded_code(outputs, student, version, state.points)):
            missing.append(student)
            continue
        cut += [student] * any(len(data) > MOST_BYTES for data in files.values())
        work = reader.read(student, {name: _text(data) for name, data in files.items()}, _mistakes(version.result))
        work.team = f"/{groups[student]}" if student in groups else student  # no student's name has a slash
        yield work
    if missing:
        notes.append(f"Not compared, since versions/ holds no code of theirs: {', '.join(missing)}")
    if cut:
        notes.append(f"Only the first {MOST_BYTES // 1000} KB of each file were compared for: {', '.join(cut)}")


def _text(data: bytes) -> str:
    return data[:MOST_BYTES].decode("utf-8-sig", errors="replace").replace("\r\n", "\n").replace("\r", "\n")


def _mistakes(result: Result) -> dict[tuple[str, str], Clue]:
    """One cause that spoils several exercises counts in the first."""
    causes = {}
    for exercise in reversed(result.exercises):
        cause = impersonal(exercise.diagnosis, exercise) if exercise.diagnosis else exercise.behaviour
        if cause and exercise.status.went_wrong:
            causes[cause] = exercise
    return {
        (f"{each.name.unit}.py", each.name.function): mistake(f"{each.name} {cause}", each.diagnosis or "")
        for cause, each in causes.items()
    }


def _row(evidence: PairEvidence) -> list[str | float]:
    return [*evidence.students, evidence.strength, *evidence.counts, evidence.circle, " ".join(evidence.places)]


def _seal(table: bytes) -> bytes:
    return f"<!-- with the table {fingerprint([table])} -->\n".encode()


def _keep_if_edited(folder: Path) -> None:
    """People note in the table whom they have spoken to."""
    table, page = folder / TABLE, folder / PAGE
    if table.exists() and not (page.is_file() and page.read_bytes().endswith(_seal(table.read_bytes()))):
        kept = next(path for number in count(1) if not (path := folder / f"similar-edited-{number}.csv").exists())
        table.rename(kept)
        say(f"{table} may hold edits of yours, so it is kept as {kept.name}.", "yellow")
