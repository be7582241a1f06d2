"""Tells whose each entry of a Canvas or Moodle download is, from its name."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace

from rnnlab.intake.nodes import FILE, FOLDER, Node

_MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?", re.DOTALL)
_CANVAS = re.compile(
    r"(?:(?P<name>[^\WA-Z]*?)_)??(?P<late>(?:LATE|late)_)?(?P<id>\d+|anon_[A-Za-z0-9]{5})_"
    r"(?:(?P<attachment>\d+)_(?P<file>.+)|(?P<entry>text\.html|link\.html))",
    re.DOTALL,
)
_HANDED_IN_AGAIN = re.compile(r"-\d+(?=\.\w+$)")


@dataclass
class Bundle:
    """All that one student handed in."""

    name: str
    nodes: list[Node] = field(default_factory=list)
    late: bool | None = None
    lms_id: str | None = None
    lms_folder: str | None = None
    doubts: list[str] = field(default_factory=list)


def lms_bundles(nodes: list[Node]) -> tuple[list[Bundle], list[Node]]:
    """The students of a download, and the entries that are no part of one.

    A student's name always ends in the LMS's number, so a namesake who hands in later changes no one's name.
    """
    bundles, rest = _moodle(nodes)
    return (bundles, rest) if bundles else _canvas(nodes)


def _moodle(nodes: list[Node]) -> tuple[list[Bundle], list[Node]]:
    bundles: dict[str, Bundle] = {}
    rest = []
    for node in nodes:
        if not (match := _MOODLE.fullmatch(node.name)):
            rest.append(node)
            continue
        name = f"{match['name']}_{match['id']}"
        folder = f"{name}_assignsubmission_file"
        bundle = bundles.setdefault(name, Bundle(name, lms_id=match["id"], lms_folder=folder))
        bundle.nodes.append(replace(node, name=match["file"] or ("" if node.kind == FOLDER else node.name)))
    return list(bundles.values()), rest


def _canvas(nodes: list[Node]) -> tuple[list[Bundle], list[Node]]:
    matches = [(node, _CANVAS.fullmatch(node.name)) for node in nodes]
    if not _is_canvas([match for node, match in matches if match and node.kind == FILE], len(nodes)):
        return [], nodes
    bundles: dict[str, Bundle] = {}
    for node, match in matches:
        if match:
            name = "_".join(filter(None, match.group("name", "id")))
            bundle = bundles.setdefault(name, Bundle(name, lms_id=match["id"] if match["id"].isdigit() else None))
            bundle.late = bundle.late or bool(match["late"])
            bundle.nodes.append(replace(node, name=match["file"] or match["entry"]))
    for bundle in bundles.values():
        versions = Counter(_HANDED_IN_AGAIN.sub("", node.name) for node in bundle.nodes if node.name.endswith(".py"))
        bundle.doubts = [
            f"{name} was handed in {count} times; keep only the one that counts"
            for name, count in versions.items()
            if count > 1
        ]
    return list(bundles.values()), [node for node, match in matches if not match]


def _is_canvas(matches: list[re.Match[str]], entries: int) -> bool:
    """Names such as ada_2025_01_work.zip fit the pattern too, but their numbers repeat from student to student."""
    students = {match.group("name", "id") for match in matches}
    attachments = [match["attachment"] or match[0] for match in matches]
    return (
        3 * len(matches) > entries
        and 2 * len({number for _, number in students}) > len(students)
        and 2 * len(set(attachments)) > len(attachments)
    )
