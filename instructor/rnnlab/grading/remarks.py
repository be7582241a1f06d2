"""What `grade` and `export` say of the roster, lateness and written answers: one line for each matter."""

from collections.abc import Iterable, Iterator

from autograder.judge import Ground, Result
from rnnlab.grading.marks import has_mark
from rnnlab.grading.rules import ClassRules
from rnnlab.pages.text import counted

MOST_NAMED = 40


def remarks(rules: ClassRules, results: list[Result]) -> Iterator[str]:
    roster = rules.roster
    yield from roster.remarks
    matters = {
        "On the roster, but with no submission": [each for each in results if _is_held(each, Ground.NOT_HANDED_IN)],
        "Not on the roster": [
            each for each in results if _lists_the_class(rules) and each.student not in roster.listed
        ],
        "The late rule takes something off": [each for each in results if each.lateness and each.lateness.charged],
    }
    if rules.charges_lateness:
        marked = list(filter(has_mark, results))
        matters["Late, but a `penalty` row takes the place of the late rule"] = [
            each for each in marked if each.lateness and each.lateness.percent and not each.lateness.charged
        ]
        matters["The late rule takes nothing off, since roster.csv gives no time under `submitted`"] = [
            each for each in marked if not each.lateness and each.late is None and not each.penalty
        ]
    for matter, about in matters.items():
        if about:
            yield f"{matter} ({len(about)}): {listing(each.student for each in about)}"
    unmarked = [each for each in results if _is_held(each, Ground.UNMARKED_ANSWERS)]
    waiting = {(each.work_of or each.student, own.name) for each in unmarked for own in each.questions if own.waits}
    if answers := len(waiting):
        yield (
            f"Not marked yet: {counted(answers, 'written answer')} of {counted(len(unmarked), 'student')}, whose marks "
            "are not exported until then. Mark them with `rnnlab review`, or by rows in overrides.csv."
        )


def listing(names: Iterable[str]) -> str:
    names = list(names)
    return ", ".join(names[:MOST_NAMED]) + ", ..." * (len(names) > MOST_NAMED)


def _is_held(result: Result, ground: Ground) -> bool:
    return any(hold.ground is ground and not hold.settled for hold in result.holds)


def _lists_the_class(rules: ClassRules) -> bool:
    """A roster may also hold just the few who have an extension or a partner."""
    return 2 * len(rules.roster.listed) > len(rules.roster.students)
