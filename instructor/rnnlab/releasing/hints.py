"""Reads a course's hints, and packs those of the released exercises for the kit."""

import io
import json
import re
import textwrap
import zipfile
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from autograder.errors import Unusable
from autograder.judge import ExerciseId
from autograder.proof import HINTS, Course, definitions, nearest, parse, withheld
from rnnlab.files import read_text, zip_bytes

FOLDER = "exercises/hints"
_LAYOUT = "Start an exercise with `## its_name`, and each of its hints with `### A title`."


class Hint(NamedTuple):
    title: str
    text: str  # as it is shown, with each paragraph on one line
    source: str  # as it was written, with its heading


def hint_files(course: Course, exercises: Iterable[ExerciseId]) -> dict[str, bytes]:
    _refuse_misnamed_files(course)
    names = list(exercises)
    written = {unit: _unit_hints(course, unit) for unit in dict.fromkeys(name.unit for name in names)}
    texts = {
        name: [f"{hint.title}\n{hint.text}" for hint in hints]
        for name in names
        if (hints := written[name.unit].get(name.function))
    }
    return {HINTS: zip_bytes({"hints.json": json.dumps(texts).encode()})} if texts else {}


def hint_texts(kit: Mapping[str, bytes]) -> dict[str, bytes]:
    """What a kit's hints say, by names that fit into "The kit's … holds"."""
    if HINTS not in kit:
        return {}
    with zipfile.ZipFile(io.BytesIO(kit[HINTS])) as archive:
        texts = json.loads(archive.read("hints.json"))
    return {f"hint {number} for {name}": text.encode() for name in texts for number, text in enumerate(texts[name], 1)}


def hints_markdown(hints: Mapping[str, list[Hint]]) -> str:
    """A file from which `read_hints` reads these."""
    return "".join(
        f"## {name}\n\n" + "".join(f"{hint.source}\n\n" for hint in section) for name, section in hints.items()
    )


def read_hints(path: Path, names: Collection[str]) -> dict[str, list[Hint]]:
    """A unit's hints by function, if it has the file. `names` are the unit's stubs."""
    if not path.is_file():
        return {}
    lines = _lines(path)
    tree = SyntaxTreeNode(MarkdownIt().enable("table").parse("\n".join(lines)))
    _refuse_run_on_sections(path, lines, tree, names)
    preface, sections = _under("h2", [block for block in tree.children if block.type != "hr"])
    if stray := [block for block in preface if block.tag == "h3"] or (preface[1:] if not sections else []):
        raise _fault(path, stray[0], f"this is in no exercise's section. {_LAYOUT}")
    hints: dict[str, list[Hint]] = {}
    for heading, body in sections:
        name = _function(path, _title(heading))
        if name not in names:
            advice = f"Did you mean {meant}?" if (meant := nearest(name, names)) else _LAYOUT
            raise _fault(path, heading, f"the unit {path.stem} has no exercise {name[:60]!r}. {advice}")
        if name in hints:
            raise _fault(path, heading, f"{name} already has a section above.")
        hints[name] = list(_section(path, lines, heading, body))
    return hints


def _unit_hints(course: Course, unit: str) -> dict[str, list[Hint]]:
    left_out = [name.function for name in map(ExerciseId, withheld(course)) if name.unit == unit]
    return read_hints(course.root / FOLDER / f"{unit}.md", [*definitions(parse(course.stub(unit))), *left_out])


def _refuse_misnamed_files(course: Course) -> None:
    """Their hints would be left out in silence."""
    proper = [f"{stub.stem}.md" for stub in sorted((course.root / "exercises").glob("[!_]*.py"))]
    for path in sorted((course.root / FOLDER).glob("[!.]*")):
        if path.suffix.lower() in (".md", ".markdown", ".txt") and path.name not in (*proper, "README.md"):
            advice = f" Did you mean {meant}?" if (meant := nearest(path.name, proper)) else ""
            raise Unusable(f"{FOLDER}/{path.name} is no unit's hints file, which is called UNIT.md.{advice}")


def _function(path: Path, title: str) -> str:
    return title.strip("#`* ").removesuffix("()").removeprefix(f"{path.stem}.")


def _refuse_run_on_sections(path: Path, lines: list[str], tree: SyntaxTreeNode, names: Collection[str]) -> None:
    """If an exercise's heading did not count as one, its hints would be shown for the exercise above it."""
    starts = {_span(block).start for block in tree.children if block.tag == "h2"}
    for index, line in enumerate(lines):
        name = _function(path, line)
        is_file_title = name == path.stem and not any(lines[:index])
        if re.match(r" {0,3}#", line) and name in names and index not in starts and not is_file_title:
            raise _fault(path, index, f"write `## {name}` here, after a blank line and outside any code block.")


def _lines(path: Path) -> list[str]:
    """Without the author's comments, and under their numbers in the file."""
    text = read_text(path, f"{FOLDER}/{path.name}")
    text = re.sub(r"(?s)<!--.*?-->", lambda comment: "\n" * comment[0].count("\n"), text)
    if "<!--" in text:
        raise _fault(path, text.count("\n", 0, text.index("<!--")), "this comment is never closed with `-->`.")
    return [line.replace("\xa0", " ").expandtabs(4).rstrip() for line in text.split("\n")]


def _section(path: Path, lines: list[str], heading: SyntaxTreeNode, body: list[SyntaxTreeNode]) -> Iterator[Hint]:
    loose, parts = _under("h3", body)
    if loose or not parts:
        raise _fault(path, [*loose, heading][0], f"a hint's title is missing. {_LAYOUT}")
    for title, blocks in parts:
        if stray := next((block for block in blocks if block.tag == "h1"), None):
            raise _fault(path, stray, f"a hint cannot hold this heading. {_LAYOUT}")
        if not blocks or not _title(title):
            raise _fault(path, title, "a hint needs a title, and text below it.")
        text = "\n\n".join(_plain(block, lines) for block in blocks)
        yield Hint(_title(title), text, "\n".join(lines[_span(title).start : _span(blocks[-1]).stop]))


def _under(
    tag: str, blocks: list[SyntaxTreeNode]
) -> tuple[list[SyntaxTreeNode], list[tuple[SyntaxTreeNode, list[SyntaxTreeNode]]]]:
    """The blocks before the first heading of this level, and each such heading with the blocks that follow it."""
    before: list[SyntaxTreeNode] = []
    parts: list[tuple[SyntaxTreeNode, list[SyntaxTreeNode]]] = []
    for block in blocks:
        if block.tag == tag:
            parts.append((block, []))
        else:
            (parts[-1][1] if parts else before).append(block)
    return before, parts


def _title(block: SyntaxTreeNode) -> str:
    return " ".join(block.children[0].content.split()) if block.type == "heading" else ""


def _plain(block: SyntaxTreeNode, lines: list[str]) -> str:
    """The kit wraps each line to the student's window, but for those that are indented."""
    if block.type in ("fence", "code_block"):
        return textwrap.indent(block.content.rstrip(), "    ")
    if block.type in ("bullet_list", "ordered_list"):
        return "\n".join(_plain(item, lines) for item in block.children)
    own = lines[_span(block)]
    is_prose = all(part.type == "paragraph" for part in (block.children if block.type == "list_item" else [block]))
    return " ".join(" ".join(own).split()) if is_prose else "\n".join(own).rstrip()


def _span(block: SyntaxTreeNode) -> slice:
    return slice(*block.map or (0, 0))


def _fault(path: Path, place: SyntaxTreeNode | int, cause: str) -> Unusable:
    index = place if isinstance(place, int) else _span(place).start
    return Unusable(f"{FOLDER}/{path.name}, line {index + 1}: {cause}")
