"""The feedback page, and what all pages are made with. Each is one HTML file that fetches nothing."""

import base64
import functools
import hashlib
from collections.abc import Callable
from pathlib import Path

import jinja2
from markupsafe import Markup

from autograder.judge import Comment, ExerciseId, ExerciseResult, FailureKind, Result, Status, to_json, wording
from rnnlab.assignment.terms import Terms
from rnnlab.dates import in_words
from rnnlab.grading.marks import TOTAL, has_mark
from rnnlab.pages import class_statistics as stats
from rnnlab.pages import code, text
from rnnlab.pages.waiting import not_marked, waiting

TEMPLATES = Path(__file__).with_name("templates")

_passed: dict[bytes, str] = {}  # see `_once_if_passed`


def feedback(result: Result, terms: Terms | None = None) -> str:
    terms = terms or Terms()
    exercises = stats.marked_exercises(result)
    commented = {comment.about for comment in result.comments}
    unstarted: dict[str, list[ExerciseId]] = {}
    for exercise in exercises:
        if exercise.status is Status.NOT_STARTED and not exercise.override and exercise.name not in commented:
            unstarted.setdefault(wording.why_not_started(exercise), []).append(exercise.name)
    comments: dict[str, list[Comment]] = {}
    for comment in result.comments:  # one on an exercise that has no card goes to the top
        shown = any(each.name == comment.about for each in (*exercises, *(result.questions if result.graded else ())))
        comments.setdefault(comment.about if shown else TOTAL, []).append(comment)
    return template("feedback").render(
        result=result,
        title=terms.heading,
        prompts={question.id: question.prompt for question in terms.questions},
        comments=comments,
        once_if_passed=_once_if_passed,
        zoned=bool(terms.due),
        handed_in=stats.handed_in(result),
        exercises=exercises,
        solved=sum(stats.outcome(exercise) == "full" for exercise in exercises),
        units=stats.units_of(exercises),
        explained={
            each.name: each for each in exercises if each.status.went_wrong or each.override or each.name in comments
        },
        charges={each.name: wording.charges(each, exercises) for each in exercises},
        unstarted=unstarted,
        first_unstarted=next((names[0] for names in unstarted.values()), None),
        waiting=waiting(result) if result.graded or has_mark(result) else {},
        not_marked=not_marked(result),
    )


def _once_if_passed(exercise: ExerciseResult, charges: list[str], caller: Callable[[], str]) -> str:
    """Most of a page is the checks of passed exercises, which read the same for the whole class."""
    if exercise.status is not Status.PASSED or charges:
        return caller()
    if (key := to_json(exercise)) not in _passed:
        _passed[key] = caller()
    return _passed[key]


def written(markdown: str) -> Markup:
    from rnnlab.pages import writing  # its libraries are slow to load, and most assignments need none

    return writing.written(markdown)


def compile_templates() -> None:
    """Ahead of their first use."""
    environment().get_template("parts.html.jinja")
    template("feedback")
    template("report")


@functools.cache
def environment() -> jinja2.Environment:
    made = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        finalize=text.visible,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
        optimized=False,  # there are no constants to fold, and looking for them slows a cold start
    )
    of_text = text.counted, text.feedback_link, text.number, text.percent, text.prose, in_words, written
    of_results = stats.outcome, stats.stopped, stats.untouched, has_mark
    made.filters.update({function.__name__: function for function in (*of_text, *of_results)})
    made.globals.update(code=code, wording=wording, Status=Status, FailureKind=FailureKind)
    return made


@functools.cache
def template(page: str) -> jinja2.Template:
    """The page's policy lets its own style and script apply, by their hashes, and nothing else load or run."""
    style = _read("code.css", "page.css", "written.css", f"{page}.css")
    script = _read(f"{page}.js") if (TEMPLATES / f"{page}.js").exists() else ""
    policy = f"default-src 'none'; base-uri 'none'; form-action 'none'; style-src {_hash(style)}"
    policy += f"; script-src {_hash(script)}" if script else ""
    inlined = {"style": Markup(style), "script": Markup(script), "policy": Markup(policy)}
    return environment().get_template(f"{page}.html.jinja", globals=inlined)


def _read(*names: str) -> str:
    return "".join((TEMPLATES / name).read_text("utf-8") for name in names)


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
