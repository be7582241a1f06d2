"""The web application: its templates, and what every page has."""

import functools
import secrets
from contextlib import ExitStack
from pathlib import Path

import flask
import jinja2
from werkzeug.exceptions import HTTPException

from autograder.errors import Unusable
from rnnlab.desk import choices, forms, marking_pages, student_pages
from rnnlab.desk.answers import AnswerPile
from rnnlab.desk.papers import IN_ROSTER
from rnnlab.desk.visit import Visit, page, visit
from rnnlab.desk.workplace import Desk
from rnnlab.pages import render

_HERE = Path(__file__).parent
_STYLES = [render.TEMPLATES / f"{name}.css" for name in ("code", "page", "feedback", "written")]


def make_site(desk: Desk, token: str, marker: str) -> flask.Flask:
    site = flask.Flask(__name__)
    site.secret_key = token
    site.config.update(
        SESSION_COOKIE_PATH=f"/{token}",  # it holds only a marker's name and the last message, and lets nobody in
        SESSION_COOKIE_NAME=f"desk-{secrets.token_hex(4)}",
        SESSION_COOKIE_SAMESITE="Strict",
        MAX_FORM_MEMORY_SIZE=None,  # the server has the limit
    )
    pile, templates = AnswerPile(desk, token), _templates()
    style = "".join(path.read_text("utf-8") for path in (*_STYLES, _HERE / "static/desk.css"))

    @site.get("/desk.css")
    def css() -> flask.Response:
        return flask.Response(style, mimetype="text/css", headers={"Cache-Control": "private, max-age=86400"})

    @site.before_request
    def begin() -> None:
        if flask.request.endpoint not in ("css", "static"):
            flask.g.turn = ExitStack()
            flask.g.turn.enter_context(desk.turn())
            browser = flask.session.setdefault("browser", secrets.token_hex(8))
            flask.g.visit = Visit(desk, pile, templates, flask.session.get("marker", marker), browser)

    @site.teardown_request
    def end(_: BaseException | None) -> None:
        flask.g.pop("turn", ExitStack()).close()

    @site.errorhandler(Unusable)
    def unusable(fault: Unusable) -> tuple[str, int]:
        return page("notice", title="This cannot be shown", text=str(fault)), 409

    @site.errorhandler(404)
    def missing(error: HTTPException) -> tuple[str, int] | HTTPException:
        text = "It may have gone with a new `rnnlab grade`."
        return (page("notice", title="There is no such page", text=text), 404) if visit else error

    for part in (student_pages.routes, marking_pages.routes, forms.routes):
        site.register_blueprint(part)
    return site


@functools.cache
def _templates() -> jinja2.Environment:
    """The pages' own environment, with the desk's templates beside theirs. All are compiled now, and not on a click."""
    templates = render.environment().overlay(loader=jinja2.FileSystemLoader([_HERE / "templates", render.TEMPLATES]))
    templates.filters = templates.filters | {"cause_of": choices.cause_of, "sentence": choices.sentence}
    templates.globals = {**templates.globals, "url": flask.url_for, "request": flask.request, "visit": visit}
    templates.globals["in_roster"] = IN_ROSTER
    for path in (_HERE / "templates").iterdir():
        templates.get_template(path.name)
    render.written("$x$")  # loads its libraries
    return templates
