"""Makes a student's Markdown safe to show. nbgrader's pages leave all HTML in it live, scripts included."""

import html
import re
from collections.abc import Mapping

import nh3
from markupsafe import Markup
from nbconvert.filters.markdown_mistune import InvalidNotebook, IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode
from nbformat.v4 import new_output

from rnnlab.pages import code

_TAGS = """a blockquote br code del div em h1 h2 h3 h4 h5 h6 hr img li ol p pre span strong
    table tbody td th thead tr ul"""
_PICTURE = re.compile(r"data:image/(png|jpeg|gif);base64,")


def _only_pictures_inline(tag: str, name: str, value: str) -> str | None:
    return None if "data:" in value.lower() and not (tag == "img" and _PICTURE.match(value)) else value


_SANITIZER = nh3.Cleaner(
    tags=set(_TAGS.split()),
    attributes={"*": set(), "a": {"href"}, "img": {"src", "alt"}, "ol": {"start"}},
    url_schemes={"http", "https", "data"},
    attribute_filter=_only_pictures_inline,
    link_rel=None,
)
_RENDERER = IPythonRenderer(escape=True, exclude_anchor_links=True)  # an answer's <UNK> is text, not a tag
_MARKDOWN = MarkdownWithMath(renderer=_RENDERER)


def safe_markdown(source: str, attachments: Mapping[str, dict[str, str]] | None = None) -> str:
    """Markdown that looks the same, formulas and pasted pictures included, and can run nothing."""
    _RENDERER.attachments = dict(attachments or {})
    try:
        rendered = _MARKDOWN.render(source)
    except (InvalidNotebook, RecursionError, StopIteration):  # a picture is missing or empty, or quotes nest too deep
        return literal(source)
    return _one_block(_SANITIZER.clean(rendered))


def literal(text: str) -> str:
    """Markdown that shows this text as it is."""
    return _one_block(f"<pre>{html.escape(text)}</pre>")


def code_output(shown: Markup, plain: str) -> NotebookNode:
    """A cell's output that shows code as our own pages do. The classes keep MathJax 2 and 3 out of it."""
    markup = f'<style>{code.style()}</style><div class="tex2jax_ignore mathjax_ignore">{shown}</div>'
    return new_output("display_data", {"text/html": markup, "text/plain": plain})


def _one_block(markup: str) -> str:
    """HTML that a page's own pass over the Markdown leaves alone: it ends at a blank line, and "files/" is cut out."""
    return "<div>" + re.sub(r"[\r\n]|(?<=files)/", lambda match: f"&#{ord(match[0])};", markup.strip()) + "</div>"
