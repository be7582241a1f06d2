"""A feedback page as Markdown, for where HTML cannot go. It is made from the page, so the two cannot differ."""

import re
from collections import defaultdict

from bs4 import BeautifulSoup, Tag
from markdownify import ATX, MarkdownConverter

_SIGNS = {"full": "✓ ", "part": "◐ ", "zero": "✗ ", "unstarted": "○ "}  # on the page, the style draws them
_HEAD_AND_NAV = re.compile(r'\A.*?</head>|<nav aria-label="Units">.*?</nav>', re.DOTALL)
_CHECKS = re.compile(r'<ul class="checks">.*?</ul>', re.DOTALL)


def as_markdown(page: bytes, rendered: bool) -> str:
    """Unless it will be `rendered`, it is read as it stands, and nothing is escaped."""
    soup = BeautifulSoup(_shortened(page.decode()), "html.parser")
    found = _by_name_and_class(soup)
    for printed in found[".printed"]:
        printed.contents[0].decompose()  # the word that unfolds it
    for sign in found["i"]:
        if sign.has_attr("class"):
            sign.replace_with(_SIGNS.get(sign["class"][0], ""))
    for points in found[".points"]:
        points.insert(0, ": ")
    for tag in found[".tag"]:
        tag.string = f"({tag.get_text()})"
    for formula in found["math"]:
        if formula.has_attr("alttext"):
            formula.replace_with(_tag(soup, "code", str(formula["alttext"])))
    for listing in found[".listing"]:
        rows = [row.extract() for row in listing.select(".code-row")]
        listing.insert_after(_tag(soup, "pre", "\n".join(map(_code_row, rows))))
    for part in found["dt"] + found["dd"] + found["summary"] + [each for each in found[".line"] if each.name == "a"]:
        part.name = "p"
    for part in soup.select("a, #score b") if rendered else soup.find_all(["a", "b", "strong", "em"]):
        part.unwrap()
    converter = _Converter(
        heading_style=ATX, bullets="-", escape_misc=rendered, escape_asterisks=rendered, escape_underscores=rendered
    )
    converter.rendered = rendered
    return re.sub(r"\n{3,}", "\n\n", converter.convert_soup(soup)).strip() + "\n"


def _shortened(page: str) -> str:
    """Without what only a browser needs, which is most of it. Parsing is slow, and all but our own tags is escaped."""
    above, heading, below = _HEAD_AND_NAV.sub("", page).partition('<section id="all-exercises">')
    return above + heading + _CHECKS.sub("", below)


def _by_name_and_class(soup: BeautifulSoup) -> dict[str, list[Tag]]:
    """One pass, where each selector would take its own."""
    found = defaultdict(list)
    for tag in soup.find_all():
        for key in (tag.name, *(f".{name}" for name in tag.get_attribute_list("class"))):
            found[key].append(tag)
    return found


class _Converter(MarkdownConverter):
    rendered = False

    def escape(self, text: str, parent_tags: set[str]) -> str:
        escaped = super().escape(text, parent_tags)  # type: ignore[misc]  # its type stub leaves this one out
        return escaped.replace("$", "\\\\$") if self.rendered else escaped  # Jupyter would start a formula

    def convert_pre(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])  # the student's code may hold one
        return f"\n\n{fence}\n{text.strip(chr(10))}\n{fence}\n\n"


def _code_row(row: Tag) -> str:
    margin, code = row.select_one(".margin"), row.select_one("pre")
    return f"{margin.get_text() if margin else '':>5} │ {code.get_text() if code else ''}".rstrip()


def _tag(soup: BeautifulSoup, name: str, text: str) -> Tag:
    tag = soup.new_tag(name)
    tag.string = text
    return tag
