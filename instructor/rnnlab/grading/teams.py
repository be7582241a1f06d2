"""Works out the results of a team: a group, or one student who is in none. Nothing is written here."""

from typing import NamedTuple

import msgspec

from autograder.judge import Comment, ExerciseResult, Ground, Hold, Result, Status, total, wording
from rnnlab.grading.choosing import counted_version
from rnnlab.grading.history import NOTHING, History, Version
from rnnlab.grading.lateness import HandInTimes
from rnnlab.grading.marks import BONUS, PENALTY, VERSION, has_mark
from rnnlab.grading.overrides import Given
from rnnlab.grading.roster import EVERYONE
from rnnlab.grading.rules import ClassRules
from rnnlab.grading.standing import note_rows, result_under
from rnnlab.grading.student_rules import StudentRules
from rnnlab.intake.students import name_key

_NOT_HANDED_IN = Hold(Ground.NOT_HANDED_IN, "nothing was handed in")
_PERSONAL = (PENALTY, BONUS)


class Share(NamedTuple):
    """How one member comes by a mark."""

    own: History
    work: History  # of whoever handed in what is marked, with this member's rows noted in it
    setting: StudentRules


def results_of(histories: list[History], rules: ClassRules) -> list[Result]:
    """In the order of the histories, which are a whole team's. The rows that are new are noted in them."""
    roster, results = rules.roster, []
    for own, work, setting in shares_of(histories, rules):
        setting.timing.note(work)
        result, listed = result_under(work, setting), roster.listed.get(own.student)
        result.student, result.lms_id, result.lms_folder = own.student, own.lms_id, own.lms_folder
        result.lms_files, result.group = own.lms_files, roster.group_of.get(own.student)
        result.is_group = own.student in roster.joint
        result.partners = [
            name for name in roster.team(own.student) if name != own.student and name not in roster.joint
        ]
        if listed and (not own.lms_id or name_key(listed.name) == name_key(own.student)):
            result.roster_id = listed.lms_id
        if work.upload == NOTHING and not has_mark(result):  # an LMS's list has a time even for an empty submission
            result.late = result.lateness = None
        if work.student != own.student:
            result.work_of = work.student
            if own.failure:
                result.notes = [f"Your own upload was not graded: {wording.why_not_graded(own.failure)}", *result.notes]
        results.append(result)
    return results


def shares_of(histories: list[History], rules: ClassRules) -> list[Share]:
    """Whose work and which rows count for each member. The rows that are new are noted in the histories."""
    team, shares = _Team(histories, rules), {}
    for own in sorted(histories, key=lambda each: team.source_for(each) is not each):  # those with the work first
        source = team.source_for(own)
        setting = team.setting(own, source)
        work = msgspec.structs.replace(source, rows=own.rows)
        if source.upload == NOTHING:
            work.failure = _nothing(own.student, rules)
        if source is not own:  # a row that comes with the work is as old as it is there
            handed_on = {name: basis for name, basis in source.rows.items() if name in setting.whose}
            work.rows = own.rows | {name: basis for name, basis in handed_on.items() if basis.row == setting.rows[name]}
        note_rows(work, setting)
        own.rows = work.rows
        shares[own.student] = Share(own, work, setting)
    return [shares[each.student] for each in histories]


class _Team:
    def __init__(self, histories: list[History], rules: ClassRules) -> None:
        self._rules, self._roster = rules, rules.roster
        self._members = [each.student for each in histories]
        self._group = self._roster.group_of.get(self._members[0]) if histories else None
        self._uploads = [each for each in histories if each.upload != NOTHING]
        self._questions = {question.id: question.points for question in rules.state.terms.questions}
        self._counted = {each.student: self._counted_version(each) for each in self._uploads if self._group}
        self._results = {student: version.result for student, version in self._counted.items()}
        # Untouched stubs are nothing: on GitHub Classroom, every member has them.
        worked = [each for each in self._uploads if self._group and not _is_untouched(self._results[each.student])]
        self._worked = sorted(worked or self._uploads, key=self._rank) if self._group else self._uploads
        self._chosen = [each for each in self._uploads if VERSION in self._given(each.student).rows]
        self._partners = [f"{each.student} {each.upload}" for each in self._worked if self._group]

    def source_for(self, own: History) -> History:
        """Each keeps their own work, until the instructor chooses one member's for all."""
        if own in self._chosen or not self._worked or not self._group:
            return own
        best = min(self._chosen, key=self._rank, default=self._worked[0])
        if own not in self._worked or (best.versions and not own.versions):
            return best
        return best if len(self._chosen) == 1 and not self._is_alike(own, best) else own

    def setting(self, own: History, source: History) -> StudentRules:
        alike = [each.student for each in self._worked if self._group and self._is_alike(each, source)]
        joint = [name for name in self._members if name in self._roster.joint]
        group = [self._group] if self._group and not self._roster.is_student(self._group) else []
        # Of two rows for one word, the later here counts. A penalty or a bonus is a person's, and not the work's.
        layers = [name for name in (*group, *joint, *reversed(alike), source.student) if name != own.student]
        whose = {
            word: name
            for name in layers
            for word in self._given(name).rows
            if (word != VERSION or name == source.student) and (word not in _PERSONAL or name in (*group, *joint))
        }
        own_rows, for_all = self._given(own.student).rows, self._given(EVERYONE).rows
        whose = {word: name for word, name in whose.items() if word not in own_rows}
        rows = {word: self._given(name).rows[word] for word, name in whose.items()} | own_rows
        comments = {
            (word, text): Comment(word, text, name == EVERYONE)
            for name in (EVERYONE, *layers, own.student)
            for word, text in self._given(name).comments
        }
        timing = self._timing(alike or [source.student], waived=PENALTY in rows or PENALTY in for_all)
        questions, doubts = self._questions, self._doubts(source)
        return StudentRules(rows, whose, for_all, list(comments.values()), questions, timing, doubts, self._partners)

    def _given(self, name: str) -> Given:
        return self._rules.overrides.get(name) or Given()

    def _timing(self, handed_in_by: list[str], waived: bool) -> HandInTimes:
        """One piece of work has one time and one deadline: the earliest time, and the latest extension."""
        terms, listed = self._rules.state.terms, self._roster.listed
        rows = [listed[name] for name in self._members if name in listed]
        rows += filter(None, [self._roster.group_times.get(self._group or "")])
        times = [each.submitted for name in handed_in_by if (each := listed.get(name)) and each.submitted]
        others = [listed.get(each.student) for each in self._uploads]  # their times are those of their own uploads
        times = times or [each.submitted for each in rows if each.submitted and each not in others]
        due = max((each.due for each in rows if each.due), default=terms.due)
        extended = bool(due and terms.due and (due - terms.due).total_seconds() >= 60)
        return HandInTimes(min(times, default=None), due, extended, terms.late, waived)

    def _counted_version(self, history: History) -> Version:
        if not history.versions:
            assert history.failure
            return Version(number=0, result=history.failure)
        rows = self._given(history.student).rows
        timing = self._timing([history.student], waived=False)
        return counted_version(history, StudentRules(rows, questions=self._questions, timing=timing))

    def _rank(self, history: History) -> tuple[bool, float, int, str]:
        result = self._results[history.student]
        return not has_mark(result), -result.score, -len(result.answers), history.student

    def _is_alike(self, one: History, other: History) -> bool:
        """Work that earns the same everywhere and has the same answers needs no choice."""

        def as_marked(version: Version) -> object:
            to_mark = [version.to_mark(name) for name, points in self._questions.items() if points]
            result = version.result
            return [each.score for each in result.exercises], result.graded, result.answers, to_mark

        return as_marked(self._counted[one.student]) == as_marked(self._counted[other.student])

    def _doubts(self, source: History) -> list[Hold]:
        if not self._group or all(self._is_alike(each, source) for each in self._worked):
            return []
        # The choice answers only the uploads that were there when it was made. One that is not noted yet is new.
        basis = source.rows.get(VERSION)
        row = self._given(source.student).rows.get(VERSION)
        if row and (not basis or basis.row != row or set(self._partners) <= set(basis.partners)):
            return []
        earned = ", ".join(f"{each.student} {_earned(self._results[each.student])}" for each in self._worked)
        best = self._worked[0]
        choice = f"{best.student},{VERSION},{best.latest or 1},REASON"
        advice = "Edit the row `version`" if row else f"To choose one for all, add a row such as {choice}"
        cause = f"the members of {self._group} handed in different work ({earned}). {advice} in overrides.csv"
        return [Hold(Ground.GROUP_DIFFERS, cause)]


def _earned(result: Result) -> str:
    return f"earns {result.score:g}" if has_mark(result) else "has no mark"


def _is_untouched(result: Result) -> bool:
    unstarted = all(each.status is Status.NOT_STARTED for each in result.exercises)
    return result.graded and unstarted and not result.answers and not result.holds


def _nothing(student: str, rules: ClassRules) -> Result:
    points = rules.state.points
    return Result(
        student=student,
        release=rules.state.release,
        score=0.0,
        max_score=total(list(points.values())),
        exercises=[ExerciseResult(name, 0.0, worth, Status.NOT_STARTED) for name, worth in points.items()],
        holds=[_NOT_HANDED_IN],
        graded=False,
    )
