"""The class in memory, kept in step with the folder. Its results are worked out from the files as they are now."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from autograder.judge import ExerciseId, Ground, Hold, Result
from rnnlab.desk.alike import Mistakes
from rnnlab.desk.papers import IN_ROSTER, Papers, papers_of
from rnnlab.desk.rewriting import blank_sheet
from rnnlab.grading import overrides, roster
from rnnlab.grading.folder import GradedFolder
from rnnlab.grading.history import History, Version
from rnnlab.grading.marks import ACCEPT, TOTAL, VERSION, needs_a_look
from rnnlab.grading.publishing import Publisher
from rnnlab.grading.state import STATE, State
from rnnlab.grading.teams import results_of
from rnnlab.grading.work import fingerprint
from rnnlab.sheets import Sheet, appended

Stamp = tuple[int, int, int] | None
Content = tuple[bytes | None, dict[Path, Stamp]]

_FROM_ROWS = (Ground.OUTDATED_OVERRIDE, Ground.UNMARKED_ANSWERS)


def stamp_of(path: Path) -> Stamp:
    try:
        found = path.stat()
    except FileNotFoundError:
        return None
    return found.st_ino, found.st_mtime_ns, found.st_size


class Classroom:
    """Each student's history and result. One thread at a time may use it."""

    papers: Papers

    def __init__(self, outputs: GradedFolder) -> None:
        self.outputs = outputs
        self.histories: dict[str, History] = {}
        self.results: dict[str, Result] = {}
        self.looks: dict[str, list[Hold]] = {}  # of those who have any
        self.mistakes = Mistakes()
        self.unpublished: set[str] = set()
        self._loaded: dict[str, Stamp] = {}
        self._behind: set[str] = set()  # whose results are from earlier rules
        self._own_state = False
        self._state_stamp = stamp_of(outputs.folder / STATE)
        self._contents = {name: self._content(name) for name in (overrides.FILE, roster.FILE)}
        self.papers = self._read(outputs.required_state(), None, self._contents)
        self.reload(self.papers.rules.roster.students)

    @property
    def state(self) -> State:
        return self.papers.rules.state

    def refresh(self) -> bool:
        """Takes in what others have written. Returns whether the rules changed, or raises Unusable."""
        contents = {name: self._content(name) for name in self._contents}
        changed = {name: content for name, content in contents.items() if content != self._contents[name]}
        stamp = self._state_stamp if self._own_state else stamp_of(self.outputs.folder / STATE)
        if not changed and stamp == self._state_stamp:
            return False
        old, new = self.state, self.state if stamp == self._state_stamp else self.outputs.required_state()
        alike = (old.release, old.terms, old.handed_in) == (new.release, new.terms, new.handed_in)
        papers = self._read(new, self.papers, changed) if alike else self._read(new, None, contents)
        if not alike:
            self._loaded.clear()
        self.adopt(papers, everyone=new is not old)
        self._contents, self._state_stamp = contents, stamp
        return bool(changed) or not alike

    def adopt(self, papers: Papers, also: Iterable[str] = (), everyone: bool = False) -> set[str]:
        """Go by these rules from now on. Returns the students whom that concerns. `everyone` may have other work."""
        concerned = papers.differing(self.papers).union(also)
        concerned |= {name for name, history in self.histories.items() if history.namesake in concerned}
        self.papers = papers
        self.unpublished |= concerned
        for student in self.results.keys() - set(papers.rules.roster.students):
            for table in (self.results, self.histories, self.looks, self._loaded):
                table.pop(student, None)
            self.mistakes.forget(student)
        self._behind = set(filter(papers.rules.roster.is_student, self._behind | concerned))
        self.reload(papers.rules.roster.students if everyone else sorted(self._behind))
        return concerned

    def wrote(self, name: str, data: bytes) -> None:
        self._contents[name] = data, self._contents[name][1]

    @contextmanager
    def writing_state(self) -> Iterator[None]:
        """For one who holds the folder's lock, and saves the very state that is used here."""
        self._own_state = True
        try:
            yield
        finally:
            self._state_stamp, self._own_state = stamp_of(self.outputs.folder / STATE), False

    def reload(self, names: Iterable[str]) -> None:
        """Works out the results of these teams again, where a history has changed or their rules have."""
        rules = self.papers.rules
        publisher = Publisher(self.outputs, rules)
        for team in rules.teams(names):
            stamps = {name: stamp_of(self.outputs.history_file(name)) for name in team if rules.roster.is_student(name)}
            stale = [name for name, stamp in stamps.items() if self._loaded.get(name, ()) != stamp]
            for name in stale:
                self.histories[name], self._loaded[name] = publisher.open(name), stamps[name]
            if stale or not self._behind.isdisjoint(team):
                self._work_out([self.histories[name] for name in stamps if not self.histories[name].is_new])
                self._behind.difference_update(team)

    def _work_out(self, team: list[History]) -> None:
        for history in team:
            if history.namesake not in self.papers.rules.overrides:
                history.namesake = None
        for result in results_of(team, self.papers.rules):
            self.results[result.student] = result
            self.looks.pop(result.student, None)
            if holds := needs_a_look(result):
                self.looks[result.student] = holds
            self.mistakes.note(result)

    def counted(self, result: Result) -> Version | None:
        return self.histories[result.work_of or result.student].version(result.version) if result.version else None

    def loose_writing(self, student: str) -> dict[str, str]:
        """What is under no question in the work that counts, by path."""
        return version.loose if (version := self.counted(self.results[student])) else {}

    def outdated_rows(self, student: str, hold: Hold) -> dict[str, str]:
        """The items whose rows this hold doubts, each with whom its row names: that may be a partner or the group."""
        noted = self.histories[student].rows
        items = [str(name) for name in hold.exercises]
        if not items or not noted.keys() >= set(items):
            items = [TOTAL] if TOTAL in noted else [name for name in self.state.points if name in noted]
        return {item: noted[item].whose or student for item in items}

    def is_held(self, whom: str, item: str) -> bool:
        """Whether there is such a row, and it has yet to be confirmed."""

        def doubts(student: str, hold: Hold) -> bool:
            if hold.ground is Ground.OUTDATED_OVERRIDE:
                return self.outdated_rows(student, hold).get(item) == whom
            return item == ACCEPT or (item == VERSION and hold.ground in (Ground.RESUBMITTED, Ground.GROUP_DIFFERS))

        team = self.papers.rules.roster.team(whom) if self.papers.entry(whom, item) else []
        return any(doubts(student, hold) for student in team for hold in self.looks.get(student, ()))

    def work(self, whom: str, item: str) -> str:
        """A digest of what a marker judges in writing this row."""
        if item in IN_ROSTER or not (result := self.results.get(whom)):
            return ""
        version = self.counted(result)
        holds = (hold for hold in result.holds if hold.ground not in _FROM_ROWS)
        parts: list[object] = [hold.cause for hold in holds if item in (ACCEPT, TOTAL, *hold.exercises)]
        if item in (ACCEPT, TOTAL, VERSION):
            team = (self.histories[name] for name in self.papers.rules.roster.team(whom))
            parts += [(each.uploads, each.upload, each.release) for each in team]
            if item == TOTAL:
                parts += [each.score for each in result.exercises] + [each.score for each in result.questions]
        elif item not in self.state.points:
            parts = [version.to_mark(ExerciseId(item)) if version else ""]
        elif version:
            parts += [
                (each.score, version.work.get(each.name)) for each in version.result.exercises if each.name == item
            ]
        return "w" + fingerprint([ascii(parts).encode()])[:10]  # a spreadsheet would take 12e34 for a number

    def seen(self, whom: str, item: str) -> str:
        """A digest of the entry and the work. A group has one choice of version, whichever member's row it is."""
        names = self.papers.rules.roster.team(whom) if item == VERSION else [whom]
        entries = [self.papers.entry(name, item) for name in names]
        return fingerprint([ascii([entries, self.work(whom, item)]).encode()])[:10]

    def _content(self, name: str) -> Content:
        """With the copies that a spreadsheet may have saved under other endings, since a newer one must be noticed."""
        path = self.outputs.folder / name
        copies = {each: stamp_of(each) for each in self.outputs.folder.glob(f"{path.stem}.*") if each != path}
        return path.read_bytes() if path.is_file() else None, copies

    def _added_rows(self, sheet: Sheet, now: Content) -> Sheet | None:
        """The new rows, if overrides.csv has only grown, as it usually does at another desk."""
        before, copies = self._contents[overrides.FILE]
        return appended(sheet, before, now[0]) if before and now[0] and copies == now[1] else None

    def _read(self, state: State, earlier: Papers | None, changed: dict[str, Content]) -> Papers:
        outputs = self.outputs
        people = earlier.roster_sheet if earlier and roster.FILE not in changed else roster.roster_sheet(outputs, state)
        if earlier and overrides.FILE not in changed:
            sheet = earlier.overrides_sheet
        elif earlier and (added := self._added_rows(earlier.overrides_sheet, changed[overrides.FILE])):
            sheet = added.with_rows(earlier.overrides_sheet.rows + added.rows[1:])
        elif found := overrides.overrides_sheet(outputs):
            sheet = found
        else:
            overrides.read_overrides(outputs, state, roster.roster_in(people, state))  # it refuses a file that was lost
            sheet = blank_sheet(outputs.folder / overrides.FILE, overrides.COLUMNS)
        return papers_of(outputs, state, sheet, people, earlier)
